//! A few plans that differ from each other as much as the pool allows, with their similarities.

use smallvec::SmallVec;

use super::Job;
use crate::{
    PlanId, Pool,
    diversity::greedy::{Candidate, pick},
};

pub(super) const CATALOGUE_PLANS: usize = 32;
/// A long list of plans is thinned to this many before they are compared.
const MAX_COMPARED: usize = 1024;
/// This many of the newest plans are never thinned out: those that `diversify` finds last are the most unlike.
const NEWEST: usize = 512;

/// A plan, or its place in a list, with the share of a region where it is feasible.
pub(super) type Offer<T> = (T, f64);
pub(super) type Offers<T> = SmallVec<[Offer<T>; 4]>;

pub(super) struct Catalogue {
    pub(super) plans: Vec<PlanId>,
    /// Each plan's [`row`](Self::row).
    rows: Vec<Vec<f64>>,
}

impl Catalogue {
    pub(super) fn new(pool: Pool<'_>, considered: &[PlanId]) -> Self {
        let mut catalogue = Self { plans: spread(pool, considered), rows: Vec::new() };
        catalogue.rows = catalogue.plans.iter().map(|&plan| catalogue.row(pool, plan)).collect();
        catalogue
    }

    /// A plan's similarity to each of the catalogue's.
    pub(super) fn row(&self, pool: Pool<'_>, plan: PlanId) -> Vec<f64> {
        self.plans.iter().map(|&other| similarity(pool, plan, other)).collect()
    }

    /// [`most_unlike`] for the plan with this row, without a call to the domain.
    pub(super) fn most_unlike(&self, row: &[f64], shares: impl Iterator<Item = f64>, count: usize) -> Offers<PlanId> {
        // That plan stands just past the catalogue's last.
        let similarity = |picked: usize, next: usize| self.rows.get(picked).map_or(row, Vec::as_slice)[next];
        let picked = most_unlike(self.plans.len(), (0..self.plans.len()).zip(shares), count, similarity);
        picked.into_iter().map(|(place, share)| (self.plans[place], share)).collect()
    }
}

/// Up to `count` offers that differ most from `first` and from each other. A difference counts for the offer's share.
pub(super) fn most_unlike<T: Copy>(
    first: T,
    offers: impl Iterator<Item = Offer<T>>,
    count: usize,
    similarity: impl Fn(T, T) -> f64,
) -> Offers<T> {
    let usable = offers.filter(|&(_, share)| share > 0.0);
    let mut candidates: Vec<_> = [(first, 1.0)].into_iter().chain(usable).map(Candidate::new).collect();
    // Novelty is a product of two distances.
    let merit = |next: &Candidate<Offer<T>>| next.item.1 * next.item.1 * next.novelty();
    let picked = pick(&mut candidates, count + 1, |a, b| similarity(a.0, b.0), merit);
    picked[1..].iter().filter(|picked| merit(picked) > 0.0).map(|picked| picked.item).collect()
}

/// The first of the plans, and then each time the one farthest from its nearest before it, until a catalogue is full.
pub(super) fn spread(pool: Pool<'_>, plans: &[PlanId]) -> Vec<PlanId> {
    let mut candidates: Vec<_> = plans.iter().copied().map(Candidate::new).collect();
    let picked = pick(&mut candidates, CATALOGUE_PLANS, |&a, &b| similarity(pool, a, b), Candidate::least_distance);
    picked.iter().filter(|picked| picked.least_distance() > 0.0).map(|picked| picked.item).collect()
}

pub(super) fn similarity(pool: Pool<'_>, a: PlanId, b: PlanId) -> f64 {
    if a == b { 1.0 } else { pool.similarity(a, b).unwrap_or(1.0) }
}

/// The solver's plans, the newest, and an even sample of the rest.
pub(super) fn sample_of_pool(job: &Job<'_>, pool: Pool<'_>) -> Vec<PlanId> {
    let solved = distinct(job.samples.iter().filter_map(|sample| sample.outcome.plan()));
    distinct(thinned(solved).chain(thinned(pool.ids().collect())).chain(pool.ids().rev().take(NEWEST)))
}

pub(super) fn thinned(plans: Vec<PlanId>) -> impl Iterator<Item = PlanId> {
    let step = plans.len().div_ceil(MAX_COMPARED).max(1);
    plans.into_iter().step_by(step)
}

/// In order of id.
pub(super) fn distinct(plans: impl Iterator<Item = PlanId>) -> Vec<PlanId> {
    let mut plans: Vec<PlanId> = plans.collect();
    plans.sort_unstable();
    plans.dedup();
    plans
}
