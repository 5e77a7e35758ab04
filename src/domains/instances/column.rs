//! Reads the values of one axis.

use std::collections::HashMap;

use crate::{
    Axis, AxisKind,
    domains::{
        sheet::{Number, Separator},
        tsp::onto_longitudes,
    },
    text::quoted,
};

/// The most labels that an error lists.
const LABELS_SHOWN: usize = 8;

impl Axis {
    /// Reads a value as [`Instances`](super::Instances) does among spaces: a number, or on a choice axis a label. The
    /// error says what was expected.
    pub fn parse(&self, text: &str) -> Result<f64, String> {
        let column = Column::new(self);
        let value = column.read(text.trim(), Separator::Space).and_then(|number| number.with_point);
        value.map(|value| column.placed(value)).ok_or_else(|| column.fault(text.trim()))
    }
}

pub(super) struct Column<'a> {
    pub axis: &'a Axis,
    pub labels: &'a [String],
    indices: HashMap<&'a str, usize>,
    /// By [`folded`] label. `None` where two labels fold alike.
    loose_indices: HashMap<String, Option<usize>>,
    /// Beside a label such as "2", an index would be ambiguous.
    takes_numbers: bool,
    is_longitude: bool,
}

impl<'a> Column<'a> {
    pub fn new(axis: &'a Axis) -> Self {
        let labels = match axis.kind() {
            AxisKind::Choice { labels } => &labels[..],
            _ => &[],
        };
        let mut loose_indices = HashMap::new();
        for (index, label) in labels.iter().enumerate() {
            loose_indices.entry(folded(label)).and_modify(|found| *found = None).or_insert(Some(index));
        }
        Self {
            axis,
            labels,
            indices: labels.iter().map(String::as_str).zip(0..).collect(),
            loose_indices,
            takes_numbers: labels.iter().all(|label| label.parse::<f64>().is_err()),
            is_longitude: labels.is_empty() && axis.name().trim_end_matches(|it: char| it.is_ascii_digit()) == "lon",
        }
    }

    pub fn index_of(&self, label: &str) -> Option<usize> {
        self.indices.get(label).copied()
    }

    pub fn read(&self, cell: &str, separator: Separator) -> Option<Number> {
        if self.labels.is_empty() {
            return Number::parse(cell, separator);
        }
        let label = |index: usize| Number::exactly(index as f64);
        (self.index_of(cell).map(label))
            .or_else(|| Number::parse(cell, separator).filter(|_| self.takes_numbers))
            .or_else(|| self.loose_indices.get(&folded(cell))?.map(label))
    }

    /// The value as the axis counts it.
    pub fn placed(&self, value: f64) -> f64 {
        if self.is_longitude { onto_longitudes(&self.axis.range(), value) } else { value }
    }

    /// Why the cell is no value.
    pub fn fault(&self, cell: &str) -> String {
        let expected = match self.labels {
            [] => "a number".into(),
            labels => {
                let shown: Vec<_> = labels.iter().take(LABELS_SHOWN).map(|label| quoted(label)).collect();
                format!("one of {}{}", shown.join(", "), if labels.len() > LABELS_SHOWN { ", ..." } else { "" })
            }
        };
        format!("expected {expected} for {}, found {}", quoted(self.axis.name()), quoted(cell))
    }
}

/// Text without what a spreadsheet may change: letter case, white space, and how a number is spelt.
pub(super) fn folded(text: &str) -> String {
    match text.trim().parse::<f64>() {
        Ok(number) => number.to_string(),
        Err(_) => Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase(),
    }
}
