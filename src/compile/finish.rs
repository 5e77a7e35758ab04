//! The last look at each region: no answer leaves here without a proof.

use super::{
    Job,
    assemble::{Listing, assemble},
    assess,
    steady::steady_plans,
    survey::MAX_RESCUE_PLANS,
    tree::{Leaf, Tree},
    unlike::unlike_plans,
};
use crate::{
    BuildError, Domain, PlanId, PlanLibrary, Pool,
    runtime::library::short_lists::Group,
    sampler::{DomainPlans, Threads},
};

pub(crate) struct Compiled<P> {
    pub(crate) library: PlanLibrary<P>,
    /// For each plan of the library, its id in the pool.
    pub(crate) pool_ids: Vec<PlanId>,
    /// The share of all instances that have an answer.
    pub(crate) covered: f64,
    /// The share where some plan is feasible.
    pub(crate) servable: f64,
}

/// The library of the tree's first `split_count` splits.
pub(super) fn finish<D: Domain>(
    job: &Job<'_>,
    plans: &DomainPlans<'_, D>,
    threads: &Threads,
    tree: &Tree,
    split_count: usize,
) -> Result<Compiled<D::Plan>, BuildError> {
    let (partition, pool) = (tree.partition(job, split_count), Pool(plans));
    let answers = threads.map(&partition.leaves, |leaf| proven_answer(job, pool, leaf));
    // A map of the answers alone tells each region what its neighbours answer.
    let bare = answers.iter().map(|&answer| Listing { answer, ..Listing::default() });
    let (answer_map, answer_ids) = assemble(job, &partition, bare.collect())?;
    let answer_at = |point: &[f64]| answer_map.lookup(point).ok().map(|plan| answer_ids[plan.index()]);
    let regions: Vec<(&Leaf, Option<PlanId>)> = partition.leaves.iter().zip(answers).collect();
    let mut listings = threads.map(&regions, |&(leaf, answer)| {
        let keeping = answer.filter(|_| job.settings.hysteresis > 0.0);
        let steady = keeping.map(|answer| steady_plans(job, pool, leaf, answer, answer_at)).unwrap_or_default();
        let runners_up: assess::Plans = (leaf.verdict.answer.iter().chain(&leaf.verdict.runners_up).copied())
            .filter(|&plan| Some(plan) != answer)
            .take(job.settings.short_list - usize::from(answer.is_some()))
            .filter(|plan| !steady.contains(plan))
            .collect();
        let mut listing = Listing { answer, groups: [steady, runners_up, assess::Plans::new()], past_ends: None };
        prove_past_ends(job, pool, leaf, &mut listing);
        listing
    });
    let unlike = unlike_plans(job, pool, threads, &partition.leaves, &listings);
    for (listing, plans) in listings.iter_mut().zip(unlike) {
        listing.groups[Group::Unlike as usize] = plans;
    }
    let (mut total, mut covered, mut servable) = (f64::MIN_POSITIVE, 0.0, 0.0);
    for (Leaf { verdict, .. }, answer) in regions {
        total += verdict.mass;
        covered += if answer.is_some() { verdict.mass } else { 0.0 };
        servable += if answer.is_some() { verdict.mass } else { verdict.servable };
    }
    let (map, kept) = assemble(job, &partition, listings)?;
    Ok(Compiled {
        library: PlanLibrary::new(map, kept.iter().map(|&id| plans.plan(id).clone()).collect())?,
        pool_ids: kept,
        covered: covered / total,
        servable: servable / total,
    })
}

/// Extends a region's proofs to the readings that `f32` rounds past an end, or finds those another answer.
fn prove_past_ends(job: &Job<'_>, pool: Pool<'_>, leaf: &Leaf, listing: &mut Listing) {
    let region = job.space.region(&leaf.cells);
    let (Some(answer), Some(widened)) = (listing.answer, job.space.past_f32_ends(&region)) else { return };
    let holds = |plan: &PlanId| job.vouched_for(pool, *plan, &widened);
    if !holds(&answer) {
        let holding: Vec<PlanId> = pool.ids().take(MAX_RESCUE_PLANS).filter(holds).collect();
        listing.past_ends = Some(pool.cheapest_among(&holding, region.min()).map(|(plan, _)| plan));
    } else if !listing.groups[Group::Steady as usize].iter().all(holds) {
        listing.past_ends = Some(Some(answer));
    }
}

/// A region's answer if it can be proven, or else the next plan that can.
fn proven_answer(job: &Job<'_>, pool: Pool<'_>, Leaf { cells, verdict, unproven }: &Leaf) -> Option<PlanId> {
    let holds = |plan| unproven.iter().all(|part| job.proves(pool, plan, &job.space.region(part)));
    if !job.settings.proves || verdict.answer.is_some_and(holds) {
        return verdict.answer;
    }
    let region = job.space.region(cells);
    let mut listed = verdict.runners_up.iter().copied();
    listed.find(|&plan| job.proves(pool, plan, &region)).or(verdict.proven).or_else(|| {
        let earliest = pool.ids().take(if verdict.servable > 0.0 { MAX_RESCUE_PLANS } else { 0 });
        let holding: Vec<PlanId> = earliest.filter(|&plan| job.vouched_for(pool, plan, &region)).collect();
        pool.cheapest_among(&holding, job.probed_part(&region).min()).map(|(plan, _)| plan)
    })
}
