//! The stages of a build, in order.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Builder, Report, setup::Setup};
use crate::{
    BuildError, Domain, PlanLibrary, Stage,
    sampler::{Author, Calls, DomainPlans, Journal, Monitor, SolverCalls, Streak, Supervisor, Tally},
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

impl<D: Domain> Builder<'_, D> {
    /// Calls the solver and compiles the library.
    ///
    /// No error loses a plan. A build that was given no [`journal`](Self::journal) writes one when it fails, and
    /// [`BuildError::journal`] names it.
    pub fn build(mut self) -> Result<Built<D::Plan>, BuildError> {
        let listener = self.listener.take();
        let setup = self.set_up()?;
        let author = Author::new(setup.world, &setup.space, self.solver.name(), self.seed);
        let journal = match &self.journal {
            Some(path) => Journal::open(path, author)?,
            None => Journal::in_memory(author),
        };
        let monitor = Monitor::new(setup.clock.started, self.limits.time, self.give_up_after, listener);
        catch_unwind(AssertUnwindSafe(|| self.run_stages(&setup, &journal, &monitor)))
            .unwrap_or_else(|panic| Err(BuildError::Panicked { message: panic_message(&*panic).into() }))
            .map_err(|error| journal.hand_back(error))
    }

    fn run_stages(
        &self,
        setup: &Setup<'_>,
        journal: &Journal<D::Plan>,
        monitor: &Monitor<'_>,
    ) -> Result<Built<D::Plan>, BuildError> {
        let mut calls = Supervisor {
            calls: SolverCalls { plans: DomainPlans::new(self.domain), solver: &*self.solver, seed: self.seed },
            journal,
            retries: self.retries_failures,
            reuse: None,
            monitor,
            streak: Streak::new(self.give_up_after),
            stop: setup.clock.sampling_stop(),
            keeps_hurried_plans: true,
            check_plan: &self.proof_check(&setup.space),
        };
        let mut sampled = self.sample(setup, &mut calls)?;
        let sampling_time = setup.clock.started.elapsed();

        monitor.enter(Stage::Compiling, setup.audit_points.len());
        let (mut compiled, compile_end) =
            self.compile_library(setup, &*sampled.policy, &sampled.log, &mut calls.calls.plans)?;
        let (plans_found, samples) = (calls.plans().len(), sampled.log.samples.clone());

        compiled.library.map.audit = self.audit_library(setup, &compiled.library, &mut calls, &mut sampled.log)?;

        let (library, bytes) = self.through_blob(&compiled.library)?;
        let tally = Tally::of_samples(&sampled.log.samples);
        let report = Report {
            approximator: self.approximator.name().into(),
            budget: setup.budget,
            solver_calls: tally.calls,
            unsolvable_calls: tally.unsolvable,
            failed_calls: tally.failed,
            solver_time: monitor.solver_time(),
            replayed_calls: monitor.replayed_calls(),
            journal_plans: sampled.journal_plans,
            journal_damage: journal.damaged_bytes,
            warm_plans: sampled.warm_plans,
            recent_calls: sampled.recent_calls,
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
            time: setup.clock.started.elapsed(),
            sampling_end: sampled.end,
            compile_end,
        };
        Ok(Built { library, report })
    }

    /// The library as its blob loads, and the blob's size. A build that succeeds is then one that loads.
    fn through_blob(&self, library: &PlanLibrary<D::Plan>) -> Result<(PlanLibrary<D::Plan>, usize), BuildError> {
        let blob = library.to_bytes()?;
        let fits = self.compile.max_bytes.is_none_or(|limit| blob.len() <= limit);
        BuildError::require(fits, "max_bytes", &format!("at least {}, for a library of one region", blob.len()))?;
        Ok((PlanLibrary::from_bytes(&blob, library.map().world(), &library.space().names())?, blob.len()))
    }

    /// The cost at a point of what the library answers there, by the lookup that it was built for.
    pub(super) fn answered_cost(&self, library: &PlanLibrary<D::Plan>, point: &[f64]) -> Option<f64> {
        let instance = self.domain.instance(point);
        let cost = |plan: &D::Plan| self.domain.cost(plan, &instance);
        cost(if self.compile.proves { library.lookup(point) } else { library.lookup_best(point, cost) }.ok()?)
    }

    fn falls_short(&self, library: &PlanLibrary<D::Plan>, sample: &crate::Sample) -> bool {
        let is_met = |solved| {
            self.answered_cost(library, &sample.point).is_some_and(|cost| crate::sampler::is_no_dearer(cost, solved))
        };
        sample.outcome.priced().is_some_and(|(_, solved)| !is_met(solved))
    }
}
