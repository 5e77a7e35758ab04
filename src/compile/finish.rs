//! From regions to a library: no answer leaves here without a proof.

use super::{
    CompileEnd, Job,
    assemble::{ShortList, assemble},
    bound::Plans,
    catalogue::distinct,
    listing::point_count,
    partition::{Leaf, Partition},
    steady::steady_plans,
    unanswered::fill_lists,
    unlike::unlike_plans,
};
use crate::{
    BuildError, PlanId, PlanMap, Pool, Region,
    runtime::{library::short_lists::Group, space::CellBox},
    sampler::{self, Proof},
};

/// Where a region's own plans have no proof, this many of the pool's first are tried.
const FALLBACK_PLANS: usize = 32;

pub(crate) struct Compiled {
    pub(crate) map: PlanMap,
    /// For each plan of the library, its id in the pool.
    pub(crate) pool_ids: Vec<PlanId>,
    /// Each region with the plans that are proven over it, its answer first.
    pub(super) proven: Vec<(CellBox, Plans)>,
    /// The share of all instances that have an answer.
    pub(crate) covered: f64,
    /// The share where some plan is feasible.
    pub(crate) servable: f64,
}

/// A library, and the limit that left some of its answers unproven, if one did.
pub(super) type Finished = (Compiled, Option<CompileEnd>);

/// Regions are halved for the sake of steady borders only while there are fewer than `most_regions`.
pub(super) fn finish(
    job: &Job<'_>,
    plans: &mut dyn sampler::Plans,
    mut partition: Partition,
    most_regions: usize,
) -> Result<Finished, BuildError> {
    let pool = Pool(plans);
    // Each step gets a share of what is left. A limit on bytes may need all of them again.
    let release = |share: f64| job.meter.release(if job.settings.max_bytes.is_some() { share / 2.0 } else { share });
    release(0.9);
    let limit = prove_answers(job, pool, &mut partition.leaves);
    release(0.25);
    let answers = distinct(partition.leaves.iter().filter_map(|leaf| leaf.verdict.answer));
    job.in_rounds(pool, &answers, |&plan| pool.holds_everywhere(plan));
    release(0.6);
    let steady = steady_plans(job, plans, &mut partition, most_regions)?;
    let pool = Pool(plans);
    let list = |(Leaf { verdict, .. }, steady): (&Leaf, Plans)| {
        let room = job.settings.short_list - usize::from(verdict.answer.is_some());
        let others = verdict.runners_up.iter().copied().filter(|&plan| Some(plan) != verdict.answer).take(room);
        let runners_up = others.filter(|plan| !steady.contains(plan)).collect();
        ShortList { answer: verdict.answer, groups: [steady, runners_up, Plans::new()], ..ShortList::default() }
    };
    let mut lists: Vec<ShortList> = partition.leaves.iter().zip(steady).map(list).collect();
    fill_lists(job, pool, &partition, &mut lists);
    answer_single_points(job, pool, &mut partition.leaves, &mut lists);
    release(0.5);
    prove_past_ends(job, pool, &partition.leaves, &mut lists);
    release(0.6);
    let unlike = unlike_plans(job, pool, &partition.leaves, &lists);
    lists.iter_mut().zip(unlike).for_each(|(list, plans)| list.groups[Group::Unlike as usize] = plans);
    let (mut total, mut covered, mut servable) = (f64::MIN_POSITIVE, 0.0, 0.0);
    for Leaf { verdict, .. } in &partition.leaves {
        total += verdict.mass;
        covered += if verdict.answer.is_some() { verdict.mass } else { 0.0 };
        servable += if verdict.answer.is_some() { verdict.mass } else { verdict.servable };
    }
    let proven_in =
        |list: &ShortList| list.answer.iter().chain(&list.groups[Group::Steady as usize]).copied().collect();
    let proven =
        partition.leaves.iter().zip(&lists).map(|(leaf, list)| (leaf.cells.clone(), proven_in(list))).collect();
    let (map, pool_ids) = assemble(job.world, job.space, job.samples, &partition.splits, lists)?;
    Ok((Compiled { map, pool_ids, proven, covered: covered / total, servable: servable / total }, limit))
}

/// Costs every point where the search left that to do. An answer that fails gives way to the next plan that holds.
fn prove_answers(job: &Job<'_>, pool: Pool<'_>, leaves: &mut [Leaf]) -> Option<CompileEnd> {
    let points = |leaf: &Leaf| leaf.unproven.iter().map(|part| point_count(&job.space.region(part))).sum::<f64>();
    let mut owing: Vec<&mut Leaf> = leaves.iter_mut().filter(|leaf| !leaf.unproven.is_empty()).collect();
    // If calls run out, it is on the largest, and no small region goes without for that.
    owing.sort_by_cached_key(|leaf| points(leaf) as u64);
    let mut proven = job
        .in_rounds(pool, &owing, |leaf| {
            let Leaf { cells, verdict, unproven } = &**leaf;
            let holds = |&plan: &PlanId| unproven.iter().all(|part| job.proves(pool, plan, &job.space.region(part)));
            let holds_throughout = |&plan: &PlanId| job.proves(pool, plan, &job.space.region(cells));
            (verdict.answer.filter(holds))
                .or_else(|| verdict.runners_up.iter().copied().find(holds_throughout))
                .or(verdict.proven)
                .or_else(|| pool.ids().take(FALLBACK_PLANS).find(holds_throughout))
        })
        .into_iter();
    let limit = (proven.len() < owing.len()).then(|| job.limit_reached());
    for Leaf { verdict, unproven, .. } in owing {
        let answer = proven.next().unwrap_or(verdict.proven);
        if answer != verdict.answer {
            verdict.runners_up.insert_many(0, verdict.answer);
            (verdict.answer, verdict.model) = (answer, None);
        }
        verdict.proven = answer;
        unproven.clear();
    }
    limit
}

/// A plan that works at a point is proven for a region of that point alone.
fn answer_single_points(job: &Job<'_>, pool: Pool<'_>, leaves: &mut [Leaf], lists: &mut [ShortList]) {
    let is_due = |list: &ShortList| job.settings.proves && job.space.is_finite() && list.answer.is_none();
    for (leaf, list) in leaves.iter_mut().zip(lists).filter(|(_, list)| is_due(list)) {
        let (region, listed) = (job.space.region(&leaf.cells), &mut list.groups[Group::RunnersUp as usize]);
        if region.min() == region.max() {
            list.answer = pool.cheapest_among(listed, region.min()).map(|(plan, _)| plan);
            listed.retain(|plan| Some(*plan) != list.answer);
            list.is_barren &= list.answer.is_none();
            leaf.verdict.answer = list.answer;
        }
    }
}

/// Extends the proofs to the readings that `f32` rounds past an end, or finds those another answer.
fn prove_past_ends(job: &Job<'_>, pool: Pool<'_>, leaves: &[Leaf], lists: &mut [ShortList]) {
    let widened = |leaf: &Leaf| job.space.past_f32_ends(&job.space.region(&leaf.cells));
    let answered = leaves.iter().zip(lists).filter(|(_, list)| list.answer.is_some());
    let at_ends: Vec<(Region, &mut ShortList)> =
        answered.filter_map(|(leaf, list)| Some((widened(leaf)?, list))).collect();
    let mut found = job
        .in_rounds(pool, &at_ends, |(region, list)| {
            let holds = |plan: &PlanId| pool.prove(*plan, region) == Proof::Holds;
            match list.answer.filter(holds) {
                Some(_) if list.groups[Group::Steady as usize].iter().all(holds) => None,
                Some(answer) => Some(Some(answer)),
                None => Some(list.plans().skip(1).chain(pool.ids().take(FALLBACK_PLANS)).find(holds)),
            }
        })
        .into_iter();
    at_ends.into_iter().for_each(|(_, list)| list.past_ends = found.next().unwrap_or(Some(None)));
}
