//! The cheapest plan known at each site.
//!
//! A plan wins over a few connected patches of the space, so it is costed by flood fill: first at some seeds, and then
//! only next to sites where it has won. The k-th plan wins about 1/k of the sites, so the calls of `cost` grow with the
//! logarithm of the number of plans.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::{
    collections::{HashMap, HashSet},
    mem::take,
};

use super::sites::{Site, Sites};
use crate::{PlanId, Pool, Sampler, sampler::oracle::USUAL_CALLS};

/// Sites are adjacent if they share a leaf in any of so many random projection trees.
const TREES: usize = 5;
const MAX_LEAF: usize = 5;
const MISSES_PER_FAR_SEED: usize = 6;
const FEW_PLANS: usize = 128;

pub(super) struct Incumbents {
    /// At each site, the plan and its cost.
    pub(super) best: Vec<Option<(PlanId, f64)>>,
    /// Whether a plan has been seen to be infeasible somewhere.
    pub(super) has_cliffs: bool,
    adjacent: Vec<Vec<Site>>,
}

impl Incumbents {
    pub(super) fn new(sites: &Sites<'_>, rng: &mut ChaCha8Rng) -> Self {
        let mut adjacent = vec![Vec::new(); sites.points.len()];
        for _ in 0..TREES {
            link(&mut Vec::from_iter(sites.all().map(|site| (0.0, site))), &mut adjacent, sites, rng);
        }
        Self { best: vec![None; adjacent.len()], has_cliffs: false, adjacent }
    }

    /// Whether plans fail at places that their costs do not betray. With fixed costs, a cheaper plan that has not won
    /// a site is infeasible there.
    pub(super) fn has_hidden_cliffs(&self, pool: Pool<'_>) -> bool {
        self.has_cliffs && !pool.has_fixed_costs()
    }

    /// Whether such cliffs are worth finding by calls at every site: plans are few, and no limit binds.
    pub(super) fn asks_everywhere(&self, pool: Pool<'_>) -> bool {
        pool.len() <= FEW_PLANS && pool.calls_left() >= USUAL_CALLS && self.has_hidden_cliffs(pool)
    }

    /// Infinite where no plan is known.
    pub(super) fn cost(&self, site: Site) -> f64 {
        self.best[site].map_or(f64::INFINITY, |(_, cost)| cost)
    }

    /// Where to try a plan that has this cost near a site: round that site, at `far` others that now pay more, and at
    /// several times as many that have no plan.
    pub(super) fn seeds(&self, (plan, cost): (PlanId, f64), near: Site, far: usize) -> Vec<(PlanId, Site)> {
        let others = || (near..self.best.len()).chain(0..near);
        let dearer = others().filter(|&site| self.cost(site) > cost).take(far);
        let misses = others().filter(|&site| self.best[site].is_none()).take(MISSES_PER_FAR_SEED * far);
        self.adjacent[near].iter().copied().chain([near]).chain(dearer).chain(misses).map(|site| (plan, site)).collect()
    }

    /// Spreads plans from their seeds, and returns the weighted loss that each took away.
    pub(super) fn flood(
        &mut self,
        mut front: Vec<(PlanId, Site)>,
        sites: &Sites<'_>,
        sampler: &Sampler<'_>,
    ) -> HashMap<PlanId, f64> {
        let (pool, mut tried, mut gains) = (sampler.pool(), HashSet::new(), HashMap::new());
        while !front.is_empty() && !sampler.is_stopped() {
            front.retain(|&(plan, site)| {
                let holds_it = self.best[site].is_some_and(|(incumbent, _)| incumbent == plan);
                !holds_it && tried.insert((plan, site)) && pool.fixed_cost(plan).is_none_or(|it| it < self.cost(site))
            });
            front.truncate(affordable_estimates(pool));
            let costs = sampler.map(&front, |&(plan, site)| pool.estimate(plan, &sites.points[site]));
            self.has_cliffs |= costs.contains(&None) && !pool.is_spent();
            for ((plan, site), cost) in take(&mut front).into_iter().zip(costs) {
                let Some(cost) = cost.filter(|&cost| cost < self.cost(site)) else { continue };
                let saved = self.best[site].replace((plan, cost)).map_or(cost.abs(), |(_, before)| before - cost);
                *gains.entry(plan).or_default() += f64::from(sites.weights[site]) * saved;
                front.extend(self.adjacent[site].iter().map(|&next| (plan, next)));
            }
        }
        gains
    }
}

/// An estimate may ask for both a clearance and a cost.
pub(super) fn affordable_estimates(pool: Pool<'_>) -> usize {
    usize::try_from(pool.calls_left() / 2).unwrap_or(usize::MAX)
}

/// Halves a group by which of two random members is nearer, and so on down to leaves, whose sites it joins.
fn link(group: &mut [(f64, Site)], adjacent: &mut [Vec<Site>], sites: &Sites<'_>, rng: &mut ChaCha8Rng) {
    if group.len() <= MAX_LEAF {
        for &(_, site) in &*group {
            adjacent[site].extend(group.iter().map(|&(_, other)| other).filter(|&other| other != site));
        }
        return;
    }
    let poles = [(); 2].map(|()| &sites.points[group[rng.random_range(0..group.len() as u32) as usize].1]);
    for (side, site) in &mut *group {
        let distance = |pole| sites.space.distance_squared(pole, &sites.points[*site]);
        *side = distance(poles[0]) - distance(poles[1]);
    }
    group.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (lower, upper) = group.split_at_mut(group.len() / 2);
    link(lower, adjacent, sites, rng);
    link(upper, adjacent, sites, rng);
}
