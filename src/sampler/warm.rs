//! Admits plans from outside the build to the pool: a warm start's, and those of a journal that stand for no call.

use super::{
    BuildError, DomainPlans, Focus, Plans, Threads,
    random::{Stream, stream},
};
use crate::{Domain, PlanId, Point, Space};

/// The most points at which plans are tried that fit none of their own, and the most calls of `cost` for that.
const PROBES: usize = 1024;
const PROBING_CALLS: u64 = 1 << 20;
/// A plan is tried at two homes, and then checked.
const CALLS_PER_PLAN: u64 = 5;

#[derive(Clone)]
pub(crate) struct OldPlan<P> {
    pub(crate) plan: P,
    /// Up to two points where it used to be the answer. They need not lie in the new space.
    pub(crate) homes: Vec<Point>,
}

/// Admits each old plan that is feasible at one of its homes or at a probe, as far as the stage's calls reach.
/// Returns the new ids, each with a point that suits the plan.
pub(crate) fn seed_pool<D: Domain>(
    plans: &mut DomainPlans<'_, D>,
    old: &[OldPlan<D::Plan>],
    space: &Space,
    focus: &Focus<'_>,
    seed: u64,
    threads: &Threads,
) -> Result<Vec<(PlanId, Point)>, BuildError> {
    let meter = &plans.oracle.meter;
    let Some(first) = old.first().filter(|_| meter.calls_left() > 0) else { return Ok(Vec::new()) };
    let probes = probes(space, focus, seed);
    let checked = meter.charge(|| {
        // Only once a call has been timed does the meter know how many more a time limit allows.
        plans.screen(&first.plan, &probes[0]);
        let old = &old[..(meter.calls_left() / CALLS_PER_PLAN).min(old.len() as u64) as usize];
        let mut homes = threads.map(old, |OldPlan { plan, homes }| {
            homes.iter().find(|home| space.contains(home) && plans.screen(plan, home).is_some()).cloned()
        });

        let homeless: Vec<usize> = (0..old.len()).filter(|&index| homes[index].is_none()).collect();
        let spare = meter.calls_left().saturating_sub(CALLS_PER_PLAN * old.len() as u64).min(PROBING_CALLS);
        let probes = &probes[..(spare as usize).checked_div(homeless.len()).unwrap_or(0).min(probes.len())];
        let regrets = threads.map(probes, |point| {
            let costs: Vec<_> = homeless.iter().map(|&index| plans.screen(&old[index].plan, point)).collect();
            let least = costs.iter().flatten().copied().fold(f64::INFINITY, f64::min);
            costs.into_iter().map(|cost| Some(cost? - least)).collect::<Vec<_>>()
        });
        for (column, &index) in homeless.iter().enumerate() {
            let feasible = probes.iter().zip(&regrets).filter_map(|(point, regrets)| Some((point, regrets[column]?)));
            homes[index] = feasible.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| point.clone());
        }

        let housed: Vec<_> = old.iter().zip(homes).filter_map(|(old, home)| Some((&old.plan, home?))).collect();
        threads.try_map(&housed, |&(plan, ref home)| {
            plans.check(plan.clone(), &plans.domain.instance(home), home, f64::INFINITY)
        })
    })?;
    plans.check_costs()?;
    let admitted = checked.into_iter().flatten().filter_map(|checked| {
        let (home, next_new, (id, _)) = (checked.2.clone(), plans.len(), plans.admit(checked));
        (id.index() == next_new).then_some((id, home))
    });
    Ok(admitted.collect())
}

fn probes(space: &Space, focus: &Focus<'_>, seed: u64) -> Vec<Point> {
    let mut rng = stream(seed, Stream::WarmStart);
    match space.point_count() {
        Some(count) if count <= PROBES as u128 => space.points().collect(),
        _ => (0..PROBES).map(|_| focus.draw(space, &mut rng)).collect(),
    }
}
