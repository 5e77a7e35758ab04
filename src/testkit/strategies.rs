//! Proptest strategies for any space.

use proptest::{prelude::*, sample::Index};

use super::values::{KINDS, awkward, proof_regions};
use crate::{Point, Region, Space};

/// A place along an axis is drawn as a whole number, which proptest shrinks to the very least that fails.
const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;

/// Points of the space. Ends, cell borders, their neighbouring floats and round numbers come up often. A point
/// shrinks towards the start of each axis.
///
/// ```
/// use planlib::{Axis, Space, testkit::{self, proptest::prelude::*}};
///
/// let space = Space::new([Axis::real("x_m", 0.0..=80.0, 256), Axis::int("floor", 0..=12)]);
/// proptest!(|(point in testkit::points(&space))| prop_assert!(space.contains(&point)));
/// ```
///
/// # Panics
/// If the space is not [valid](Space::validate).
pub fn points(space: &Space) -> impl Strategy<Value = Point> + use<> {
    if let Err(fault) = space.validate() {
        panic!("{fault}");
    }
    let values = (space.axes().iter().cloned()).map(|axis| {
        (0..KINDS, 0..=STEPS).prop_map(move |(kind, step)| awkward(&axis, kind, step as f64 / STEPS as f64))
    });
    values.collect::<Vec<_>>().prop_map(Point::from_vec)
}

/// Regions such as a build shows to [`holds_over`](crate::Domain::holds_over): boxes of cells, widened by the axes'
/// margins and cut at the seams of periodic axes. Single cells and thin slabs come up often. A region shrinks
/// towards the first cell.
///
/// # Panics
/// If the space is not [valid](Space::validate).
pub fn regions(space: &Space) -> impl Strategy<Value = Region> + use<> {
    let wide_axes = prop_oneof![1 => Just(0), 2 => any::<u32>(), 1 => Just(u32::MAX)];
    let parts = (wide_axes, points(space), points(space), any::<Index>());
    let space = space.clone();
    parts.prop_map(move |(wide_axes, from, to, piece)| {
        let to: Point =
            (0..to.len()).map(|axis| if wide_axes >> axis & 1 == 1 { to[axis] } else { from[axis] }).collect();
        piece.get(&proof_regions(&space, &from, &to)).clone()
    })
}
