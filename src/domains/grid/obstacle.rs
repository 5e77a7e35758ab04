//! The obstacle, and the one definition of a collision.

use super::{Cell, run::Run};
use crate::{Features, Region};

/// What a proof adds to the radius beside a diagonal, both as a share and in cells: far more than rounding takes.
const ROUNDING_SLACK: f64 = 1e-9;

/// A disc that the robot must not touch: an instance of a [`Grid`](super::Grid), and the features to look it up by.
///
/// A negative radius counts as zero. No path is feasible if a field is NaN.
///
/// ```
/// use planlib::{Features, domains::grid::Obstacle};
///
/// assert_eq!(Obstacle { x: 12.3, y: 4.0, radius: 1.5 }.feature(2), 1.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    /// The centre's column. Cells' centres are at whole numbers.
    pub x: f64,
    /// The centre's row.
    pub y: f64,
    /// The radius, in cells. Add the robot's own.
    pub radius: f64,
}

impl Features for Obstacle {
    #[inline]
    fn feature_count(&self) -> usize {
        3
    }

    #[inline]
    fn feature(&self, axis: usize) -> f64 {
        [self.x, self.y, self.radius].feature(axis)
    }
}

/// All the ground that a set of obstacles covers: a box of centres, grown by the greatest radius.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    min: [f64; 2],
    max: [f64; 2],
    radius: f64,
    /// The radius where rounding could make one obstacle of the set seem nearer than the whole.
    safe_radius: f64,
}

impl Footprint {
    /// Touches nothing on any map.
    pub const NOWHERE: Self = Self { min: [-1e6; 2], max: [-1e6; 2], radius: 0.0, safe_radius: 0.0 };

    #[inline]
    pub fn of(&Obstacle { x, y, radius }: &Obstacle) -> Option<Self> {
        let known = !(x.is_nan() || y.is_nan() || radius.is_nan());
        let radius = greater(radius, 0.0);
        known.then_some(Self { min: [x, y], max: [x, y], radius, safe_radius: radius })
    }

    #[inline]
    pub fn over(region: &Region) -> Option<Self> {
        let (&[left, top, least], &[right, bottom, most]) = (region.min(), region.max()) else { return None };
        let radius = greater(most, 0.0);
        let safe_radius = radius + ROUNDING_SLACK * (1.0 + radius);
        let ordered = left <= right && top <= bottom && least <= most;
        ordered.then_some(Self { min: [left, top], max: [right, bottom], radius, safe_radius })
    }

    #[inline]
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The least and greatest corner of the box around it, with `pad` to spare.
    #[inline]
    pub fn bounds(&self, pad: f64) -> [[f64; 2]; 2] {
        [self.min.map(|min| min - self.radius - pad), self.max.map(|max| max + self.radius + pad)]
    }

    /// Whether it has no point in common with the run.
    #[inline]
    pub fn misses(&self, run: Run) -> bool {
        // The gap to the run's box only grows as the footprint shrinks, rounding included, so it needs no slack.
        // That matters: regions often end one float short of touching a row or a column.
        self.squared_gap_to_box(run.bounds()) > self.radius * self.radius
            || self.squared_distance(run) > self.safe_radius * self.safe_radius
    }

    #[inline]
    pub fn covers(&self, cell: Cell) -> bool {
        !self.misses(Run { from: cell, to: cell })
    }

    /// The square of the distance from the nearest centre to the run.
    #[inline]
    pub fn squared_distance(&self, run: Run) -> f64 {
        let [min, max] = run.bounds();
        if min[0] == max[0] || min[1] == max[1] {
            return self.squared_gap_to_box([min, max]);
        }
        // The run lies on y = slope * x + intercept. Working from the line, not from the run's ends, rounds a
        // run and each of its steps alike.
        let slope = if (run.from[0] < run.to[0]) == (run.from[1] < run.to[1]) { 1.0 } else { -1.0 };
        let intercept = f64::from(run.from[1]) - slope * f64::from(run.from[0]);
        // The line is level with the centres between these two x. Its nearest point is midway between that span
        // and the centres' own span of x, or anywhere in their overlap.
        let [a, b] = [self.min[1], self.max[1]].map(|y| slope * (y - intercept));
        let nearest = 0.5 * (greater(lesser(a, b), self.min[0]) + lesser(greater(a, b), self.max[0]));
        let x = lesser(greater(nearest, min[0].into()), max[0].into());
        self.squared_gap([[x, slope * x + intercept]; 2])
    }

    #[inline]
    pub fn squared_gap_to_box(&self, corners: [Cell; 2]) -> f64 {
        self.squared_gap(corners.map(|corner| corner.map(f64::from)))
    }

    #[inline]
    fn squared_gap(&self, [min, max]: [[f64; 2]; 2]) -> f64 {
        let [x, y] = [0, 1].map(|axis| greater(greater(min[axis] - self.max[axis], self.min[axis] - max[axis]), 0.0));
        x * x + y * y
    }
}

// One instruction each, where `f64::min` and `max` spend more on NaN.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
