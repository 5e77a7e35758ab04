use std::io::{self, BufRead};

use super::{
    MAX_LINE_BYTES,
    lines::Lines,
    table::{Fault, Table},
};
use crate::{
    Point, Space,
    text::{ParseError, check_not_utf16},
};

/// The most lines that the quoted cells of one row may span.
const MOST_ROW_LINES: usize = 100;

/// Reads instances of any space, one to a row, each with the number of its first line. It never waits for more input
/// than the row that it returns.
///
/// Cells are parted by tabs, semicolons, commas or spaces, and a choice is given by its label. Blank lines and lines
/// that start with `# ` are skipped. A header that names the axes sets the order of the columns. `docs/command.md` has
/// the rules in full.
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
    table: Table<'a>,
    lines: Lines<R>,
    /// The number of the last line read.
    number: usize,
    /// The last line that was searched in vain for a closing quote. None is searched twice.
    searched: usize,
    has_failed: bool,
}

/// Why a line gave no instance.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InstanceError {
    /// The line is at fault. Reading can go on with the next.
    #[error(transparent)]
    Parse(ParseError),
    /// The input failed, is UTF-16, or has a line past [`MAX_LINE_BYTES`]. Reading is over.
    #[error(transparent)]
    Io(io::Error),
}

impl<'a, R: BufRead> Instances<'a, R> {
    /// A reader of this input.
    pub fn new(space: &'a Space, input: R) -> Self {
        Self { table: Table::new(space), lines: Lines::new(input), number: 0, searched: 0, has_failed: false }
    }

    /// Reads a line, and those that its quotes take in. `None` at the end of the input.
    fn read_row(&mut self) -> io::Result<Option<Result<Option<Point>, String>>> {
        let Some(first) = self.lines.after(0, self.number + 1)? else { return Ok(None) };
        self.number += 1;
        if self.number == 1 {
            check_not_utf16(&self.lines.arrived()[first.start..])?;
        }
        let (mut end, mut last) = (first.end, self.number);
        let parsed = loop {
            let (row, ahead) = self.lines.arrived()[first.start..].split_at(end - first.start);
            let may_go_on = match self.table.parse(&String::from_utf8_lossy(row), ahead) {
                Ok(point) => break Ok(point),
                Err(Fault::Other(fault)) if str::from_utf8(row).is_ok() => break Err(fault),
                Err(Fault::Other(fault)) => break Err(format!("{fault}; the line is not UTF-8")),
                Err(Fault::OpenQuote { awaits_rest }) => awaits_rest || !ahead.trim_ascii().is_empty(),
            };
            let has_room = last - self.number + 1 < MOST_ROW_LINES && row.len() <= MAX_LINE_BYTES;
            if may_go_on
                && has_room
                && self.number > self.searched
                && let Some(next) = self.lines.after(end, last + 1)?
            {
                (end, last) = (next.end, last + 1);
            } else {
                // The lines after a stray quote are rows of their own.
                (self.searched, end, last) = (self.searched.max(last), first.end, self.number);
                break Err("a quote is opened and never closed".into());
            }
        };
        self.lines.consume(end);
        self.number = last;
        Ok(Some(parsed))
    }
}

impl<R: BufRead> Iterator for Instances<'_, R> {
    type Item = Result<(usize, Point), InstanceError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_failed {
            let line = self.number + 1;
            match self.read_row().transpose()? {
                Ok(Ok(None)) => {}
                Ok(Ok(Some(point))) => return Some(Ok((line, point))),
                Ok(Err(message)) => return Some(Err(InstanceError::Parse(ParseError { line, message }))),
                Err(error) => {
                    self.has_failed = true;
                    return Some(Err(InstanceError::Io(error)));
                }
            }
        }
        None
    }
}
