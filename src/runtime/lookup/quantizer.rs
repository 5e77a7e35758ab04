use core::ops::RangeInclusive;

use super::{Miss, remainder::remainder};

/// Adding and subtracting this rounds to a whole number, without the instruction that baseline x86-64 lacks.
pub(crate) const ROUND_TO_WHOLE: f64 = 1.5 * (1u64 << 52) as f64;

/// The one function from a value to its cell. It has the same form on every kind of axis, so a lookup does not
/// branch on the kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quantizer {
    pub(in crate::runtime) min: f64,
    pub(in crate::runtime) max: f64,
    /// The ends, moved outwards if `f32` rounds them so. A reading of an end still belongs to the axis as `f32`.
    pub(in crate::runtime) least: f64,
    pub(in crate::runtime) greatest: f64,
    /// [`ROUND_TO_WHOLE`] where only whole numbers belong, and zero elsewhere.
    pub(in crate::runtime) rounder: f64,
    pub(in crate::runtime) cells_per_unit: f64,
    pub(in crate::runtime) last_cell: f64,
    pub(in crate::runtime) is_periodic: bool,
}

/// A quantizer's fields in order, as an image stores them.
pub(crate) type QuantizerWords = [u64; 8];

impl Quantizer {
    pub(in crate::runtime) fn whole(range: RangeInclusive<f64>, cells: u32, values_per_cell: u64) -> Self {
        let (min, max) = range.into_inner();
        let (cells_per_unit, last_cell) = (1.0 / values_per_cell as f64, f64::from(cells) - 1.0);
        Self {
            min,
            max,
            least: min,
            greatest: max,
            rounder: ROUND_TO_WHOLE,
            cells_per_unit,
            last_cell,
            is_periodic: false,
        }
    }

    pub(in crate::runtime) fn real(range: RangeInclusive<f64>, cells: u32, is_periodic: bool) -> Self {
        let (min, max) = range.into_inner();
        let via_f32 = |end: f64| Some(f64::from(end as f32)).filter(|end| end.is_finite()).unwrap_or(end);
        Self {
            min,
            max,
            least: min.min(via_f32(min)),
            greatest: max.max(via_f32(max)),
            rounder: 0.0,
            cells_per_unit: if min < max { f64::from(cells) / (max - min) } else { 0.0 },
            last_cell: f64::from(cells) - 1.0,
            is_periodic,
        }
    }

    #[inline(always)]
    pub(in crate::runtime) fn from_words(words: &QuantizerWords) -> Self {
        let float = |index: usize| f64::from_bits(u64::from_le(words[index]));
        let (min, max, least, greatest, rounder) = (float(0), float(1), float(2), float(3), float(4));
        Self {
            min,
            max,
            least,
            greatest,
            rounder,
            cells_per_unit: float(5),
            last_cell: float(6),
            is_periodic: words[7] != 0,
        }
    }

    pub(in crate::runtime) fn to_words(self) -> QuantizerWords {
        let Self { min, max, least, greatest, rounder, cells_per_unit, last_cell, is_periodic } = self;
        [min, max, least, greatest, rounder, cells_per_unit, last_cell, u8::from(is_periodic).into()].map(f64::to_bits)
    }

    #[inline(always)]
    pub(in crate::runtime) fn spans(&self, value: f64) -> bool {
        (value >= self.least) & (value <= self.greatest)
    }

    #[inline(always)]
    fn is_on_a_value(&self, value: f64) -> bool {
        value + self.rounder - self.rounder == value
    }

    /// Whether the value is one of the axis's own.
    #[cfg(test)]
    pub(in crate::runtime) fn holds(&self, value: f64) -> bool {
        (value >= self.min) & (value <= self.max) & self.is_on_a_value(value)
    }

    /// Whether the value is one of the axis's own, or an end that `f32` has rounded.
    #[inline(always)]
    pub(crate) fn accepts(&self, value: f64) -> bool {
        self.spans(value) & self.is_on_a_value(value)
    }

    /// The same place on a periodic axis, within its first turn.
    #[inline]
    pub(in crate::runtime) fn wrap(&self, value: f64) -> f64 {
        if !self.is_periodic || !value.is_finite() || self.spans(value) {
            return value;
        }
        let turn = self.max - self.min;
        // Remainders are exact, so taking them before the difference keeps far values accurate.
        let offset = remainder(remainder(value, turn) - remainder(self.min, turn), turn);
        let wrapped = self.min + if offset < 0.0 { offset + turn } else { offset };
        if wrapped < self.max { wrapped } else { self.max }
    }

    /// The axis's own value that has a reading's cell, or the miss. It sets `past_ends` if `f32` rounded an end.
    #[inline]
    pub(in crate::runtime) fn admit(&self, axis: usize, reading: f64, past_ends: &mut bool) -> Result<f64, Miss> {
        let value = self.wrap(reading);
        if !self.accepts(value) {
            return Err(Miss::of_value(axis, value.is_nan(), self.spans(value)));
        }
        let end = if value < self.min { Some(self.min) } else { (value > self.max).then_some(self.max) };
        *past_ends |= end.is_some();
        Ok(end.unwrap_or(value))
    }

    /// The cell of a value that the axis accepts. It never decreases as the value grows.
    #[inline(always)]
    pub(crate) fn cell(&self, value: f64) -> u16 {
        let position = (value - self.min) * self.cells_per_unit;
        (if position < self.last_cell { position } else { self.last_cell }) as u16
    }

    /// The least and greatest floats that a real axis maps into the cells `first..=last`.
    pub(in crate::runtime) fn real_bounds(&self, first: u16, last: u16) -> (f64, f64) {
        let min = if first == 0 { self.min } else { self.start_of(first) };
        let max = if f64::from(last) >= self.last_cell { self.max } else { self.start_of(last + 1).next_down() };
        (min, max)
    }

    /// The least float in a cell other than the first. Rounding moves it off the ideal border, so search for it.
    fn start_of(&self, cell: u16) -> f64 {
        let ideal = self.min + f64::from(cell) / self.cells_per_unit;
        let rounding = (4.0 * f64::EPSILON * ideal.abs().max(self.min.abs())).max(f64::MIN_POSITIVE);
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
#[inline(always)]
pub(in crate::runtime) fn rank(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    if value < 0.0 { -magnitude } else { magnitude }
}

fn unrank(rank: i64) -> f64 {
    let magnitude = f64::from_bits(rank.unsigned_abs());
    if rank < 0 { -magnitude } else { magnitude }
}
