mod pair;

use core::ops::RangeInclusive;

pub(crate) use pair::QuantizerPair;

/// Adding and subtracting this rounds to a whole number, without the instruction that baseline x86-64 lacks.
const ROUND_TO_WHOLE: f64 = 1.5 * (1u64 << 52) as f64;

/// The one function from a value to its cell. It has the same form on every kind of axis, so a lookup does not
/// branch on the kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quantizer {
    least: f64,
    greatest: f64,
    /// [`ROUND_TO_WHOLE`] where only whole numbers belong, and zero elsewhere.
    rounder: f64,
    origin: f64,
    cells_per_unit: f64,
    last_cell: f64,
}

impl Quantizer {
    pub(super) fn whole(range: RangeInclusive<f64>, cells: u32, values_per_cell: u64) -> Self {
        let (least, greatest) = range.into_inner();
        Self {
            least,
            greatest,
            rounder: ROUND_TO_WHOLE,
            origin: least,
            cells_per_unit: 1.0 / values_per_cell as f64,
            last_cell: f64::from(cells) - 1.0,
        }
    }

    pub(super) fn real(range: RangeInclusive<f64>, cells: u32) -> Self {
        let (min, max) = range.into_inner();
        // An end that travels as `f32` may round outwards, and still belongs to the axis.
        let via_f32 = |end: f64| Some(f64::from(end as f32)).filter(|end| end.is_finite()).unwrap_or(end);
        Self {
            least: min.min(via_f32(min)),
            greatest: max.max(via_f32(max)),
            rounder: 0.0,
            origin: min,
            cells_per_unit: if min < max { f64::from(cells) / (max - min) } else { 0.0 },
            last_cell: f64::from(cells) - 1.0,
        }
    }

    #[inline(always)]
    pub(crate) fn spans(&self, value: f64) -> bool {
        (value >= self.least) & (value <= self.greatest)
    }

    #[inline(always)]
    pub(crate) fn accepts(&self, value: f64) -> bool {
        self.spans(value) & (value + self.rounder - self.rounder == value)
    }

    /// The cell of a value that the axis accepts. It never decreases as the value grows.
    #[inline(always)]
    pub(crate) fn cell(&self, value: f64) -> u16 {
        let position = (value - self.origin) * self.cells_per_unit;
        (if position < self.last_cell { position } else { self.last_cell }) as u16
    }

    /// The least and greatest floats that a real axis maps into the cells `first..=last`.
    pub(super) fn real_bounds(&self, first: u16, last: u16) -> (f64, f64) {
        let min = if first == 0 { self.least } else { self.start_of(first) };
        let max = if f64::from(last) >= self.last_cell { self.greatest } else { self.start_of(last + 1).next_down() };
        (min, max)
    }

    /// The least float in a cell other than the first. Rounding moves it off the ideal border, so search for it.
    fn start_of(&self, cell: u16) -> f64 {
        let ideal = self.origin + f64::from(cell) / self.cells_per_unit;
        let rounding = (4.0 * f64::EPSILON * ideal.abs().max(self.origin.abs())).max(f64::MIN_POSITIVE);
        let (mut before, mut inside) = (rank(ideal - rounding), rank(ideal + rounding));
        while before + 1 < inside {
            let middle = before.midpoint(inside);
            if self.cell(unrank(middle)) < cell {
                before = middle;
            } else {
                inside = middle;
            }
        }
        unrank(inside)
    }
}

/// Numbers the floats in order, with both zeros at 0.
fn rank(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    if value < 0.0 { -magnitude } else { magnitude }
}

fn unrank(rank: i64) -> f64 {
    let magnitude = f64::from_bits(rank.unsigned_abs());
    if rank < 0 { -magnitude } else { magnitude }
}
