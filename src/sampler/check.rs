//! What a plan must pass before it enters the pool.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{BuildError, DomainPlans, interner::Stored};
use crate::{Domain, Point};

/// A plan's cost may move by this share from one call to the next, as when a sum of `f32` is taken in another order.
pub(crate) const REORDERING: f64 = 1e-6;

/// Costs nearer to zero than `unit` get the slack of that.
pub(crate) fn is_no_dearer(cost: f64, than: f64, unit: f64) -> bool {
    cost <= than + REORDERING * than.abs().max(unit)
}

/// A plan that is ready to enter the pool, with its cost at the point that it was made for.
pub(crate) type Checked<P> = (Stored<P>, f64, Point);

impl<D: Domain> DomainPlans<'_, D> {
    /// The cost of a plan that may make no sense in this space. One that `cost` chokes on is infeasible.
    pub(super) fn screen(&self, plan: &D::Plan, point: &[f64]) -> Option<f64> {
        let instance = self.domain.instance(point);
        catch_unwind(AssertUnwindSafe(|| self.raw_cost(plan, &instance))).ok()?.filter(|cost| cost.is_finite())
    }

    /// Normalises a plan and sends it through its bytes, unless it costs `limit` or more at the instance.
    pub(super) fn check(
        &self,
        plan: D::Plan,
        instance: &D::Instance,
        point: &[f64],
        limit: f64,
    ) -> Result<Option<Checked<D::Plan>>, BuildError> {
        let Some(before) = self.cost(&plan, instance, point).filter(|&cost| cost < limit) else { return Ok(None) };
        let normal = self.domain.normalize(plan);
        let stored = Stored::new(&normal).map_err(|cause| BuildError::PlanDoesNotSurvive(cause.to_string()))?;
        let after = self.cost(&normal, instance, point);
        let Some(after) = after.filter(|&after| is_no_dearer(after, before, 1.0)) else {
            return Err(BuildError::NormalizeChangedCost { point: point.to_vec(), before, after });
        };
        match self.cost(&stored.plan, instance, point) {
            Some(cost) if is_no_dearer(cost, after, 1.0) && is_no_dearer(after, cost, 1.0) => {
                Ok(Some((stored, cost, point.into())))
            }
            _ => Err(BuildError::PlanDoesNotSurvive(
                "it comes back with another cost; is a field skipped, or is `cost` not repeatable?".into(),
            )),
        }
    }
}
