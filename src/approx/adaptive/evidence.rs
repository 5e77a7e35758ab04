//! What the solver has said near each site, and what that suggests another call would gain there.

use smallvec::SmallVec;
use std::collections::BTreeMap;

use super::{
    incumbents::{Incumbents, affordable_estimates},
    sites::{Site, Sites},
};
use crate::{PlanId, Point, Sample, Sampler, sampler::typical_cost};

const NEIGHBOURS: usize = 6;
/// Until some regret has been seen, this share of a typical cost is assumed for each unit of distance.
const ASSUMED_RATE: f32 = 1e-3;
/// In typical costs. A domain may cost a bad plan at `f64::MAX`, and sums must stay finite.
const MAX_SIGN: f64 = 1e6;
pub(super) const NEAREST: f32 = 1e-12;

/// Four estimates of how much more than the optimum a site's incumbent costs:
/// - the distance to the solved points, times the regret that comes with distance elsewhere;
/// - the incumbent's regret at nearby solved points;
/// - the same at those that are cheaper than this site, so that a cliff may lie between;
/// - the incumbent's cost above the optimum at nearby solved points.
pub(super) type Signs = [f32; 4];

/// What a call could bring to a site, for all the instances that it stands for.
#[derive(Clone, Copy, Default)]
pub(super) struct Prospect {
    /// In typical costs, where the site has a plan.
    pub(super) signs: Signs,
    /// Where it has none, the hope of finding one.
    pub(super) hope: f32,
    /// A call helps only from nearer than this, where none has told as much already. It is 0 at a solved site.
    pub(super) reach: f32,
}

struct Solved {
    point: Point,
    plan: PlanId,
    /// The least cost seen here.
    optimum: f64,
    /// Of each plan that has been costed here.
    costs: BTreeMap<PlanId, Option<f64>>,
}

#[derive(Clone, Copy)]
struct Neighbour {
    distance: f32,
    solved: usize,
    /// The site's incumbent when last read, and its cost at the solved point.
    priced: Option<(PlanId, Option<f64>)>,
    /// Whether the solved point's plan is feasible at the site, if that was asked.
    fits: Option<bool>,
}

pub(super) struct Evidence {
    solved: Vec<Solved>,
    /// For each site, the nearest solved points, nearest first.
    neighbours: Vec<SmallVec<[Neighbour; NEIGHBOURS]>>,
    /// For each site, the distance to the nearest call that gave no plan.
    to_barren: Vec<f32>,
}

impl Evidence {
    pub(super) fn new(sites: &Sites<'_>) -> Self {
        let count = sites.points.len();
        Self { solved: Vec::new(), neighbours: vec![SmallVec::new(); count], to_barren: vec![sites.diameter(); count] }
    }

    /// Takes in a call at these distances from the sites.
    pub(super) fn add(&mut self, sample: &Sample, distances: &[f32]) {
        let Some((plan, cost)) = sample.outcome.priced() else {
            return self.to_barren.iter_mut().zip(distances).for_each(|(least, &to)| *least = least.min(to));
        };
        for (neighbours, &distance) in self.neighbours.iter_mut().zip(distances) {
            if neighbours.get(NEIGHBOURS - 1).is_none_or(|last| distance < last.distance) {
                neighbours.truncate(NEIGHBOURS - 1);
                let place = neighbours.partition_point(|nearer| nearer.distance <= distance);
                neighbours.insert(place, Neighbour { distance, solved: self.solved.len(), priced: None, fits: None });
            }
        }
        self.solved.push(Solved {
            point: sample.point.clone(),
            plan,
            optimum: cost,
            costs: [(plan, Some(cost))].into(),
        });
    }

    pub(super) fn nearest_plan(&self, site: Site) -> Option<PlanId> {
        self.neighbours[site].first().map(|nearest| self.solved[nearest.solved].plan)
    }

    /// The unit of the signs.
    pub(super) fn typical_cost(&self) -> f64 {
        typical_cost(self.solved.iter().map(|solved| solved.optimum))
    }

    /// Costs each site's incumbent at the solved points nearby, once for all the sites that share it.
    fn price(&mut self, incumbents: &Incumbents, sampler: &Sampler<'_>) {
        let (mut stale, mut jobs, pool) = (Vec::new(), Vec::new(), sampler.pool());
        for (neighbours, best) in self.neighbours.iter_mut().zip(&incumbents.best) {
            let Some((plan, _)) = *best else { continue };
            for neighbour in neighbours.iter_mut().filter(|it| it.priced.is_none_or(|(priced, _)| priced != plan)) {
                self.solved[neighbour.solved].costs.entry(plan).or_insert_with(|| {
                    jobs.push((plan, neighbour.solved));
                    None
                });
                stale.push((plan, neighbour));
            }
        }
        jobs.truncate(affordable_estimates(pool));
        let costs = sampler.map(&jobs, |&(plan, solved)| pool.estimate(plan, &self.solved[solved].point));
        for ((plan, solved), cost) in jobs.into_iter().zip(costs) {
            let solved = &mut self.solved[solved];
            solved.optimum = cost.map_or(solved.optimum, |cost| cost.min(solved.optimum));
            solved.costs.insert(plan, cost);
        }
        for (plan, neighbour) in stale {
            neighbour.priced = Some((plan, self.solved[neighbour.solved].costs[&plan]));
        }
    }

    /// Asks which solved points lie beyond a cliff from each site.
    fn find_cliffs(&mut self, sites: &Sites<'_>, sampler: &Sampler<'_>) {
        let by_site = self.neighbours.iter_mut().zip(&sites.points);
        let pairs = by_site.flat_map(|(neighbours, point)| neighbours.iter_mut().map(move |it| (it, point)));
        let unknown = Vec::from_iter(pairs.filter(|(neighbour, _)| neighbour.fits.is_none()));
        let pool = sampler.pool();
        let fits = sampler.map(&unknown, |(it, point)| pool.estimate(self.solved[it.solved].plan, point).is_some());
        unknown.into_iter().zip(fits).for_each(|((neighbour, _), fits)| neighbour.fits = Some(fits));
    }

    pub(super) fn prospects(
        &mut self,
        sites: &Sites<'_>,
        incumbents: &Incumbents,
        sampler: &Sampler<'_>,
    ) -> Vec<Prospect> {
        self.price(incumbents, sampler);
        if incumbents.asks_everywhere(sampler.pool()) {
            self.find_cliffs(sites, sampler);
        }
        let unit = self.typical_cost();
        let mut prospects = Vec::from_iter(sites.all().map(|site| self.prospect(site, sites, incumbents, unit)));
        let total = |sign: usize| prospects.iter().map(|it| it.signs[sign]).sum::<f32>();
        let regret = total(1).midpoint(total(2));
        let rate = if regret > 0.0 { regret / total(0).max(NEAREST) } else { ASSUMED_RATE };
        prospects.iter_mut().for_each(|it| it.signs[0] *= rate);
        prospects
    }

    fn prospect(&self, site: Site, sites: &Sites<'_>, incumbents: &Incumbents, unit: f64) -> Prospect {
        let (neighbours, to_barren, weight) = (&self.neighbours[site], self.to_barren[site], sites.weights[site]);
        let to_solved = neighbours.first().map_or(sites.diameter(), |nearest| nearest.distance);
        let reach = to_solved.min(to_barren);
        if reach == 0.0 {
            return Prospect::default();
        }
        let Some((_, cost)) = incumbents.best[site] else {
            // Instances without a plan lie together, so hope falls steeply towards a call that found none.
            let solvable = (to_barren / (to_barren + to_solved)).powi(8);
            return Prospect { hope: weight * solvable * reach.sqrt(), reach, signs: Signs::default() };
        };
        let (mut total, mut smooth, mut cliff, mut excess, mut to_same_side) = (0.0, 0.0, 0.0, 0.0, None);
        for &Neighbour { distance, solved, priced, fits } in neighbours {
            let (closeness, optimum) = (f64::from(to_solved / distance).powi(2), self.solved[solved].optimum);
            let regret = priced.and_then(|(_, cost)| cost).map_or(0.0, |cost| cost - optimum);
            if fits.map_or(incumbents.has_cliffs && regret > 0.0 && optimum < cost, |fits| !fits) {
                cliff += closeness * regret;
            } else {
                smooth += closeness * regret;
                to_same_side.get_or_insert(distance);
            }
            excess += closeness * (cost - optimum);
            total += closeness;
        }
        let distance = to_same_side.or(neighbours.last().map(|it| it.distance)).unwrap_or(to_solved);
        let sign = |sum: f64| weight * bounded(sum / total / unit);
        let signs = [weight * distance, sign(smooth), sign(cliff), sign(excess)];
        Prospect { signs, hope: 0.0, reach: distance.min(to_barren) }
    }
}

/// Between 0 and [`MAX_SIGN`], also for NaN.
pub(super) fn bounded(value: f64) -> f32 {
    if value > 0.0 { value.min(MAX_SIGN) as f32 } else { 0.0 }
}
