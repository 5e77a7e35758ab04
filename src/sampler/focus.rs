//! Where in the space changes really happen.

use rand::{RngExt, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;

use super::{
    BuildError, MAX_LISTED_POINTS,
    random::{point_key, uniform_point},
};
use crate::{Point, Space};

/// Whether a point can happen.
pub(crate) type Rule<'a> = dyn Fn(&[f64]) -> bool + Sync + 'a;

/// Uniform points that a rule is tried on, and the most points kept to stand for it.
const RULE_SAMPLE: usize = 1 << 16;
/// A rule that admits this many of those is broad: its points can be drawn by trial.
const BROAD_RULE_HITS: usize = RULE_SAMPLE / 64;
const WALK_STEPS: usize = 1 << 21;
const WALK_FINDS: usize = 4 * RULE_SAMPLE;

/// The weight of the unseen, counted in points: how much is left for the space around the known points.
const UNSEEN_WEIGHT: f64 = 2.0;
/// A walk finds nearly all of a narrow rule's points, which leaves next to nothing unseen.
const UNSEEN_WEIGHT_AFTER_WALK: f64 = 0.01;

/// The distribution by which sampling, compile and audit weigh a space. The default is uniform.
pub(crate) struct Focus<'a> {
    rule: Option<&'a Rule<'a>>,
    /// A sample of the distribution. It is empty for a uniform one.
    pub(crate) points: Vec<Point>,
    pub(crate) unseen_weight: f64,
    /// Whether draws come from `points`, and not from the whole space.
    draws_from_points: bool,
}

impl<'a> Focus<'a> {
    /// `hints` are points at which to try a rule, beside random ones.
    pub(crate) fn new(
        space: &Space,
        recorded: Vec<Point>,
        rule: Option<&'a Rule<'a>>,
        hints: Vec<Vec<f64>>,
        rng: &mut ChaCha8Rng,
    ) -> Result<Self, BuildError> {
        let draws_from_points = !recorded.is_empty();
        let mut focus = Self { rule, points: recorded, unseen_weight: UNSEEN_WEIGHT, draws_from_points };
        let Some(rule) = rule.filter(|_| !draws_from_points) else { return Ok(focus) };
        focus.points = (0..RULE_SAMPLE).map(|_| uniform_point(space, rng)).filter(|point| rule(point)).collect();
        if focus.points.len() < BROAD_RULE_HITS {
            let ends = [0.0, 1.0].map(|end| space.axes().iter().map(|axis| axis.at_fraction(end)).collect());
            let hints = hints.into_iter().map(Point::from_vec).chain(ends);
            focus.points.extend(hints.filter(|point| space.contains(point) && rule(point)));
            BuildError::require(
                !focus.points.is_empty(),
                "only_where",
                "true at some point that a build can find; give one as a landmark of the domain",
            )?;
            focus.points = walk(space, rule, focus.points, rng);
            focus.unseen_weight = UNSEEN_WEIGHT_AFTER_WALK;
            focus.draws_from_points = true;
        }
        Ok(focus)
    }

    pub(crate) fn admits(&self, point: &[f64]) -> bool {
        self.rule.is_none_or(|rule| rule(point))
    }

    /// The points of a finite space that can happen, if they are few enough to list or a walk has found them.
    pub(crate) fn every_point<'s>(&'s self, space: &'s Space) -> Option<Box<dyn Iterator<Item = Point> + 's>> {
        let was_walked = self.unseen_weight == UNSEEN_WEIGHT_AFTER_WALK && self.points.len() < RULE_SAMPLE;
        match space.point_count()? {
            ..=MAX_LISTED_POINTS => Some(Box::new(space.points().filter(|point| self.admits(point)))),
            _ if was_walked => Some(Box::new(self.points.iter().cloned())),
            _ => None,
        }
    }

    pub(crate) fn draw(&self, space: &Space, rng: &mut ChaCha8Rng) -> Point {
        if self.draws_from_points {
            return self.points[rng.random_range(0..self.points.len() as u64) as usize].clone();
        }
        loop {
            let point = uniform_point(space, rng);
            if self.admits(&point) {
                return point;
            }
        }
    }
}

/// A recorded instance as a point of the space, with each periodic value moved into its range.
pub(crate) fn recorded_point(space: &Space, given: &[f64]) -> Result<Point, BuildError> {
    let point: Point = space.axes().iter().zip(given).map(|(axis, &value)| axis.wrap(value)).collect();
    let fits = given.len() == point.len() && space.contains(&point);
    fits.then_some(point).ok_or_else(|| BuildError::PointOutsideSpace(given.to_vec()))
}

/// Explores a rule that random points almost never meet, by changing one or two axes at a time.
fn walk(space: &Space, rule: &Rule<'_>, starts: Vec<Point>, rng: &mut ChaCha8Rng) -> Vec<Point> {
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    let (steps, finds) = (WALK_STEPS / starts.len(), WALK_FINDS / starts.len());
    for mut point in starts {
        let (mut next, enough) = (point.clone(), found.len() + finds.max(1));
        for _ in 0..steps {
            if found.len() == enough {
                break;
            }
            if rule(&next) {
                point = next;
                if seen.insert(point_key(&point)) {
                    found.push(point.clone());
                }
            }
            next = point.clone();
            for _ in 0..rng.random_range(1..=2u32) {
                let axis = rng.random_range(0..next.len() as u32) as usize;
                next[axis] = space.axes()[axis].at_fraction(rng.random());
            }
        }
    }
    found.shuffle(rng);
    found.truncate(RULE_SAMPLE);
    found
}
