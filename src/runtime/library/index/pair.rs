//! Two quantizers in one vector, for lookups.

use wide::{f64x2, u64x2};

use crate::runtime::lookup::quantizer::{Quantizer, ROUND_TO_WHOLE};

/// Takes the steps of [`Quantizer::holds`] and [`Quantizer::cell`] on two axes at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct QuantizerPair {
    min: f64x2,
    max: f64x2,
    rounder: f64x2,
    cells_per_unit: f64x2,
    last_cell: f64x2,
}

impl QuantizerPair {
    pub(super) fn new(pair: [Quantizer; 2]) -> Self {
        let lanes = |field: fn(Quantizer) -> f64| f64x2::from_array(pair.map(field));
        Self {
            min: lanes(|axis| axis.min),
            max: lanes(|axis| axis.max),
            rounder: lanes(|axis| axis.rounder),
            cells_per_unit: lanes(|axis| axis.cells_per_unit),
            last_cell: lanes(|axis| axis.last_cell),
        }
    }

    /// The two cells, unless an axis does not hold its value.
    #[inline(always)]
    pub(super) fn cells(&self, values: [f64; 2]) -> Option<[u16; 2]> {
        let values = f64x2::from_array(values);
        let rounded = values + self.rounder - self.rounder;
        if !(values.simd_ge(self.min) & values.simd_le(self.max) & rounded.simd_eq(values)).all() {
            return None;
        }
        let position = ((values - self.min) * self.cells_per_unit).fast_min(self.last_cell);
        // The nearest whole number is now in the low bits. Where that rounded up, the mask is -1 and takes it down.
        let nearest = position + ROUND_TO_WHOLE;
        let rounded_up = (nearest - ROUND_TO_WHOLE).simd_gt(position);
        let bits = |lanes: f64x2| u64x2::from_array(lanes.to_array().map(f64::to_bits));
        Some((bits(nearest) + bits(rounded_up)).to_array().map(|cell| cell as u16))
    }
}

#[cfg(test)]
mod tests {
    use super::QuantizerPair;
    use crate::runtime::Axis;

    #[test]
    fn agrees_with_one_axis_at_a_time_around_every_border() {
        let axes = [
            Axis::int("int", -3..=12),
            Axis::int("wide", -7..=1 << 40),
            Axis::real("real", -0.1..=0.7, 65_536),
            Axis::real("far", 1e9 + 0.3..=1e9 + 1.0, 100),
            Axis::real("point", 0.1..=0.1, 1),
        ];
        let other = Axis::int("other", 0..=9).quantizer();
        for axis in axes {
            let quantizer = axis.quantizer();
            let pairs = [[quantizer, other], [other, quantizer]].map(QuantizerPair::new);
            let borders = (0..axis.cells()).map(|cell| axis.bounds_of_cells(cell as u16, cell as u16));
            let near = borders.flat_map(|(min, max)| [min.next_down(), min, min.midpoint(max), max, max.next_up()]);
            for value in near.chain([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0]) {
                let cell = quantizer.holds(value).then(|| quantizer.cell(value));
                assert_eq!(pairs[0].cells([value, 5.0]), cell.map(|cell| [cell, 5]), "{axis:?} at {value}");
                assert_eq!(pairs[1].cells([5.0, value]), cell.map(|cell| [5, cell]), "{axis:?} at {value}");
            }
        }
    }
}
