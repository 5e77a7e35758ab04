//! Between an axis's cells, its values, and shares of the space.

use crate::{Axis, Features, Miss, PlanId, PlanMap, Point, Space, runtime::space::CellBox};

/// A value that lies in the cell.
pub(crate) fn value_in(axis: &Axis, cell: u16) -> f64 {
    match axis.value_count() {
        Some(_) => axis.bounds_of_cells(cell, cell).0,
        None => axis.at_fraction((f64::from(cell) + 0.5) / f64::from(axis.cells())),
    }
}

pub(crate) fn last_cell(axis: &Axis) -> u16 {
    (axis.cells() - 1) as u16
}

/// The instance with each periodic value in its first turn, or the miss of one that is not in the space.
pub(crate) fn point_in_space(map: &PlanMap, instance: &(impl Features + ?Sized)) -> Result<Point, Miss> {
    match map.lookup(instance) {
        Ok(_) | Err(Miss::NoPlanKnown | Miss::NotShownFeasible) => {
            Ok(map.space().axes().iter().enumerate().map(|(index, axis)| axis.wrap(instance.feature(index))).collect())
        }
        Err(miss) => Err(miss),
    }
}

/// The answer in each cell of one axis, with the point's other features held.
pub(super) fn along(map: &PlanMap, point: &Point, axis: usize) -> impl FnMut(u16) -> Result<PlanId, Miss> {
    let mut moved = point.clone();
    move |cell| {
        moved[axis] = value_in(&map.space().axes()[axis], cell);
        map.lookup(&moved)
    }
}

/// Measures cells as shares of a space, in which each value of an axis counts the same.
pub(super) struct Shares {
    /// For each axis, a full cell's length and the whole length. A wide integer axis may end in a shorter cell.
    lengths: Vec<(f64, f64)>,
}

impl Shares {
    pub(super) fn new(space: &Space) -> Self {
        let lengths = space.axes().iter().map(|axis| match axis.value_count() {
            Some(count) => (axis.bounds_of_cells(0, 0).1 - axis.range().start() + 1.0, count as f64),
            None => (1.0, axis.cells().into()),
        });
        Self { lengths: lengths.collect() }
    }

    pub(super) fn of_side(&self, axis: usize, first: u16, last: u16) -> f64 {
        let (cell, whole) = self.lengths[axis];
        (((f64::from(last) + 1.0) * cell).min(whole) - f64::from(first) * cell) / whole
    }

    pub(super) fn of_box(&self, cells: &CellBox) -> f64 {
        cells.first.iter().zip(&cells.last).enumerate().map(|(axis, (&a, &b))| self.of_side(axis, a, b)).product()
    }
}
