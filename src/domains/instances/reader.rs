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
/// Values come in the order of the axes, or of a header. A choice is its label, or its index unless a label is a
/// number. The text is UTF-8, with or without a byte-order mark, and a line ends in LF, CRLF or CR.
///
/// The separator is the first of tab, semicolon, comma and white space under which a line reads as a header or as a
/// whole instance. It then holds until another header. Where there is no header, white space parts any line as well.
/// White space hides an empty cell, so a row that is shorter than its header is then refused if it has a number to
/// spare.
///
/// | In a file | Is read so |
/// |---|---|
/// | a header | It names each axis once, in any order and letter case, perhaps with a unit: `Y (m)`, `y[m]`, `y_m`. Other columns are passed over. Under a header that lacks an axis, each row is an error. |
/// | a comment: `#` and a space, unless a label starts so | Skipped. One that names the axes and is as wide as the next row, as NumPy's `# y,x`, is the header if there is no other. Under one that only hints at another order, as `# pos_y,pos_x`, each row is an error. |
/// | quotes | As in CSV: a quoted cell may hold the separator, `""` and line breaks. A row may span 100 lines. |
/// | brackets around a line, as in `[31, 58]` | Dropped. |
/// | blank rows, empty cells past the last column, `sep=;`, a Markdown fence or table rule | Skipped. |
/// | lines above the header; a one-cell title and a blank row above bare rows | Skipped, if the table arrives with them. A bad line sent alone over a pipe gets its error at once. |
/// | a row of units under the header; a row `Total` that holds the sums | Skipped. |
/// | `30,5`, `1.100,25`, `1,100.25`, `1 100,25` | The number, unless white space is the separator. |
/// | `1.700`, `1,700` | By the decimal mark that the file's other numbers show, earlier or in what has already arrived. Failing that, `1.700` is 1.7, except among semicolons; the rest is refused as ambiguous. A later line that shows that 1.7 was wrong is an error. |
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
