//! The keys of an image: what an `f32` or an integer is compared with, in place of finding its cell.

use alloc::vec::Vec;

use crate::runtime::{
    Axis, Space,
    image::layout::{GridAxis, LARGE, PERIODIC, REAL, WHOLE, key},
    library::index::steps,
};

/// The words of the sections of axes and of starts, for a grid with these shifts.
pub(super) fn describe(space: &Space, shifts: &[u8]) -> (Vec<u32>, Vec<u32>) {
    let (mut words, mut starts, mut stride) = (Vec::new(), Vec::new(), 1);
    for (axis, &shift) in space.axes().iter().zip(shifts) {
        let (quantizer, steps) = (axis.quantizer(), steps((axis.cells() - 1) as u16, shift) as u32);
        let (min, max) = (quantizer.min, quantizer.max);
        let mut along =
            GridAxis { kind: kind(axis), stride, shift: shift.into(), origin: 0, scale: 0, last: 0, first_start: 0 };
        if along.kind == WHOLE {
            along.origin = min as i32 as u32;
            along.scale = (axis.values_per_cell().ilog2() + along.shift).min(31);
            along.last = (max - min) as u32;
        } else if along.kind != LARGE {
            along.origin = (min as f32).to_bits();
            along.scale = ((quantizer.cells_per_unit / f64::from(1 << shift)) as f32).to_bits();
            along.last = steps - 1;
            along.first_start = starts.len() as u32 + 1;
            starts.push(key_from(quantizer.least));
            starts.extend((0..steps).map(|step| first_key(axis, (step << shift) as u16)));
            starts.extend([key_from(max.next_up()), key_from(quantizer.greatest.next_up()) - 1]);
        }
        words.extend(along.to_words());
        stride *= steps;
    }
    (words, starts.into_iter().map(|key| key as u32).collect())
}

/// The least key that lies in this cell or a later one.
pub(super) fn first_key(axis: &Axis, cell: u16) -> i32 {
    let first = axis.bounds_of_cells(cell, (axis.cells() - 1) as u16).0;
    if axis.value_count().is_some() { first as i32 } else { key_from(first) }
}

/// The key of the least `f32` that is not below the value.
fn key_from(value: f64) -> i32 {
    let nearest = value as f32;
    key(if f64::from(nearest) < value { nearest.next_up() } else { nearest })
}

fn kind(axis: &Axis) -> u32 {
    // An `f32` beyond the ends of `i32` arrives as one of them, so they must lie outside the axis.
    let ((min, max), limit) = (axis.range().into_inner(), f64::from(i32::MAX));
    match axis.value_count() {
        Some(_) if -limit <= min && max < limit && max - min <= limit => WHOLE,
        Some(_) => LARGE,
        None if axis.is_periodic() => PERIODIC,
        None => REAL,
    }
}
