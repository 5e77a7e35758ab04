//! From the text of one line to a point.

use std::collections::HashMap;

use super::fields::{split, unquoted};
use crate::{Axis, AxisKind, Point, Space, text::quoted};

impl Axis {
    /// Reads a value as [`Instances`](super::Instances) does: a number, or on a choice axis a label. The error says what
    /// was expected.
    pub fn parse(&self, text: &str) -> Result<f64, String> {
        Column::new(self).parse(text.trim())
    }
}

/// The most labels that an error lists.
const LABELS_SHOWN: usize = 8;

pub(super) struct Syntax<'a> {
    columns: Vec<Column<'a>>,
    header: Option<Header>,
    /// False if a label starts as a comment does.
    takes_comments: bool,
}

struct Header {
    /// The field that holds each axis.
    places: Vec<usize>,
    width: usize,
}

/// Reads the values of one axis.
struct Column<'a> {
    axis: &'a Axis,
    indices: HashMap<&'a str, usize>,
    /// Beside a label such as "2", an index would be ambiguous.
    takes_numbers: bool,
}

impl<'a> Syntax<'a> {
    pub(super) fn new(space: &'a Space) -> Self {
        let takes_comments = !space.axes().iter().flat_map(labels).any(|label| is_comment(label));
        Self { columns: space.axes().iter().map(Column::new).collect(), header: None, takes_comments }
    }

    /// `None` for a blank line, a comment or a header.
    pub(super) fn parse(&mut self, line: &str) -> Result<Option<Point>, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let is_blank = line.chars().all(|it| it == ',' || it == ';' || it.is_whitespace());
        if is_blank || self.takes_comments && is_comment(line) {
            return Ok(None);
        }
        // Values come first, since a label may be an axis's name.
        self.point(line).map(Some).or_else(|fault| {
            self.header = Some(self.header_in(line).ok_or(fault)?);
            Ok(None)
        })
    }

    fn point(&self, line: &str) -> Result<Point, String> {
        let width = self.header.as_ref().map_or(self.columns.len(), |header| header.width);
        let fields = split(line, |count| count == width);
        match &self.header {
            Some(_) if fields.len() != width => {
                Err(format!("the header has {width} fields, and this line has {}", fields.len()))
            }
            Some(header) => {
                self.columns.iter().zip(&header.places).map(|(it, &place)| it.parse(fields[place])).collect()
            }
            // Another count of numbers is for the lookup to name as a miss.
            None => (fields.iter().enumerate())
                .map(|(place, field)| match self.columns.get(place) {
                    Some(column) => column.parse(field),
                    None => field.parse().map_err(|_| format!("expected the end of the line, found {}", quoted(field))),
                })
                .collect(),
        }
    }

    /// A header names every axis, in any order and case, and may have other columns.
    fn header_in(&self, line: &str) -> Option<Header> {
        let fields = split(line, |count| count == self.columns.len() || count > 1 && line.contains('\t'));
        let find = |matches: &dyn Fn(&str) -> bool| fields.iter().position(|field| matches(&unquoted(field)));
        let mut places = Vec::new();
        for name in self.columns.iter().map(|column| column.axis.name()) {
            let place = find(&|field| field == name).or_else(|| find(&|field| field.eq_ignore_ascii_case(name)));
            places.push(place.filter(|place| !places.contains(place))?);
        }
        Some(Header { places, width: fields.len() })
    }
}

impl<'a> Column<'a> {
    fn new(axis: &'a Axis) -> Self {
        let indices: HashMap<_, _> = labels(axis).iter().map(String::as_str).zip(0..).collect();
        Self { axis, takes_numbers: indices.keys().all(|label| label.parse::<f64>().is_err()), indices }
    }

    fn parse(&self, field: &str) -> Result<f64, String> {
        let word = unquoted(field);
        let index = self.indices.get(&*word).map(|&index| index as f64);
        let value = index.or_else(|| word.parse().ok().filter(|_| self.takes_numbers));
        value.ok_or_else(|| {
            format!("expected {} for {}, found {}", self.expected(&word), quoted(self.axis.name()), quoted(&word))
        })
    }

    fn expected(&self, found: &str) -> String {
        match labels(self.axis) {
            [] if found.contains(',') => "a number with a decimal point and no commas".into(),
            [] => "a number".into(),
            labels => {
                let shown: Vec<_> = labels.iter().take(LABELS_SHOWN).map(|label| quoted(label)).collect();
                format!("one of {}{}", shown.join(", "), if labels.len() > LABELS_SHOWN { ", ..." } else { "" })
            }
        }
    }
}

/// The mark must stand alone, or a row that starts with a spreadsheet's `#N/A` would vanish.
fn is_comment(line: &str) -> bool {
    line.split_whitespace().next() == Some("#")
}

fn labels(axis: &Axis) -> &[String] {
    match axis.kind() {
        AxisKind::Choice { labels } => labels,
        _ => &[],
    }
}
