//! The only part of a build that knows the domain's types. All above it works with points and ids.

use std::sync::{Arc, OnceLock};

use super::{
    BuildError, Meter, ProofError, Threads,
    check::Checked,
    oracle::{Oracle, Source},
};
use crate::{
    Domain, PlanId, PlanMap, Point, Region, SaveError, limits::MAX_DECODED_BYTES, sampler::interner::Interner,
};

/// Costs that differ by less than this share are equal but for rounding.
pub(crate) const ROUNDING: f64 = 1e-12;

/// Repair may make a new plan for every point. It stops, and the report says so, once the pool's plans could fill a blob
/// alone. A library that they do not all fit in takes fewer regions.
pub(crate) const MAX_BYTES_BY_REPAIR: usize = MAX_DECODED_BYTES / 2;

/// The most calls of `cost` that one repair leads to.
pub(crate) const CALLS_PER_REPAIR: u64 = 4;

/// A domain and its pool of plans. Ask about them through a [`Pool`](super::Pool).
pub(crate) trait Plans: Source {
    fn len(&self) -> usize;
    fn oracle(&self) -> &Oracle;
    fn similarity(&self, a: PlanId, b: PlanId) -> Option<f64>;
    fn landmarks(&self) -> Vec<Vec<f64>>;
    /// Adds the repaired plans that beat their rivals to the pool. Jobs that the calls left cannot pay for give `None`.
    fn repair(&mut self, jobs: &[Repair], threads: &Threads) -> Result<Vec<Option<Priced>>, BuildError>;
    /// Adds to the pool what `repair_over` makes of a plan, for the region and its margins.
    fn repair_over(&mut self, plan: PlanId, region: &Region) -> Result<Option<PlanId>, BuildError>;
    /// 0 if `repair` never returned a plan, as when the domain has none.
    fn repair_calls(&self) -> usize;
    /// Whether repair has stopped because its plans fill the memory allowed.
    fn repair_was_cut_short(&self) -> bool;
    /// A check of a plan of the pool, which [`Pool::check_proofs`](super::Pool::check_proofs) holds against the proofs.
    fn checked_cost(&self, plan: PlanId, point: &[f64]) -> Option<f64>;
    /// The blob of a map whose plans are these of the pool.
    fn blob(&self, map: &PlanMap, plans: &[PlanId]) -> Result<Vec<u8>, SaveError>;
    /// Fails if any cost so far was not finite, or any clearance at fault.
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
    pub(super) oracle: Oracle,
    pub(super) provable: OnceLock<Result<(), ProofError>>,
    interner: Interner<D::Plan>,
    /// Policies cannot return errors, so the first bad cost waits here for the build's next check.
    bad_cost: OnceLock<(f64, Vec<f64>)>,
    repair_calls: usize,
    has_repair: OnceLock<()>,
}

impl<'a, D: Domain> DomainPlans<'a, D> {
    /// With no cap on calls.
    pub(crate) fn new(domain: &'a D) -> Self {
        Self::metered(domain, Arc::new(Meter::new(None, 0, 1)))
    }

    pub(crate) fn metered(domain: &'a D, meter: Arc<Meter>) -> Self {
        Self {
            domain,
            oracle: Oracle::new(meter, domain.space(), domain.clearance_slopes()),
            provable: OnceLock::new(),
            interner: Interner::new(),
            bad_cost: OnceLock::new(),
            repair_calls: 0,
            has_repair: OnceLock::new(),
        }
    }

    pub(crate) fn plan(&self, id: PlanId) -> &D::Plan {
        &self.interner.plans()[id.index()]
    }

    pub(crate) fn copies(&self, ids: &[PlanId]) -> Vec<D::Plan> {
        ids.iter().map(|&id| self.plan(id).clone()).collect()
    }

    /// A check of a plan that need not be in the pool, with whatever number the domain returns.
    pub(crate) fn raw_cost(&self, plan: &D::Plan, instance: &D::Instance) -> Option<f64> {
        self.oracle.meter.check(|| self.domain.cost(plan, instance))?
    }

    /// A check, after which a cost that is not finite fails the build.
    pub(crate) fn cost(&self, plan: &D::Plan, instance: &D::Instance, point: &[f64]) -> Option<f64> {
        self.finite(self.raw_cost(plan, instance), point)
    }

    #[inline]
    fn finite(&self, cost: Option<f64>, point: &[f64]) -> Option<f64> {
        if let Some(cost) = cost.filter(|cost| !cost.is_finite()) {
            self.bad_cost.get_or_init(|| (cost, point.to_vec()));
            return None;
        }
        cost
    }

    pub(super) fn admit(&mut self, (stored, cost, point): Checked<D::Plan>) -> Priced {
        let plan = self.interner.intern(stored);
        self.oracle.admit(plan, &point, cost);
        (plan, cost)
    }
}

impl<D: Domain> Source for DomainPlans<'_, D> {
    fn costs(&self, plans: &[PlanId], point: &[f64], costs: &mut [f64]) {
        let mut instance = None;
        for (&plan, cost) in plans.iter().zip(costs).filter(|(_, cost)| cost.is_nan()) {
            let ask = || self.domain.cost(self.plan(plan), instance.get_or_insert_with(|| self.domain.instance(point)));
            let Some(answer) = self.oracle.meter.search(ask) else { return };
            *cost = self.finite(answer, point).unwrap_or(f64::INFINITY);
        }
    }

    fn holds_over(&self, plan: PlanId, region: &Region) -> bool {
        self.oracle.meter.search(|| self.domain.holds_over(self.plan(plan), region)) == Some(true)
    }

    fn clearance(&self, plan: PlanId, point: &[f64]) -> Option<f64> {
        self.oracle.meter.search(|| self.domain.clearance(self.plan(plan), &self.domain.instance(point)))?
    }
}

impl<D: Domain> Plans for DomainPlans<'_, D> {
    fn len(&self) -> usize {
        self.interner.plans().len()
    }

    fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    fn similarity(&self, a: PlanId, b: PlanId) -> Option<f64> {
        self.domain.similarity(self.plan(a), self.plan(b))
    }

    fn landmarks(&self) -> Vec<Vec<f64>> {
        self.domain.landmarks()
    }

    fn repair(&mut self, jobs: &[Repair], threads: &Threads) -> Result<Vec<Option<Priced>>, BuildError> {
        let meter = Arc::clone(&self.oracle.meter);
        let affordable = if self.repair_was_cut_short() { 0 } else { meter.calls_left() / CALLS_PER_REPAIR };
        let plan_bytes = (self.interner.bytes / self.len().max(1)).max(1);
        let room = MAX_BYTES_BY_REPAIR.saturating_sub(self.interner.bytes).div_ceil(plan_bytes).max(1);
        let paid = &jobs[..affordable.min(jobs.len().min(room) as u64) as usize];
        self.repair_calls += paid.len();
        // Jobs in a row often share their rival, which is costed once, and only if it is needed.
        let runs: Vec<(&[Repair], OnceLock<Option<f64>>)> =
            paid.chunk_by(|a, b| a.rival == b.rival && a.point == b.point).map(|run| (run, OnceLock::new())).collect();
        let paid: Vec<_> = runs.iter().flat_map(|(run, cost)| run.iter().map(move |job| (job, cost))).collect();
        let repair = |&(Repair { plan, point, rival }, rival_cost): &(&Repair, &OnceLock<Option<f64>>)| {
            if meter.is_late() {
                return Ok(None);
            }
            let instance = self.domain.instance(point);
            let Some(repaired) = self.domain.repair(self.plan(*plan), &instance) else { return Ok(None) };
            self.has_repair.get_or_init(|| ());
            let known = || self.oracle.known_cost(*rival, point).map(|cost| cost.is_finite().then_some(cost));
            let rival = rival_cost.get_or_init(|| known().unwrap_or_else(|| self.checked_cost(*rival, point)));
            let limit = rival.map_or(f64::INFINITY, |cost| cost - ROUNDING * cost.abs());
            self.check(repaired, &instance, point, limit)
        };
        let mut repaired = meter.charge(|| threads.try_map(&paid, repair))?;
        repaired.resize_with(jobs.len(), || None);
        Ok(repaired.into_iter().map(|checked| checked.map(|checked| self.admit(checked))).collect())
    }

    fn repair_over(&mut self, plan: PlanId, region: &Region) -> Result<Option<PlanId>, BuildError> {
        let (Oracle { meter, space, .. }, mut repaired) = (&self.oracle, None);
        if meter.calls_left() >= CALLS_PER_REPAIR && self.interner.bytes < MAX_BYTES_BY_REPAIR {
            space.all_with_margins(region, &mut |widened| {
                repaired = self.domain.repair_over(self.plan(plan), widened);
                false
            });
        }
        let Some(repaired) = repaired else { return Ok(None) };
        let point = super::random::centre(space, region);
        let checked = meter.charge(|| self.check(repaired, &self.domain.instance(&point), &point, f64::INFINITY))?;
        Ok(checked.map(|checked| self.admit(checked).0))
    }

    fn repair_calls(&self) -> usize {
        self.has_repair.get().map_or(0, |()| self.repair_calls)
    }

    fn repair_was_cut_short(&self) -> bool {
        self.has_repair.get().is_some() && self.interner.bytes >= MAX_BYTES_BY_REPAIR
    }

    fn checked_cost(&self, plan: PlanId, point: &[f64]) -> Option<f64> {
        let cost = self.oracle.meter.check(|| self.domain.cost(self.plan(plan), &self.domain.instance(point)))?;
        if cost.is_none() {
            self.oracle.note_failure(plan, point);
        }
        self.finite(cost, point)
    }

    fn blob(&self, map: &PlanMap, plans: &[PlanId]) -> Result<Vec<u8>, SaveError> {
        map.write(&self.copies(plans))
    }

    fn check_costs(&self) -> Result<(), BuildError> {
        match self.bad_cost.get() {
            Some((cost, point)) => Err(BuildError::CostNotFinite { cost: *cost, point: point.clone() }),
            None => Ok(self.oracle.check_clearances()?),
        }
    }
}
