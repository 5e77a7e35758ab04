//! Cuts a row into cells with the `csv` crate's parser. It is asked for one cell at a time, so that a quote may follow
//! a space, as in `[15, "a, b"]`.

use csv_core::{ReadFieldResult, ReaderBuilder};
use smallvec::SmallVec;
use std::{borrow::Cow, iter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::domains) enum Separator {
    Tab,
    Semicolon,
    Comma,
    /// Any run of white space.
    Space,
}

impl Separator {
    /// In the order in which they are tried: each is rarer within a cell than the next.
    pub const ALL: [Self; 4] = [Self::Tab, Self::Semicolon, Self::Comma, Self::Space];

    pub fn symbol(self) -> char {
        ['\t', ';', ',', ' '][self as usize]
    }

    /// Whether it is worth trying on this row. A row of one cell counts as parted by spaces.
    pub fn may_part(self, row: &str) -> bool {
        self == Self::Space || row.contains(self.symbol())
    }
}

pub(in crate::domains) struct Row<'a> {
    pub separator: Separator,
    /// Without their quotes, and the white space around those.
    pub cells: SmallVec<[Cow<'a, str>; 8]>,
    /// The cell after these opens a quote that is not closed.
    pub is_open: bool,
}

impl Row<'_> {
    /// The number of cells without the empty ones at the end, with which spreadsheets pad a row.
    pub fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

pub(in crate::domains) struct Splitter {
    parsers: Box<[csv_core::Reader; 4]>,
    spaced: Vec<u8>,
    unquoted: Vec<u8>,
}

impl Splitter {
    pub fn new() -> Self {
        let parsers = Separator::ALL.map(|it| ReaderBuilder::new().delimiter(it.symbol() as u8).build());
        Self { parsers: Box::new(parsers), spaced: Vec::new(), unquoted: Vec::new() }
    }

    pub fn split<'a>(&mut self, text: &'a str, separator: Separator) -> Row<'a> {
        let text = inside_brackets(text.trim()).unwrap_or(text);
        let (text, bytes) = if separator == Separator::Space {
            // The parser takes one byte as the separator. Each character keeps its offset.
            self.spaced.clear();
            self.spaced.extend_from_slice(text.trim().as_bytes());
            for (offset, space) in text.trim().match_indices(char::is_whitespace) {
                self.spaced.splice(offset..offset + space.len(), iter::repeat_n(b' ', space.len()));
            }
            (text.trim(), &self.spaced[..])
        } else {
            (text, text.as_bytes())
        };
        let parser = &mut self.parsers[separator as usize];
        parser.reset();
        self.unquoted.resize(text.len() + 1, 0);
        let is_padding = |it: char| it.is_whitespace() && (it != '\t' || separator != Separator::Tab);
        let (mut row, mut rest) = (Row { separator, cells: SmallVec::new(), is_open: false }, text);
        loop {
            rest = rest.trim_start_matches(is_padding);
            let (result, read, written) = parser.read_field(&bytes[text.len() - rest.len()..], &mut self.unquoted);
            let is_last = rest.is_empty() || !matches!(result, ReadFieldResult::Field { .. });
            let (padded, after) = rest.split_at(if is_last { rest.len() } else { read.saturating_sub(1) });
            let cell = padded.trim_end();
            if cell.starts_with('"') {
                // A stray quote would pair with one that opens a later cell, and swallow the rows between.
                row.is_open = is_last && parser.read_field(b"\n", &mut [0]).0 == ReadFieldResult::InputEmpty
                    || cell.contains(['\n', '\r']) && !is_well_quoted(cell);
                if row.is_open {
                    return row;
                }
                let unquoted = &self.unquoted[..written.saturating_sub(padded.len() - cell.len())];
                row.cells.push(String::from_utf8_lossy(unquoted).into_owned().into());
            } else {
                row.cells.push(cell.into());
            }
            let mut after = after.chars();
            if after.next().is_none() {
                return row;
            }
            rest = after.as_str();
        }
    }
}

fn is_well_quoted(cell: &str) -> bool {
    cell[1..].strip_suffix('"').is_some_and(|inside| !inside.replace("\"\"", "").contains('"'))
}

/// The text within a pair of brackets around the whole, which `(a) b (c)` does not have.
pub(in crate::domains) fn inside_brackets(text: &str) -> Option<&str> {
    [('[', ']'), ('(', ')')].into_iter().find_map(|(open, close)| {
        let inside = text.strip_prefix(open)?.strip_suffix(close)?;
        let first = inside.chars().find(|&it| it == open || it == close);
        (first != Some(close)).then_some(inside)
    })
}
