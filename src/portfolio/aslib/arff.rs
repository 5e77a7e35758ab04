//! Tables in Weka's ARFF, as far as ASlib uses it.

use std::collections::BTreeSet;

use crate::text::{self, Line, ParseError, quoted};

/// How files mark a missing value. ARFF has only the first; R, pandas and spreadsheets write the others.
const MISSING: [&str; 4] = ["?", "", "NA", "NaN"];

/// The most attributes in a table of an ASlib scenario.
pub const MAX_ATTRIBUTES: usize = 1 << 12;
/// The most values on one line of such a table, as in the list of a nominal attribute.
pub const MAX_LINE_VALUES: usize = 1 << 16;

pub(super) struct Table<'a> {
    attributes: Vec<Attribute>,
    /// The `@data` line: the place to report a missing column.
    data: Line<'a>,
    text: &'a str,
}

struct Attribute {
    name: String,
    /// The values that a nominal attribute may take, in lower case. It is empty for other kinds.
    labels: BTreeSet<String>,
}

pub(super) struct Row<'t> {
    pub(super) line: Line<'t>,
    attributes: &'t [Attribute],
    values: Vec<String>,
}

impl<'a> Table<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, ParseError> {
        let mut attributes: Vec<Attribute> = Vec::new();
        for line in lines(text) {
            let (keyword, rest) = word(line, line.text, |c| c.is_whitespace() || c == ',')?;
            match keyword.to_ascii_lowercase().as_str() {
                "@relation" => {}
                "@attribute" if attributes.len() == MAX_ATTRIBUTES => {
                    return Err(line.error(format!("there are more attributes than the limit of {MAX_ATTRIBUTES}")));
                }
                "@attribute" => {
                    let attribute = Attribute::parse(line, rest)?;
                    if attributes.iter().any(|earlier| earlier.name == attribute.name) {
                        return Err(line.error(format!("the attribute {} is declared twice", quoted(&attribute.name))));
                    }
                    attributes.push(attribute);
                }
                "@data" => return Ok(Self { attributes, data: line, text }),
                _ => {
                    return Err(
                        line.error(format!("expected @relation, @attribute or @data, found {}", quoted(line.text)))
                    );
                }
            }
        }
        Err(text::last_line(text).error("the file ends before its @data line"))
    }

    /// The place of the attribute with this name, or else of one that differs only in case.
    pub(super) fn column(&self, name: &str) -> Result<usize, ParseError> {
        let names = || self.attributes.iter().map(|attribute| &attribute.name);
        (names().position(|it| it == name).or_else(|| names().position(|it| it.eq_ignore_ascii_case(name))))
            .ok_or_else(|| self.data.error(format!("no attribute {} is declared above", quoted(name))))
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Result<Row<'_>, ParseError>> {
        lines(self.text).filter(|line| line.number > self.data.number).map(|line| {
            if line.text.starts_with('{') {
                return Err(line.error("sparse rows are not read; save the table with every value"));
            }
            let (mut values, expected) = (list(line, line.text)?, self.attributes.len());
            while values.len() > expected && values.pop_if(|last| last.is_empty()).is_some() {}
            if values.len() != expected {
                let found = values.len();
                return Err(line.error(format!("expected {expected} values between commas, found {found}")));
            }
            Ok(Row { line, attributes: &self.attributes, values })
        })
    }

    /// An error about something that the rows lack.
    pub(super) fn lacks(&self, what: impl std::fmt::Display) -> ParseError {
        lines(self.text).last().unwrap_or(self.data).error(format!("the file ends without {what}"))
    }
}

impl Attribute {
    fn parse(line: Line<'_>, text: &str) -> Result<Self, ParseError> {
        let (name, kind) = word(line, text, |c| c.is_whitespace() || c == '{')?;
        let labels = match kind.trim_start().strip_prefix('{').map(|labels| labels.rsplit_once('}')) {
            Some(Some((labels, _))) => list(line, labels)?,
            Some(None) => return Err(line.error("the list of values has no closing brace")),
            None if kind.trim().is_empty() => return Err(line.error("expected an attribute's name and its type")),
            None => Vec::new(),
        };
        Ok(Self { name, labels: labels.iter().map(|label| label.to_ascii_lowercase()).collect() })
    }
}

impl Row<'_> {
    /// A value, which must be a declared one if the attribute is nominal.
    pub(super) fn text(&self, column: usize) -> Result<&str, ParseError> {
        let (value, labels) = (&self.values[column], &self.attributes[column].labels);
        if labels.is_empty() || value == "?" || labels.contains(&value.to_ascii_lowercase()) {
            return Ok(value);
        }
        Err(self.unexpected(column, "one of the declared values"))
    }

    /// A number, or `None` if it is missing.
    pub(super) fn number(&self, column: usize) -> Result<Option<f64>, ParseError> {
        let value = &self.values[column];
        if MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(value)) {
            return Ok(None);
        }
        value.parse().map(Some).map_err(|_| self.unexpected(column, "a number or ?"))
    }

    pub(super) fn seconds(&self, column: usize) -> Result<Option<f64>, ParseError> {
        match self.number(column)? {
            seconds @ (None | Some(0.0..f64::INFINITY)) => Ok(seconds),
            _ => Err(self.unexpected(column, "seconds from 0 up")),
        }
    }

    /// A count, which R and pandas may write as `1.0`.
    pub(super) fn whole(&self, column: usize) -> Result<u32, ParseError> {
        match self.number(column) {
            Ok(Some(number)) if f64::from(number as u32) == number => Ok(number as u32),
            _ => Err(self.unexpected(column, "a whole number")),
        }
    }

    pub(super) fn unexpected(&self, column: usize, expected: &str) -> ParseError {
        let (name, found) = (quoted(&self.attributes[column].name), quoted(&self.values[column]));
        self.line.error(format!("expected {expected} for {name}, found {found}"))
    }
}

/// The lines that are not comments. A spreadsheet pads empty ones with commas.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text::lines(text).filter(|line| !line.text.starts_with('%') && line.text.contains(|c| c != ','))
}

/// Values between commas or tabs, up to a comment.
fn list(line: Line<'_>, mut text: &str) -> Result<Vec<String>, ParseError> {
    let mut values = Vec::new();
    while values.len() < MAX_LINE_VALUES {
        let (value, rest) = word(line, text, |c| matches!(c, ',' | '\t' | '%'))?;
        values.push(value);
        let next = rest.trim_start();
        text = match next.strip_prefix(',') {
            Some(after) => after,
            None if next.is_empty() || next.starts_with('%') => return Ok(values),
            None if rest[..rest.len() - next.len()].contains('\t') => next,
            None => return Err(line.error(format!("expected a comma, found {}", quoted(next)))),
        };
    }
    Err(line.error(format!("the line has more values than the limit of {MAX_LINE_VALUES}")))
}

/// The first word, in quotes or up to where it `ends`, and the text after it.
fn word<'a>(line: Line<'_>, text: &'a str, ends: impl Fn(char) -> bool) -> Result<(String, &'a str), ParseError> {
    let text = text.trim_start();
    let mut characters = text.chars();
    let Some(quote @ ('\'' | '"')) = characters.next() else {
        let (word, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        return Ok((word.trim_end().into(), rest));
    };
    let mut word = String::new();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.extend(characters.next()),
            _ if character == quote => return Ok((word, characters.as_str())),
            _ => word.push(character),
        }
    }
    Err(line.error(format!("the quote in {} is not closed", quoted(text))))
}
