//! Features to cells, for the peers that work in whole numbers. It checks nothing, which favours them.

use planlib::{Axis, Space};
use std::array;

#[derive(Clone, Copy)]
pub struct Cells<const N: usize> {
    origins: [f64; N],
    scales: [f64; N],
    pub counts: [u32; N],
}

impl<const N: usize> Cells<N> {
    pub fn new(space: &Space) -> Self {
        let axes: [&Axis; N] = array::from_fn(|axis| &space.axes()[axis]);
        let scale = |axis: &Axis| match axis.value_count() {
            Some(_) => 1.0 / (axis.bounds_of_cells(0, 0).1 - axis.range().start() + 1.0),
            None => f64::from(axis.cells()) / (axis.range().end() - axis.range().start()),
        };
        Self { origins: axes.map(|axis| *axis.range().start()), scales: axes.map(scale), counts: axes.map(Axis::cells) }
    }

    #[inline(always)]
    pub fn of(&self, point: &[f64; N]) -> [u32; N] {
        array::from_fn(|axis| {
            (((point[axis] - self.origins[axis]) * self.scales[axis]) as u32).min(self.counts[axis] - 1)
        })
    }
}
