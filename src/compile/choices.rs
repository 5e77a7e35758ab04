//! The plan that each point should get.

use super::{Job, job::points_per_round, lattice};
use crate::{PlanId, Point, Pool, Region, Sample, sampler::Threads};

/// Cost calls that listing may take for each region that the library may have.
const LISTING_CALLS_PER_REGION: u128 = 2048;
/// However small the pool, a point counts as this many calls.
const LEAST_CALLS_PER_POINT: usize = 32;
const MAX_LISTED_POINTS: u128 = 1 << 24;
/// Where repair has made this many plans, it has probably more to give, which only a compile without a list can take.
const MAX_REPAIRED_PLANS: usize = 1000;

/// The choice at every point of a space that is small enough to list. With it, compile is exact.
pub(super) struct Choices {
    bounds: Region,
    plans: Vec<Option<PlanId>>,
}

impl Choices {
    /// Lists the space, unless the work would be out of proportion to the library's size, or time runs out.
    pub(super) fn list(job: &Job<'_>, pool: Pool<'_>, threads: &Threads) -> Option<Self> {
        if job.repairs() && pool.len() > job.samples.len() + MAX_REPAIRED_PLANS {
            return None;
        }
        let count = job.space.point_count().filter(|&count| count <= MAX_LISTED_POINTS)?;
        let regions = job.settings.max_regions.max(super::DEFAULT_MAX_REGIONS) as u128;
        if count * pool.len().max(LEAST_CALLS_PER_POINT) as u128 > LISTING_CALLS_PER_REGION * regions {
            return None;
        }
        let mut choices = Self { bounds: job.space.bounds(), plans: Vec::with_capacity(count as usize) };
        let mut points = job.space.points();
        while choices.plans.len() < count as usize {
            if (job.is_late)() {
                return None;
            }
            let round: Vec<Point> = points.by_ref().take(points_per_round(pool)).collect();
            choices.plans.extend(threads.map(&round, |point| {
                let feasible = |&plan: &PlanId| pool.cost(plan, point).is_some();
                job.choice(pool, point).filter(feasible).or_else(|| pool.cheapest(point))
            }));
        }
        for Sample { point, outcome } in job.samples {
            let Some((own, own_cost)) = outcome.priced() else { continue };
            let chosen = &mut choices.plans[lattice::rank(&choices.bounds, point)];
            if chosen.and_then(|plan| pool.cost(plan, point)).is_none_or(|cost| own_cost < cost) {
                *chosen = Some(own);
            }
        }
        Some(choices)
    }

    /// A plan that is feasible at the point, unless the pool has none.
    pub(super) fn at(&self, point: &[f64]) -> Option<PlanId> {
        self.plans[lattice::rank(&self.bounds, point)]
    }
}
