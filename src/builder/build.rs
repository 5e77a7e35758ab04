//! The steps of a build, in order.

use std::time::Instant;

use super::{
    Budget, Builder, Report, SamplingEnd,
    compile::{Inputs, compile},
    report::first_failure,
};
use crate::{
    BuildError, Domain, Outcome, PlanLibrary, Sample, Sampler, Space,
    sampler::{
        DomainPlans, Focus, Log, Plans, SolverCalls, Threads,
        random::{Stream, stream},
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
    pub fn build(self) -> Result<Built<D::Plan>, BuildError> {
        let started = Instant::now();
        let (space, world) = (self.domain.space(), self.domain.world());
        space.validate()?;
        if !world.is_valid() {
            return Err(BuildError::World);
        }
        self.check_settings()?;
        let budget = self.budget.calls(&space)?;
        let threads = Threads::new(self.threads)?;
        let focus = Focus::new(&space, Vec::new(), None, Vec::new(), &mut stream(self.seed, Stream::Focus))?;

        let mut calls = SolverCalls { plans: DomainPlans::new(self.domain), solver: &*self.solver, seed: self.seed };
        let mut sampler = Sampler {
            space: &space,
            focus: &focus,
            threads: &threads,
            calls: &mut calls,
            rng: stream(self.seed, Stream::Approximator),
            budget,
            batch_size: self.batch_size,
            log: Log::default(),
        };
        let policy = self.approximator.fit(&mut sampler)?;
        let sampling_end = match sampler.remaining() {
            0 if space.point_count() == Some(sampler.samples().len() as u128) => SamplingEnd::SpaceSolved,
            0 => SamplingEnd::BudgetSpent,
            _ => SamplingEnd::ApproximatorDone,
        };
        let log = sampler.log;
        let sampling_time = started.elapsed();
        calls.plans.check_costs()?;
        let count = |counts: fn(&Outcome) -> bool| log.samples.iter().filter(|sample| counts(&sample.outcome)).count();
        let unsolvable = count(|outcome| *outcome == Outcome::NoPlan);
        let failed = count(|outcome| matches!(outcome, Outcome::Failed(_)));
        if calls.plans.len() == 0 {
            let first_failure = first_failure(&log.samples).cloned();
            return Err(BuildError::NoPlans { calls: log.samples.len(), unsolvable, failed, first_failure });
        }

        let inputs = Inputs {
            world,
            space: &space,
            focus: &focus,
            policy: &*policy,
            settings: &self.compile,
            seed: self.seed,
            log: &log,
        };
        let compiled = compile(&inputs, &mut calls.plans, &threads)?;
        let shown = if compiled.covered > 0.0 { compiled.covered / compiled.servable } else { 0.0 };
        if self.compile.proves && shown < self.min_coverage {
            return Err(BuildError::TooLittleShown { shown, required: self.min_coverage });
        }

        // What the caller gets has been through its blob, so a build that succeeds is one that loads.
        let blob = compiled.library.to_bytes()?;
        let fits = self.compile.max_bytes.is_none_or(|limit| blob.len() <= limit);
        BuildError::require(fits, "max_bytes", &format!("at least {}, for a library of one region", blob.len()))?;
        let library = PlanLibrary::from_bytes(&blob, world, &space.names())?;
        let report = Report {
            approximator: self.approximator.name().into(),
            budget,
            solver_calls: log.samples.len(),
            unsolvable_calls: unsolvable,
            failed_calls: failed,
            repair_calls: log.repair_calls + compiled.repair_calls,
            plans_found: calls.plans.len(),
            plans: library.plans().len(),
            regions: library.map().region_count(),
            coverage: compiled.covered,
            servable: compiled.servable,
            solved_points_worse: log.samples.iter().filter(|sample| self.falls_short(&library, sample)).count(),
            samples: log.samples,
            audit: library.audit().copied(),
            bytes: blob.len(),
            sampling_time,
            time: started.elapsed(),
            sampling_end,
            compile_end: compiled.end,
        };
        Ok(Built { library, report })
    }

    fn check_settings(&self) -> Result<(), BuildError> {
        let settings = &self.compile;
        BuildError::require(self.threads != Some(0), "threads", "at least 1")?;
        BuildError::require(self.batch_size != Some(0), "batch_size", "at least 1")?;
        BuildError::require(settings.max_regions > 0, "max_regions", "at least 1")?;
        BuildError::require((1..=16).contains(&settings.short_list), "short_list", "from 1 to 16")?;
        BuildError::require(
            (0.0..f64::INFINITY).contains(&settings.tolerance),
            "tolerance",
            "finite and not negative",
        )?;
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
