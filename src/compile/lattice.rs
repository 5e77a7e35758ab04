//! The points of a box in a finite space.

use std::ops::ControlFlow;

use crate::{Point, Region};

/// The number of points in a region whose axes all take whole values.
pub(super) fn point_count(region: &Region) -> f64 {
    region.min().iter().zip(region.max()).map(|(min, max)| max - min + 1.0).product()
}

/// The first of the region's points that passes the test, with the last axis varying fastest.
pub(super) fn find_point(region: &Region, mut test: impl FnMut(&[f64]) -> bool) -> Option<Point> {
    let mut point = Point::from_slice(region.min());
    while !test(&point) {
        step(region, &mut point).continue_value()?;
    }
    Some(point)
}

fn step(region: &Region, point: &mut [f64]) -> ControlFlow<()> {
    for axis in (0..point.len()).rev() {
        if point[axis] < region.max()[axis] {
            point[axis] += 1.0;
            return ControlFlow::Continue(());
        }
        point[axis] = region.min()[axis];
    }
    ControlFlow::Break(())
}

/// A point's place in that order.
pub(super) fn rank(region: &Region, point: &[f64]) -> usize {
    let axes = point.iter().zip(region.min()).zip(region.max());
    axes.fold(0.0, |rank, ((value, min), max)| rank * (max - min + 1.0) + (value - min)) as usize
}
