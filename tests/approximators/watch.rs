//! Looks at an approximator's own choices, before compile mends the infeasible ones.

use planlib::{Approximator, BuildError, Point, Policy, Sampler};
use std::cell::RefCell;

use crate::support::toy::{Plan, Toy};

pub struct Watched<A> {
    approximator: A,
    /// Solved before the approximator starts.
    planted: Vec<Point>,
    queries: Vec<Point>,
    /// For each query: the cost of the choice, and a point where the solver gave that plan.
    seen: RefCell<Vec<(Option<f64>, Option<Point>)>>,
}

pub fn points(points: impl IntoIterator<Item = impl AsRef<[f64]>>) -> Vec<Point> {
    points.into_iter().map(|point| point.as_ref().into()).collect()
}

impl<A: Approximator> Watched<A> {
    pub fn new(approximator: A, planted: Vec<Point>, queries: Vec<Point>) -> Self {
        Self { approximator, planted, queries, seen: RefCell::default() }
    }

    /// The cost of the choice at each query, where it is feasible.
    pub fn costs(&self) -> Vec<Option<f64>> {
        self.seen.borrow().iter().map(|(cost, _)| *cost).collect()
    }

    /// The choice at each query, where it is a plan of the solver's.
    pub fn choices<P: Plan>(&self, toy: &Toy<P>) -> Vec<Option<P>> {
        self.seen.borrow().iter().map(|(_, origin)| toy.solve(origin.as_ref()?)).collect()
    }
}

impl<A: Approximator> Approximator for Watched<A> {
    fn name(&self) -> &str {
        self.approximator.name()
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        sampler.solve(&self.planted)?;
        let policy = self.approximator.fit(sampler)?;
        let pool = sampler.pool();
        let seen = self.queries.iter().map(|query| {
            let Some(plan) = policy.choose(query, &pool) else { return (None, None) };
            let origin = sampler.samples().iter().find(|sample| sample.outcome.plan() == Some(plan));
            (pool.cost(plan, query), origin.map(|sample| sample.point.clone()))
        });
        self.seen.replace(seen.collect());
        Ok(policy)
    }
}
