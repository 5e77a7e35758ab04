//! Grows the pool with `Domain::repair`, at no cost in solver calls.

use super::{
    evidence::Evidence,
    incumbents::Incumbents,
    sites::{Site, Sites},
};
use crate::{BuildError, PlanId, Point, Sampler};

/// A repair that has not helped in this many rounds is taken to be absent.
const TRIAL_ROUNDS: usize = 4;
/// Sites are repaired a few at a time at first, as each new plan spares others the work.
const FIRST_CHUNK: usize = 32;
const MAX_CHUNK: usize = 2048;
/// Repair may add only so many plans at first, and so many for each call. Misses are repaired all the same.
const FIRST_PLANS: usize = 1024;
const PLANS_PER_CALL: usize = 8;
/// With fewer calls of the domain than this, it may add fewer in step: compile must cost each plan too.
const AMPLE_CALLS: f64 = 240_000.0;
const FAR_SEEDS: usize = 4;

pub(super) struct Growth {
    /// At each site, the last plan that was repaired for it or that came of that.
    tried: Vec<Option<PlanId>>,
    plans_added: usize,
    rounds: usize,
    /// The calls of `cost` that are left to the solver's plans.
    reserve: u64,
    share_of_plans: f64,
}

impl Growth {
    pub(super) fn new(sites: &Sites<'_>, sampler: &Sampler<'_>) -> Self {
        let calls = sampler.pool().calls_left();
        let (reserve, share_of_plans) = (calls / 4, (calls as f64 / AMPLE_CALLS).min(1.0));
        Self { tried: vec![None; sites.points.len()], plans_added: 0, rounds: 0, reserve, share_of_plans }
    }

    /// Repairs the incumbent at each site where that has changed. A site without one starts from the nearest plan.
    pub(super) fn repair(
        &mut self,
        sites: &Sites<'_>,
        incumbents: &mut Incumbents,
        evidence: &Evidence,
        sampler: &mut Sampler<'_>,
    ) -> Result<(), BuildError> {
        let is_worth_trying = self.rounds < TRIAL_ROUNDS || self.plans_added > 0;
        let Some(first_plan) = sampler.pool().ids().next().filter(|_| is_worth_trying) else { return Ok(()) };
        self.rounds += 1;
        let allowed = (self.share_of_plans * (FIRST_PLANS + PLANS_PER_CALL * sampler.samples().len()) as f64) as usize;
        let (mut queue, mut chunk) = (sites.all(), FIRST_CHUNK);
        while !queue.is_empty() && sampler.pool().calls_left() > self.reserve {
            let room = allowed.saturating_sub(self.plans_added);
            let untried = queue.by_ref().filter_map(|site| {
                let best = incumbents.best[site].map(|(plan, _)| plan);
                let from = best.or_else(|| evidence.nearest_plan(site)).unwrap_or(first_plan);
                let is_due = self.tried[site] != Some(from) && (room > 0 || best.is_none());
                is_due.then(|| (site, (from, sites.points[site].clone())))
            });
            let size = chunk.min(room).max(FIRST_CHUNK);
            let (repaired, jobs): (Vec<Site>, Vec<(PlanId, Point)>) = untried.take(size).unzip();
            let (plans_before, mut seeds) = (sampler.pool().len(), Vec::new());
            for ((site, (from, _)), result) in repaired.into_iter().zip(&jobs).zip(sampler.repair(&jobs)?) {
                self.tried[site] = Some(result.map_or(*from, |(plan, _)| plan));
                seeds.extend(result.into_iter().flat_map(|priced| incumbents.seeds(priced, site, FAR_SEEDS)));
            }
            self.plans_added += sampler.pool().len() - plans_before;
            incumbents.flood(seeds, sites, sampler);
            chunk = (2 * chunk).min(MAX_CHUNK);
        }
        Ok(())
    }
}
