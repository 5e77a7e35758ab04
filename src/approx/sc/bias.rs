use rand::{RngExt, seq::IndexedRandom};
use std::collections::HashSet;

use super::Sc;
use crate::{
    Approximator, BuildError, Point, Policy, Sampler,
    approx::{
        geometry::{length, snap},
        neighbours::Neighbours,
        settings::require_positive,
    },
    sampler::{MAX_DRAWN_BATCH, random::point_key},
};

/// After this many unsuitable draws in a row, a way of drawing has run dry.
const MAX_DRAWS: usize = 256;

/// Sampling-classification with bias (Holder 2016, section 3.2): [`Sc`], with a set share of the calls near the
/// domain's [`landmarks`](crate::Domain::landmarks), where plans tend to change.
///
/// What the thesis leaves open is settled like this:
/// - The near calls are `bias / (1 + bias)` of the budget, rounded to the nearest number.
/// - Calls that one side has no room for go to the other. Without landmarks it is [`Sc`].
/// - Near points are drawn by the build's weighting. Where that almost never comes near a landmark, as on many axes,
///   they are drawn around a random landmark instead.
///
/// ```
/// use planlib::approx::ScBias;
///
/// let three_in_four_near = ScBias::default().bias(3.0).radius(0.02);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ScBias {
    bias: f64,
    radius: f64,
    polling: Sc,
}

impl Default for ScBias {
    fn default() -> Self {
        Self { bias: 0.5, radius: 0.05, polling: Sc::default() }
    }
}

impl ScBias {
    /// The bias factor, above 0: calls near a landmark for each call elsewhere. The default is 0.5, as the
    /// thesis's 1 to 5 lose more on tours.
    pub fn bias(self, bias: f64) -> Self {
        Self { bias, ..self }
    }

    /// How far from a landmark is near, above 0, where an axis has length 1. The default is 0.05.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// How points are classified. The default is that of [`Sc`].
    pub fn polling(self, polling: Sc) -> Self {
        Self { polling, ..self }
    }

    fn landmarks(&self, sampler: &Sampler<'_>) -> Result<Vec<Point>, BuildError> {
        let axes = sampler.space().axes().len();
        let checked = sampler.landmarks().into_iter().map(|landmark| {
            if landmark.len() == axes && landmark.iter().all(|value| value.is_finite()) {
                return Ok(Point::from_vec(landmark));
            }
            let problem = format!("the landmark {landmark:?} needs one finite number for each of the {axes} axes");
            Err(BuildError::Approximator { name: self.name().into(), problem })
        });
        checked.collect()
    }

    /// A point of the space about the radius from a random landmark, or nearer.
    fn around(&self, landmarks: &[Point], sampler: &mut Sampler<'_>) -> Point {
        let (axes, rng) = (sampler.space().axes(), sampler.rng());
        let landmark = landmarks.choose(rng).expect("there are landmarks");
        // In a box of this size, two thirds or so of the draws lie within the radius on any number of axes.
        let reach = self.radius * (2.5 / axes.len() as f64).sqrt().min(1.0);
        let moved = axes.iter().zip(landmark).map(|(axis, &value)| {
            let step = if axis.is_choice() { 0.0 } else { reach.min(1.0) * rng.random_range(-1.0..=1.0) };
            snap(axis, value + step * length(axis))
        });
        moved.collect()
    }

    fn biased_points(&self, landmarks: &[Point], sampler: &mut Sampler<'_>) -> Vec<Point> {
        let index = Neighbours::new(sampler.space(), landmarks.iter().map(|landmark| (landmark.clone(), ())));
        let (mut points, mut taken) = (Vec::new(), HashSet::new());
        let calls = sampler.remaining().min(MAX_DRAWN_BATCH);
        let near_calls = (calls as f64 * (self.bias / (1.0 + self.bias))).round() as usize;
        let mut fill = |up_to: usize, near: bool, draw: &dyn Fn(&mut Sampler<'_>) -> Point| {
            let mut misses = 0;
            while points.len() < up_to && misses < MAX_DRAWS {
                let point = draw(sampler);
                misses += 1;
                if index.within(&point, self.radius).is_empty() != near
                    && sampler.admits(&point)
                    && sampler.outcome_at(&point).is_none()
                    && taken.insert(point_key(&point))
                {
                    points.push(point);
                    misses = 0;
                }
            }
        };
        fill(near_calls, true, &|sampler| sampler.random_point());
        fill(near_calls, true, &|sampler| self.around(landmarks, sampler));
        fill(calls, false, &|sampler| sampler.random_point());
        points
    }
}

impl Approximator for ScBias {
    fn name(&self) -> &str {
        "ScBias"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        require_positive(self.bias, "bias")?;
        require_positive(self.radius, "radius")?;
        self.polling.check()?;
        let landmarks = self.landmarks(sampler)?;
        let mut goes_on = !landmarks.is_empty();
        while goes_on {
            let points = self.biased_points(&landmarks, sampler);
            goes_on = sampler.solve(&points)?.len() == MAX_DRAWN_BATCH;
        }
        self.polling.fit(sampler)
    }
}
