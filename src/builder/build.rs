//! The stages of a build, in order.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use super::{
    Builder, Report,
    review::{Review, renumber},
    sampling::Sampled,
    setup::Setup,
};
use crate::{
    BuildError, CompileEnd, Domain, Footprint, PlanLibrary, PlanMap, Pool, Stage,
    compile::Compiled,
    sampler::{
        Author, DomainPlans, Journal, Listener, Monitor, Plans, SolverCalls, Streak, Supervisor, Tally, check_plan_type,
    },
    solver::panic_message,
};

/// A finished build.
#[derive(Clone, Debug)]
pub struct Built<P> {
    /// The library, ready to look plans up or to be saved.
    pub library: PlanLibrary<P>,
    /// What the build did.
    pub report: Report,
}

/// What the stages before the audit have made.
pub(super) struct Outcomes {
    pub(super) sampled: Sampled,
    pub(super) compiled: Compiled,
    pub(super) compile_end: CompileEnd,
    pub(super) review: Review,
}

impl<D: Domain> Builder<'_, D> {
    /// Calls the solver and compiles the library.
    ///
    /// # Errors
    /// If the space, a setting, the plan type or the journal is at fault; if the solver gives no plan or keeps failing;
    /// if the domain panics or contradicts itself; or if the library misses [`min_coverage`](Self::min_coverage) or
    /// [`solve_at`](Self::solve_at).
    ///
    /// No error loses a plan. A build that was given no [`journal`](Self::journal) writes one when it fails, and
    /// [`BuildError::journal`] names it.
    pub fn build(mut self) -> Result<Built<D::Plan>, BuildError> {
        if let Some(instances) = self.instances.take() {
            return (instances.build)(self, &instances);
        }
        let listener = self.settings.listener.take();
        let setup = &self.set_up(Instant::now())?;
        self.supervise(setup, listener, |calls| {
            let sampled = setup.sample(&self.old_plans, calls)?;
            let plans = &mut calls.calls.plans;
            let (compiled, compile_end) = setup.compile(&sampled, plans, calls.monitor)?;
            let review = setup.review((&compiled, compile_end), &sampled.log, Pool(plans))?;
            let kept = plans.copies(&compiled.pool_ids);
            setup.conclude(calls, Outcomes { sampled, compiled, compile_end, review }, &kept)
        })
    }

    pub(super) fn set_up(&self, started: Instant) -> Result<Setup<'_>, BuildError> {
        let Self { domain, settings, .. } = self;
        let setup = settings.set_up(domain.world(), domain.space(), &|| domain.landmarks(), started)?;
        check_plan_type::<D::Plan>().map(|()| setup)
    }

    /// Runs the `stages` with the journal open, and hands the solver's work back if they fail.
    pub(super) fn supervise(
        &self,
        setup: &Setup<'_>,
        listener: Option<Listener<'_>>,
        stages: impl FnOnce(&mut Supervisor<'_, '_, D>) -> Result<Built<D::Plan>, BuildError>,
    ) -> Result<Built<D::Plan>, BuildError> {
        let Setup { settings, clock, .. } = setup;
        let author = Author::new(setup.world, &setup.space, self.solver.name(), settings.seed);
        let journal = &match &settings.journal {
            Some(path) => Journal::open(path, author)?,
            None => Journal::in_memory(author),
        };
        let monitor = &Monitor::new(clock, settings.give_up_after, listener.map(|listener| listener as _));
        let run = || {
            let plans = DomainPlans::metered(self.domain, clock.meter.clone());
            stages(&mut Supervisor {
                calls: SolverCalls { plans, solver: &*self.solver, seed: settings.seed },
                journal,
                retries: settings.retries_failures,
                reuse: None,
                monitor,
                streak: Streak::new(settings.give_up_after),
                clock,
                stage: Stage::Sampling,
                waited: Duration::ZERO,
                needs_proof: setup.needs_proof(),
            })
        };
        catch_unwind(AssertUnwindSafe(|| monitor.watch(run)))
            .unwrap_or_else(|panic| Err(BuildError::Panicked { message: panic_message(&*panic).into() }))
            .map_err(|error| journal.hand_back(error))
    }
}

impl Setup<'_> {
    /// Audits the map, and makes a library of it and its `plans` by way of a blob. A build that succeeds is then one
    /// that loads.
    pub(super) fn conclude<D: Domain>(
        &self,
        calls: &mut Supervisor<'_, '_, D>,
        mut outcomes: Outcomes,
        plans: &[D::Plan],
    ) -> Result<Built<D::Plan>, BuildError> {
        let Outcomes { sampled, compiled, review, .. } = &mut outcomes;
        let (monitor, searched) = (calls.monitor, (calls.calls.plans.len(), sampled.log.samples.len()));
        calls.stage = Stage::Auditing;
        compiled.map.audit = self.audit(&review.audit_answers, calls, monitor, &mut sampled.log)?;
        let library = PlanLibrary::load(&compiled.map.write(plans)?, self.world, compiled.map.space())?;
        let made = (library.map(), library.footprint()?);
        let report = self.report(outcomes, searched, made, &calls.calls.plans, monitor)?;
        Ok(Built { library, report })
    }

    /// The plans and the samples are counted as they were before the audit.
    fn report(
        &self,
        Outcomes { sampled, compiled, compile_end, review }: Outcomes,
        (plans_found, sample_count): (usize, usize),
        (map, footprint): (&PlanMap, Footprint),
        plans: &dyn Plans,
        monitor: &Monitor<'_>,
    ) -> Result<Report, BuildError> {
        let Self { settings, clock, .. } = self;
        let fits = settings.compile.max_bytes.is_none_or(|limit| footprint.blob <= limit);
        BuildError::require(fits, "max_bytes", &format!("at least {}, for a library of one region", footprint.blob))?;
        let mut samples = sampled.log.samples[..sample_count].to_vec();
        renumber(&mut samples, &compiled.pool_ids, map);
        let tally = Tally::of_samples(&sampled.log.samples);
        Ok(Report {
            approximator: settings.approximator.name().into(),
            budget: self.budget,
            solver_calls: tally.calls,
            unsolvable_calls: tally.unsolvable,
            refuted_no_plans: review.refuted_no_plans,
            failed_calls: tally.failed,
            solver_time: monitor.solver_time(),
            domain_calls: clock.meter.calls(),
            domain_time: clock.meter.time(),
            replayed_calls: monitor.replayed_calls(),
            journal_plans: sampled.journal_plans,
            journal_damage: sampled.journal_damage,
            warm_plans: sampled.warm_plans,
            samples,
            recent_calls: review.recent_calls,
            instances: 0,
            calls_to_finish: review.calls_to_finish,
            repair_calls: plans.repair_calls(),
            repair_was_cut_short: plans.repair_was_cut_short(),
            plans_found,
            plans: map.plan_count(),
            regions: map.region_count(),
            is_proven: settings.compile.proves,
            coverage: compiled.covered,
            servable: compiled.servable,
            solved_points_worse: review.solved_points_worse,
            audit: map.audit().copied(),
            bytes: footprint.blob,
            footprint,
            sampling_time: sampled.time,
            time: clock.elapsed(),
            sampling_end: sampled.end,
            compile_end,
            binding_limit: sampled.end.limit().or(compile_end.limit(clock.stopped_by())),
        })
    }
}
