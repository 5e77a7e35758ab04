//! Runs the solver on a batch of points.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{BuildError, DomainPlans, Outcome, Plans, Threads, random::seed_at};
use crate::{Call, Domain, Point, Solver, SolverError, solver::panic_message};

/// What a solver returns.
pub(super) type Answer<P> = Result<Option<P>, SolverError>;

/// A solver and the pool that its plans enter, without their types.
pub(crate) trait Calls: Sync {
    fn plans(&self) -> &dyn Plans;
    fn plans_mut(&mut self) -> &mut dyn Plans;
    /// Calls the solver at each point. Plans enter the pool in the order of the points.
    fn solve(&mut self, points: &[Point], threads: &Threads) -> Result<Vec<Outcome>, BuildError>;
    /// The batch, with any points that a journal has paid for and that are still `wanted`.
    fn widen(&mut self, batch: Vec<Point>, _wanted: &dyn Fn(&[f64]) -> bool) -> Result<Vec<Point>, BuildError> {
        Ok(batch)
    }
    /// Whether a time limit, a cancellation or an outage has ended the calls.
    fn is_stopped(&self) -> bool {
        false
    }
    /// Whether too many calls in a row have met a fault of the machine or the cluster.
    fn has_outage(&self) -> bool {
        false
    }
}

pub(crate) struct SolverCalls<'a, D: Domain> {
    pub(crate) plans: DomainPlans<'a, D>,
    pub(crate) solver: &'a dyn Solver<D>,
    pub(crate) seed: u64,
}

impl<D: Domain> SolverCalls<'_, D> {
    /// One call. A panic is a failure like any other, but a solver that cannot start is the build's.
    pub(super) fn call(&self, instance: &D::Instance, call: &Call) -> Result<Answer<D::Plan>, BuildError> {
        match catch_unwind(AssertUnwindSafe(|| self.solver.solve(instance, call))) {
            Ok(Err(SolverError::CannotStart(cause))) => Err(BuildError::SolverCannotStart(cause)),
            Ok(answer) => Ok(answer),
            Err(panic) => Ok(Err(SolverError::Panicked(panic_message(&*panic).into()))),
        }
    }

    /// Gets each point's answer, if any, from `ask`, which is given the point's index. Checks and admits the plans.
    pub(super) fn solve_by(
        &mut self,
        points: &[Point],
        threads: &Threads,
        on_error: impl Fn() + Sync,
        ask: impl Fn(&Self, usize, &D::Instance) -> Result<Option<Answer<D::Plan>>, BuildError> + Sync,
    ) -> Result<Vec<Outcome>, BuildError> {
        let solve = |index: usize| {
            let (point, instance) = (&points[index], self.plans.domain.instance(&points[index]));
            let result = match ask(self, index, &instance)? {
                Some(Ok(Some(plan))) => (self.plans.check(plan, &instance, point, f64::INFINITY))
                    .map(|checked| checked.ok_or(Outcome::Failed(SolverError::InfeasiblePlan))),
                Some(Ok(None)) => Ok(Err(Outcome::NoPlan)),
                Some(Err(failure)) => Ok(Err(Outcome::Failed(failure))),
                None => Ok(Err(Outcome::NotCalled)),
            };
            self.plans.check_costs().and(result)
        };
        // A fault in the domain or the plan type ends the build, so the rest of the batch would be wasted.
        let results = threads.try_calls(points.len(), |index| solve(index).inspect_err(|_| on_error()))?;
        let outcomes = results.into_iter().map(|result| {
            let priced = result.map(|checked| self.plans.admit(checked));
            priced.map_or_else(|outcome| outcome, |(plan, cost)| Outcome::Solved { plan, cost })
        });
        Ok(outcomes.collect())
    }
}

impl<D: Domain> Calls for SolverCalls<'_, D> {
    fn plans(&self) -> &dyn Plans {
        &self.plans
    }

    fn plans_mut(&mut self) -> &mut dyn Plans {
        &mut self.plans
    }

    fn solve(&mut self, points: &[Point], threads: &Threads) -> Result<Vec<Outcome>, BuildError> {
        let ask = |this: &Self, index: usize, instance: &D::Instance| {
            this.call(instance, &Call::new(seed_at(this.seed, &points[index]))).map(Some)
        };
        self.solve_by(points, threads, || (), ask)
    }
}
