//! The sampling stage: old plans enter the pool, and the approximator spends the solver's calls.

use super::{Builder, RecentCalls, SamplingEnd, clock::Limits, setup::Setup};
use crate::{
    BuildError, Domain, Policy, Sampler, Stage,
    sampler::{
        Calls, Log, OldPlan, Reuse, Supervisor, Tally,
        random::{Stream, stream},
        seed_pool,
    },
};

pub(super) struct Sampled {
    pub(super) policy: Box<dyn Policy>,
    pub(super) log: Log,
    pub(super) end: SamplingEnd,
    pub(super) recent_calls: RecentCalls,
    pub(super) warm_plans: usize,
    pub(super) journal_plans: usize,
}

impl<D: Domain> Builder<'_, D> {
    pub(super) fn sample(&self, setup: &Setup<'_>, calls: &mut Supervisor<'_, '_, D>) -> Result<Sampled, BuildError> {
        let Setup { space, focus, threads, budget, .. } = setup;
        let admit = |old: &[OldPlan<D::Plan>], calls: &mut Supervisor<'_, '_, D>, log: &mut Log| {
            let admitted = seed_pool(&mut calls.calls.plans, old, space, focus, self.seed, threads)?;
            log.repaired.extend_from_slice(&admitted);
            Ok::<_, BuildError>(admitted.len())
        };
        let planned = space.point_count().map_or(*budget, |points| points.min(*budget as u128) as usize);
        calls.monitor.enter(Stage::Sampling, planned);
        let (mut log, (reuse, loose_plans)) = (Log::default(), Reuse::new(calls.journal, &setup.audit_points));
        let warm_plans = admit(&self.old_plans, calls, &mut log)?;
        let mut journal_plans = admit(&loose_plans, calls, &mut log)?;

        calls.reuse = Some(reuse);
        let mut sampler = self.sampler(setup, calls, budget - self.audit_calls, log);
        let policy = self.approximator.fit(&mut sampler)?;
        let end = SamplingEnd::of(&sampler, &self.limits);
        let recent_calls = RecentCalls::of(sampler.samples(), sampler.pool(), &sampler.log.repaired);
        let mut log = sampler.log;

        let leftovers = calls.reuse.take().map(|reuse| reuse.leftovers(|point| log.outcome_at(point).is_none()));
        journal_plans += admit(&leftovers.unwrap_or_default(), calls, &mut log)?;
        require_plans(calls, &log, end)?;
        calls.streak.conclude()?;
        Ok(Sampled { policy, log, end, recent_calls, warm_plans, journal_plans })
    }

    /// A sampler that goes on from `log`, until that has `budget` calls.
    pub(super) fn sampler<'s>(
        &self,
        setup: &'s Setup<'_>,
        calls: &'s mut dyn Calls,
        budget: usize,
        log: Log,
    ) -> Sampler<'s> {
        let Setup { space, focus, threads, .. } = setup;
        let rng = stream(self.seed, Stream::Approximator);
        Sampler { space, focus, threads, calls, rng, budget, batch_size: self.batch_size, log }
    }
}

fn require_plans(calls: &dyn Calls, log: &Log, end: SamplingEnd) -> Result<(), BuildError> {
    calls.plans().check_costs()?;
    let was_stopped = matches!(end, SamplingEnd::Cancelled | SamplingEnd::TimeLimit);
    let tally = Tally::of_samples(&log.samples);
    if calls.plans().len() == 0 {
        return Err(if was_stopped { BuildError::StoppedWithoutPlans } else { tally.no_plans() });
    }
    // A warm start's plans must not hide a solver that never works.
    let first = tally.first_failure.filter(|_| tally.failed == tally.calls && !was_stopped).cloned();
    first.map_or(Ok(()), |first| Err(BuildError::SolverKeepsFailing { calls: tally.failed, first }))
}

impl SamplingEnd {
    fn of(sampler: &Sampler<'_>, limits: &Limits) -> Self {
        match sampler.unspent() {
            _ if sampler.calls.has_outage() => Self::SolverUnavailable,
            _ if sampler.is_stopped() && limits.cancellation.is_cancelled() => Self::Cancelled,
            _ if sampler.is_stopped() => Self::TimeLimit,
            0 if sampler.space().point_count() == Some(sampler.samples().len() as u128) => Self::SpaceSolved,
            0 => Self::BudgetSpent,
            _ => Self::ApproximatorDone,
        }
    }
}
