//! The steps of a build, in order.

use super::{Builder, RecentCalls, Report, SamplingEnd, audit, clock::Limits, setup::Setup};
use crate::{
    BuildError, Domain, Outcome, PlanLibrary, Sample, Sampler, SolverError, Space, Stage, WorldId,
    sampler::{
        Allowance, Calls, DomainPlans, Journal, Log, Meter, Monitor, SolverCalls, Supervisor, Tally,
        random::{Stream, stream},
        seed_pool,
    },
};

/// A finished build.
#[derive(Clone, Debug)]
pub struct Built<P> {
    /// The library, ready to look plans up or to be saved.
    pub library: PlanLibrary<P>,
    /// What the build did.
    pub report: Report,
}

impl<D: Domain> Builder<'_, D> {
    /// Calls the solver and compiles the library.
    pub fn build(mut self) -> Result<Built<D::Plan>, BuildError> {
        let listener = self.listener.take();
        let setup = self.set_up()?;
        let Setup { world, ref space, ref focus, ref audit_points, budget, ref threads, ref clock } = setup;
        let started = clock.started;
        let planned = space.point_count().map_or(budget, |points| points.min(budget as u128) as usize);
        let meter = std::sync::Arc::new(Meter::new(self.compile.cost_calls, budget, 1));
        meter.begin(Allowance { share: 0.35, ..Allowance::default() });
        let mut calls = Supervisor {
            calls: SolverCalls {
                plans: DomainPlans::metered(self.domain, meter.clone()),
                solver: &*self.solver,
                seed: self.seed,
            },
            journal: self.open_journal(world, space)?,
            monitor: Monitor::new(started, self.limits.time, self.give_up_after, listener),
            stop: clock.sampling_stop(),
            keeps_hurried_plans: true,
            needs_proof: self.needs_proof(space),
        };
        let mut log = Log::default();
        log.repaired = seed_pool(&mut calls.calls.plans, &self.old_plans, space, focus, self.seed, threads)?;
        let warm_plans = log.repaired.len();

        calls.monitor.enter(Stage::Sampling, planned);
        let mut sampler = Sampler {
            space,
            focus,
            threads,
            calls: &mut calls,
            rng: stream(self.seed, Stream::Approximator),
            budget: budget - self.audit_calls,
            batch_size: self.batch_size,
            log,
        };
        let fitted = self.approximator.fit(&mut sampler);
        let sampling_end = SamplingEnd::of(&sampler, &self.limits);
        let fitted = fitted.and_then(|policy| require_plans(&sampler, sampling_end).map(|()| policy));
        let recent_calls = RecentCalls::of(sampler.samples(), sampler.pool(), &sampler.log.repaired);
        let Sampler { log, rng, .. } = sampler;
        if let (Err(BuildError::SolverKeepsFailing { .. } | BuildError::NoPlans { .. }), Some(journal)) =
            (&fitted, &mut calls.journal)
        {
            // The solver will be mended, and the next build must then call it.
            journal.forget_failures()?;
        }
        let policy = fitted?;
        let sampling_time = started.elapsed();

        calls.monitor.enter(Stage::Compiling, audit_points.len());
        meter.begin(Allowance::default());
        let (mut compiled, compile_end) = self.compile_library(&setup, &*policy, &log, &mut calls.calls.plans)?;
        let (plans_found, samples) = (calls.plans().len(), log.samples.clone());

        (calls.stop, calls.keeps_hurried_plans) = (clock.audit_stop(), false);
        if !audit_points.is_empty() {
            calls.monitor.enter(Stage::Auditing, audit_points.len());
        }
        let mut sampler = Sampler { space, focus, threads, calls: &mut calls, rng, budget, batch_size: None, log };
        if !audit_points.is_empty() {
            let answers = audit_points.iter().map(|point| self.answered_cost(&compiled.library, point));
            // Calls past the first that was stopped would favour the instances that are quick to solve.
            let ran =
                |outcome: &Outcome| !matches!(outcome, Outcome::NotCalled | Outcome::Failed(SolverError::Cancelled));
            let mut trials = sampler.solve(audit_points)?.into_iter().take_while(ran).zip(answers).peekable();
            compiled.library.map.audit = trials.peek().is_some().then(|| audit::summarize(trials, self.audit_loss));
        }

        let (library, bytes) = self.through_blob(&compiled.library)?;
        let Sampler { log, .. } = sampler;
        let tally = Tally::of_samples(&log.samples);
        let report = Report {
            approximator: self.approximator.name().into(),
            budget,
            solver_calls: log.samples.len(),
            unsolvable_calls: tally.unsolvable,
            failed_calls: tally.failed,
            replayed_calls: calls.monitor.replayed_calls(),
            journal_damage: calls.journal.map_or(0, |journal| journal.damaged_bytes),
            warm_plans,
            recent_calls,
            repair_calls: calls.calls.plans.repair_calls(),
            plans_found,
            plans: library.plans().len(),
            regions: library.map().region_count(),
            coverage: compiled.covered,
            servable: compiled.servable,
            solved_points_worse: samples.iter().filter(|sample| self.falls_short(&library, sample)).count(),
            samples,
            audit: library.audit().copied(),
            bytes,
            sampling_time,
            time: started.elapsed(),
            sampling_end,
            compile_end,
        };
        Ok(Built { library, report })
    }

    fn open_journal(&self, world: WorldId, space: &Space) -> Result<Option<Journal<D::Plan>>, BuildError> {
        let Some(path) = &self.journal else { return Ok(None) };
        let mut journal = Journal::open(path, world, space)?;
        if self.retries_failures {
            journal.forget_failures()?;
        }
        Ok(Some(journal))
    }

    /// The library as its blob loads, and the blob's size. A build that succeeds is then one that loads.
    fn through_blob(&self, library: &PlanLibrary<D::Plan>) -> Result<(PlanLibrary<D::Plan>, usize), BuildError> {
        let blob = library.to_bytes()?;
        let fits = self.compile.max_bytes.is_none_or(|limit| blob.len() <= limit);
        BuildError::require(fits, "max_bytes", &format!("at least {}, for a library of one region", blob.len()))?;
        Ok((PlanLibrary::from_bytes(&blob, library.map().world(), &library.space().names())?, blob.len()))
    }

    /// The cost at a point of what the library answers there, by the lookup that it was built for.
    fn answered_cost(&self, library: &PlanLibrary<D::Plan>, point: &[f64]) -> Option<f64> {
        let instance = self.domain.instance(point);
        let cost = |plan: &D::Plan| self.domain.cost(plan, &instance);
        cost(if self.compile.proves { library.lookup(point) } else { library.lookup_best(point, cost) }.ok()?)
    }

    fn falls_short(&self, library: &PlanLibrary<D::Plan>, Sample { point, outcome }: &Sample) -> bool {
        outcome.priced().is_some_and(|(_, solved)| self.answered_cost(library, point).is_none_or(|cost| cost > solved))
    }
}

fn require_plans(sampler: &Sampler<'_>, end: SamplingEnd) -> Result<(), BuildError> {
    sampler.calls.plans().check_costs()?;
    let was_stopped = matches!(end, SamplingEnd::Cancelled | SamplingEnd::TimeLimit);
    let tally = Tally::of_samples(sampler.samples());
    if sampler.pool().is_empty() {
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
