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
    BuildError, CompileEnd, Domain, PlanLibrary, Stage,
    compile::Compiled,
    sampler::{Author, Calls, DomainPlans, Journal, Listener, Monitor, SolverCalls, Streak, Supervisor, Tally},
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
pub(super) struct Outcomes<P> {
    pub(super) sampled: Sampled,
    pub(super) sampling_time: Duration,
    pub(super) compiled: Compiled<P>,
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
        let listener = self.listener.take();
        let setup = &self.set_up(Instant::now())?;
        self.supervise(setup, listener, |calls| {
            let sampled = self.sample(setup, calls)?;
            let sampling_time = setup.clock.elapsed();

            calls.monitor.enter(Stage::Compiling, setup.audit_points.len());
            let plans = &mut calls.calls.plans;
            let (compiled, compile_end) =
                self.compile_library(setup, &*sampled.policy, &sampled.log, plans, calls.monitor)?;
            let review = self.review(setup, (&compiled, compile_end), &sampled.log, plans)?;
            self.conclude(setup, calls, Outcomes { sampled, sampling_time, compiled, compile_end, review })
        })
    }

    /// Runs the `stages` with the journal open, and hands the solver's work back if they fail.
    pub(super) fn supervise(
        &self,
        setup: &Setup<'_>,
        listener: Option<Listener<'_>>,
        stages: impl FnOnce(&mut Supervisor<'_, '_, D>) -> Result<Built<D::Plan>, BuildError>,
    ) -> Result<Built<D::Plan>, BuildError> {
        let author = Author::new(setup.world, &setup.space, self.solver.name(), self.seed);
        let journal = &match &self.journal {
            Some(path) => Journal::open(path, author)?,
            None => Journal::in_memory(author),
        };
        let clock = &setup.clock;
        let monitor = &Monitor::new(clock, self.give_up_after, listener.map(|listener| listener as _));
        let run = || {
            let plans = DomainPlans::metered(self.domain, clock.meter.clone());
            stages(&mut Supervisor {
                calls: SolverCalls { plans, solver: &*self.solver, seed: self.seed },
                journal,
                retries: self.retries_failures,
                reuse: None,
                monitor,
                streak: Streak::new(self.give_up_after),
                clock,
                stage: Stage::Sampling,
                waited: Duration::ZERO,
                needs_proof: self.needs_proof(&setup.space),
            })
        };
        catch_unwind(AssertUnwindSafe(|| monitor.watch(run)))
            .unwrap_or_else(|panic| Err(BuildError::Panicked { message: panic_message(&*panic).into() }))
            .map_err(|error| journal.hand_back(error))
    }

    /// Audits the library, and writes the report.
    pub(super) fn conclude(
        &self,
        setup: &Setup<'_>,
        calls: &mut Supervisor<'_, '_, D>,
        Outcomes { mut sampled, sampling_time, mut compiled, compile_end, review }: Outcomes<D::Plan>,
    ) -> Result<Built<D::Plan>, BuildError> {
        let (clock, monitor, journal) = (&setup.clock, calls.monitor, calls.journal);
        let (plans_found, mut samples) = (calls.plans().len(), sampled.log.samples.clone());

        compiled.library.map.audit = self.audit_library(setup, review.audit_answers, calls, &mut sampled.log)?;

        let library = self.through_blob(&compiled.library)?;
        renumber(&mut samples, &compiled.pool_ids, library.map());
        let (tally, footprint) = (Tally::of_samples(&sampled.log.samples), library.footprint()?);
        let report = Report {
            approximator: self.approximator.name().into(),
            budget: setup.budget,
            solver_calls: tally.calls,
            unsolvable_calls: tally.unsolvable,
            refuted_no_plans: review.refuted_no_plans,
            failed_calls: tally.failed,
            solver_time: monitor.solver_time(),
            domain_calls: clock.meter.calls(),
            domain_time: clock.meter.time(),
            replayed_calls: monitor.replayed_calls(),
            journal_plans: sampled.journal_plans,
            journal_damage: journal.damaged_bytes,
            warm_plans: sampled.warm_plans,
            samples,
            recent_calls: review.recent_calls,
            instances: 0,
            calls_to_finish: review.calls_to_finish,
            repair_calls: calls.calls.plans.repair_calls(),
            repair_was_cut_short: calls.calls.plans.repair_was_cut_short(),
            plans_found,
            plans: library.plans().len(),
            regions: library.map().region_count(),
            is_proven: self.compile.proves,
            coverage: compiled.covered,
            servable: compiled.servable,
            solved_points_worse: review.solved_points_worse,
            audit: library.audit().copied(),
            bytes: footprint.blob,
            footprint,
            sampling_time,
            time: clock.elapsed(),
            sampling_end: sampled.end,
            compile_end,
            binding_limit: sampled.end.limit().or(compile_end.limit(clock.stopped_by())),
        };
        Ok(Built { library, report })
    }

    /// The library as its blob loads. A build that succeeds is then one that loads.
    fn through_blob(&self, library: &PlanLibrary<D::Plan>) -> Result<PlanLibrary<D::Plan>, BuildError> {
        let blob = library.to_bytes()?;
        let fits = self.compile.max_bytes.is_none_or(|limit| blob.len() <= limit);
        BuildError::require(fits, "max_bytes", &format!("at least {}, for a library of one region", blob.len()))?;
        Ok(PlanLibrary::load(&blob, library.map().world(), library.space())?)
    }
}
