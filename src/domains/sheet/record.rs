//! The rows of problem files, whose formats fix the number of cells.

use super::{Marks, Number, Row, Separator, Splitter, is_blank, is_comment, is_markup};
use crate::text::{Line, ParseError, lines, quoted};

/// The lines that hold something of the table.
pub(in crate::domains) fn rows(text: &str) -> impl Iterator<Item = Line<'_>> {
    lines(text).filter(|line| !is_blank(line.text) && !is_comment(line.text) && !is_markup(line.text))
}

/// What follows the key on a line such as `version 1`, whether that was saved as one cell or two.
pub(in crate::domains) fn entry<'a>(line: Line<'a>, key: &str) -> Option<&'a str> {
    let is_padding = |it: char| it.is_whitespace() || matches!(it, ',' | ';' | '"');
    let (found, value) = line.text.trim_matches(is_padding).split_once(is_padding)?;
    found.eq_ignore_ascii_case(key).then(|| value.trim_start_matches(is_padding))
}

/// The cells of a line that are not empty.
pub(in crate::domains) struct Record<'a> {
    line: Line<'a>,
    row: Row<'a>,
}

impl<'a> Record<'a> {
    /// Splits at the first separator that gives a number of cells that `fits`.
    pub fn split(line: Line<'a>, splitter: &mut Splitter, fits: impl Fn(usize) -> bool) -> Option<Self> {
        Separator::ALL.into_iter().filter(|separator| separator.may_part(line.text)).find_map(|separator| {
            let mut row = splitter.split(line.text, separator);
            row.cells.retain(|cell| !cell.is_empty());
            (!row.is_open && fits(row.cells.len())).then_some(Self { line, row })
        })
    }

    pub fn len(&self) -> usize {
        self.row.cells.len()
    }

    /// A whole number, however it is spelt: `1700`, `1700.0`, `1.7E+03` or `1,700`. `expected` completes "expected ...".
    pub fn whole<T: TryFrom<u64>>(&self, place: usize, expected: &str) -> Result<T, ParseError> {
        let number = self.number(place, expected)?;
        let whole = |value: Option<f64>| value.filter(|&value| value as u64 as f64 == value);
        let value = match (whole(number.with_point), whole(number.with_comma)) {
            (Some(point), Some(comma)) if point != comma => return Err(self.ambiguous(place, [point, comma])),
            // Among tabs or commas, `1.700` is a fraction.
            (None, _) if number.with_point.is_some() && self.row.separator != Separator::Semicolon => None,
            (point, comma) => point.or(comma),
        };
        value.and_then(|value| T::try_from(value as u64).ok()).ok_or_else(|| self.unexpected(place, expected))
    }

    /// `marks` are those that the file has shown so far.
    pub fn real(&self, place: usize, marks: &mut Marks, expected: &str) -> Result<f64, ParseError> {
        let number = self.number(place, expected)?;
        marks.learn(number);
        marks.value(number, self.row.separator).map_err(|values| self.ambiguous(place, values))
    }

    #[cfg(feature = "network")]
    pub fn is_number(&self, place: usize) -> bool {
        Number::parse(&self.row.cells[place], self.row.separator).is_some()
    }

    pub fn unexpected(&self, place: usize, expected: &str) -> ParseError {
        self.line.error(format!("expected {expected}, found {}", quoted(&self.row.cells[place])))
    }

    fn number(&self, place: usize, expected: &str) -> Result<Number, ParseError> {
        Number::parse(&self.row.cells[place], self.row.separator).ok_or_else(|| self.unexpected(place, expected))
    }

    fn ambiguous(&self, place: usize, values: [f64; 2]) -> ParseError {
        self.line.error(Number::ambiguity(&self.row.cells[place], values))
    }
}
