//! Which plans a region lists for being unlike its answer.
//!
//! They come from one small catalogue, so they add few plans to a library and their lists compress well. Regions
//! with one answer share one list, wherever all of it is feasible.

use smallvec::SmallVec;
use std::collections::HashMap;

use super::{
    Job,
    assemble::Listing,
    assess::Plans,
    catalogue::{CATALOGUE_PLANS, Catalogue, distinct, most_unlike, sample_of_pool, similarity, thinned},
    probes::Probes,
    tree::Leaf,
};
use crate::{PlanId, Pool, sampler::Threads};

/// The points of a region at which a plan is tried. It is checked again at the instance itself.
const PROBES: usize = 4;
/// Where less than this share of a full list would be feasible, a region also tries its neighbours' plans.
const ENOUGH: f64 = 0.75;
/// Those are this many regions on either side of it, in the tree's order.
const NEIGHBOURS: usize = 8;

/// For each region, the plans to list beside those that it has. Empty if the library gets no such lists.
pub(super) fn unlike_plans(
    job: &Job<'_>,
    pool: Pool<'_>,
    threads: &Threads,
    leaves: &[Leaf],
    listings: &[Listing],
) -> Vec<Plans> {
    if !job.lists_unlike_plans(pool) {
        return Vec::new();
    }
    let count = job.settings.unlike_plans;
    let considered = if job.reduces() {
        thinned(distinct(listings.iter().flat_map(Listing::plans))).collect()
    } else {
        sample_of_pool(job, pool)
    };
    let catalogue = Catalogue::new(pool, &considered);
    let leaders = distinct(listings.iter().filter_map(Listing::leader));
    let shared = threads.map(&leaders, |&leader| {
        let row = catalogue.row(pool, leader);
        let offers = catalogue.most_unlike(&row, std::iter::repeat(1.0), count);
        (offers.into_iter().map(|(plan, _)| plan).collect::<Plans>(), row)
    });
    let shared: HashMap<PlanId, _> = leaders.into_iter().zip(shared).collect();

    let list_of = |place: usize, leader: PlanId| {
        let (cells, (usual, row)) = (&leaves[place].cells, &shared[&leader]);
        let region = job.space.region(cells);
        if usual.iter().all(|&plan| pool.holds_over(plan, &region)) {
            return usual.clone();
        }
        let probes = Probes::last_look(job, cells, &region);
        let shares = |plans: &[PlanId]| feasible_shares(pool, plans, &probes);
        if shares(usual).all(|share| share == 1.0) {
            return usual.clone();
        }
        let mut offers = catalogue.most_unlike(row, shares(&catalogue.plans), count);
        if offers.iter().map(|&(_, share)| share).sum::<f64>() < ENOUGH * count as f64 {
            let near = &listings[place.saturating_sub(NEIGHBOURS)..listings.len().min(place + NEIGHBOURS + 1)];
            let others = distinct(near.iter().filter_map(Listing::leader));
            let all = offers.into_iter().chain(others.iter().copied().zip(shares(&others)));
            offers = most_unlike(leader, all, count, |a, b| similarity(pool, a, b));
        }
        offers.into_iter().map(|(plan, _)| plan).collect()
    };
    threads.map(&listings.iter().enumerate().collect::<Vec<_>>(), |&(place, listing)| {
        let mut plans = listing.leader().map(|leader| list_of(place, leader)).unwrap_or_default();
        plans.retain(|plan| listing.plans().all(|listed| listed != *plan));
        plans
    })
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

/// For each plan, the share of a region's probes at which it is feasible.
fn feasible_shares(pool: Pool<'_>, plans: &[PlanId], probes: &Probes) -> impl Iterator<Item = f64> + use<> {
    let probes = &probes.list[..probes.list.len().min(PROBES)];
    let mut counts = SmallVec::<[f64; CATALOGUE_PLANS]>::from_elem(0.0, plans.len());
    let mut costs = counts.clone();
    for probe in probes {
        pool.costs(plans, &probe.point, &mut costs);
        counts.iter_mut().zip(&costs).for_each(|(count, cost)| *count += f64::from(cost.is_finite()));
    }
    let probes = probes.len() as f64;
    counts.into_iter().map(move |count| count / probes)
}
