//! The settings of a build that takes hours: its journal, its limits, its progress and its warm start.

use std::{collections::HashMap, path::PathBuf, ptr, time::Duration};

use super::Builder;
use crate::{Cancellation, Domain, PlanLibrary, Point, Progress, sampler::OldPlan};

impl<'a, D: Domain> Builder<'a, D> {
    /// Writes each solver result to this file before it is used, and takes from it what earlier builds found.
    ///
    /// A result from the journal counts against the budget like a call, so a resumed build gives the same bytes as
    /// one left alone. Under other settings, the journal's points are used before new ones are bought, and all its
    /// plans join the pool. Solvers are told apart by [`Solver::name`](crate::Solver::name).
    pub fn journal(self, path: impl Into<PathBuf>) -> Self {
        self.with(|it| it.journal = Some(path.into()))
    }

    /// Calls the solver again wherever the journal has no plan: after "no plan exists", a crash, a time-out, a plan
    /// that `cost` rejects or another failure.
    pub fn retry_failures(self) -> Self {
        self.with(|it| it.retries_failures = true)
    }

    /// Ends the build in about this time, with the best library so far.
    ///
    /// Solver calls stop early enough to leave compile a fifth of the limit, or a minute if that is less; or up to half
    /// if `cost` is slow. A solver that ignores [`Call::cancelled`](crate::Call::cancelled) is waited for. The limit
    /// outranks [`min_coverage`](Self::min_coverage) and [`solve_at`](Self::solve_at): the build fails if they are unmet.
    pub fn time_limit(self, limit: Duration) -> Self {
        self.with(|it| it.limits.time = Some(limit))
    }

    /// Ends the build with the best library so far once this switch is thrown. Compile then goes on for at
    /// most another second.
    pub fn cancellation(self, cancellation: Cancellation) -> Self {
        self.with(|it| it.limits.cancellation = cancellation)
    }

    /// Calls `listener` as each stage begins, as each solver call ends, and once a second: from any of the build's
    /// threads, but from one at a time.
    pub fn on_progress(self, listener: impl FnMut(&Progress) + Send + 'a) -> Self {
        self.with(|it| it.listener = Some(Box::new(listener)))
    }

    /// The build fails as soon as its first `calls` solver calls have all failed. The default is 10.
    ///
    /// It also fails if its last calls all do, at least as many and too many for chance. As many calls in a row that
    /// are lost or find the solver unavailable [end the sampling](crate::SamplingEnd::SolverUnavailable).
    pub fn give_up_after(self, calls: usize) -> Self {
        self.with(|it| it.give_up_after = calls)
    }

    /// Starts the pool with the plans of a library from before the world changed, so that few calls are needed.
    ///
    /// Nothing else of the old library is trusted: its plans are normalised, costed and proven afresh, and those that
    /// seem feasible nowhere are left out. [`Domain::cost`] must return `None` for a plan that no longer makes sense.
    pub fn warm_start(mut self, old: &PlanLibrary<D::Plan>) -> Self {
        let mut regions = HashMap::new();
        for (region, plan) in old.regions() {
            regions.entry(ptr::from_ref(plan)).or_insert(region);
        }
        self.old_plans.extend(old.plans().iter().map(|plan| {
            let corners = regions.get(&ptr::from_ref(plan)).into_iter().flat_map(|it| [it.min(), it.max()]);
            OldPlan { plan: plan.clone(), homes: corners.map(Point::from_slice).collect() }
        }));
        self
    }

    /// [`warm_start`](Self::warm_start) with any plans, such as old ones edited to suit the new world.
    pub fn warm_plans(mut self, plans: impl IntoIterator<Item = D::Plan>) -> Self {
        self.old_plans.extend(plans.into_iter().map(|plan| OldPlan { plan, homes: Vec::new() }));
        self
    }
}
