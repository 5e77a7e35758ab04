//! The laws of `clearance` and `clearance_slopes`.

use std::fmt::Debug;

use super::laws::Laws;
use crate::{
    Axis, Domain,
    testkit::{
        Law,
        values::{is_whole, moved},
        violation::Verdict,
    },
};

/// The share of a clearance, or of its change across the space, that may be rounding.
const ROUNDING: f64 = 1e-9;
/// The shortest line, as a share of its axis. On a shorter one, the rounding of an `f32` would pass for a slope.
const SHORTEST_LINE: f64 = 1.0 / 4096.0;

impl<D: Domain<Plan: Debug>> Laws<'_, D> {
    /// The plan's clearance, whose sign must agree with `cost`.
    pub(super) fn clearance(&self, plan: &D::Plan, point: &[f64]) -> Verdict<Option<f64>> {
        let instance = self.domain.instance(point);
        let Some(clearance) = self.domain.clearance(plan, &instance) else { return Ok(None) };
        let (slopes, axes) = (self.slopes, self.space.axes());
        Law::SlopesBoundClearance.require(slopes.len() == axes.len() && slopes.iter().all(|&it| it >= 0.0), || {
            format!("they are {slopes:?}; give one of 0 or more for each of the {} axes", axes.len())
        })?;
        let cost = self.domain.cost(plan, &instance);
        let agrees = if cost.is_some() { clearance } else { -clearance } >= -self.rounding();
        let detail = || format!("`clearance` is {clearance:?}, and `cost` is {cost:?}");
        Law::ClearanceMatchesCost.require(agrees, detail).map_err(|it| it.of(plan))?;
        Ok(Some(clearance))
    }

    /// Moves the point along one axis to `end`, and then closes in on the part where the clearance changes fastest.
    pub(super) fn within_slope(&self, plan: &D::Plan, point: &[f64], axis: usize, end: f64) -> Verdict {
        let at = |value| Ok(self.clearance(plan, &moved(point, axis, value))?.map(|clearance| (value, clearance)));
        let Some((mut from, mut to)) = at(point[axis])?.zip(at(end)?) else { return Ok(()) };
        let (slope, along) = (self.slopes[axis], &self.space.axes()[axis]);
        let change = |a: f64, b: f64| if a == b { 0.0 } else { (a - b).abs() };
        let shortest = if is_whole(along) { 0.0 } else { SHORTEST_LINE * span(along) };
        while (to.0 - from.0).abs() > shortest {
            let (distance, seen) = ((to.0 - from.0).abs(), change(from.1, to.1));
            let slack = self.rounding() + ROUNDING * from.1.abs().min(to.1.abs());
            if seen > slope * distance + slack {
                let (name, rate) = (along.name(), seen / distance);
                let ends = format!("{:?} at {name} = {:?}, and {:?} at {:?}", from.1, from.0, to.1, to.0);
                let detail = format!("`clearance` is {ends}: a slope of {rate:?}, where {slope:?} is stated");
                return Err(Law::SlopesBoundClearance.broken(detail).of(plan));
            }
            let middle = if is_whole(along) { from.0.midpoint(to.0).round() } else { from.0.midpoint(to.0) };
            let Some(middle) = at(middle)?.filter(|it| it.0 != from.0 && it.0 != to.0) else { break };
            *(if change(from.1, middle.1) >= change(middle.1, to.1) { &mut to } else { &mut from }) = middle;
        }
        Ok(())
    }

    fn rounding(&self) -> f64 {
        let spans = self.space.axes().iter().map(span);
        ROUNDING * spans.zip(self.slopes).map(|(span, slope)| span * slope).filter(|it| it.is_finite()).sum::<f64>()
    }
}

fn span(axis: &Axis) -> f64 {
    axis.range().end() - axis.range().start()
}
