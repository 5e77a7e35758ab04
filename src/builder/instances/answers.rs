//! What a library gives at the recorded instances that its audit will solve.

use std::cell::Cell;

use crate::{
    BuildError, Miss, PlanId, Point, ProofError, Region, builder::review::Answered, compile::Compiled, sampler::Meter,
};

/// By `lookup_best` unless the library `is_proven`, and as far as the limits allow. `cost` takes an instance's place
/// among the `features`, and a plan's in the library.
pub(super) fn answers(
    Compiled { map, pool_ids, .. }: &Compiled,
    is_proven: bool,
    features: &[Point],
    cost: &dyn Fn(usize, usize) -> Option<f64>,
    meter: &Meter,
) -> Result<Vec<Answered>, BuildError> {
    let mut answers = Vec::new();
    for (place, point) in features.iter().enumerate() {
        let not_finite = Cell::new(None);
        let cost = |plan: PlanId| {
            cost(place, plan.index())
                .inspect(|&it| not_finite.set(not_finite.get().or((!it.is_finite()).then_some(it))))
        };
        let answer = if is_proven {
            map.lookup(point).map(|plan| meter.check(|| cost(plan))?)
        } else {
            let costs = map.short_list(point).map(|plans| plans.filter_map(|plan| meter.search(|| cost(plan))?));
            costs.and_then(|costs| costs.reduce(f64::min).ok_or(Miss::NoPlanKnown)).map(Some)
        };
        if let Some(cost) = not_finite.get() {
            return Err(BuildError::CostNotFinite { cost, point: point.to_vec() });
        }
        if let (Ok(None), Ok(plan)) = (answer, map.lookup(point)) {
            let region = map.regions().map(|(region, _)| region).find(|region| region.contains(point));
            let region = Box::new(region.unwrap_or_else(|| Region::new(point, point)));
            let (plan, point) = (pool_ids[plan.index()], point.to_vec());
            return Err(ProofError::HoldsOver { plan, found_for: point.clone(), region, point }.into());
        }
        if !is_proven && meter.has_refused() {
            break;
        }
        answers.push(answer);
    }
    Ok(answers)
}
