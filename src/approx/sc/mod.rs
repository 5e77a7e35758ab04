//! Sampling-classification, and its two variants.
//!
//! All three classify by a `poll` of the solved points nearby. `bias` and `active` change where the solver is called.

mod active;
mod bias;
mod poll;

pub use active::ScActive;
pub use bias::ScBias;
pub use poll::Vote;

use super::{Approximator, Policy, geometry::radius_holding, neighbours::Neighbours, settings::require_positive};
use crate::{BuildError, Sampler};
use poll::Poll;

/// Solved points that the first poll holds on average, unless its radius is set.
const FIRST_POLL_VOTERS: f64 = 1.0;

/// Sampling-classification (Holder 2016, section 3.1): solve random points, then give every other point the plan
/// with the most votes among the solved points within a radius. The radius doubles until one plan leads.
///
/// It never costs a plan, so it may choose one that is infeasible. A library then gives the cheapest feasible one.
///
/// What the thesis leaves open is settled like this:
/// - Distances are those of [`Space::distance_squared`](crate::Space::distance_squared), so every axis has length
///   1. A point at exactly the radius votes.
/// - A call that failed or found no plan has no vote.
/// - The last poll holds every solved point. If that is tied too, the thesis draws lots. Here the leader with the
///   nearest voter wins, and then the plan found first, which keeps regions whole.
///
/// ```
/// use planlib::approx::{Sc, Vote};
///
/// let one_point_one_vote = Sc::default().vote(Vote::Plain).radius(0.05);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sc {
    radius: Option<f64>,
    vote: Vote,
}

impl Default for Sc {
    fn default() -> Self {
        Self { radius: None, vote: Vote::InverseSquare }
    }
}

impl Sc {
    /// The radius of the first poll, above 0, where an axis has length 1. By default it follows the budget and the
    /// space: the first poll holds one solved point on average.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// How votes are weighed. The default is [`Vote::InverseSquare`].
    pub fn vote(self, vote: Vote) -> Self {
        Self { vote, ..self }
    }

    fn check(&self) -> Result<(), BuildError> {
        self.radius.map_or(Ok(()), |radius| require_positive(radius, "radius"))
    }

    /// The radius that was set, or one that holds `voters` solved points once the budget is spent.
    fn first_radius(&self, sampler: &mut Sampler<'_>, voters: f64) -> f64 {
        let calls = sampler.samples().len() + sampler.remaining();
        self.radius.unwrap_or_else(|| radius_holding(sampler, voters / calls as f64))
    }

    /// The poll of the points solved so far.
    fn policy(&self, sampler: &mut Sampler<'_>) -> Box<dyn Policy> {
        let first_radius = self.first_radius(sampler, FIRST_POLL_VOTERS);
        let solved = sampler.samples().iter().filter_map(|it| Some((it.point.clone(), it.outcome.plan()?)));
        Box::new(Poll { voters: Neighbours::new(sampler.space(), solved), first_radius, vote: self.vote })
    }
}

impl Approximator for Sc {
    fn name(&self) -> &str {
        "Sc"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        self.check()?;
        sampler.solve_random(sampler.remaining())?;
        Ok(self.policy(sampler))
    }
}
