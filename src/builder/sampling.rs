//! The sampling stage: old plans enter the pool, and the approximator spends the solver's calls.

use super::{Builder, SamplingEnd, setup::Setup};
use crate::{
    BuildError, Domain, Outcome, Policy, Sampler, SolverError, Stage,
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
    pub(super) warm_plans: usize,
    pub(super) journal_plans: usize,
}

impl<D: Domain> Builder<'_, D> {
    pub(super) fn sample(&self, setup: &Setup<'_>, calls: &mut Supervisor<'_, '_, D>) -> Result<Sampled, BuildError> {
        let Setup { space, focus, threads, affordable, clock, .. } = setup;
        let admit = |old: &[OldPlan<D::Plan>], calls: &mut Supervisor<'_, '_, D>, log: &mut Log| {
            clock.begin_admission();
            let admitted = seed_pool(&mut calls.calls.plans, old, space, focus, self.seed, threads)?;
            log.repaired.extend_from_slice(&admitted);
            Ok::<_, BuildError>(admitted.len())
        };
        let planned = space.point_count().map_or(*affordable, |points| points.min(*affordable as u128) as usize);
        calls.monitor.enter(Stage::Sampling, planned);
        let (mut log, (reuse, loose_plans)) = (Log::default(), Reuse::new(calls.journal, &setup.audit_points));
        let warm_plans = admit(&self.old_plans, calls, &mut log)?;
        let mut journal_plans = admit(&loose_plans, calls, &mut log)?;

        clock.begin_search();
        let budget = affordable - self.audit_calls;
        let mut sampler = self.sampler(setup, calls, budget, log);
        solve_required(setup, &mut sampler)?;
        let log = sampler.log;

        calls.reuse = Some(reuse);
        let mut sampler = self.sampler(setup, calls, budget, log);
        let policy = self.approximator.fit(&mut sampler)?;
        let end = SamplingEnd::of(&sampler, setup);
        let mut log = sampler.log;

        let leftovers = calls.reuse.take().map(|reuse| reuse.leftovers(|point| log.outcome_at(point).is_none()));
        journal_plans += admit(&leftovers.unwrap_or_default(), calls, &mut log)?;
        require_plans(calls, &log, end)?;
        calls.streak.conclude()?;
        Ok(Sampled { policy, log, end, warm_plans, journal_plans })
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

fn solve_required(setup: &Setup<'_>, sampler: &mut Sampler<'_>) -> Result<(), BuildError> {
    for (point, outcome) in setup.required.iter().zip(sampler.solve(&setup.required)?) {
        match outcome {
            Outcome::Solved { .. } | Outcome::NoPlan => {}
            Outcome::NotCalled | Outcome::Failed(SolverError::Cancelled) => {
                let unmet = format!("it had solved {point:?}, as solve_at asks");
                return Err(BuildError::LimitReached { limit: setup.clock.stopped_by(), unmet });
            }
            Outcome::Failed(failure) => {
                let problem =
                    format!("cannot be met at {point:?}: {failure}; to call it there again, use retry_failures");
                return Err(BuildError::Setting { name: "solve_at", problem });
            }
        }
    }
    Ok(())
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
    fn of(sampler: &Sampler<'_>, setup: &Setup<'_>) -> Self {
        let is_solved = || {
            let allowed = setup.focus.every_point(&setup.space);
            sampler.space().point_count() == Some(sampler.samples().len() as u128)
                || allowed.is_some_and(|mut points| points.all(|point| sampler.outcome_at(&point).is_some()))
        };
        match sampler.unspent() {
            _ if sampler.calls.has_outage() => Self::SolverUnavailable,
            _ if sampler.is_stopped() && setup.clock.is_cancelled() => Self::Cancelled,
            _ if sampler.is_stopped() => Self::TimeLimit,
            0 if is_solved() => Self::SpaceSolved,
            0 if setup.affordable < setup.budget => Self::CallLimit,
            0 => Self::BudgetSpent,
            _ => Self::ApproximatorDone,
        }
    }
}
