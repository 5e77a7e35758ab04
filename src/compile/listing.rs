//! The points of a finite space, and the plan that each should get.

use super::Job;
use crate::{PlanId, Point, Pool, Region, Sample, approx::Aim};

/// The most calls that listing may take: for a policy over a fixed pool, whose exact map is its result, and for one
/// that asks only for cheap plans.
const MAX_CALLS: u128 = 1 << 27;
const MAX_CALLS_IF_OPEN_ENDED: u128 = 1 << 19;
const MAX_POINTS: u128 = 1 << 22;
const CALLS_PER_ROUND: usize = 1 << 16;

/// The choice at every point of a space that is cheap to list. With it, compile is exact.
pub(super) struct Listing {
    bounds: Region,
    plans: Vec<Option<PlanId>>,
}

impl Listing {
    /// `None` if it would take too many calls, or more than are left.
    pub(super) fn new(job: &Job<'_>, pool: Pool<'_>) -> Option<Self> {
        let max_calls = if job.policy.aim() == Aim::CheapestWithRepair { MAX_CALLS_IF_OPEN_ENDED } else { MAX_CALLS };
        let count = job.space.point_count().filter(|&count| count <= MAX_POINTS)?;
        let is_cheap = count * pool.len() as u128 <= max_calls.min(pool.calls_left().into());
        // Where costs are fixed, the first feasible plan from the cheapest up is the choice, so a point takes few calls.
        let is_affordable = job.policy.aim() != Aim::OwnChoice && pool.can_visit_every_point();
        let by_cost = if is_cheap { None } else { Some(pool.by_fixed_cost().filter(|_| is_affordable)?) };
        let mut listing = Self { bounds: job.space.bounds(), plans: Vec::with_capacity(count as usize) };
        let mut points = job.space.points();
        while listing.plans.len() < count as usize {
            let round: Vec<Point> = points.by_ref().take(CALLS_PER_ROUND.div_ceil(pool.len().max(16))).collect();
            let chosen = pool.round(job.threads, &round, |point| {
                let feasible = |&plan: &PlanId| pool.cost(plan, point).is_some();
                match &by_cost {
                    Some(plans) => plans.iter().map(|it| it.0).find(feasible),
                    None => job.choice(pool, point).filter(feasible).or_else(|| pool.cheapest(point)),
                }
            });
            let is_sound = is_cheap || pool.has_fixed_costs();
            listing.plans.extend(chosen.filter(|_| is_sound && !job.meter.is_late())?);
        }
        for Sample { point, outcome } in job.samples {
            let Some((own, own_cost)) = outcome.priced() else { continue };
            let chosen = &mut listing.plans[rank(&listing.bounds, point)];
            if chosen.and_then(|plan| pool.cost(plan, point)).is_none_or(|cost| own_cost < cost) {
                *chosen = Some(own);
            }
        }
        Some(listing)
    }

    /// A plan that is feasible at the point, unless the pool has none.
    pub(super) fn at(&self, point: &[f64]) -> Option<PlanId> {
        self.plans[rank(&self.bounds, point)]
    }
}

/// The number of points in a region whose axes all take whole values.
pub(super) fn point_count(region: &Region) -> f64 {
    region.min().iter().zip(region.max()).map(|(min, max)| max - min + 1.0).product()
}

/// The first of such a region's points that passes the test, with the last axis varying fastest.
pub(super) fn find_point(region: &Region, mut test: impl FnMut(&[f64]) -> bool) -> Option<Point> {
    let (min, max, mut point) = (region.min(), region.max(), Point::from_slice(region.min()));
    let values = point.as_mut_slice();
    while !test(values) {
        let axis = (0..values.len()).rfind(|&axis| values[axis] < max[axis])?;
        values[axis] += 1.0;
        values[axis + 1..].copy_from_slice(&min[axis + 1..]);
    }
    Some(point)
}

/// A point's place in that order.
fn rank(region: &Region, point: &[f64]) -> usize {
    let axes = point.iter().zip(region.min()).zip(region.max());
    axes.fold(0.0, |rank, ((value, min), max)| rank * (max - min + 1.0) + (value - min)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_point_is_visited_once_in_order_of_rank() {
        let (region, mut ranks) = (Region::new(&[-1.0, 4.0, 0.0], &[1.0, 4.0, 3.0]), Vec::new());
        let never = |point: &[f64]| {
            ranks.push(rank(&region, point));
            !region.contains(point)
        };
        assert_eq!(find_point(&region, never), None);
        assert_eq!((ranks, point_count(&region)), (Vec::from_iter(0..12), 12.0));
    }
}
