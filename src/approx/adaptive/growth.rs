//! Grows the pool with `Domain::repair`, at no cost to the budget.

use super::{
    field::{Field, Site},
    vicinity::Vicinity,
};
use crate::{BuildError, PlanId, Point, Sampler};

/// A repair that has not helped in this many rounds is taken to be absent.
const TRIAL_ROUNDS: usize = 4;
/// A repaired plan may be best at other points too, and be repaired for them in the next pass.
const PASSES: usize = 2;
/// Sites are repaired a few at a time at first, as each new plan spares others the work.
const FIRST_CHUNK: usize = 32;
const MAX_CHUNK: usize = 2048;
/// Every plan is costed over the whole field, so repair may add only so many at first, and so many for each call.
/// Misses are repaired all the same.
const FIRST_PLANS: usize = 1024;
const PLANS_PER_CALL: usize = 8;

pub(super) struct Growth {
    /// At each site, the last plan that was repaired for it or that came of that.
    tried: Vec<Option<PlanId>>,
    plans_added: usize,
    rounds: usize,
}

impl Growth {
    pub(super) fn new(field: &Field) -> Self {
        Self { tried: vec![None; field.points.len()], plans_added: 0, rounds: 0 }
    }

    pub(super) fn has_helped(&self) -> bool {
        self.plans_added > 0
    }

    /// Repairs the best plan at each site where that has changed. A site without one starts from the nearest plan.
    pub(super) fn repair(
        &mut self,
        field: &mut Field,
        vicinity: &Vicinity,
        sampler: &mut Sampler<'_>,
    ) -> Result<(), BuildError> {
        let Some(first_plan) = sampler.pool().ids().next() else { return Ok(()) };
        self.rounds += 1;
        if self.rounds > TRIAL_ROUNDS && !self.has_helped() {
            return Ok(());
        }
        let allowed = FIRST_PLANS + PLANS_PER_CALL * sampler.samples().len();
        let mut chunk = FIRST_CHUNK;
        for _ in 0..PASSES {
            let mut sites: Vec<Site> = field.sites().collect();
            sites.sort_by_key(|&site| field.best[site].is_some());
            let mut sites = sites.into_iter();
            while sites.as_slice().first().is_some_and(|&site| self.plans_added < allowed || field.best[site].is_none())
            {
                let untried = sites.by_ref().filter_map(|site| {
                    let best = field.best[site].map(|(plan, _)| plan);
                    let from = best.or_else(|| vicinity.nearest_plan(site)).unwrap_or(first_plan);
                    (self.tried[site] != Some(from)).then(|| (site, (from, field.points[site].clone())))
                });
                let size = chunk.min(allowed.saturating_sub(self.plans_added)).max(FIRST_CHUNK);
                let (repaired_sites, jobs): (Vec<Site>, Vec<(PlanId, Point)>) = untried.take(size).unzip();
                let plans_before = sampler.pool().len();
                for ((site, (from, _)), result) in repaired_sites.into_iter().zip(&jobs).zip(sampler.repair(&jobs)?) {
                    self.tried[site] = Some(result.map_or(*from, |(plan, _)| plan));
                }
                self.plans_added += sampler.pool().len() - plans_before;
                field.catch_up(sampler);
                chunk = (2 * chunk).min(MAX_CHUNK);
            }
        }
        Ok(())
    }
}
