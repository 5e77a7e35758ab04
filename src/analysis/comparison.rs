use std::time::Instant;

use super::{
    Baseline, Compared, Measured, Reference, Results, Row, Run, Skipped,
    trial::{Metered, Observed},
};
use crate::{Approximator, BuildError, Builder, Domain};

const DEFAULT_SOLVER_CALLS: [usize; 3] = [20, 50, 100];
const DEFAULT_SEEDS: u64 = 10;

type Adjust<'a, D> = dyn for<'b> Fn(Builder<'b, Compared<'a, D>>) -> Builder<'b, Compared<'a, D>> + 'a;
type Measure<'a> = dyn FnOnce() -> Measured + 'a;

/// Builds a library with each approximator, at equal solver calls and over several seeds, and measures them all
/// against one [`Reference`], beside keeping the old plan and repairing online.
///
/// See the [module](super) for an example.
#[must_use]
pub struct Comparison<'a, D: Domain> {
    reference: &'a Reference<'a, D>,
    entries: Vec<Entry<'a>>,
    /// Each baseline's name, and whether it works out a plan online.
    baselines: Vec<(String, bool, Box<Measure<'a>>)>,
    budgets: Vec<usize>,
    seeds: Vec<u64>,
    adjustments: Vec<Box<Adjust<'a, D>>>,
    replays: bool,
    by_lookup_best: bool,
}

struct Entry<'a> {
    name: String,
    approximator: Box<dyn Approximator + 'a>,
    repairs: bool,
}

impl<'a, D: Domain> Comparison<'a, D> {
    /// A comparison on the reference's domain, with its solver.
    pub fn new(reference: &'a Reference<'a, D>) -> Self {
        Self {
            reference,
            entries: Vec::new(),
            baselines: Vec::new(),
            budgets: DEFAULT_SOLVER_CALLS.into(),
            seeds: (0..DEFAULT_SEEDS).collect(),
            adjustments: Vec::new(),
            replays: false,
            by_lookup_best: false,
        }
    }

    /// Adds an approximator under its own name. One that refuses the space is [skipped](Results::skipped).
    pub fn approximator(self, approximator: impl Approximator + 'a) -> Self {
        self.entry(approximator.name().into(), approximator, true)
    }

    /// Adds an approximator under another name, to tell two settings of it apart.
    pub fn approximator_as(self, name: impl Into<String>, approximator: impl Approximator + 'a) -> Self {
        self.entry(name.into(), approximator, true)
    }

    /// Adds an approximator from which the domain's `repair` is hidden, as "NAME, cost alone".
    pub fn cost_alone(self, approximator: impl Approximator + 'a) -> Self {
        self.entry(format!("{}, cost alone", approximator.name()), approximator, false)
    }

    fn entry(mut self, name: String, approximator: impl Approximator + 'a, repairs: bool) -> Self {
        self.entries.push(Entry { name, approximator: Box::new(approximator), repairs });
        self
    }

    /// Adds the baseline of keeping this plan whatever happens, as "old plan".
    pub fn old_plan(mut self, plan: D::Plan) -> Self {
        let reference = self.reference;
        self.baselines.push(("old plan".into(), false, Box::new(move || reference.measure(|_| Some(&plan)))));
        self
    }

    /// Adds a baseline that works out a plan when the instance arrives.
    pub fn online(
        mut self,
        name: impl Into<String>,
        repair: impl Fn(&D::Instance) -> Option<D::Plan> + Sync + 'a,
    ) -> Self {
        let reference = self.reference;
        self.baselines.push((name.into(), true, Box::new(move || reference.measure(repair))));
        self
    }

    /// The budgets to compare at. The default is 20, 50 and 100 calls.
    pub fn solver_calls(self, budgets: impl IntoIterator<Item = usize>) -> Self {
        Self { budgets: budgets.into_iter().collect(), ..self }
    }

    /// The seeds, each of which gives one build for each approximator and budget. The default is `0..10`.
    pub fn seeds(self, seeds: impl IntoIterator<Item = u64>) -> Self {
        Self { seeds: seeds.into_iter().collect(), ..self }
    }

    /// Adjusts each [`Builder`], as in `.adjust(|builder| builder.max_regions(1000))`. The comparison sets the
    /// approximator, the budget and the seed afterwards.
    pub fn adjust(
        mut self,
        adjust: impl for<'b> Fn(Builder<'b, Compared<'a, D>>) -> Builder<'b, Compared<'a, D>> + 'a,
    ) -> Self {
        self.adjustments.push(Box::new(adjust));
        self
    }

    /// Answers a solver call at one of the reference's points with what the solver said there, before smoothing.
    /// With a [complete](Reference::is_complete) reference, the solver is then never run. Build times and payback
    /// still count the time that each call really took.
    pub fn replay(self) -> Self {
        Self { replays: true, ..self }
    }

    /// Measures the libraries by [`lookup_best`](crate::PlanLibrary::lookup_best), not by `lookup`.
    pub fn by_lookup_best(self) -> Self {
        Self { by_lookup_best: true, ..self }
    }

    /// Runs the builds, one after another. One that finds no plan only because none exists where it looked misses
    /// everywhere.
    ///
    /// # Errors
    /// If a setting is out of range, or a build fails in any other way.
    pub fn run(self) -> Result<Results, BuildError> {
        self.check_settings()?;
        let (mut rows, mut skipped) = (Vec::new(), Vec::<Skipped>::new());
        for &budget in &self.budgets {
            for entry in &self.entries {
                let name = entry.name.clone();
                match self.seeds.iter().map(|&seed| self.build(entry, budget, seed)).collect() {
                    Ok(runs) => rows.push(Row { name, budget, runs }),
                    Err(BuildError::Approximator { problem, .. }) => {
                        let skip = Skipped { name, reason: problem };
                        skipped.extend((!skipped.contains(&skip)).then_some(skip));
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        let baselines = self.baselines.into_iter().map(|(name, is_online, measure)| {
            let Measured { loss, seconds_each } = measure();
            Baseline { name, is_online, loss, seconds_each }
        });
        Ok(Results { rows, baselines: baselines.collect(), solver: self.reference.measure_solver(), skipped })
    }

    fn check_settings(&self) -> Result<(), BuildError> {
        BuildError::require(!self.seeds.is_empty(), "seeds", "at least one seed")?;
        let budgets_fit = !self.budgets.is_empty() && !self.budgets.contains(&0);
        BuildError::require(budgets_fit, "solver_calls", "one or more budgets of at least 1")?;
        let mut names = std::collections::HashSet::new();
        let distinct = self.entries.iter().all(|entry| names.insert(&entry.name));
        BuildError::require(distinct, "approximator", "added once under each name; use approximator_as for a second")
    }

    fn build(&self, entry: &Entry<'_>, budget: usize, seed: u64) -> Result<Run, BuildError> {
        let reference = self.reference;
        let domain = Compared { domain: reference.domain, repairs: entry.repairs };
        let (solver, observed) =
            (Metered::new(reference, self.replays), Observed::new(&*entry.approximator, reference));
        let builder = Builder::with_solver(&domain, &solver);
        let builder = self.adjustments.iter().fold(builder, |builder, adjust| adjust(builder));
        let started = Instant::now();
        let built = builder.approximator(&observed).solver_calls(budget).seed(seed).build();
        let elapsed = started.elapsed();

        let ((thesis_loss, observing), solver_time) = (observed.seen.get(), solver.time());
        let build_time = elapsed.saturating_sub(observing + solver_time.waited) + solver_time.total;
        let run = Run { seed, thesis_loss, solver_time: solver_time.total, build_time, ..Run::default() };
        match built {
            Ok(built) => {
                let measure =
                    if self.by_lookup_best { Reference::measure_lookup_best } else { Reference::measure_library };
                let (Measured { loss, seconds_each }, report) = (measure(reference, &built.library), built.report);
                Ok(Run {
                    loss,
                    lookup_seconds: seconds_each,
                    solver_calls: report.solver_calls,
                    repair_calls: report.repair_calls,
                    plans: report.plans,
                    regions: report.regions,
                    bytes: report.bytes,
                    ..run
                })
            }
            Err(BuildError::NoPlans { calls, failed: 0, .. }) => {
                let loss = reference.loss(&vec![None; reference.sites.len()]);
                Ok(Run { loss, thesis_loss: loss, solver_calls: calls, ..run })
            }
            Err(error) => Err(error),
        }
    }
}
