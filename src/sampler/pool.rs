use smallvec::SmallVec;

use super::{BuildError, Oracle, Proof, Threads, oracle::USUAL_CALLS, plans::Plans};
use crate::{PlanId, Region};

/// The plans found so far, without their type. Ids count from 0, in the order in which the plans were found.
///
/// Its answers are cached, and count against [`cost_calls`](crate::Builder::cost_calls). Once it
/// [is spent](Self::is_spent), a plan reads as infeasible wherever its cost is not cached.
#[derive(Clone, Copy)]
pub struct Pool<'a>(pub(crate) &'a dyn Plans);

impl<'a> Pool<'a> {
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
        self.oracle().costs(self.0, plans, point, costs);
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
        self.oracle().holds_over(self.0, plan, region)
    }

    /// The calls of the domain that this stage of the build may still make. Under a time limit it is an estimate.
    pub fn calls_left(&self) -> u64 {
        self.oracle().meter.calls_left()
    }

    /// Whether a call of the domain was refused, because this stage's calls or time had run out.
    pub fn is_spent(&self) -> bool {
        self.oracle().meter.has_refused()
    }

    pub(crate) fn oracle(&self) -> &'a Oracle {
        self.0.oracle()
    }

    /// Fails if `cost` has found a plan infeasible anywhere that it was proven to hold.
    pub(crate) fn check_proofs(&self) -> Result<(), BuildError> {
        self.0.check_costs()?;
        Ok(self.oracle().check_proofs()?)
    }

    /// Whether there are calls enough to look at each point of a finite space, a few plans at each.
    pub(crate) fn can_visit_every_point(&self) -> bool {
        self.oracle().space.point_count().is_some_and(|count| count <= USUAL_CALLS.min(self.calls_left() / 4).into())
    }

    /// See [`Oracle::round`].
    pub(crate) fn round<T: Sync, R: Send>(
        &self,
        threads: &Threads,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Option<Vec<R>> {
        self.oracle().round(threads, items, work)
    }

    /// Like [`cost`](Self::cost), but it trusts clearances, and costs that have always been fixed, to spare calls.
    pub(crate) fn estimate(&self, plan: PlanId, point: &[f64]) -> Option<f64> {
        Some(self.oracle().estimate(self.0, plan, point)).filter(|cost| cost.is_finite())
    }

    /// The plan's cost wherever it is feasible, once costs have been seen not to depend on the instance.
    pub(crate) fn fixed_cost(&self, plan: PlanId) -> Option<f64> {
        self.oracle().fixed_cost(plan)
    }

    pub(crate) fn has_fixed_costs(&self) -> bool {
        self.ids().next().is_some_and(|plan| self.fixed_cost(plan).is_some())
    }

    /// Each plan with that cost, the cheapest first.
    pub(crate) fn by_fixed_cost(&self) -> Option<Vec<(PlanId, f64)>> {
        let mut plans: Vec<_> = self.ids().map(|plan| Some((plan, self.fixed_cost(plan)?))).collect::<Option<_>>()?;
        plans.sort_by(|a, b| a.1.total_cmp(&b.1));
        Some(plans).filter(|plans| !plans.is_empty())
    }

    /// What clearances and `holds_over` show of a region, once it is widened by the axes' margins.
    pub(crate) fn prove(&self, plan: PlanId, region: &Region) -> Proof {
        self.prove_and_measure(plan, region).0
    }

    /// [`prove`](Self::prove), with the clearance at the region's centre if that had to be measured.
    pub(crate) fn prove_and_measure(&self, plan: PlanId, region: &Region) -> (Proof, Option<f64>) {
        let (oracle, mut first) = (self.oracle(), None);
        let holds = oracle.holds_everywhere(plan) == Some(true)
            || oracle.space.all_with_margins(region, &mut |piece| {
                let found @ (proof, _) = oracle.prove_by_clearance(self.0, plan, piece);
                // The first piece contains the region, and any others are margins across a seam.
                first.get_or_insert(found);
                proof == Proof::Holds
                    || proof == Proof::Unknown && oracle.asks_holds_over() && oracle.seems_to_hold(self.0, plan, piece)
            });
        let (proof, clearance) = first.unwrap_or((Proof::Unknown, None));
        (
            if holds {
                Proof::Holds
            } else if proof == Proof::Fails {
                proof
            } else {
                Proof::Unknown
            },
            clearance,
        )
    }

    /// Whether one proof covers the whole space. If so, no later proof of the plan takes a call.
    pub(crate) fn holds_everywhere(&self, plan: PlanId) -> bool {
        let (oracle, space) = (self.oracle(), &self.oracle().space);
        oracle.holds_everywhere(plan).unwrap_or_else(|| {
            let holds =
                self.prove(plan, &space.past_f32_ends(&space.bounds()).unwrap_or(space.bounds())) == Proof::Holds;
            oracle.note_everywhere(plan, holds);
            holds
        })
    }

    /// For points that are too many to remember.
    pub(crate) fn is_feasible_uncached(&self, plan: PlanId, point: &[f64]) -> bool {
        let mut cost = [f64::NAN];
        self.0.costs(&[plan], point, &mut cost);
        cost[0].is_finite()
    }

    /// Like [`costs`](Self::costs), but from the cache alone, with NaN for the rest.
    pub(crate) fn known_costs(&self, plans: &[PlanId], point: &[f64], costs: &mut [f64]) {
        self.oracle().known_costs(plans, point, costs);
    }
}
