//! The laws that `holds_over` takes part in.

use std::fmt::Debug;

use super::{ReadFeatures, laws::Laws};
use crate::{
    Domain, Point, Region,
    testkit::{
        Law, Violation,
        shrink::{check_at, tighten, towards_origin},
        values::{in_range, proof_regions},
        violation::{Verdict, guarded},
    },
};

impl<D: Domain<Plan: Debug>> Laws<'_, D> {
    /// Asks about the whole space and about each point's cell, as a build may, also where the plan is feasible.
    pub(super) fn proofs_return(&self, plan: &D::Plan, [first, last]: &[Point; 2], points: &[Point]) -> Verdict {
        let ask = |from: &[f64], to: &[f64]| {
            proof_regions(self.space, from, to).iter().try_for_each(|region| self.vouches(plan, region).map(drop))
        };
        points.iter().try_for_each(|point| check_at(self.space, point, |point| ask(point, point)))?;
        ask(first, last).map_err(|panic| panic.at(self.space, first))
    }

    /// The plan is infeasible at the point, so `holds_over` must not vouch for a region around it.
    pub(super) fn not_vouched_for(&self, plan: &D::Plan, region: &Region, point: &[f64]) -> Verdict {
        if !(self.vouches(plan, region).map_err(|panic| panic.at(self.space, point))? && self.lies_in(region, point)) {
            return Ok(());
        }
        let refutes = |region: &Region, point: &[f64]| self.lies_in(region, point) && !self.is_feasible(plan, point);
        let verdict = check_at(self.space, point, |point| {
            let detail = || "`holds_over` is true, and `cost` is None at the point".into();
            Law::HoldsOverIsSound.require(!refutes(region, point), detail)
        });
        verdict.map_err(|violation| {
            let fails = |region: &Region, point: &[f64]| {
                guarded(|| Ok(refutes(region, point) && self.domain.holds_over(plan, region))) == Ok(true)
            };
            let point = violation.point.as_deref().unwrap_or(point);
            let region = tighten(self.space, region, point, |region| fails(region, point));
            let (region, point) = towards_origin(self.space, region, point, fails);
            Violation { region: Some(region.into()), ..violation.of(plan).at(self.space, &point) }
        })
    }

    /// Features may round, but must not carry an instance where the plan is infeasible into a cell where it is proven.
    pub(super) fn not_misread(&self, plan: &D::Plan, point: &[f64]) -> Verdict {
        check_at(self.space, point, |point| {
            let Some(read) = self.rounded(point) else { return Ok(()) };
            let is_misread = in_range(self.space, &read)
                && !self.is_feasible(plan, point)
                && self.is_feasible(plan, &read)
                && (proof_regions(self.space, &read, &read).iter())
                    .all(|region| !region.contains(point) && self.domain.holds_over(plan, region));
            let detail = || format!("the features round to {read:?}, where a lookup may give this infeasible plan");
            Law::FeaturesMatchPoint.require(!is_misread, detail).map_err(|violation| violation.of(plan))
        })
    }

    /// What a lookup reads from the point's instance, if that is another point.
    pub(super) fn rounded(&self, point: &[f64]) -> Option<Point> {
        let features = self.features?(&self.domain.instance(point));
        let read: Point = self.space.axes().iter().zip(features).map(|(axis, value)| axis.wrap(value)).collect();
        (read.as_slice() != point).then_some(read)
    }

    fn vouches(&self, plan: &D::Plan, region: &Region) -> Verdict<bool> {
        guarded(|| Ok(self.domain.holds_over(plan, region)))
            .map_err(|panic| Violation { region: Some(region.clone().into()), ..panic.of(plan) })
    }

    /// Whether the point lies in the region, also as its instance holds it: one of `f32`s may round out.
    fn lies_in(&self, region: &Region, point: &[f64]) -> bool {
        let rounds_out = |read: ReadFeatures<D>| {
            let features = read(&self.domain.instance(point));
            let held =
                point.iter().zip(features).map(|(&at, read)| if read == f64::from(at as f32) { read } else { at });
            !region.contains(&held.collect::<Vec<_>>())
        };
        region.contains(point) && !self.features.is_some_and(rounds_out)
    }
}
