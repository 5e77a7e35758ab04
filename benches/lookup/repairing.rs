//! Libraries with thousands of plans, which weigh on the blob and on loading.

use planlib::{
    Approximator, BuildError, PlanId, Policy, Pool, Sampler,
    approx::{Aim, Cheapest},
};

/// Solves random points, and has compile add plans with `Domain::repair`.
pub struct Repairing;

impl Approximator for Repairing {
    fn name(&self) -> &str {
        "Repairing"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        sampler.solve_random(sampler.remaining())?;
        Ok(Box::new(Self))
    }
}

impl Policy for Repairing {
    fn choose(&self, point: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
        Cheapest.choose(point, pool)
    }

    fn aim(&self) -> Aim {
        Aim::CheapestWithRepair
    }
}
