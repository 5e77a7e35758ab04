//! Lines that end in LF, CRLF or CR, from input that may make its reader wait.

use std::{
    io::{self, BufRead},
    ops::Range,
};

/// The length of the longest line of instances that is read.
pub const MAX_LINE_BYTES: usize = 1 << 16;

pub(super) struct Lines<R> {
    input: R,
    buffer: Vec<u8>,
    /// Where the last line consumed ends. That byte is kept, since an LF after a CR belongs to it.
    start: usize,
    is_over: bool,
}

pub(super) fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, buffer: vec![b'\n'], start: 0, is_over: false }
    }

    /// What has arrived and is not consumed, from the end of the last line that is. All offsets count in this.
    pub fn arrived(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    pub fn consume(&mut self, end: usize) {
        self.start += end;
    }

    /// Waits for the line after the one that ends at `end`. `number` is its number, for an error.
    pub fn after(&mut self, end: usize, number: usize) -> io::Result<Option<Range<usize>>> {
        let mut searched = 0;
        loop {
            let bytes = self.arrived();
            let start = end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"));
            searched = start.max(searched);
            let found = bytes[searched..].iter().position(is_line_end);
            searched = found.map_or(bytes.len(), |offset| searched + offset);
            if searched - start > MAX_LINE_BYTES {
                let message = format!("line {number}: it is longer than the limit of {MAX_LINE_BYTES} bytes");
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
            if found.is_some() || self.is_over {
                return Ok(found.map(|_| start..searched));
            }
            self.fill()?;
        }
    }

    fn fill(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let bytes = match self.input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            bytes => bytes?,
        };
        let count = bytes.len().min(MAX_LINE_BYTES);
        self.buffer.extend_from_slice(&bytes[..count]);
        self.input.consume(count);
        self.is_over = count == 0;
        if self.is_over && !self.buffer.last().is_some_and(is_line_end) {
            self.buffer.push(b'\n');
        }
        Ok(())
    }
}
