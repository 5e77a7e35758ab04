use alloc::{collections::BinaryHeap, format, string::String, vec::Vec};
use core::ops::RangeInclusive;
use serde::{Deserialize, Deserializer, Serialize};

use super::{AxisFault, Quoted};
use crate::runtime::{
    encoding::at_most,
    limits::{MAX_CELLS, MAX_INTEGER},
    lookup::Quantizer,
};

/// One thing that may change, and the values that it may take. Both ends of its range belong to it.
///
/// ```
/// use planlib::Axis;
///
/// let floor = Axis::int("floor", 0..=12);
/// let x = Axis::real("x_m", 0.0..=80.0, 256).with_margin(0.05);
/// let heading = Axis::periodic("heading_deg", 0.0..=360.0, 72);
/// let load = Axis::choice("load", ["empty", "full"]);
/// assert_eq!([floor.cells(), x.cells(), heading.cells(), load.cells()], [13, 256, 72, 2]);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    name: String,
    kind: AxisKind,
    #[serde(rename = "margin")]
    reach: Reach,
}

/// How far past a region an axis needs proofs. It is stored as the margin, whose sign is set on an open axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
struct Reach {
    margin: f64,
    is_open: bool,
}

impl From<f64> for Reach {
    fn from(stored: f64) -> Self {
        Self { margin: stored.abs(), is_open: stored.is_sign_negative() }
    }
}

impl From<Reach> for f64 {
    fn from(Reach { margin, is_open }: Reach) -> Self {
        if is_open { -margin.abs() } else { margin + 0.0 }
    }
}

/// The cells of an open axis over its recorded values. They are many, since one burst may stretch the range.
const OPEN_CELLS: u32 = MAX_CELLS;

/// The values of an [`Axis`], as given to its constructor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are the constructors' arguments")]
pub enum AxisKind {
    /// Whole numbers.
    Int { min: i64, max: i64 },
    /// Real numbers, cut into equal cells.
    Real { min: f64, max: f64, cells: u32 },
    /// Real numbers on a circle, where `max` means the same as `min`.
    Periodic { min: f64, max: f64, cells: u32 },
    /// Unordered labels, passed as their indices.
    Choice {
        #[serde(deserialize_with = "limited_labels")]
        labels: Vec<String>,
    },
}

fn limited_labels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    at_most(MAX_CELLS as usize, "labels", deserializer)
}

impl Axis {
    /// Whole numbers. Each has its own cell, unless there are more than 65,536 of them.
    ///
    /// Past ±2^24, pass features as integers or `f64`: an `f32` would arrive as another whole number.
    pub fn int(name: impl Into<String>, range: RangeInclusive<i64>) -> Self {
        let (min, max) = range.into_inner();
        Self::new(name, AxisKind::Int { min, max })
    }

    /// Real numbers, cut into 1 to 65,536 equal cells. A library gives one answer throughout a cell.
    ///
    /// An end that rounds outwards as `f32` still belongs to the axis: `0.0..=0.1` takes `0.1_f32`, which is
    /// 0.10000000149. That reading gets a plan that was shown to hold so far, and others lose nothing by it.
    pub fn real(name: impl Into<String>, range: RangeInclusive<f64>, cells: u32) -> Self {
        let (min, max) = range.into_inner();
        Self::new(name, AxisKind::Real { min, max, cells })
    }

    /// Any finite number, for a build from recorded instances. That build makes it a real axis over the recorded
    /// values, whose end regions go on for ever: their answers were shown to hold so far.
    pub fn open(name: impl Into<String>) -> Self {
        Self { reach: Reach { margin: 0.0, is_open: true }, ..Self::real(name, 0.0..=0.0, 1) }
    }

    /// An open axis with its cells between these finite values. Any other stays as it is.
    pub(crate) fn fitted(&self, min: f64, max: f64) -> Self {
        let mut counts = (0..=OPEN_CELLS.ilog2()).map(|halvings| OPEN_CELLS >> halvings);
        let [min, max] = [min, max].map(|end| end.clamp(f32::MIN.into(), f32::MAX.into()));
        let kind = match counts.find(|&cells| validate_real(min, max, cells).is_ok()) {
            _ if !self.is_open() => self.kind.clone(),
            Some(cells) => AxisKind::Real { min, max, cells },
            None => AxisKind::Real { min, max: min, cells: 1 },
        };
        Self { kind, ..self.clone() }
    }

    /// Real numbers on a circle, such as a heading; `turn` is one full turn.
    ///
    /// A lookup moves a finite value outside `turn` into it by whole turns, so -10° is answered as 350°.
    pub fn periodic(name: impl Into<String>, turn: RangeInclusive<f64>, cells: u32) -> Self {
        let (min, max) = turn.into_inner();
        Self::new(name, AxisKind::Periodic { min, max, cells })
    }

    /// Unordered labels. A feature on this axis is the index of its label.
    pub fn choice(name: impl Into<String>, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(name, AxisKind::Choice { labels: labels.into_iter().map(Into::into).collect() })
    }

    fn new(name: impl Into<String>, kind: AxisKind) -> Self {
        Self { name: name.into(), kind, reach: Reach::default() }
    }

    /// Allows for sensor error on a real or periodic axis: an answer is feasible at every true value within
    /// `margin` of the reading. [`holds_over`](crate::Domain::holds_over) then sees regions widened by the
    /// margin, past the ends of a real axis too.
    #[must_use]
    pub fn with_margin(self, margin: f64) -> Self {
        Self { reach: Reach { margin, ..self.reach }, ..self }
    }

    /// The name that a load checks.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The kind of axis, with its range or labels.
    pub fn kind(&self) -> &AxisKind {
        &self.kind
    }

    /// Whether it was made by [`periodic`](Self::periodic).
    pub fn is_periodic(&self) -> bool {
        matches!(self.kind, AxisKind::Periodic { .. })
    }

    /// Whether it was made by [`open`](Self::open), and so takes values beyond its [`range`](Self::range).
    pub fn is_open(&self) -> bool {
        self.reach.is_open
    }

    /// Whether it was made by [`choice`](Self::choice).
    pub fn is_choice(&self) -> bool {
        matches!(self.kind, AxisKind::Choice { .. })
    }

    /// The sensor error allowed for, in the axis's own units.
    pub fn margin(&self) -> f64 {
        self.reach.margin
    }

    /// The first and last values.
    pub fn range(&self) -> RangeInclusive<f64> {
        match self.kind {
            AxisKind::Int { min, max } => min as f64..=max as f64,
            AxisKind::Real { min, max, .. } | AxisKind::Periodic { min, max, .. } => min..=max,
            AxisKind::Choice { ref labels } => 0.0..=labels.len() as f64 - 1.0,
        }
    }

    /// The number of values of an integer or choice axis.
    pub fn value_count(&self) -> Option<u64> {
        match self.kind {
            AxisKind::Int { min, max } => Some(max.abs_diff(min).saturating_add(1)),
            AxisKind::Choice { ref labels } => Some(labels.len() as u64),
            AxisKind::Real { .. } | AxisKind::Periodic { .. } => None,
        }
    }

    /// The number of cells.
    pub fn cells(&self) -> u32 {
        match self.kind {
            AxisKind::Real { cells, .. } | AxisKind::Periodic { cells, .. } => cells,
            // A shift, because a microcontroller has no instruction that divides 64 bits.
            _ => (self.value_count().and_then(|count| count.checked_sub(1)))
                .map_or(0, |last| (last >> self.values_per_cell().trailing_zeros()) as u32 + 1),
        }
    }

    /// The least and greatest values in the cells `first..=last`.
    pub fn bounds_of_cells(&self, first: u16, last: u16) -> (f64, f64) {
        let (min, max) = self.range().into_inner();
        if self.value_count().is_none() {
            return self.quantizer().real_bounds(first, last);
        }
        let width = self.values_per_cell() as f64;
        (min + f64::from(first) * width, max.min(min + (f64::from(last) + 1.0) * width - 1.0))
    }

    /// The value at a fraction, 0 to 1, of the way along. Uniform fractions give uniform values.
    pub fn at_fraction(&self, fraction: f64) -> f64 {
        let (min, max) = self.range().into_inner();
        let offset = match self.value_count() {
            Some(count) => (fraction * count as f64) as u64 as f64,
            None => fraction * (max - min),
        };
        (min + offset).max(min).min(max)
    }

    /// How far apart two values are, when the axis has length 1. A periodic axis takes the short way round, and
    /// two labels are either equal or 1 apart.
    pub fn distance(&self, from: f64, to: f64) -> f64 {
        if from == to {
            return 0.0;
        }
        let (min, max) = self.range().into_inner();
        let along = (from - to).abs() / (max - min);
        match self.kind {
            AxisKind::Choice { .. } => 1.0,
            AxisKind::Periodic { .. } => (along % 1.0).min(1.0 - along % 1.0),
            _ => along,
        }
    }

    /// The same place on a periodic axis, within its first turn. Other axes return the value as it is.
    pub fn wrap(&self, value: f64) -> f64 {
        if self.is_periodic() { self.quantizer().wrap(value) } else { value }
    }

    /// A power of two, so that dividing by it is exact.
    pub(in crate::runtime) fn values_per_cell(&self) -> u64 {
        self.value_count().unwrap_or(1).div_ceil(MAX_CELLS.into()).next_power_of_two()
    }

    pub(crate) fn quantizer(&self) -> Quantizer {
        match self.value_count() {
            Some(_) => Quantizer::whole(self.range(), self.cells(), self.values_per_cell()),
            None if self.is_open() => {
                Quantizer { least: f64::MIN, greatest: f64::MAX, ..Quantizer::real(self.range(), self.cells(), false) }
            }
            None => Quantizer::real(self.range(), self.cells(), self.is_periodic()),
        }
    }

    /// How this axis differs from another of its name, for an error's message.
    pub(in crate::runtime) fn difference_from(&self, expected: &Self) -> Option<String> {
        Some(match (&self.kind, &expected.kind) {
            (AxisKind::Choice { labels }, AxisKind::Choice { labels: wanted }) if labels != wanted => {
                match labels.iter().zip(wanted).position(|(label, wanted)| label != wanted) {
                    Some(at) => format!("has {} as label {at}, not {}", Quoted(&labels[at]), Quoted(&wanted[at])),
                    None => format!("has {} labels, not {}", labels.len(), wanted.len()),
                }
            }
            _ if self.is_open() != expected.is_open() => if self.is_open() { "is open" } else { "is not open" }.into(),
            (kind, wanted) if kind != wanted && !self.is_open() => format!("is {kind:?}, not {wanted:?}"),
            _ if self.reach != expected.reach => {
                format!("has a margin of {}, not {}", self.margin(), expected.margin())
            }
            _ => return None,
        })
    }

    pub(super) fn validate(&self) -> Result<(), AxisFault> {
        let (Reach { margin, is_open }, takes_margin) = (self.reach, self.value_count().is_none());
        let may_be_open = matches!(self.kind, AxisKind::Real { .. });
        if !(margin == 0.0 || takes_margin && margin > 0.0 && margin.is_finite()) || is_open && !may_be_open {
            return Err(AxisFault::BadMargin);
        }
        match self.kind {
            AxisKind::Int { min, max } if min > max => Err(AxisFault::Reversed),
            AxisKind::Int { min, max } if min < -MAX_INTEGER || max > MAX_INTEGER => Err(AxisFault::IntegerTooLarge),
            AxisKind::Int { .. } => Ok(()),
            AxisKind::Real { min, max, cells: 1 } if min == max && min.is_finite() => Ok(()),
            AxisKind::Real { min, max, cells } | AxisKind::Periodic { min, max, cells } => {
                validate_real(min, max, cells)
            }
            AxisKind::Choice { ref labels } => {
                validate_cell_count(labels.len())?;
                // A heap sorts in a fraction of the flash that `sort` or a `BTreeSet` takes.
                match BinaryHeap::from_iter(labels).into_sorted_vec().windows(2).find(|pair| pair[0] == pair[1]) {
                    Some(pair) => Err(AxisFault::RepeatedLabel(pair[0].clone())),
                    None => Ok(()),
                }
            }
        }
    }
}

fn validate_cell_count(cells: usize) -> Result<(), AxisFault> {
    if (1..=MAX_CELLS as usize).contains(&cells) { Ok(()) } else { Err(AxisFault::CellCount(cells)) }
}

fn validate_real(min: f64, max: f64, cells: u32) -> Result<(), AxisFault> {
    /// With this many floats in a cell, rounding leaves no cell empty.
    const FLOATS_PER_CELL: f64 = 16.0;
    if !(max - min).is_finite() {
        return Err(AxisFault::NotFinite);
    }
    if min > max {
        return Err(AxisFault::Reversed);
    }
    validate_cell_count(cells as usize)?;
    let float_spacing = (min.abs().max(max.abs()) * f64::EPSILON).max(f64::MIN_POSITIVE);
    if (max - min) / f64::from(cells) < FLOATS_PER_CELL * float_spacing {
        return Err(AxisFault::TooShort);
    }
    Ok(())
}
