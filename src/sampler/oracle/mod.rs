//! The one way to a domain's `cost`, `holds_over` and `clearance`: counted, capped and cached.
//!
//! The same inputs must give the same library on any number of threads, so parallel work goes in *rounds*. What a
//! round learns is remembered only when it ends, and a round that runs out of calls is thrown away whole. Neither
//! the answers nor the count of calls then depend on which thread came first.

mod cost_only;
mod diamonds;
mod memory;
mod meter;
mod plane;
mod stabbing;

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use super::{
    ProofError, Threads,
    random::{centre, seed_at},
};
use crate::{PlanId, Region, Space};
use diamonds::Diamond;
pub(crate) use diamonds::Slopes;
use memory::{CACHE_BYTES, Costs, Fact, Memory};
pub(crate) use meter::{Allowance, FIRST_PLAN_CHECKS, Meter, USUAL_CALLS};
pub(crate) use plane::Plane;

/// A plane is fitted to this many of the nearest clearances for each of its terms.
const VALUES_PER_TERM: usize = 3;
/// Where costs seem fixed, one estimate in this many still asks `cost`, in case they are not.
const DOUBTED_ESTIMATES: u64 = 16;

/// What is known of a plan's feasibility over a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    Holds,
    /// At every point.
    Fails,
    Unknown,
}

/// The domain's own answers about the plans of a pool. A call that the meter refuses gives no answer.
pub(crate) trait Source: Sync {
    /// Replaces each NaN by that plan's cost, or by infinity where it is infeasible.
    fn costs(&self, plans: &[PlanId], point: &[f64], costs: &mut [f64]);
    fn holds_over(&self, plan: PlanId, region: &Region) -> bool;
    fn clearance(&self, plan: PlanId, point: &[f64]) -> Option<f64>;
}

#[derive(Default)]
struct Round {
    /// Rounds may nest.
    depth: usize,
    facts: Vec<Fact>,
    /// Of the cache, once these facts are in it.
    cache_bytes: usize,
}

pub(crate) struct Oracle {
    pub(crate) meter: Arc<Meter>,
    pub(super) space: Space,
    /// `None` if the domain has no clearance.
    slopes: Option<Slopes>,
    memory: RwLock<Memory>,
    round: Mutex<Round>,
    asks_holds_over: AtomicBool,
}

impl Oracle {
    pub(super) fn new(meter: Arc<Meter>, space: Space, slopes: Vec<f64>) -> Self {
        let usable = ProofError::check_slopes(&slopes, &space).is_ok();
        let slopes = usable.then(|| Slopes { by_axis: slopes, bounds: space.bounds() });
        Self { meter, space, slopes, memory: RwLock::default(), round: Mutex::default(), asks_holds_over: true.into() }
    }

    /// Does `work` for each item side by side. `None` if the stage's calls or time ran out.
    pub(crate) fn round<T: Sync, R: Send>(
        &self,
        threads: &Threads,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Option<Vec<R>> {
        self.pending().depth += 1;
        let results = threads.map(items, work);
        self.end_round();
        (!self.meter.has_refused()).then_some(results)
    }

    fn end_round(&self) {
        let mut round = self.pending();
        round.depth -= 1;
        if round.depth == 0 {
            self.commit(&mut round, self.meter.has_refused());
        }
    }

    fn note(&self, fact: Fact) {
        let mut round = self.pending();
        round.cache_bytes += fact.cache_bytes();
        if round.cache_bytes <= CACHE_BYTES || fact.cache_bytes() == 0 {
            round.facts.push(fact);
        } else if let Fact::Costs(point, costs) = fact {
            let refuting = costs.iter().filter(|&&(plan, cost)| cost.is_infinite() && self.memory().has_proofs(plan));
            round.facts.extend(refuting.map(|&(plan, _)| Fact::Fails(plan, point.clone())));
        }
        if round.depth == 0 {
            self.commit(&mut round, false);
        }
    }

    /// Which facts a broken round has depends on the threads. They may still fail the build, but never shape it.
    fn commit(&self, round: &mut Round, is_broken: bool) {
        let (mut memory, is_full) = (self.memory_mut(), round.cache_bytes > CACHE_BYTES);
        for fact in round.facts.drain(..) {
            match fact {
                Fact::Costs(point, costs) if is_broken || is_full => {
                    let failed = costs.iter().filter(|(_, cost)| cost.is_infinite());
                    failed.for_each(|&(plan, _)| memory.learn(Fact::Fails(plan, point.clone()), None));
                }
                Fact::Clearance(..) | Fact::Everywhere(..) | Fact::Stretched(..) | Fact::NotCostOnly if is_broken => {}
                fact => memory.learn(fact, self.slopes.as_ref()),
            }
        }
        round.cache_bytes = if is_full && !is_broken { CACHE_BYTES } else { memory.cache_bytes };
        memory.cache_bytes = round.cache_bytes;
    }

    pub(super) fn admit(&self, plan: PlanId, point: &[f64], cost: f64) {
        self.memory_mut().admit(plan, point, cost);
    }

    /// Remembers that `cost` found the plan infeasible, for [`check_proofs`](Self::check_proofs).
    pub(crate) fn note_failure(&self, plan: PlanId, point: &[f64]) {
        self.note(Fact::Fails(plan, point.into()));
    }

    pub(super) fn known_cost(&self, plan: PlanId, point: &[f64]) -> Option<f64> {
        let mut cost = [0.0];
        self.memory().recall(&[plan], point, &mut cost);
        Some(cost[0]).filter(|cost| !cost.is_nan())
    }

    pub(super) fn known_costs(&self, plans: &[PlanId], point: &[f64], costs: &mut [f64]) {
        self.memory().recall(plans, point, costs);
    }

    /// Visits the points where a call has found some plan feasible, in no fixed order.
    pub(crate) fn for_each_success(&self, visit: &mut dyn FnMut(&[f64], PlanId)) {
        self.memory().for_each_success(visit);
    }

    pub(super) fn holds_everywhere(&self, plan: PlanId) -> Option<bool> {
        self.memory().holds_everywhere(plan)
    }

    pub(super) fn note_everywhere(&self, plan: PlanId, holds: bool) {
        self.note(Fact::Everywhere(plan, holds));
    }

    pub(super) fn fixed_cost(&self, plan: PlanId) -> Option<f64> {
        self.memory().fixed_cost(plan)
    }

    pub(crate) fn slopes(&self) -> Option<&Slopes> {
        self.slopes.as_ref()
    }

    /// What the clearances seen nearest to a point suggest around it, at no call.
    pub(crate) fn plane(&self, plan: PlanId, point: &[f64]) -> Option<Plane> {
        let (slopes, memory) = (self.slopes.as_ref()?, self.memory());
        Plane::through(slopes, &memory.diamonds(plan).nearest(slopes, point, VALUES_PER_TERM * (point.len() + 1)))
    }

    pub(super) fn costs(&self, source: &dyn Source, plans: &[PlanId], point: &[f64], costs: &mut [f64]) {
        self.memory().recall(plans, point, costs);
        let unknown: smallvec::SmallVec<[usize; 16]> = (0..plans.len()).filter(|&it| costs[it].is_nan()).collect();
        if unknown.is_empty() {
            return;
        }
        source.costs(plans, point, costs);
        let learnt: Costs = unknown.iter().map(|&it| (plans[it], costs[it])).filter(|it| !it.1.is_nan()).collect();
        costs.iter_mut().filter(|cost| cost.is_nan()).for_each(|refused| *refused = f64::INFINITY);
        if !learnt.is_empty() {
            self.note(Fact::Costs(point.into(), learnt));
        }
    }

    pub(super) fn asks_holds_over(&self) -> bool {
        self.asks_holds_over.load(Relaxed)
    }

    /// From now on, proofs come from clearances alone.
    pub(crate) fn give_up_on_holds_over(&self) {
        self.asks_holds_over.store(false, Relaxed);
    }

    pub(super) fn holds_over(&self, source: &dyn Source, plan: PlanId, region: &Region) -> bool {
        let holds = source.holds_over(plan, region);
        if holds {
            self.note(Fact::Holds(plan, Box::new(region.clone())));
        }
        holds
    }

    fn clearance(&self, source: &dyn Source, plan: PlanId, point: &[f64]) -> Option<f64> {
        let known = self.memory().diamonds(plan).at(self.slopes.as_ref()?, point);
        known.or_else(|| {
            let clearance = source.clearance(plan, point)?;
            self.note(Fact::Clearance(plan, Diamond { point: point.into(), clearance }));
            Some(clearance)
        })
    }

    /// What the clearances seen so far say of a region, at no call.
    pub(super) fn recall_proof(&self, plan: PlanId, region: &Region) -> Proof {
        let around = |slopes| Some(self.memory().diamonds(plan).around(slopes, region)?.clearance);
        Proof::by_sign(self.slopes.as_ref().and_then(around))
    }

    /// What the clearances say of a region, and the one at its centre if that had to be measured.
    pub(super) fn prove_by_clearance(
        &self,
        source: &dyn Source,
        plan: PlanId,
        region: &Region,
    ) -> (Proof, Option<f64>) {
        let Some(slopes) = &self.slopes else { return (Proof::Unknown, None) };
        match self.recall_proof(plan, region) {
            Proof::Unknown => {
                let centre = centre(&self.space, region);
                let clearance = self.clearance(source, plan, &centre);
                (Proof::by_sign(clearance.filter(|&it| slopes.settles(&centre, it, region))), clearance)
            }
            settled => (settled, None),
        }
    }

    /// A cost, or infinity, that takes fixed costs on trust.
    pub(super) fn estimate(&self, source: &dyn Source, plan: PlanId, point: &[f64]) -> f64 {
        let (here, fixed) = (Region::new(point, point), self.fixed_cost(plan));
        let proof = match self.recall_proof(plan, &here) {
            Proof::Unknown
                if fixed.is_some() && self.slopes.is_some() && !is_doubted(plan, point, DOUBTED_ESTIMATES) =>
            {
                let known = self.known_cost(plan, point).is_some();
                Proof::by_sign(if known { None } else { self.clearance(source, plan, point) })
            }
            proof => proof,
        };
        let mut cost = [f64::INFINITY];
        match (proof, fixed) {
            (Proof::Fails, _) => {}
            (Proof::Holds, Some(fixed)) => cost[0] = fixed,
            _ => self.costs(source, &[plan], point, &mut cost),
        }
        cost[0]
    }

    /// Fails if a clearance was NaN, or broke its slopes. This is quick.
    pub(super) fn check_clearances(&self) -> Result<(), ProofError> {
        self.memory().fault.clone().map_or(Ok(()), Err)
    }

    /// Fails if `cost` has found a plan infeasible anywhere that it was proven to hold.
    pub(crate) fn check_proofs(&self) -> Result<(), ProofError> {
        self.check_clearances()?;
        self.memory().contradiction(self.slopes.as_ref()).map_or(Ok(()), Err)
    }

    fn memory(&self) -> RwLockReadGuard<'_, Memory> {
        self.memory.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn memory_mut(&self) -> RwLockWriteGuard<'_, Memory> {
        self.memory.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn pending(&self) -> MutexGuard<'_, Round> {
        self.round.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Picks one question in so many, by what it asks and not by when.
fn is_doubted(plan: PlanId, point: &[f64], one_in: u64) -> bool {
    seed_at(plan.index() as u64, point).is_multiple_of(one_in)
}

impl Proof {
    fn by_sign(clearance: Option<f64>) -> Self {
        match clearance {
            Some(clearance) if clearance > 0.0 => Self::Holds,
            Some(clearance) if clearance < 0.0 => Self::Fails,
            _ => Self::Unknown,
        }
    }
}
