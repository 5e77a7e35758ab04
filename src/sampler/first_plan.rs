//! Finds out at the first plan, and not after the last solver call, that a domain can prove nothing.

use super::{
    DomainPlans, ProofError,
    oracle::FIRST_PLAN_CHECKS,
    random::{Stream, corners, stream, uniform_point},
};
use crate::{Domain, Point, Region};

const CORNERS: u32 = 16;

impl<D: Domain> DomainPlans<'_, D> {
    /// For a build that seeks its proofs elsewhere.
    pub(crate) fn waive_proofs(&self) {
        self.provable.get_or_init(|| Ok(()));
    }

    /// Only the first call looks at its plan. `needs_proof` says that costing points cannot stand in for a proof.
    pub(crate) fn check_provable(&self, plan: &D::Plan, point: &[f64], needs_proof: bool) -> Result<(), ProofError> {
        let check = || {
            let (domain, meter, space) = (self.domain, &self.oracle.meter, &self.oracle.space);
            let (plan, slopes) = (domain.normalize(plan.clone()), domain.clearance_slopes());
            let has_clearance = meter.check(|| domain.clearance(&plan, &domain.instance(point))).flatten().is_some();
            if has_clearance || !slopes.is_empty() {
                return ProofError::check_slopes(&slopes, space);
            }
            // The default `holds_over` differs from a written one only in never saying yes, even to a single point.
            let mut rng = stream(0, Stream::Focus);
            let end = |axis: usize, upper| space.axes()[axis].at_fraction(f64::from(u8::from(upper)));
            let mut points: Vec<Point> = vec![point.into()];
            points.extend(corners(point.len(), CORNERS, &mut rng, end));
            points.resize_with(FIRST_PLAN_CHECKS as usize - 1, || uniform_point(space, &mut rng));
            let holds = |at: &Point| meter.check(|| domain.holds_over(&plan, &Region::new(at, at))) == Some(true);
            if !needs_proof || points.iter().any(holds) { Ok(()) } else { Err(ProofError::Missing) }
        };
        self.provable.get_or_init(check).clone()
    }
}
