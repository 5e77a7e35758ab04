//! Which plans a region lists for being unlike its answer.
//!
//! They come from one small catalogue, so they add few plans to a library and their lists compress well. Regions
//! that follow each other in the tree lie close together, and share the calls that find out where a plan is feasible.

use std::collections::HashMap;

use super::{
    Job,
    assemble::ShortList,
    bound::Plans,
    catalogue::{CATALOGUE_PLANS, Catalogue, distinct, most_unlike, sample_of_pool, similarity, thinned},
    node::rng_for,
    partition::Leaf,
    probes::latin_hypercube,
};
use crate::{PlanId, Point, Pool};

/// The points of a run of regions at which a plan is tried. It is checked again at the instance itself.
const PROBES: usize = 4;
/// Where less than this share of a full list would be feasible, some answers of regions nearby are tried too.
const ENOUGH: f64 = 0.75;
const NEIGHBOURS: usize = 8;

/// For the first regions, or all if the calls suffice, the plans to list beside those that each has.
pub(super) fn unlike_plans(job: &Job<'_>, pool: Pool<'_>, leaves: &[Leaf], lists: &[ShortList]) -> Vec<Plans> {
    if !job.lists_unlike_plans(pool) {
        return Vec::new();
    }
    let count = job.settings.unlike_plans;
    let considered = match job.reduces() {
        true => thinned(distinct(lists.iter().flat_map(ShortList::plans))).collect(),
        false => sample_of_pool(job, pool),
    };
    let catalogue = Catalogue::new(pool, &considered);
    let everywhere: Vec<bool> = catalogue.plans.iter().map(|&plan| pool.holds_everywhere(plan)).collect();
    let leaders = distinct(lists.iter().filter_map(ShortList::leader));
    let rows = job.in_rounds(pool, &leaders, |&leader| catalogue.row(pool, leader));
    let rows: HashMap<PlanId, Vec<f64>> = leaders.into_iter().zip(rows).collect();

    let calls = (pool.calls_left() as f64).min(job.pace / 4.0) as usize;
    let runs = (calls / (PROBES * (CATALOGUE_PLANS + 2 * NEIGHBOURS))).max(1);
    let run_length = if everywhere.contains(&false) { leaves.len().div_ceil(runs) } else { leaves.len() };
    let list_run = |&first: &usize| {
        let run = first..leaves.len().min(first + run_length);
        let probes: Vec<Point> = (0..PROBES)
            .flat_map(|probe| {
                let cells = &leaves[first + (2 * probe + 1) * run.len() / (2 * PROBES)].cells;
                latin_hypercube(job.space, &job.space.region(cells), 1, &mut rng_for(job.seed ^ probe as u64, cells))
            })
            .collect();
        let share = |plan| probes.iter().filter(|at| pool.estimate(plan, at).is_some()).count() as f64 / PROBES as f64;
        let shares =
            catalogue.plans.iter().zip(&everywhere).map(|(&plan, &holds)| if holds { 1.0 } else { share(plan) });
        let (shares, mut neighbours) = (Vec::from_iter(shares), None);
        let mut offers_for = |leader: PlanId| {
            let mut offers = catalogue.most_unlike(rows.get(&leader)?, shares.iter().copied(), count);
            if offers.iter().map(|&(_, share)| share).sum::<f64>() < ENOUGH * count as f64 && run.len() < leaves.len() {
                let neighbours: &Vec<_> = neighbours.get_or_insert_with(|| {
                    let near = &lists[first.saturating_sub(NEIGHBOURS)..lists.len().min(run.end + NEIGHBOURS)];
                    let plans = distinct(near.iter().filter_map(ShortList::leader));
                    let step = plans.len().div_ceil(2 * NEIGHBOURS).max(1);
                    plans.into_iter().step_by(step).map(|plan| (plan, share(plan))).collect()
                });
                let all = offers.into_iter().chain(neighbours.iter().copied());
                offers = most_unlike(leader, all, count, |a, b| similarity(pool, a, b));
            }
            Some(offers.into_iter().map(|(plan, _)| plan).collect::<Plans>())
        };
        let mut by_leader: HashMap<PlanId, Option<Plans>> = HashMap::new();
        let unlike = |list: &ShortList| {
            let shared = list.leader().and_then(|it| by_leader.entry(it).or_insert_with(|| offers_for(it)).clone());
            shared.into_iter().flatten().filter(|&plan| list.plans().all(|listed| listed != plan)).collect::<Plans>()
        };
        lists[run.clone()].iter().map(unlike).collect::<Vec<_>>()
    };
    job.in_rounds(pool, &Vec::from_iter((0..leaves.len()).step_by(run_length)), list_run).concat()
}

impl Job<'_> {
    pub(super) fn lists_unlike_plans(&self, pool: Pool<'_>) -> bool {
        self.settings.unlike_plans > 0 && pool.ids().next().is_some_and(|plan| pool.similarity(plan, plan).is_some())
    }

    /// Whether the library is meant to be small. It then takes on no plan just for being unlike.
    pub(super) fn reduces(&self) -> bool {
        self.settings.tolerance > 0.0 || self.settings.max_bytes.is_some()
    }
}
