//! The sampling stage: old plans enter the pool, and the approximator spends the solver's calls.

use std::time::Duration;

use super::{SamplingEnd, setup::Setup};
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
    pub(super) journal_damage: usize,
    pub(super) time: Duration,
}

impl Setup<'_> {
    pub(super) fn sample<D: Domain>(
        &self,
        old_plans: &[OldPlan<D::Plan>],
        calls: &mut Supervisor<'_, '_, D>,
    ) -> Result<Sampled, BuildError> {
        let Self { settings, space, focus, threads, affordable, clock, .. } = self;
        let admit = |old: &[OldPlan<D::Plan>], calls: &mut Supervisor<'_, '_, D>, log: &mut Log| {
            clock.begin_admission();
            let admitted = seed_pool(&mut calls.calls.plans, old, space, focus, settings.seed, threads)?;
            log.repaired.extend_from_slice(&admitted);
            Ok::<_, BuildError>(admitted.len())
        };
        let planned = space.point_count().map_or(*affordable, |points| points.min(*affordable as u128) as usize);
        calls.monitor.enter(Stage::Sampling, planned);
        let (mut log, (reuse, loose_plans)) = (Log::default(), Reuse::new(calls.journal, &self.audit_points));
        let warm_plans = admit(old_plans, calls, &mut log)?;
        let mut journal_plans = admit(&loose_plans, calls, &mut log)?;

        clock.begin_search();
        let budget = affordable - settings.audit_calls;
        let log = solve_required(self, self.sampler(calls, budget, log))?;

        calls.reuse = Some(reuse);
        let mut sampler = self.sampler(calls, budget, log);
        let policy = settings.approximator.fit(&mut sampler)?;
        let end = SamplingEnd::of(&sampler, self);
        let mut log = sampler.log;

        let leftovers = calls.reuse.take().map(|reuse| reuse.leftovers(&log));
        journal_plans += admit(&leftovers.unwrap_or_default(), calls, &mut log)?;
        require_plans(calls, &log, end)?;
        calls.streak.conclude()?;
        let journal_damage = calls.journal.damaged_bytes;
        Ok(Sampled { policy, log, end, warm_plans, journal_plans, journal_damage, time: clock.elapsed() })
    }

    /// A sampler that goes on from `log`, until that has `budget` calls.
    pub(super) fn sampler<'s>(&'s self, calls: &'s mut dyn Calls, budget: usize, log: Log) -> Sampler<'s> {
        let Self { settings, space, focus, threads, .. } = self;
        let rng = stream(settings.seed, Stream::Approximator);
        Sampler { space, focus, threads, calls, rng, budget, batch_size: settings.batch_size, log }
    }
}

fn solve_required(setup: &Setup<'_>, mut sampler: Sampler<'_>) -> Result<Log, BuildError> {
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
    Ok(sampler.log)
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
