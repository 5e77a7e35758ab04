//! What the solver has said near each point of the field.

use smallvec::SmallVec;

use super::field::{Field, Site};
use crate::{PlanId, Pool, Sampler};

const NEIGHBOURS: usize = 6;

/// A solved point, as seen from a point of the field.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    /// Squared, like all distances here.
    pub(super) distance: f32,
    /// Its place among the solved points.
    pub(super) solved: usize,
    /// Whether its plan is feasible at the point of the field.
    pub(super) fits: bool,
}

#[derive(Clone)]
pub(super) struct Surroundings {
    pub(super) called: bool,
    /// The nearest solved points, nearest first.
    pub(super) neighbours: SmallVec<[Neighbour; NEIGHBOURS]>,
    /// The distance to the nearest solved point whose plan is feasible here.
    pub(super) to_fitting: f32,
    /// The distance to the nearest call that gave no plan.
    pub(super) to_barren: f32,
}

pub(super) struct Solved {
    pub(super) site: Site,
    pub(super) plan: PlanId,
    /// The cost here of each plan asked about so far, in order of id.
    costs: Vec<(PlanId, Option<f64>)>,
}

impl Solved {
    /// The cost of the pool's cheapest plan here, which stands for the optimum.
    pub(super) fn optimum(&self, field: &Field) -> f64 {
        field.best[self.site].map_or(0.0, |(_, cost)| cost)
    }

    /// How much more than the optimum a plan costs here, if it is feasible.
    pub(super) fn regret(&mut self, plan: PlanId, field: &Field, pool: Pool<'_>) -> Option<f64> {
        let place = self.costs.binary_search_by_key(&plan, |&(plan, _)| plan).unwrap_or_else(|place| {
            self.costs.insert(place, (plan, pool.cost(plan, &field.points[self.site])));
            place
        });
        Some((self.costs[place].1? - self.optimum(field)).max(0.0))
    }
}

pub(super) struct Vicinity {
    pub(super) around: Vec<Surroundings>,
    pub(super) solved: Vec<Solved>,
    /// Whether a solved plan has been seen to be infeasible somewhere.
    pub(super) has_cliffs: bool,
    samples_seen: usize,
}

impl Vicinity {
    pub(super) fn new(field: &Field) -> Self {
        let far = field.metric.diameter();
        let blank = Surroundings { called: false, neighbours: SmallVec::new(), to_fitting: far, to_barren: far };
        Self { around: vec![blank; field.points.len()], solved: Vec::new(), has_cliffs: false, samples_seen: 0 }
    }

    /// Takes the calls since the last time into account.
    pub(super) fn catch_up(&mut self, field: &Field, sampler: &Sampler<'_>) {
        for sample in &sampler.samples()[self.samples_seen..] {
            let Some(site) = field.site(&sample.point) else { continue };
            self.around[site].called = true;
            let distances = field.metric.distances(site);
            let Some(plan) = sample.outcome.plan() else {
                self.around.iter_mut().zip(distances).for_each(|(it, to)| it.to_barren = it.to_barren.min(to));
                continue;
            };
            let concerned: Vec<Site> = field.sites().filter(|&it| self.around[it].heeds(distances[it])).collect();
            let pool = sampler.pool();
            let fitting = sampler.map(&concerned, |&it| pool.cost(plan, &field.points[it]).is_some());
            self.has_cliffs |= fitting.contains(&false);
            for (it, fits) in concerned.into_iter().zip(fitting) {
                self.around[it].add(Neighbour { distance: distances[it], solved: self.solved.len(), fits });
            }
            self.solved.push(Solved { site, plan, costs: Vec::new() });
        }
        self.samples_seen = sampler.samples().len();
    }

    /// The plan of the solved point nearest to a site.
    pub(super) fn nearest_plan(&self, site: Site) -> Option<PlanId> {
        self.around[site].neighbours.first().map(|neighbour| self.solved[neighbour.solved].plan)
    }
}

impl Surroundings {
    /// Whether a solved point at this distance could change anything here.
    fn heeds(&self, distance: f32) -> bool {
        distance < self.to_fitting || self.neighbours.get(NEIGHBOURS - 1).is_none_or(|last| distance < last.distance)
    }

    fn add(&mut self, neighbour: Neighbour) {
        if neighbour.fits {
            self.to_fitting = self.to_fitting.min(neighbour.distance);
        }
        let place = self.neighbours.partition_point(|nearer| nearer.distance <= neighbour.distance);
        if place < NEIGHBOURS {
            self.neighbours.truncate(NEIGHBOURS - 1);
            self.neighbours.insert(place, neighbour);
        }
    }
}
