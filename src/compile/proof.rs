//! Showing that a plan is feasible at every point of a region.

use super::{Job, MAX_SPLITS_PER_REGION, lattice};
use crate::{PlanId, Point, Pool, Region};

/// Proving as boxes are split costs each point about once a level. A space gets that if it is this many times
/// smaller than the budget for proofs; a larger one is costed once, when its regions are final.
const EAGER_PROOF_PASSES: f64 = 64.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    Proven,
    /// Nothing speaks against the plan, and costing every point would settle it.
    Provable,
}

impl Job<'_> {
    /// What `holds_over` says of the region, once it is widened by the axes' margins.
    pub(super) fn vouched_for(&self, pool: Pool<'_>, plan: PlanId, region: &Region) -> bool {
        pool.prove(plan, region) == crate::sampler::Proof::Holds
    }

    /// Whether the budget allows for costing every point of the region.
    pub(super) fn can_cost_all(&self, region: &Region) -> bool {
        let budget = self.settings.proof_budget as f64;
        let most_boxes = (MAX_SPLITS_PER_REGION * self.settings.max_regions) as f64;
        self.finite && (self.point_count <= budget || lattice::point_count(region) <= budget / most_boxes)
    }

    pub(super) fn infeasible_point(&self, pool: Pool<'_>, plan: PlanId, region: &Region) -> Option<Point> {
        let known_feasible =
            |point: &[f64]| self.choices.as_ref().is_some_and(|choices| choices.at(point) == Some(plan));
        lattice::find_point(region, |point| !known_feasible(point) && pool.cost(plan, point).is_none())
    }

    /// Whether the plan is shown feasible, whatever that takes within the budget.
    pub(super) fn proves(&self, pool: Pool<'_>, plan: PlanId, region: &Region) -> bool {
        self.vouched_for(pool, plan, region)
            || self.can_cost_all(region) && self.infeasible_point(pool, plan, region).is_none()
    }

    /// The evidence for a plan that is feasible at a box's probes, while the box may yet be split.
    pub(super) fn evidence(&self, pool: Pool<'_>, plan: PlanId, region: &Region) -> Option<Evidence> {
        if self.point_count * EAGER_PROOF_PASSES <= self.settings.proof_budget as f64 {
            self.proves(pool, plan, region).then_some(Evidence::Proven)
        } else if self.vouched_for(pool, plan, region) {
            Some(Evidence::Proven)
        } else {
            self.can_cost_all(region).then_some(Evidence::Provable)
        }
    }
}
