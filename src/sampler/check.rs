//! What a plan must pass before it enters the pool.

use super::{BuildError, DomainPlans, interner::Stored};
use crate::{Domain, Point};

/// `normalize` and serde may move a cost by this share, since they may reorder its sums.
pub(crate) const REORDERING: f64 = 1e-9;

/// A plan that is ready to enter the pool, with its cost at the point that it was made for.
pub(crate) type Checked<P> = (Stored<P>, f64, Point);

impl<D: Domain> DomainPlans<'_, D> {
    /// Normalises a plan and sends it through its bytes, unless it costs `limit` or more at the instance.
    pub(super) fn check(
        &self,
        plan: D::Plan,
        instance: &D::Instance,
        point: &[f64],
        limit: f64,
    ) -> Result<Option<Checked<D::Plan>>, BuildError> {
        let Some(before) = self.cost(&plan, instance, point).filter(|&cost| cost < limit) else { return Ok(None) };
        let kept = |cost: &f64| *cost <= before + REORDERING * before.abs().max(1.0);
        let normal = self.domain.normalize(plan);
        let stored = Stored::new(&normal).map_err(|cause| BuildError::PlanDoesNotSurvive(cause.to_string()))?;
        let after = self.cost(&normal, instance, point);
        if !after.as_ref().is_some_and(kept) {
            return Err(BuildError::NormalizeChangedCost { point: point.to_vec(), before, after });
        }
        match self.cost(&stored.plan, instance, point) {
            Some(cost) if Some(cost) == after => Ok(Some((stored, cost, point.into()))),
            _ => Err(BuildError::PlanDoesNotSurvive(
                "it comes back with another cost; is a field skipped, or is `cost` not repeatable?".into(),
            )),
        }
    }
}
