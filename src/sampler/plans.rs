//! The only part of a build that knows the domain's types. All above it works with points and ids.

use std::sync::OnceLock;

use super::{BuildError, Threads, check::Checked};
use crate::{Domain, PlanId, Point, Region, limits::MAX_DECODED_BYTES, sampler::interner::Interner};

/// Costs that differ by less than this share are equal but for rounding.
pub(crate) const ROUNDING: f64 = 1e-12;

/// Repair may make a new plan for every point. It stops at a pool of this size, which a blob can hold even where each
/// byte decodes to a word.
const MAX_BYTES_BY_REPAIR: usize = MAX_DECODED_BYTES / 16;

/// A domain and its pool of plans.
pub(crate) trait Plans: Sync {
    fn len(&self) -> usize;
    /// Infinity stands for infeasible.
    fn costs(&self, plans: &[PlanId], point: &[f64], costs: &mut [f64]);
    fn holds_over(&self, plan: PlanId, region: &Region) -> bool;
    fn similarity(&self, a: PlanId, b: PlanId) -> Option<f64>;
    fn landmarks(&self) -> Vec<Vec<f64>>;
    /// Adds the repaired plans that beat their rivals to the pool.
    fn repair(&mut self, jobs: &[Repair], threads: &Threads) -> Result<Vec<Option<Priced>>, BuildError>;
    /// Fails if any cost so far was not finite.
    fn check_costs(&self) -> Result<(), BuildError>;
}

/// A plan to repair for a point. The result is kept if it is feasible there, and cheaper than the rival.
#[derive(PartialEq)]
pub(crate) struct Repair {
    pub(crate) plan: PlanId,
    pub(crate) point: Point,
    pub(crate) rival: PlanId,
}

/// The median size of the costs that are not zero, or 1 if there are none.
pub(crate) fn typical_cost(costs: impl Iterator<Item = f64>) -> f64 {
    let mut sizes: Vec<f64> = costs.map(f64::abs).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or(1.0)
}

/// A plan of the pool, with its cost at some point.
pub(crate) type Priced = (PlanId, f64);

pub(crate) struct DomainPlans<'a, D: Domain> {
    pub(super) domain: &'a D,
    interner: Interner<D::Plan>,
    /// Policies cannot return errors, so the first bad cost waits here for the build's next check.
    bad_cost: OnceLock<(f64, Vec<f64>)>,
    repair_calls: usize,
    has_repair: OnceLock<()>,
}

impl<'a, D: Domain> DomainPlans<'a, D> {
    pub(crate) fn new(domain: &'a D) -> Self {
        Self {
            domain,
            interner: Interner::new(),
            bad_cost: OnceLock::new(),
            repair_calls: 0,
            has_repair: OnceLock::new(),
        }
    }

    /// 0 if `repair` never returned a plan, as when the domain has none.
    pub(crate) fn repair_calls(&self) -> usize {
        self.has_repair.get().map_or(0, |()| self.repair_calls)
    }

    pub(crate) fn plan(&self, id: PlanId) -> &D::Plan {
        &self.interner.plans()[id.index()]
    }

    #[inline]
    pub(crate) fn cost(&self, plan: &D::Plan, instance: &D::Instance, point: &[f64]) -> Option<f64> {
        let cost = self.domain.cost(plan, instance)?;
        if !cost.is_finite() {
            self.bad_cost.get_or_init(|| (cost, point.to_vec()));
            return None;
        }
        Some(cost)
    }

    pub(super) fn admit(&mut self, (stored, cost): Checked<D::Plan>) -> Priced {
        (self.interner.intern(stored), cost)
    }
}

impl<D: Domain> Plans for DomainPlans<'_, D> {
    fn len(&self) -> usize {
        self.interner.plans().len()
    }

    fn costs(&self, plans: &[PlanId], point: &[f64], costs: &mut [f64]) {
        let instance = self.domain.instance(point);
        for (&plan, cost) in plans.iter().zip(costs) {
            *cost = self.cost(self.plan(plan), &instance, point).unwrap_or(f64::INFINITY);
        }
    }

    fn holds_over(&self, plan: PlanId, region: &Region) -> bool {
        self.domain.holds_over(self.plan(plan), region)
    }

    fn similarity(&self, a: PlanId, b: PlanId) -> Option<f64> {
        self.domain.similarity(self.plan(a), self.plan(b))
    }

    fn landmarks(&self) -> Vec<Vec<f64>> {
        self.domain.landmarks()
    }

    fn repair(&mut self, jobs: &[Repair], threads: &Threads) -> Result<Vec<Option<Priced>>, BuildError> {
        if self.interner.bytes >= MAX_BYTES_BY_REPAIR {
            return Ok(vec![None; jobs.len()]);
        }
        self.repair_calls += jobs.len();
        let repaired = threads.try_map(jobs, |Repair { plan, point, rival }| {
            let (plan, instance) = (self.plan(*plan), self.domain.instance(point));
            let Some(repaired) = self.domain.repair(plan, &instance) else { return Ok(None) };
            self.has_repair.get_or_init(|| ());
            let rival = self.cost(self.plan(*rival), &instance, point);
            let limit = rival.map_or(f64::INFINITY, |cost| cost - ROUNDING * cost.abs());
            self.check(repaired, &instance, point, limit)
        })?;
        Ok(repaired.into_iter().map(|checked| checked.map(|checked| self.admit(checked))).collect())
    }

    fn check_costs(&self) -> Result<(), BuildError> {
        match self.bad_cost.get() {
            Some((cost, point)) => Err(BuildError::CostNotFinite { cost: *cost, point: point.clone() }),
            None => Ok(()),
        }
    }
}
