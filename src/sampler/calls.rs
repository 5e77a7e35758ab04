//! Runs the solver on a batch of points.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{BuildError, DomainPlans, Outcome, Plans, Threads, random::seed_for};
use crate::{Call, Domain, Point, Solver, SolverError};

/// A solver and the pool that its plans enter, without their types.
pub(crate) trait Calls: Sync {
    fn plans(&self) -> &dyn Plans;
    fn plans_mut(&mut self) -> &mut dyn Plans;
    /// Calls the solver at each point. Plans enter the pool in the order of the points.
    fn solve(&mut self, points: &[Point], threads: &Threads) -> Result<Vec<Outcome>, BuildError>;
}

pub(crate) struct SolverCalls<'a, D: Domain> {
    pub(crate) plans: DomainPlans<'a, D>,
    pub(crate) solver: &'a dyn Solver<D>,
    pub(crate) seed: u64,
}

impl<D: Domain> SolverCalls<'_, D> {
    fn call(&self, instance: &D::Instance, point: &[f64]) -> Result<Option<D::Plan>, SolverError> {
        let call = Call::new(seed_for(self.seed, point.iter().map(|value| value.to_bits())));
        catch_unwind(AssertUnwindSafe(|| self.solver.solve(instance, &call))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(SolverError::Panicked(text.unwrap_or("no message").into()))
        })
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
        // A fault in the domain or the plan type ends the build, so the rest of the batch would be wasted.
        let results = threads.try_map(points, |point| {
            let instance = self.plans.domain.instance(point);
            let result = match self.call(&instance, point) {
                Ok(Some(plan)) => (self.plans.check(plan, &instance, point, f64::INFINITY))
                    .map(|checked| checked.ok_or(Outcome::Failed(SolverError::InfeasiblePlan))),
                Ok(None) => Ok(Err(Outcome::NoPlan)),
                Err(failure) => Ok(Err(Outcome::Failed(failure))),
            };
            self.plans.check_costs().and(result)
        })?;
        let outcomes = results.into_iter().map(|result| {
            let priced = result.map(|checked| self.plans.admit(checked));
            priced.map_or_else(|outcome| outcome, |(plan, cost)| Outcome::Solved { plan, cost })
        });
        Ok(outcomes.collect())
    }
}
