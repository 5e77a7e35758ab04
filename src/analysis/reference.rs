use std::{
    borrow::Borrow,
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use super::Loss;
use crate::{
    BuildError, Domain, Outcome, PlanLibrary, Point, Solver,
    sampler::{Threads, random::PointKey},
};

/// One answer can be too quick for the clock, so answers are timed in runs of up to this many.
const MAX_TIMED_RUN: usize = 256;
/// Runs are shorter where that leaves too few to keep the threads busy with a slow method.
const MIN_RUNS: usize = 16;

/// The best known plan at each of a fixed set of points, against which methods are measured. A
/// [`Survey`](super::Survey) makes one.
///
/// It is smoothed (Holder 2016, section 3.7): each point takes the cheapest of the plans found at all the points.
/// Measuring never changes it.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, analysis::Survey, domains::knapsack::{Experiment, Knapsack}};
///
/// let knapsack = Knapsack::thesis(Experiment::TwoAxes);
/// let reference = Survey::new(&knapsack, |items| knapsack.solve(items)).run()?;
/// let library = Builder::new(&knapsack, |items| knapsack.solve(items)).solver_calls(40).build()?.library;
/// let greedy = reference.measure(|items| knapsack.greedy(items));
/// println!("the library {}; greedy packing {}", reference.measure_library(&library).loss, greedy.loss);
/// assert_eq!(greedy.loss.misses, 0);
/// # }
/// # Ok::<(), planlib::BuildError>(())
/// ```
pub struct Reference<'a, D: Domain> {
    pub(super) domain: &'a D,
    pub(super) solver: Box<dyn Solver<D> + 'a>,
    pub(super) threads: Threads,
    pub(super) sites: Vec<Site>,
    pub(super) site_at: HashMap<PointKey, usize>,
    /// The site of each point measured. A site comes up as often as its point was drawn or given.
    pub(super) order: Vec<usize>,
    /// The solver's plans by their ids, and then the further ones.
    pub(super) plans: Vec<D::Plan>,
}

/// A distinct point of a reference.
pub(super) struct Site {
    pub point: Point,
    /// What the solver said here, and how long it took.
    pub outcome: Outcome,
    pub time: Duration,
    /// The place and cost of the cheapest plan.
    pub best: Option<(usize, f64)>,
}

/// How a method did at a [`Reference`]'s points.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measured {
    /// What it lost.
    pub loss: Loss,
    /// The mean time of an answer, over a single pass.
    pub seconds_each: f64,
}

impl<D: Domain> Reference<'_, D> {
    /// Smooths with further plans, such as a library's or a slower solver's. Do so before measuring anything.
    /// A tie goes to the plan that came first.
    ///
    /// # Errors
    /// [`BuildError::CostNotFinite`] if a plan's cost is NaN or infinite.
    pub fn smoothed_with(mut self, plans: impl IntoIterator<Item = D::Plan>) -> Result<Self, BuildError> {
        let known = self.plans.len();
        self.plans.extend(plans);
        let best = self.threads.map(&self.sites, |Site { point, best, .. }| {
            let (instance, mut best) = (self.domain.instance(point), *best);
            for (place, plan) in self.plans.iter().enumerate().skip(known) {
                match self.domain.cost(plan, &instance) {
                    Some(cost) if !cost.is_finite() => return Err(cost),
                    Some(cost) if best.is_none_or(|(_, least)| cost < least) => best = Some((place, cost)),
                    _ => {}
                }
            }
            Ok(best)
        });
        for (site, best) in self.sites.iter_mut().zip(best) {
            site.best = best.map_err(|cost| BuildError::CostNotFinite { cost, point: site.point.to_vec() })?;
        }
        Ok(self)
    }

    /// The points measured, in order.
    pub fn points(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.in_order().map(|site| site.point.as_slice())
    }

    /// The best known plan and its cost at each of the [`points`](Self::points), or `None` where none is known.
    pub fn best(&self) -> impl ExactSizeIterator<Item = Option<(&D::Plan, f64)>> {
        self.in_order().map(|site| site.best.map(|(place, cost)| (&self.plans[place], cost)))
    }

    /// Whether it has every point of the space.
    pub fn is_complete(&self) -> bool {
        self.domain.space().point_count() == Some(self.sites.len() as u128)
    }

    /// The number of distinct plans that the solver returned, once normalised.
    pub fn plans_solved(&self) -> usize {
        self.sites.iter().filter_map(|site| site.outcome.plan()).collect::<HashSet<_>>().len()
    }

    /// The number of plans that are left after smoothing.
    pub fn plans_smoothed(&self) -> usize {
        self.sites.iter().filter_map(|site| Some(site.best?.0)).collect::<HashSet<_>>().len()
    }

    /// The solver's own loss, and the mean time of its calls.
    pub fn measure_solver(&self) -> Measured {
        let costs: Vec<_> = self.sites.iter().map(|site| Some(site.outcome.priced()?.1)).collect();
        let time: Duration = self.sites.iter().map(|site| site.time).sum();
        Measured { loss: self.loss(&costs), seconds_each: time.as_secs_f64() / self.sites.len() as f64 }
    }

    /// Measures a library's [`lookup`](PlanLibrary::lookup).
    pub fn measure_library(&self, library: &PlanLibrary<D::Plan>) -> Measured {
        self.measure_at(|point, _| library.lookup(point).ok())
    }

    /// Measures a library's [`lookup_best`](PlanLibrary::lookup_best).
    pub fn measure_lookup_best(&self, library: &PlanLibrary<D::Plan>) -> Measured {
        self.measure_at(|point, instance| library.lookup_best(point, |plan| self.domain.cost(plan, instance)).ok())
    }

    /// Measures any way of answering an instance, such as an online repair. It is called once at each distinct
    /// point, and may return a plan or a reference to one.
    pub fn measure<P: Borrow<D::Plan>>(&self, answer: impl Fn(&D::Instance) -> Option<P> + Sync) -> Measured {
        self.measure_at(|_, instance| answer(instance))
    }

    /// [`measure`](Self::measure), for a method that needs the instance's point as well.
    pub fn measure_at<P: Borrow<D::Plan>>(
        &self,
        answer: impl Fn(&[f64], &D::Instance) -> Option<P> + Sync,
    ) -> Measured {
        let runs: Vec<_> = self.sites.chunks((self.sites.len() / MIN_RUNS).clamp(1, MAX_TIMED_RUN)).collect();
        let runs = self.threads.map(&runs, |sites| {
            let instances: Vec<_> = sites.iter().map(|site| self.domain.instance(&site.point)).collect();
            let mut answers = Vec::with_capacity(sites.len());
            let started = Instant::now();
            answers.extend(sites.iter().zip(&instances).map(|(site, instance)| answer(&site.point, instance)));
            let time = started.elapsed();
            let costs = answers.into_iter().zip(&instances).map(|(plan, at)| self.domain.cost(plan?.borrow(), at));
            (costs.collect::<Vec<_>>(), time)
        });
        let time: Duration = runs.iter().map(|(_, time)| time).sum();
        let costs: Vec<_> = runs.into_iter().flat_map(|(costs, _)| costs).collect();
        Measured { loss: self.loss(&costs), seconds_each: time.as_secs_f64() / self.sites.len() as f64 }
    }

    /// The loss of a cost for each site.
    pub(super) fn loss(&self, costs: &[Option<f64>]) -> Loss {
        Loss::of(self.order.iter().filter_map(|&site| Some((self.sites[site].best?.1, costs[site]))))
    }

    fn in_order(&self) -> impl ExactSizeIterator<Item = &Site> {
        self.order.iter().map(|&site| &self.sites[site])
    }
}
