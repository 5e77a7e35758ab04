//! The last look at each region: no answer leaves here without a proof.

use super::{Job, survey::MAX_RESCUE_PLANS, tree::Leaf};
use crate::{PlanId, Pool};

/// A region's answer if it can be proven, or else the next plan that can.
pub(super) fn proven_answer(job: &Job<'_>, pool: Pool<'_>, Leaf { cells, verdict }: &Leaf) -> Option<PlanId> {
    if !job.settings.proves || verdict.answer.is_some() && verdict.answer == verdict.proven {
        return verdict.answer;
    }
    let region = job.space.region(cells);
    let mut listed = verdict.answer.iter().chain(&verdict.runners_up).copied();
    listed.find(|&plan| job.proves(pool, plan, &region)).or(verdict.proven).or_else(|| {
        let earliest = pool.ids().take(if verdict.servable > 0.0 { MAX_RESCUE_PLANS } else { 0 });
        let holding: Vec<PlanId> = earliest.filter(|&plan| job.vouched_for(pool, plan, &region)).collect();
        pool.cheapest_among(&holding, region.min()).map(|(plan, _)| plan)
    })
}
