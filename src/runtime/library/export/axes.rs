//! The axes and cuts of an image: what a reading is compared with, in place of finding its cell.

use alloc::vec::Vec;

use super::bytes_of;
use crate::runtime::{
    Axis, Space,
    image::layout::{Cut, GridAxis, key},
    library::index::steps,
    lookup::Quantizer,
};

/// An axis, and a cell on it. The cell after the last stands for what lies past the axis's end.
pub(super) type Cell = (usize, u32);

/// The most steps from zero to the end of an axis, and the most in one unit. Within these, arithmetic in `f32` errs by
/// less than half a step, however the processor rounds and even if it flushes tiny numbers to zero.
const MOST_STEPS_FROM_ZERO: f64 = (1 << 18) as f64;
const MOST_STEPS_PER_UNIT: f64 = 1e30;

/// The least shift, from `wanted` on, at which `f32` can tell the axis's steps apart. At 16 there is one step.
pub(super) fn workable_shift(axis: &Axis, wanted: u8) -> u8 {
    let reach = axis.range().start().abs().max(axis.range().end().abs());
    let works = |&shift: &u8| {
        let scale = steps_per_unit(axis, shift);
        scale * reach <= MOST_STEPS_FROM_ZERO && (1.0 / MOST_STEPS_PER_UNIT..=MOST_STEPS_PER_UNIT).contains(&scale)
    };
    // A reading on an open axis may lie any number of steps away.
    (wanted..16).find(works).filter(|_| !axis.is_open()).unwrap_or(16)
}

fn steps_per_unit(axis: &Axis, shift: u8) -> f64 {
    axis.quantizer().cells_per_unit / f64::from(1 << shift)
}

/// The section of axes for a grid with these shifts, the cuts around its steps, and its origin.
pub(super) fn describe(space: &Space, shifts: &[u8]) -> (Vec<u8>, Vec<Cut>, u32) {
    let (mut section, mut cuts, mut origin, mut entries) = (Vec::new(), Vec::new(), 0u32, 1);
    for (index, (axis, &shift)) in space.axes().iter().zip(shifts).enumerate() {
        let (quantizer, steps) = (axis.quantizer(), steps((axis.cells() - 1) as u16, shift) as u32);
        let (first_key, first_cut) = (key_from(quantizer.least), cuts.len() as u32);
        let (stride, scale) = if steps > 1 { (entries, steps_per_unit(axis, shift)) } else { (0, 0.0) };
        let along = GridAxis {
            first_key,
            key_count: key_from(quantizer.greatest.next_up()).abs_diff(first_key),
            is_whole: axis.value_count().is_some(),
            stride,
            scale: scale as f32,
            offset: (f64::from(first_cut) + 0.5 - quantizer.min * scale) as f32,
            first_cut,
            inner_cuts: steps - 1,
        };
        section.extend(bytes_of(along.to_words()));
        // The two scales differ by a power of two, so a value's step is exactly that of its cell.
        let by_steps = Quantizer { cells_per_unit: scale, last_cell: (steps - 1).into(), ..quantizer };
        section.extend(by_steps.to_words().into_iter().flat_map(u64::to_le_bytes));
        if steps > 1 {
            cuts.push(cut_at(index, f64::NEG_INFINITY));
            cuts.extend((1..steps).map(|step| cut(space, (index, step << shift))));
            cuts.push(cut_at(index, f64::INFINITY));
        }
        origin = origin.wrapping_sub(first_cut.wrapping_mul(stride));
        entries *= steps;
    }
    (section, cuts, origin)
}

/// The cut at which a cell starts.
pub(super) fn cut(space: &Space, (axis, cell): Cell) -> Cut {
    let (along, last) = (&space.axes()[axis], space.axes()[axis].cells() - 1);
    let start =
        if cell > last { along.range().end().next_up() } else { along.bounds_of_cells(cell as u16, last as u16).0 };
    cut_at(axis, start)
}

fn cut_at(axis: usize, value: f64) -> Cut {
    Cut { axis: axis as u32, key: key_from(value), value }
}

/// The key of the least `f32` that is not below the value.
fn key_from(value: f64) -> i32 {
    let nearest = value as f32;
    let least = if f64::from(nearest) < value { nearest.next_up() } else { nearest };
    key(if least == 0.0 { -0.0 } else { least })
}
