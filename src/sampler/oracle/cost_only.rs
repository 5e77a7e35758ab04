//! Axes that change what a plan costs and not whether it is feasible, as a price does.
//!
//! A proof is stretched along them, and feasibility is asked at one value of them, so that one call serves every box
//! and point that differs only there. If that view of an axis is wrong it can lose a plan, but never prove one.

use super::{Oracle, Source, is_doubted, memory::Fact};
use crate::{PlanId, Point, Region, sampler::random::point_key};

/// One "no" in this many is asked again as it was put, in case the view is wrong.
const DOUBTED: u64 = 128;

impl Oracle {
    /// Takes each axis for cost-only along which `holds_over` accepts the whole line through each of these points.
    pub(crate) fn find_cost_only_axes(&self, source: &dyn Source, feasible: &[(PlanId, Point)]) {
        let spans = |&axis: &usize| {
            let line = |point| self.stretch(&Region::new(point, point), 1 << axis);
            feasible.iter().all(|(plan, point)| self.holds_over(source, *plan, &line(point)))
        };
        let axes = (0..self.space.axes().len()).filter(spans).fold(0, |axes, axis| axes | 1 << axis);
        self.memory_mut().cost_only = axes;
    }

    pub(crate) fn cost_only_axes(&self) -> u32 {
        self.memory().cost_only
    }

    /// The point at which feasibility is asked in place of this one.
    pub(crate) fn stand_in(&self, point: &[f64]) -> Point {
        self.stretch(&Region::new(point, point), self.cost_only_axes()).min
    }

    pub(crate) fn seems_feasible(&self, source: &dyn Source, plan: PlanId, point: &[f64]) -> bool {
        let is_feasible = |point: &[f64]| {
            let mut cost = [0.0];
            self.costs(source, &[plan], point, &mut cost);
            cost[0].is_finite()
        };
        is_feasible(&self.stand_in(point)) || self.overrules(plan, point, || is_feasible(point))
    }

    /// Whether `holds_over` accepts the region, or one that is stretched from it.
    pub(crate) fn seems_to_hold(&self, source: &dyn Source, plan: PlanId, region: &Region) -> bool {
        let (axes, holds) = (self.cost_only_axes(), |region| self.holds_over(source, plan, region));
        if axes == 0 {
            return holds(region);
        }
        let stretched = self.stretch(region, axes);
        let key = point_key(&[stretched.min(), stretched.max()].concat());
        let known = self.memory().stretched(plan, &key);
        let accepted = known.unwrap_or_else(|| {
            let accepted = holds(&stretched);
            if !self.meter.has_refused() {
                self.note(Fact::Stretched(plan, key.into(), accepted));
            }
            accepted
        });
        accepted || self.overrules(plan, region.max(), || holds(region))
    }

    fn overrules(&self, plan: PlanId, place: &[f64], ask: impl FnOnce() -> bool) -> bool {
        let overrules = is_doubted(plan, place, DOUBTED) && ask();
        if overrules {
            self.note(Fact::NotCostOnly);
        }
        overrules
    }

    fn stretch(&self, region: &Region, axes: u32) -> Region {
        let mut region = region.clone();
        for (index, axis) in self.space.axes().iter().enumerate().filter(|(index, _)| axes >> index & 1 == 1) {
            region.min[index] = region.min[index].min(*axis.range().start());
            region.max[index] = region.max[index].max(*axis.range().end());
        }
        region
    }
}
