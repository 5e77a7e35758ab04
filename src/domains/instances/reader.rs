use std::io::{self, BufRead};

use super::syntax::Syntax;
use crate::{Point, Space, text::ParseError};

/// The length of the longest line of instances that is read.
pub const MAX_LINE_BYTES: usize = 1 << 16;

/// Reads instances of any space, one to a line, each with the number of its line. It never waits for more input than
/// the line that it returns.
///
/// Fields are parted by commas, semicolons, tabs or spaces, and a choice is given by its label. Blank lines and lines
/// that start with `# ` are skipped. A header that names the axes sets the order of the columns.
///
/// ```
/// use planlib::{Axis, Space, domains::Instances};
///
/// let space = Space::new([Axis::int("floor", 0..=12), Axis::choice("load", ["empty", "half full"])]);
/// let text = "load,floor\r\nhalf full,3\r\n\r\nempty,12\r\n";
/// let read = Instances::new(&space, text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!((read[0].0, &read[0].1[..]), (2, &[3.0, 1.0][..]));
/// assert_eq!((read[1].0, &read[1].1[..]), (4, &[12.0, 0.0][..]));
/// # Ok::<(), planlib::domains::InstanceError>(())
/// ```
pub struct Instances<'a, R> {
    syntax: Syntax<'a>,
    input: R,
    line: Vec<u8>,
    number: usize,
    /// The last line ended with CR, so an LF that comes next belongs to it.
    after_return: bool,
    is_over: bool,
}

/// Why a line gave no instance.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InstanceError {
    /// The line is at fault. Reading can go on with the next.
    #[error(transparent)]
    Parse(ParseError),
    /// The input failed, or has a line past [`MAX_LINE_BYTES`]. Reading is over.
    #[error(transparent)]
    Io(io::Error),
}

impl<'a, R: BufRead> Instances<'a, R> {
    /// A reader of this input.
    pub fn new(space: &'a Space, input: R) -> Self {
        Self { syntax: Syntax::new(space), input, line: Vec::new(), number: 0, after_return: false, is_over: false }
    }

    /// Reads up to the next LF, CR or CRLF, or to the end of the input.
    fn read_line(&mut self) -> io::Result<()> {
        self.line.clear();
        self.number += 1;
        loop {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            self.is_over = bytes.is_empty();
            let start = usize::from(self.after_return && bytes.first() == Some(&b'\n'));
            let length = bytes[start..].iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let end = length.map_or(bytes.len(), |length| start + length);
            if self.line.len() + end - start > MAX_LINE_BYTES {
                let message = format!("line {}: it is longer than the limit of {MAX_LINE_BYTES} bytes", self.number);
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
            self.line.extend_from_slice(&bytes[start..end]);
            self.after_return = bytes.get(end) == Some(&b'\r');
            self.input.consume(end + usize::from(length.is_some()));
            if length.is_some() || self.is_over {
                return Ok(());
            }
        }
    }
}

impl<R: BufRead> Iterator for Instances<'_, R> {
    type Item = Result<(usize, Point), InstanceError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_over {
            if let Err(error) = self.read_line() {
                self.is_over = true;
                return Some(Err(InstanceError::Io(error)));
            }
            match self.syntax.parse(&String::from_utf8_lossy(&self.line)) {
                Ok(None) => {}
                Ok(Some(point)) => return Some(Ok((self.number, point))),
                Err(message) => return Some(Err(InstanceError::Parse(ParseError { line: self.number, message }))),
            }
        }
        None
    }
}
