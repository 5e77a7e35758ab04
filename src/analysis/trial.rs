//! What a comparison puts between one build and its approximator and solver.

use std::{
    cell::Cell,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use super::{Compared, Loss, Reference};
use crate::{
    Approximator, BuildError, Call, Domain, Outcome, Point, Policy, Sampler, Solver, SolverError,
    sampler::random::point_key,
};

/// An approximator whose fitted policy is asked at the reference's points, before compile can mend its choices.
pub(super) struct Observed<'a, D: Domain> {
    inner: &'a dyn Approximator,
    reference: &'a Reference<'a, D>,
    /// The policy's loss, and the time taken to find it, which is no part of the build.
    pub seen: Cell<(Loss, Duration)>,
}

impl<'a, D: Domain> Observed<'a, D> {
    pub fn new(inner: &'a dyn Approximator, reference: &'a Reference<'a, D>) -> Self {
        Self { inner, reference, seen: Cell::default() }
    }
}

impl<D: Domain> Approximator for Observed<'_, D> {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        let policy = self.inner.fit(sampler)?;
        let (started, pool) = (Instant::now(), sampler.pool());
        if !pool.is_empty() {
            let costs =
                sampler.map(&self.reference.sites, |site| pool.cost(policy.choose(&site.point, &pool)?, &site.point));
            self.seen.set((self.reference.loss(&costs), started.elapsed()));
        }
        Ok(policy)
    }
}

/// The reference's solver, or its recorded results, with the time that the calls take or took.
pub(super) struct Metered<'a, D: Domain> {
    reference: &'a Reference<'a, D>,
    replays: bool,
    /// When each call began and ended, and the solver's time for it.
    calls: Mutex<Vec<(Instant, Instant, Duration)>>,
}

/// The time of a build's solver calls.
#[derive(Default)]
pub(super) struct SolverTime {
    /// What the real solver takes for them, one after another.
    pub total: Duration,
    /// For how much of this build at least one call was under way.
    pub waited: Duration,
}

impl<'a, D: Domain> Metered<'a, D> {
    pub fn new(reference: &'a Reference<'a, D>, replays: bool) -> Self {
        Self { reference, replays, calls: Mutex::default() }
    }

    pub fn time(&self) -> SolverTime {
        let mut calls = self.calls.lock().unwrap_or_else(PoisonError::into_inner);
        calls.sort_unstable();
        let (mut time, mut counted_to) = (SolverTime::default(), None);
        for &(began, ended, taken) in calls.iter() {
            time.total += taken;
            time.waited += ended.saturating_duration_since(began.max(counted_to.unwrap_or(began)));
            counted_to = counted_to.max(Some(ended));
        }
        time
    }
}

impl<D: Domain> Solver<Compared<'_, D>> for Metered<'_, D> {
    fn solve(&self, (point, instance): &(Point, D::Instance), call: &Call) -> Result<Option<D::Plan>, SolverError> {
        let Reference { solver, sites, site_at, plans, .. } = self.reference;
        let recorded = self.replays.then(|| site_at.get(&point_key(point))).flatten().map(|&site| &sites[site]);
        let began = Instant::now();
        let result = match recorded.map(|site| &site.outcome) {
            Some(Outcome::Solved { plan, .. }) => Ok(Some(plans[plan.index()].clone())),
            Some(Outcome::NoPlan) => Ok(None),
            Some(Outcome::Failed(failure)) => Err(failure.clone()),
            Some(Outcome::NotCalled) | None => solver.solve(instance, call),
        };
        let ended = Instant::now();
        let taken = recorded.map_or(ended - began, |site| site.time);
        self.calls.lock().unwrap_or_else(PoisonError::into_inner).push((began, ended, taken));
        result
    }
}
