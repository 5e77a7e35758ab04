use smallvec::SmallVec;

use super::plans::Plans;
use crate::{PlanId, Region};

/// The plans found so far, without their type. Ids count from 0, in the order in which the plans were found.
#[derive(Clone, Copy)]
pub struct Pool<'a>(pub(crate) &'a dyn Plans);

impl Pool<'_> {
    /// The number of plans.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether no plan has been found yet.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every plan's id.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = PlanId> + DoubleEndedIterator + Clone + use<> {
        (0..self.len() as u32).map(PlanId::in_pool)
    }

    /// A plan's cost at a point, or `None` if it is infeasible there.
    pub fn cost(&self, plan: PlanId, point: &[f64]) -> Option<f64> {
        let mut cost = [0.0];
        self.costs(&[plan], point, &mut cost);
        cost[0].is_finite().then_some(cost[0])
    }

    /// Writes each plan's cost at a point, or infinity where it is infeasible. It makes the instance only once.
    pub fn costs(&self, plans: &[PlanId], point: &[f64], costs: &mut [f64]) {
        self.0.costs(plans, point, costs);
    }

    /// The cheapest feasible plan at a point. A tie goes to the plan found first.
    pub fn cheapest(&self, point: &[f64]) -> Option<PlanId> {
        self.cheapest_with_cost(point).map(|(plan, _)| plan)
    }

    /// [`cheapest`](Self::cheapest), with that plan's cost.
    pub fn cheapest_with_cost(&self, point: &[f64]) -> Option<(PlanId, f64)> {
        self.cheapest_among(&self.ids().collect::<SmallVec<[_; 128]>>(), point)
    }

    /// The cheapest feasible of these plans at a point, with its cost. A tie goes to the earlier one.
    pub fn cheapest_among(&self, plans: &[PlanId], point: &[f64]) -> Option<(PlanId, f64)> {
        let mut costs = SmallVec::<[f64; 128]>::from_elem(0.0, plans.len());
        self.costs(plans, point, &mut costs);
        let feasible = plans.iter().copied().zip(costs.iter().copied()).filter(|(_, cost)| cost.is_finite());
        feasible.reduce(|best, next| if next.1 < best.1 { next } else { best })
    }

    /// What [`Domain::similarity`](crate::Domain::similarity) says of two plans.
    pub fn similarity(&self, a: PlanId, b: PlanId) -> Option<f64> {
        self.0.similarity(a, b)
    }

    /// What [`Domain::holds_over`](crate::Domain::holds_over) says of a plan.
    pub fn holds_over(&self, plan: PlanId, region: &Region) -> bool {
        self.0.holds_over(plan, region)
    }
}
