//! What an approximator works with: budgeted, parallel solver calls, and the pool of plans.
//!
//! A call goes from the [`Sampler`], which keeps the budget, through `supervisor`, which asks the `journal` and the
//! `clock`, to `calls`, which runs the solver. A plan that passes `check` enters `plans`, and is an id from then on.
//! [`Pool`] prices ids through `oracle`, which counts and remembers what the domain said.

mod calls;
mod check;
mod clock;
mod error;
mod first_plan;
mod focus;
mod history;
pub(crate) mod interner;
mod journal;
pub(crate) mod oracle;
mod plan_type;
mod plans;
mod pool;
mod progress;
mod proof_error;
pub(crate) mod random;
mod sample;
mod streak;
mod supervisor;
pub(crate) mod surrogate;
mod threads;
mod warm;

use rand_chacha::ChaCha8Rng;
use std::{
    collections::{HashMap, HashSet},
    iter::from_fn,
};

pub(crate) use calls::{Calls, SolverCalls};
#[cfg(feature = "testkit")]
pub(crate) use check::REORDERING;
pub(crate) use check::is_no_dearer;
pub(crate) use clock::{Clock, Limits};
pub use error::BuildError;
pub(crate) use focus::{Focus, Rule, recorded_point};
pub(crate) use history::{History, Savings, Table};
pub use journal::JournalError;
pub(crate) use journal::{Author, Journal, Reuse};
pub(crate) use oracle::{Allowance, Meter, Oracle, Proof};
pub(crate) use plan_type::check_plan_type;
pub(crate) use plans::{DomainPlans, MAX_BYTES_BY_REPAIR, Plans, ROUNDING, Repair, typical_cost};
pub use pool::Pool;
pub(crate) use progress::{Listener, Monitor};
pub use progress::{Progress, Stage};
pub use proof_error::ProofError;
use random::{PointKey, point_key, uniform_point};
pub(crate) use sample::Tally;
pub use sample::{Outcome, Sample};
pub(crate) use streak::Streak;
pub(crate) use supervisor::Supervisor;
pub(crate) use threads::{Spawn, Threads};
pub(crate) use warm::{OldPlan, seed_pool};

use crate::{PlanId, Point, Space};

/// After this many solved points in a row, drawing at random gives way to listing what is left.
const MAX_REPEATED_DRAWS: usize = 64;
/// The most points that are drawn before any of them is solved. A build that ends by its time limit may have a budget
/// too large to draw at once.
pub(crate) const MAX_DRAWN_BATCH: usize = 1 << 14;
/// The most points that are listed to find the unsolved ones.
const MAX_LISTED_POINTS: u128 = 1 << 22;

/// An [`Approximator`](crate::Approximator)'s access to the solver. It owns the budget, the random numbers and the
/// threads, so the budget holds and no point is solved twice, whatever the approximator asks for.
pub struct Sampler<'a> {
    pub(crate) space: &'a Space,
    pub(crate) focus: &'a Focus<'a>,
    pub(crate) threads: &'a Threads,
    pub(crate) calls: &'a mut dyn Calls,
    pub(crate) rng: ChaCha8Rng,
    pub(crate) budget: usize,
    pub(crate) batch_size: Option<usize>,
    pub(crate) log: Log,
}

/// What a sampler has done.
#[derive(Default)]
pub(crate) struct Log {
    pub(crate) samples: Vec<Sample>,
    by_point: HashMap<PointKey, usize>,
    /// Each plan that `repair` or a warm start added to the pool, with a point that it suits.
    pub(crate) repaired: Vec<(PlanId, Point)>,
}

impl Log {
    pub(crate) fn outcome_at(&self, point: &[f64]) -> Option<&Outcome> {
        self.by_point.get(&point_key(point)).map(|&index| &self.samples[index].outcome)
    }
}

impl<'a> Sampler<'a> {
    /// The space, which the build has validated.
    pub fn space(&self) -> &'a Space {
        self.space
    }

    /// The build's seeded random numbers. An approximator that uses no others is repeatable.
    pub fn rng(&mut self) -> &mut ChaCha8Rng {
        &mut self.rng
    }

    /// Solver calls left: what the budget allows, or the unsolved points of the space if they are fewer.
    /// It drops to 0 when the build [is stopped](Self::is_stopped).
    pub fn remaining(&self) -> usize {
        if self.is_stopped() { 0 } else { self.unspent() }
    }

    /// Whether the build's time limit, a cancellation or a solver's outage has come. The approximator should then return
    /// at once, with a policy from what it has. [`solve`](Self::solve) and [`repair`](Self::repair) do no more work.
    pub fn is_stopped(&self) -> bool {
        self.calls.is_stopped()
    }

    pub(crate) fn unspent(&self) -> usize {
        let points = self.space.point_count().and_then(|count| usize::try_from(count).ok());
        self.budget.min(points.unwrap_or(usize::MAX)).saturating_sub(self.log.samples.len())
    }

    /// How many calls an approximator that learns as it goes should ask for next.
    ///
    /// Unless [`Builder::batch_size`](crate::Builder::batch_size) sets it, it is an eighth of the calls so far, and
    /// at least 2. It never depends on the number of threads.
    pub fn batch_size(&self) -> usize {
        self.batch_size.unwrap_or((self.log.samples.len() / 8).max(2))
    }

    /// The domain's [`landmarks`](crate::Domain::landmarks).
    pub fn landmarks(&self) -> Vec<Vec<f64>> {
        self.calls.plans().landmarks()
    }

    /// The plans found so far. After a warm start there are some before the first call.
    pub fn pool(&self) -> Pool<'_> {
        Pool(self.calls.plans())
    }

    /// Every solver call so far, in order. Some may come from the build itself, not from the approximator.
    pub fn samples(&self) -> &[Sample] {
        &self.log.samples
    }

    /// What the solver said at a point, if it has been called there.
    pub fn outcome_at(&self, point: &[f64]) -> Option<&Outcome> {
        self.log.outcome_at(point)
    }

    /// Whether the point can happen, by the build's [`only_where`](crate::Builder::only_where) rule.
    pub fn admits(&self, point: &[f64]) -> bool {
        self.focus.admits(point)
    }

    /// Whether all points are equally likely, because the build does not say where changes happen.
    pub fn is_uniform(&self) -> bool {
        self.focus.points.is_empty()
    }

    /// A random point: uniform, unless the build says where changes happen.
    pub fn random_point(&mut self) -> Point {
        self.focus.draw(self.space, &mut self.rng)
    }

    /// Distinct random points that have not been solved: `count` of them, unless fewer exist.
    pub fn unsolved_points(&mut self, count: usize) -> Vec<Point> {
        let Self { space, focus, rng, log, .. } = self;
        let mut taken = HashSet::new();
        let mut is_new = |point: &Point| {
            let key = point_key(point);
            !log.by_point.contains_key(&key) && focus.admits(point) && taken.insert(key)
        };
        let likely = || (0..MAX_REPEATED_DRAWS).map(|_| focus.draw(space, rng)).find(&mut is_new);
        let mut points: Vec<Point> = from_fn(likely).take(count).collect();
        points.extend(focus.points.iter().filter(|point| is_new(point)).take(count - points.len()).cloned());
        let any = || (0..MAX_REPEATED_DRAWS).map(|_| uniform_point(space, rng)).find(&mut is_new);
        points.extend(from_fn(any).take(count - points.len()));
        if space.point_count().is_some_and(|count| count <= MAX_LISTED_POINTS) {
            points.extend(space.points().filter(is_new).take(count - points.len()));
        }
        points
    }

    /// Solves a batch side by side, and returns each point's outcome in order.
    ///
    /// A point that has been solved before is free. Points past the budget get [`Outcome::NotCalled`]. Points that a
    /// journal has paid for may be solved along with the batch, and take their part of the budget first.
    ///
    /// # Errors
    /// If a point is outside the space, the journal cannot be written, the solver cannot start or keeps failing, or a
    /// plan shows the domain to be at fault. One failed call is no error, but an [`Outcome::Failed`].
    pub fn solve(&mut self, batch: &[impl AsRef<[f64]>]) -> Result<Vec<Outcome>, BuildError> {
        let batch: Vec<&[f64]> = batch.iter().map(AsRef::as_ref).collect();
        self.require_inside(batch.iter().copied())?;
        let (mut taken, remaining) = (HashSet::new(), self.remaining());
        let fresh: Vec<Point> = (batch.iter())
            .filter(|point| self.outcome_at(point).is_none() && taken.insert(point_key(point)))
            .map(|point| point.iter().map(|value| value + 0.0).collect())
            .take(remaining)
            .collect();
        let wanted = |point: &[f64]| self.log.outcome_at(point).is_none() && self.focus.admits(point);
        let mut fresh = self.calls.widen(fresh, &wanted)?;
        fresh.truncate(remaining);
        let outcomes = self.calls.solve(&fresh, self.threads)?;
        for (point, outcome) in fresh.into_iter().zip(outcomes).filter(|(_, outcome)| *outcome != Outcome::NotCalled) {
            self.log.by_point.insert(point_key(&point), self.log.samples.len());
            self.log.samples.push(Sample { point, outcome });
        }
        Ok(batch.iter().map(|point| self.outcome_at(point).cloned().unwrap_or(Outcome::NotCalled)).collect())
    }

    /// Solves up to `count` [`unsolved_points`](Self::unsolved_points), within the budget.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_random(&mut self, count: usize) -> Result<(), BuildError> {
        let mut left = count;
        loop {
            let points = self.unsolved_points(left.min(self.remaining()).min(MAX_DRAWN_BATCH));
            self.solve(&points)?;
            left -= points.len();
            if points.len() < MAX_DRAWN_BATCH {
                return Ok(());
            }
        }
    }

    /// Runs [`Domain::repair`](crate::Domain::repair) on each plan for its point, side by side and at no cost to
    /// the budget. A result enters the pool, and is returned with its cost, only if it is better at that point.
    /// Once the pool holds 64 MiB of plans, nothing more is repaired.
    ///
    /// # Errors
    /// If a point is outside the space, or a repaired plan shows the domain to be at fault.
    pub fn repair(&mut self, jobs: &[(PlanId, Point)]) -> Result<Vec<Option<(PlanId, f64)>>, BuildError> {
        self.require_inside(jobs.iter().map(|(_, point)| point.as_slice()))?;
        if self.is_stopped() {
            return Ok(vec![None; jobs.len()]);
        }
        let mut next_new = self.pool().len();
        let repairs = jobs.iter().map(|&(plan, ref point)| Repair { plan, point: point.clone(), rival: plan });
        let repaired = self.calls.plans_mut().repair(&repairs.collect::<Vec<_>>(), self.threads)?;
        for (result, (_, point)) in repaired.iter().zip(jobs) {
            if let Some((plan, _)) = result.filter(|(plan, _)| plan.index() == next_new) {
                self.log.repaired.push((plan, point.clone()));
                next_new += 1;
            }
        }
        Ok(repaired)
    }

    /// Does `work` for each item on the build's threads, and returns the results in order.
    ///
    /// If the pool [is spent](Pool::is_spent) part-way, all of the work is done again without calls of the domain, so
    /// that the results do not depend on the threads.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let first_try = (!self.pool().is_spent()).then(|| self.pool().round(self.threads, items, &work));
        first_try.flatten().unwrap_or_else(|| self.threads.map(items, work))
    }

    fn require_inside<'p>(&self, mut points: impl Iterator<Item = &'p [f64]>) -> Result<(), BuildError> {
        let outside = points.find(|point| !self.space.contains(point));
        outside.map_or(Ok(()), |point| Err(BuildError::PointOutsideSpace(point.to_vec())))
    }
}
