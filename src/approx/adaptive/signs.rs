//! Signs that a point's plan is dearer than the best there is. Each is an estimate of that regret.

use super::{
    field::{Field, Site},
    vicinity::Vicinity,
};
use crate::{Pool, sampler::typical_cost};

pub(super) const SIGN_COUNT: usize = 5;

/// In order:
/// - how far off the nearest solved point with a feasible plan is, times the regret per squared distance everywhere;
/// - the same, with the regret per squared distance nearby;
/// - the plan's regret at nearby solved points whose plans are feasible here;
/// - the same at those whose plans are not, so that a cliff lies between;
/// - the plan's cost above the optimum as nearby solved points suggest it.
pub(super) type Signs = [f32; SIGN_COUNT];

/// The solved points whose plans are costed at each other's points.
const RATE_NEIGHBOURS: usize = 4;
/// Until some regret has been seen, this share of a typical cost is assumed for each squared distance.
const ASSUMED_RATE: f64 = 1e-3;
/// In typical costs. A domain may cost a bad plan at `f64::MAX`, and sums must stay finite.
const MAX_SIGN: f64 = 1e6;
const NEAREST: f64 = 1e-12;

pub(super) struct SignReader<'a> {
    field: &'a Field,
    vicinity: &'a mut Vicinity,
    pool: Pool<'a>,
    /// Signs are in this unit.
    pub(super) typical_cost: f64,
    /// The regret per squared distance around each solved point, and their mean.
    rates: Vec<f64>,
    mean_rate: f64,
}

impl<'a> SignReader<'a> {
    pub(super) fn new(field: &'a Field, vicinity: &'a mut Vicinity, pool: Pool<'a>) -> Self {
        let typical_cost = typical_cost(vicinity.solved.iter().map(|solved| solved.optimum(field)));
        let rates: Vec<f64> = (0..vicinity.solved.len()).map(|index| rate(field, vicinity, pool, index)).collect();
        let mean_rate = rates.iter().sum::<f64>() / rates.len() as f64;
        let mean_rate = if mean_rate > 0.0 { mean_rate } else { ASSUMED_RATE * typical_cost };
        Self { field, vicinity, pool, typical_cost, rates, mean_rate }
    }

    /// The signs at a site, for all the instances that it stands for. A site without a plan has none.
    pub(super) fn read(&mut self, site: Site) -> Signs {
        let Vicinity { around, solved, .. } = &mut *self.vicinity;
        let (here, Some((plan, cost))) = (&around[site], self.field.best[site]) else { return Signs::default() };
        let closeness = |distance: f32| (f64::from(distance) + NEAREST).powi(2).recip();
        let total: f64 = here.neighbours.iter().map(|neighbour| closeness(neighbour.distance)).sum();
        let (mut rate, mut smooth, mut cliff, mut excess) = (0.0, 0.0, 0.0, 0.0);
        for neighbour in &here.neighbours {
            let (share, solved) = (closeness(neighbour.distance) / total, &mut solved[neighbour.solved]);
            let regret = solved.regret(plan, self.field, self.pool).unwrap_or(0.0);
            *(if neighbour.fits { &mut smooth } else { &mut cliff }) += share * regret;
            rate += share * self.rates[neighbour.solved];
            excess += share * (cost - solved.optimum(self.field));
        }
        let distance = f64::from(here.to_fitting);
        let signs = [self.mean_rate * distance, rate * distance, smooth, cliff, excess];
        signs.map(|sign| bounded(sign / self.typical_cost) as f32 * self.field.weights[site])
    }
}

/// Between 0 and [`MAX_SIGN`], also for NaN.
pub(super) fn bounded(value: f64) -> f64 {
    if value > 0.0 { value.min(MAX_SIGN) } else { 0.0 }
}

/// The regret per squared distance between a solved point and its nearest fellows, each with the other's plan.
fn rate(field: &Field, Vicinity { around, solved, .. }: &mut Vicinity, pool: Pool<'_>, index: usize) -> f64 {
    let fellows = around[solved[index].site].neighbours.iter().filter(|neighbour| neighbour.solved != index);
    let (mut regrets, mut distances) = (0.0, NEAREST);
    for fellow in fellows.take(RATE_NEIGHBOURS) {
        for (from, at) in [(index, fellow.solved), (fellow.solved, index)] {
            let plan = solved[from].plan;
            if let Some(regret) = solved[at].regret(plan, field, pool) {
                regrets += regret;
                distances += f64::from(fellow.distance);
            }
        }
    }
    regrets / distances
}
