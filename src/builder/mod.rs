//! The offline side: from a domain and a solver to a library.
//!
//! [`Builder`] holds the `settings`, and `build` runs the stages: `setup`, `sampling`, `compiling`, `review` and `audit`.
//! `instances` takes the middle three over where recorded instances stand in for points. The stages know as little as
//! they can of the domain's types, so that they are compiled once and not for each domain.

mod audit;
mod build;
mod compile_settings;
mod compiling;
mod instances;
mod long_builds;
pub(crate) mod loss;
mod report;
mod review;
mod sampling;
mod settings;
mod setup;
mod weighting;

use std::io;

pub use build::Built;
pub use report::{RecentCalls, Report, SamplingEnd};
use settings::{Budget, Settings};

use crate::{
    Approximator, Domain, Features, Solver,
    runtime::space::point_of,
    sampler::OldPlan,
    solver::{Infallible, Named},
};

/// Builds a [`PlanLibrary`](crate::PlanLibrary) from a domain and a solver.
///
/// With a deterministic solver, the same inputs and seed give the same bytes on any number of threads.
///
/// ```
/// # use planlib::{Axis, Builder, Domain, Space, WorldId};
/// # struct Packing;
/// # impl Domain for Packing {
/// #     type Instance = f64;
/// #     type Plan = u32;
/// #     fn world(&self) -> WorldId { WorldId::new("acme.packing/1", &()) }
/// #     fn space(&self) -> Space { Space::new([Axis::int("parcel_cm", 1..=80)]) }
/// #     fn instance(&self, point: &[f64]) -> f64 { point[0] }
/// #     fn cost(&self, &size: &u32, &cm: &f64) -> Option<f64> { (cm <= size.into()).then_some(size.into()) }
/// # }
/// let smallest_box = |&parcel: &f64| [20, 40, 80].into_iter().find(|&size| parcel <= f64::from(size));
/// let built = Builder::new(&Packing, smallest_box).solver_calls(30).seed(7).build()?;
/// println!("{}", built.report);
/// assert_eq!(built.library.lookup(&[33]), Ok(&40));
/// # Ok::<(), planlib::BuildError>(())
/// ```
#[must_use]
pub struct Builder<'a, D: Domain> {
    domain: &'a D,
    solver: Box<dyn Solver<D> + 'a>,
    instances: Option<instances::Instances<'a, D>>,
    old_plans: Vec<OldPlan<D::Plan>>,
    settings: Settings<'a>,
}

impl<'a, D: Domain> Builder<'a, D> {
    /// A build with a solver that returns a plan, or `None` where no plan exists.
    pub fn new(domain: &'a D, solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync + 'a) -> Self {
        Self::with_solver(domain, Infallible(solve))
    }

    /// A build with any [`Solver`].
    pub fn with_solver(domain: &'a D, solver: impl Solver<D> + 'a) -> Self {
        Self { domain, solver: Box::new(solver), instances: None, old_plans: Vec::new(), settings: Settings::default() }
    }

    fn with(mut self, change: impl FnOnce(&mut Settings<'a>)) -> Self {
        change(&mut self.settings);
        self
    }

    /// Gives the solver a [name](Solver::name), by which a journal tells it from others. A closure has none otherwise.
    pub fn solver_name(self, name: impl Into<String>) -> Self {
        Self { solver: Box::new(Named(name.into(), self.solver)), ..self }
    }

    /// A hard cap on solver calls. The default is 100.
    pub fn solver_calls(self, calls: usize) -> Self {
        self.with(|it| it.budget = Budget::Calls(calls))
    }

    /// The cap on solver calls as a share of the space's points (of its cells, if an axis is real), above 0 and up
    /// to 1. It is rounded to the nearest number of calls, and is at least one.
    pub fn sample_rate(self, rate: f64) -> Self {
        self.with(|it| it.budget = Budget::SampleRate(rate))
    }

    /// What decides where the solver is called. The default is [`Adaptive`](crate::approx::Adaptive).
    pub fn approximator(self, approximator: impl Approximator + 'a) -> Self {
        self.with(|it| it.approximator = Box::new(approximator))
    }

    /// The seed of all random choices. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|it| it.seed = seed)
    }

    /// How many solver calls run at once. The default is one for each core. More suit a solver that runs elsewhere,
    /// with a [`batch_size`](Self::batch_size) to match; the build's own work never takes more than one a core.
    pub fn threads(self, threads: usize) -> Self {
        self.with(|it| it.threads = Some(threads))
    }

    /// For a domain that runs in an interpreter with a global lock, such as Python's. One thread then does the build's
    /// own work, since more would only fight over the lock. Solver calls still get all the [`threads`](Self::threads).
    ///
    /// `spawn` must start a thread that the interpreter knows, and do the work given on it. That ends with the build.
    pub fn interpreter_threads(self, spawn: impl Fn(Box<dyn FnOnce() + Send>) -> io::Result<()> + Sync + 'a) -> Self {
        self.with(|it| it.interpreter = Some(Box::new(spawn)))
    }

    /// How many calls an approximator that learns as it goes asks for at once. Larger batches keep more threads
    /// busy, and smaller ones learn more from each call. See [`Sampler::batch_size`](crate::Sampler::batch_size).
    pub fn batch_size(self, calls: usize) -> Self {
        self.with(|it| it.batch_size = Some(calls))
    }

    /// Instances that have really happened. Sampling, compile and audit then weigh the space as they do, with a
    /// little weight left for the places between and beyond them. Where a point does not determine the instance, use
    /// [`instances`](Self::instances).
    pub fn recorded(self, instances: impl IntoIterator<Item = impl Features>) -> Self {
        self.with(|it| it.recorded = Some(instances.into_iter().map(|instance| point_of(&instance)).collect()))
    }

    /// Points that matter most, such as a set point or the unchanged world. They are solved first, out of the budget.
    /// At each, the library's plan is at least as good as the solver's, or the build fails.
    pub fn solve_at(self, points: impl IntoIterator<Item = impl Features>) -> Self {
        self.with(|it| it.required.extend(points.into_iter().map(|point| point_of(&point))))
    }

    /// Rules out the points where `can_happen` is false: the build spends no calls or regions on them. A lookup
    /// there may miss or give a dear plan, but never an infeasible one.
    ///
    /// A rule that random points almost never meet is explored from the space's first and last corners and the
    /// domain's landmarks, by changing one or two axes at a time.
    pub fn only_where(self, can_happen: impl Fn(&[f64]) -> bool + Sync + 'a) -> Self {
        self.with(|it| it.rule = Some(Box::new(can_happen)))
    }

    /// Keeps this many of the solver calls to measure the finished library at random points. The blob then
    /// carries an [`Audit`](crate::Audit).
    pub fn audit(self, calls: usize) -> Self {
        self.with(|it| it.audit_calls = calls)
    }

    /// The loss, as a fraction, above which the audit counts an answer as poor. The default is 0.01.
    pub fn audit_loss(self, loss: f64) -> Self {
        self.with(|it| it.audit_loss = loss)
    }
}
