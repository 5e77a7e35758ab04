//! The ticks along one side of a picture. Positions run from 0 to 1, so no range of values is too wide or too narrow.

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use std::ops::Range;

use super::figure::shortened;
use crate::{Axis, AxisKind, analysis::map::words};

const MOST_LABELS: usize = 12;
const LABEL_CHARS: usize = 18;
/// The characters that fit side by side under a picture.
const ROW_CHARS: usize = 68;

#[derive(Clone, Default)]
pub(super) struct Scale {
    pub(super) name: String,
    pub(super) ticks: Vec<(f64, String)>,
}

impl Scale {
    pub(super) fn of_axis(axis: &Axis) -> Self {
        let (min, max) = axis.range().into_inner();
        let ticks: Vec<_> = match axis.kind() {
            AxisKind::Choice { labels } => {
                let places = (0..labels.len()).step_by(labels.len().div_ceil(MOST_LABELS));
                places.map(|place| (place as f64, shortened(&labels[place], LABEL_CHARS))).collect()
            }
            _ if min == max => vec![(min, words::value(axis, min))],
            kind => {
                let step = round_step(max - min).max(if matches!(kind, AxisKind::Int { .. }) { 1.0 } else { 0.0 });
                // An end that is a multiple of the step keeps its tick, however the division rounds.
                let (first, last) = ((min / step - 1e-9).ceil() as i64, (max / step + 1e-9).floor() as i64);
                let values = (first..=last).map(|multiple| multiple as f64 * step);
                values.map(|value| (value, words::rounded(value, step / 10.0))).collect()
            }
        };
        let ticks = ticks.into_iter().map(|(value, label)| (position(axis, value).clamp(0.0, 1.0), label));
        Self { name: axis.name().into(), ticks: ticks.collect() }
    }

    pub(super) fn widest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }

    /// Drops the ticks whose labels would run into the one before when they stand in a row.
    pub(super) fn in_a_row(mut self) -> Self {
        let half_width = |label: &str| (label.chars().count() + 1) as f64 / (2 * ROW_CHARS) as f64;
        self.ticks.dedup_by(|next, kept| next.0 - kept.0 < half_width(&next.1) + half_width(&kept.1));
        self
    }
}

/// Where a value lies along its axis. A whole number or a label is at the middle of its strip.
pub(super) fn position(axis: &Axis, value: f64) -> f64 {
    let (min, max) = axis.range().into_inner();
    match axis.value_count() {
        Some(count) => (value - min + 0.5) / count as f64,
        None if min == max => 0.5,
        None => (value - min) / (max - min),
    }
}

/// 1, 2 or 5 times a power of ten, which fits into the length at most ten times.
fn round_step(length: f64) -> f64 {
    let power = 10f64.powf((length / 10.0).log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|factor| length / (power * factor) <= 10.0).unwrap_or(10.0)
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (start, end): (i32, i32)) -> i32 {
        start + (position * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = self.ticks.iter().map(|&(position, _)| position);
        if hint.weight().allow_light_points() { Vec::new() } else { ticks.collect() }
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, position: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *position).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}
