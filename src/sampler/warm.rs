//! Seeds the pool with plans from before the world changed.

use super::{
    BuildError, DomainPlans, Focus, Plans, Threads,
    random::{Stream, stream},
};
use crate::{Domain, PlanId, Point, Space};

/// The points at which old plans are tried, beside their own.
const PROBES: usize = 1024;

#[derive(Clone)]
pub(crate) struct OldPlan<P> {
    pub(crate) plan: P,
    /// Points where it used to be the answer. They need not lie in the new space.
    pub(crate) homes: Vec<Point>,
}

/// Admits each old plan that is feasible at one of its homes or at a probe. Returns the new ids, each with a point
/// that suits the plan.
pub(crate) fn seed_pool<D: Domain>(
    plans: &mut DomainPlans<'_, D>,
    old: &[OldPlan<D::Plan>],
    space: &Space,
    focus: &Focus<'_>,
    seed: u64,
    threads: &Threads,
) -> Result<Vec<(PlanId, Point)>, BuildError> {
    let cost = |plan: &D::Plan, point: &Point| plans.screen(plan, point);
    let at_home = threads.map(old, |OldPlan { plan, homes }| {
        (plan.clone(), homes.iter().find(|home| space.contains(home) && cost(plan, home).is_some()).cloned())
    });
    let probes = if at_home.iter().all(|(_, home)| home.is_some()) { Vec::new() } else { probes(space, focus, seed) };
    let least_costs =
        threads.map(&probes, |point| old.iter().filter_map(|old| cost(&old.plan, point)).fold(f64::INFINITY, f64::min));
    let checked = threads.try_map(&at_home, |(plan, home)| {
        let home = home.as_ref().or_else(|| {
            let regrets = probes.iter().zip(&least_costs).filter_map(|(at, least)| Some((at, cost(plan, at)? - least)));
            regrets.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
        });
        let Some(home) = home else { return Ok(None) };
        let checked = plans.check(plan.clone(), &plans.domain.instance(home), home, f64::INFINITY)?;
        Ok(checked.map(|checked| (checked, home.clone())))
    })?;
    plans.check_costs()?;
    let admitted = checked.into_iter().flatten().filter_map(|(checked, home)| {
        let (next_new, (id, _)) = (plans.len(), plans.admit(checked));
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
