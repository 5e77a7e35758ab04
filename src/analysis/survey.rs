//! Solves the points of a reference.

use std::{
    collections::HashMap,
    iter::once,
    sync::OnceLock,
    time::{Duration, Instant},
};

use super::{Compared, Reference, reference::Site};
use crate::{
    BuildError, Call, Domain, Features, Point, Pool, Solver, SolverError, Space,
    runtime::space::point_of,
    sampler::{
        Calls, DomainPlans, SolverCalls, Tally, Threads,
        random::{PointKey, Stream, point_key, seed_for, stream, uniform_point},
        recorded_point,
    },
    solver::Infallible,
};

const MAX_POINTS: usize = 1 << 24;
const DEFAULT_POINTS: usize = 10_000;
/// Plans wait in memory until their batch is done, and only then are equal ones merged.
const BATCH: usize = 1 << 13;
/// Mixed into the seed, so that a build with the same seed does not sample the very points that it is judged at.
const SEED_SALT: u64 = u64::from_le_bytes(*b"a survey");

/// Makes a [`Reference`]: solves every point of a small space, a seeded sample of a large one, or the points given.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{analysis::Survey, domains::knapsack::{Experiment, Knapsack}};
///
/// let knapsack = Knapsack::thesis(Experiment::EightAxes);
/// let reference = Survey::new(&knapsack, |items| knapsack.solve(items)).max_points(500).seed(3).run()?;
/// assert_eq!((reference.points().len(), reference.is_complete()), (500, false));
/// # }
/// # Ok::<(), planlib::BuildError>(())
/// ```
#[must_use]
pub struct Survey<'a, D: Domain> {
    domain: &'a D,
    solver: Box<dyn Solver<D> + 'a>,
    max_points: usize,
    recorded: Option<Vec<Point>>,
    seed: u64,
    threads: Option<usize>,
}

impl<'a, D: Domain> Survey<'a, D> {
    /// A survey with a solver that returns a plan, or `None` where no plan exists.
    pub fn new(domain: &'a D, solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync + 'a) -> Self {
        Self::with_solver(domain, Infallible(solve))
    }

    /// A survey with any [`Solver`].
    pub fn with_solver(domain: &'a D, solver: impl Solver<D> + 'a) -> Self {
        Self { domain, solver: Box::new(solver), max_points: DEFAULT_POINTS, recorded: None, seed: 0, threads: None }
    }

    /// A space of up to this many points is listed, and from any other this many are drawn uniformly. The default
    /// is 10,000, and the most is 2²⁴.
    pub fn max_points(self, max_points: usize) -> Self {
        Self { max_points, ..self }
    }

    /// Measures at all these instances and no others. One that is given twice is solved once and weighs twice.
    pub fn recorded(self, instances: impl IntoIterator<Item = impl Features>) -> Self {
        Self { recorded: Some(instances.into_iter().map(|instance| point_of(&instance)).collect()), ..self }
    }

    /// The seed of the sample and of the solver's calls. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Threads for solving, smoothing and measuring. The default is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Solves the points side by side, checks each plan as a build does, and smooths the results.
    ///
    /// # Errors
    /// If the space, a setting, a recorded instance or a cost is at fault, or the solver gives no plan at all.
    pub fn run(self) -> Result<Reference<'a, D>, BuildError> {
        let space = self.domain.space();
        space.validate()?;
        BuildError::require(self.threads != Some(0), "threads", "at least 1")?;
        let (threads, points) = (Threads::new(self.threads)?, self.points(&space)?);
        let (mut site_at, mut distinct) = (HashMap::with_capacity(points.len()), Vec::new());
        let mut site_of = |point: Point| {
            *site_at.entry(point_key(&point)).or_insert_with(|| {
                distinct.push(point);
                distinct.len() - 1
            })
        };
        let order = points.into_iter().map(&mut site_of).collect();

        let timed = Timed { solver: &*self.solver, site_at: &site_at, times: vec![OnceLock::new(); distinct.len()] };
        let domain = Compared { domain: self.domain, repairs: false };
        let mut calls = SolverCalls { plans: DomainPlans::new(&domain), solver: &timed, seed: self.seed };
        let mut outcomes = Vec::with_capacity(distinct.len());
        for batch in distinct.chunks(BATCH) {
            outcomes.extend(calls.solve(batch, &threads)?);
        }
        if Pool(calls.plans()).is_empty() {
            return Err(Tally::of(&outcomes).no_plans());
        }
        let plans: Vec<D::Plan> = Pool(calls.plans()).ids().map(|id| calls.plans.plan(id).clone()).collect();
        drop(calls);
        let times = timed.times.into_iter().map(|time| time.into_inner().unwrap_or_default());
        let sites = (distinct.into_iter().zip(outcomes).zip(times))
            .map(|((point, outcome), time)| Site { point, outcome, time, best: None })
            .collect();
        let Self { domain, solver, .. } = self;
        Reference { domain, solver, threads, sites, site_at, order, plans: Vec::new() }.smoothed_with(plans)
    }

    fn points(&self, space: &Space) -> Result<Vec<Point>, BuildError> {
        if let Some(recorded) = &self.recorded {
            BuildError::require(!recorded.is_empty(), "recorded", "at least one instance")?;
            return recorded.iter().map(|given| recorded_point(space, given)).collect();
        }
        let allowed = (1..=MAX_POINTS).contains(&self.max_points);
        BuildError::require(allowed, "max_points", &format!("from 1 to {MAX_POINTS}"))?;
        if space.point_count().is_some_and(|count| count <= self.max_points as u128) {
            return Ok(space.points().collect());
        }
        let mut rng = stream(seed_for(self.seed, once(SEED_SALT)), Stream::Audit);
        Ok((0..self.max_points).map(|_| uniform_point(space, &mut rng)).collect())
    }
}

/// Notes how long the call at each site takes.
struct Timed<'a, D: Domain> {
    solver: &'a dyn Solver<D>,
    site_at: &'a HashMap<PointKey, usize>,
    times: Vec<OnceLock<Duration>>,
}

impl<D: Domain> Solver<Compared<'_, D>> for Timed<'_, D> {
    fn solve(&self, (point, instance): &(Point, D::Instance), call: &Call) -> Result<Option<D::Plan>, SolverError> {
        let started = Instant::now();
        let result = self.solver.solve(instance, call);
        let time = started.elapsed();
        self.times[self.site_at[&point_key(point)]].get_or_init(|| time);
        result
    }
}
