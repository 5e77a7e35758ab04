//! The default approximator: it calls the solver where the pool is probably worst.

mod calibration;
mod field;
mod forecast;
mod growth;
pub(crate) mod lanes;
mod metric;
mod signs;
mod vicinity;

use super::{Aim, Approximator, Cheapest, Policy};
use crate::{BuildError, PlanId, Point, Pool, Sampler};
use calibration::Calibration;
use field::Field;
use forecast::{Forecast, Reason};
use growth::Growth;
use vicinity::Vicinity;

/// Gives each point the cheapest plan of the pool, and spends solver calls where that pool is probably worst.
///
/// It watches some thousands of points that stand for the space, so its work does not grow with the space.
///
/// 1. Points where no plan is feasible come first, for as long as calls there keep finding plans. If plans can be
///    infeasible, a few calls also go to corners of the space.
/// 2. Elsewhere it estimates each point's regret from the solved points nearby, and calls where most regret would go.
///    How far each sign of regret can be trusted on this domain is learnt from what earlier calls gained.
/// 3. Between batches, [`Domain::repair`](crate::Domain::repair) grows the pool at no cost to the budget. If that ever
///    helps, compile goes on repairing in the regions that it makes, unless the space is small and repair has run dry.
///
/// It learns between batches, which start small. To keep many threads busy, set
/// [`Builder::batch_size`](crate::Builder::batch_size).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Adaptive {}

impl Approximator for Adaptive {
    fn name(&self) -> &str {
        "Adaptive"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        let mut field = Field::new(sampler);
        let (mut vicinity, mut growth) = (Vicinity::new(&field), Growth::new(&field));
        let mut calibration = Calibration::default();
        loop {
            vicinity.catch_up(&field, sampler);
            growth.repair(&mut field, &vicinity, sampler)?;
            if sampler.remaining() == 0 {
                break;
            }
            let picks = Forecast::new(&field, &mut vicinity, sampler.pool()).pick(&calibration, sampler);
            if picks.is_empty() {
                sampler.solve_random(sampler.remaining())?;
                break;
            }
            let had_plans = !sampler.pool().is_empty();
            let points: Vec<&Point> = picks.iter().map(|pick| &field.points[pick.site]).collect();
            let outcomes = sampler.solve(&points)?;
            let mut gains = field.catch_up(sampler);
            for (pick, outcome) in picks.iter().zip(outcomes) {
                let gain = outcome.plan().and_then(|plan| gains.remove(&plan)).unwrap_or(0.0);
                match pick.reason {
                    Reason::Miss if had_plans => calibration.misses.record(outcome.plan().is_some()),
                    Reason::Miss => {}
                    Reason::Corner => calibration.corners.record(gain > 0.0),
                    Reason::Regret(promise) => calibration.record(promise, gain),
                }
            }
            calibration.refit();
        }
        Ok(if growth.has_helped() { Box::new(CheapestWithRepair) } else { Box::new(Cheapest) })
    }
}

struct CheapestWithRepair;

impl Policy for CheapestWithRepair {
    fn choose(&self, point: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
        pool.cheapest(point)
    }

    fn aim(&self) -> Aim {
        Aim::CheapestWithRepair
    }
}
