//! A guess at a plan's clearance near a point where it was measured.

use super::diamonds::{Diamond, Slopes};
use crate::Point;

/// Until values show otherwise, a clearance is taken to stray by this share of what its slopes allow.
const FIRST_ERROR: f64 = 0.6;
/// The weight of each new surprise in the error.
const LEARNING_RATE: f64 = 0.3;

/// A plane through a measured clearance.
#[derive(Clone)]
pub(crate) struct Plane {
    pub(crate) origin: Point,
    pub(crate) clearance: f64,
    gradient: Point,
    /// How far the truth strays from it, as a share of what the slopes allow.
    pub(crate) error: f64,
}

impl Plane {
    pub(crate) fn level(origin: Point, clearance: f64) -> Self {
        Self { gradient: Point::from_elem(0.0, origin.len()), origin, clearance, error: FIRST_ERROR }
    }

    /// The plane through the first value. Broyden's update tilts it to each of the others, from the last on.
    pub(super) fn through(slopes: &Slopes, values: &[&Diamond]) -> Option<Self> {
        let (first, others) = values.split_first()?;
        let mut plane = Self::level(first.point.clone(), first.clearance);
        for Diamond { point, clearance } in others.iter().rev() {
            let step = |axis: usize| point[axis] - first.point[axis];
            let moved = || slopes.by_axis.iter().enumerate().filter(|&(axis, _)| step(axis) != 0.0);
            let squared: f64 = moved().map(|(axis, slope)| (slope * step(axis)).powi(2)).sum();
            let surprise = clearance - plane.at(point);
            if squared.is_normal() && surprise.is_finite() {
                moved()
                    .for_each(|(axis, slope)| plane.gradient[axis] += surprise * slope * slope * step(axis) / squared);
                plane.error += LEARNING_RATE * (surprise.abs() / slopes.between(point, &first.point) - plane.error);
            }
        }
        Some(plane)
    }

    pub(crate) fn at(&self, point: &[f64]) -> f64 {
        let steps = point.iter().zip(&self.origin).map(|(to, from)| to - from);
        self.clearance + steps.zip(&self.gradient).map(|(step, gradient)| step * gradient).sum::<f64>()
    }
}
