//! Showing that a plan is feasible at every point of a region.

use super::{
    Job,
    listing::{find_point, point_count},
    tree::MAX_SPLITS_PER_REGION,
};
use crate::{PlanId, Point, Pool, Region, sampler::Proof};

impl Job<'_> {
    /// Whether the budget for proofs allows for costing every point of the region.
    pub(super) fn can_cost_all(&self, region: &Region) -> bool {
        let budget = self.settings.proof_budget;
        let most_boxes = (MAX_SPLITS_PER_REGION * self.settings.max_regions) as f64;
        self.space.is_finite()
            && (self.space.point_count().is_some_and(|count| count <= budget.into())
                || point_count(region) <= budget as f64 / most_boxes)
    }

    pub(super) fn infeasible_point(&self, pool: Pool<'_>, plan: PlanId, region: &Region) -> Option<Point> {
        let fails = |point: &[f64]| match &self.listing {
            Some(listing) => listing.at(point) != Some(plan) && pool.cost(plan, point).is_none(),
            None => !pool.is_feasible_uncached(plan, point),
        };
        // A scan would reach the far corner last, and plans fail at corners most often.
        let far_corner = Some(region.max()).filter(|corner| fails(corner));
        far_corner.map(Point::from_slice).or_else(|| find_point(region, fails))
    }

    /// Whether the plan is shown feasible, by the domain's proofs or else by costing every point.
    pub(super) fn proves(&self, pool: Pool<'_>, plan: PlanId, region: &Region) -> bool {
        match pool.prove(plan, region) {
            Proof::Unknown => self.can_cost_all(region) && self.infeasible_point(pool, plan, region).is_none(),
            settled => settled == Proof::Holds,
        }
    }
}
