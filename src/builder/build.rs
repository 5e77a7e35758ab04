//! The steps of a build, in order.

use std::{sync::OnceLock, time::Instant};

use super::{
    Budget, Builder, RecentCalls, Report, SamplingEnd, audit,
    clock::{Clock, Limits},
};
use crate::{
    BuildError, CompileEnd, Domain, Outcome, PlanLibrary, Sample, Sampler, SolverError, Space, Stage, WorldId,
    compile::{Compiled, Inputs, Settings, compile},
    sampler::missing_proof::lacks_holds_over,
    sampler::{
        Calls, DomainPlans, Journal, Log, Monitor, SolverCalls, Supervisor, Tally, Threads,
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
        let (started, listener) = (Instant::now(), self.listener.take());
        let (space, world) = (self.domain.space(), self.domain.world());
        space.validate()?;
        if !world.is_valid() {
            return Err(BuildError::World);
        }
        self.check_settings()?;
        let budget = self.budget.calls(&space)?;
        BuildError::require(self.audit_calls < budget, "audit", &format!("fewer calls than the budget of {budget}"))?;
        let threads = Threads::new(self.threads)?;
        let (focus, audit_points) = self.focus_and_audit_points(&space)?;

        let audit_share = self.audit_calls as f64 / budget as f64;
        let clock = Clock { started, limits: self.limits.clone(), audit_share };
        let planned = space.point_count().map_or(budget, |points| points.min(budget as u128) as usize);
        let mut calls = Supervisor {
            calls: SolverCalls { plans: DomainPlans::new(self.domain), solver: &*self.solver, seed: self.seed },
            journal: self.open_journal(world, &space)?,
            monitor: Monitor::new(started, self.limits.time, self.give_up_after, listener),
            stop: clock.sampling_stop(),
            keeps_hurried_plans: true,
            check_plan: &self.proof_check(&space),
        };
        let mut log = Log::default();
        log.repaired = seed_pool(&mut calls.calls.plans, &self.old_plans, &space, &focus, self.seed, &threads)?;
        let warm_plans = log.repaired.len();

        calls.monitor.enter(Stage::Sampling, planned);
        let mut sampler = Sampler {
            space: &space,
            focus: &focus,
            threads: &threads,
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
        let settings = &self.compile_settings();
        let is_late = &clock.compile_alarm();
        let inputs = Inputs {
            world,
            space: &space,
            focus: &focus,
            policy: &*policy,
            settings,
            seed: self.seed,
            log: &log,
            is_late,
        };
        let will_do = |compiled: &Compiled<D::Plan>| self.require_coverage(compiled).is_ok();
        let (mut compiled, compile_end) = compile(&inputs, &will_do, &mut calls.calls.plans, &threads)?;
        let bytes_suffice = compile_end != CompileEnd::ByteLimit || will_do(&compiled);
        BuildError::require(
            bytes_suffice,
            "max_bytes",
            "more: a library of that size answers less than min_coverage asks for",
        )?;
        self.require_coverage(&compiled)?;
        let (plans_found, samples) = (calls.plans().len(), log.samples.clone());

        (calls.stop, calls.keeps_hurried_plans) = (clock.audit_stop(), false);
        if !audit_points.is_empty() {
            calls.monitor.enter(Stage::Auditing, audit_points.len());
        }
        let mut sampler = Sampler {
            space: &space,
            focus: &focus,
            threads: &threads,
            calls: &mut calls,
            rng,
            budget,
            batch_size: None,
            log,
        };
        if !audit_points.is_empty() {
            let answers = audit_points.iter().map(|point| self.answered_cost(&compiled.library, point));
            // Calls past the first that was stopped would favour the instances that are quick to solve.
            let ran =
                |outcome: &Outcome| !matches!(outcome, Outcome::NotCalled | Outcome::Failed(SolverError::Cancelled));
            let mut trials = sampler.solve(&audit_points)?.into_iter().take_while(ran).zip(answers).peekable();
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

    /// Compile leaves room for the audit, which comes after it.
    fn compile_settings(&self) -> Settings {
        let audit_bytes = if self.audit_calls > 0 { audit::AUDIT_BYTES } else { 0 };
        let max_bytes = self.compile.max_bytes.map(|bytes| bytes.saturating_sub(audit_bytes));
        Settings { max_bytes, ..self.compile.clone() }
    }

    /// Only `holds_over` can prove a plan along a real axis, so a build without it is bound to show nothing.
    fn proof_check(&self, space: &Space) -> impl Fn(&D::Plan) -> Result<(), BuildError> + Sync {
        let (domain, required) = (self.domain, self.min_coverage);
        let (needs_holds_over, whole) = (self.compile.proves && !space.is_finite(), space.bounds());
        let lacks = OnceLock::new();
        move |plan: &D::Plan| {
            let ask = || lacks_holds_over(domain, &domain.normalize(plan.clone()), &whole);
            let is_doomed = needs_holds_over && *lacks.get_or_init(ask);
            if is_doomed { Err(BuildError::TooLittleShown { shown: 0.0, required }) } else { Ok(()) }
        }
    }

    fn require_coverage(&self, compiled: &Compiled<D::Plan>) -> Result<(), BuildError> {
        let shown = if compiled.covered > 0.0 { compiled.covered / compiled.servable } else { 0.0 };
        if self.compile.proves && (shown == 0.0 || shown < self.min_coverage) {
            return Err(BuildError::TooLittleShown { shown, required: self.min_coverage });
        }
        Ok(())
    }

    /// The library as its blob loads, and the blob's size. A build that succeeds is then one that loads.
    fn through_blob(&self, library: &PlanLibrary<D::Plan>) -> Result<(PlanLibrary<D::Plan>, usize), BuildError> {
        let blob = library.to_bytes()?;
        let fits = self.compile.max_bytes.is_none_or(|limit| blob.len() <= limit);
        BuildError::require(fits, "max_bytes", &format!("at least {}, for a library of one region", blob.len()))?;
        Ok((PlanLibrary::from_bytes(&blob, library.map().world(), &library.space().names())?, blob.len()))
    }

    fn check_settings(&self) -> Result<(), BuildError> {
        let settings = &self.compile;
        BuildError::require(self.threads != Some(0), "threads", "at least 1")?;
        BuildError::require(self.batch_size != Some(0), "batch_size", "at least 1")?;
        BuildError::require(self.give_up_after > 0, "give_up_after", "at least 1")?;
        BuildError::require(settings.max_regions > 0, "max_regions", "at least 1")?;
        BuildError::require((1..=16).contains(&settings.short_list), "short_list", "from 1 to 16")?;
        BuildError::require(settings.unlike_plans <= 16, "unlike_plans", "from 0 to 16")?;
        let losses =
            [("tolerance", settings.tolerance), ("hysteresis", settings.hysteresis), ("audit_loss", self.audit_loss)];
        for (name, loss) in losses {
            BuildError::require((0.0..f64::INFINITY).contains(&loss), name, "finite and not negative")?;
        }
        BuildError::require((0.0..=1.0).contains(&self.min_coverage), "min_coverage", "from 0 to 1")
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

impl Budget {
    fn calls(self, space: &Space) -> Result<usize, BuildError> {
        match self {
            Self::Calls(calls) => {
                BuildError::require(calls > 0, "solver_calls", "a budget of at least 1").map(|()| calls)
            }
            Self::SampleRate(rate) => {
                BuildError::require(rate > 0.0 && rate <= 1.0, "sample_rate", "above 0 and at most 1")?;
                let size = space.point_count().map_or(space.cell_count(), |count| count as f64);
                Ok(((rate * size).round() as usize).max(1))
            }
        }
    }
}
