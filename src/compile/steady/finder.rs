//! Looks for a third plan that may be kept on both sides of a border.

use std::collections::BTreeMap;

use super::{Borders, Job, Modelled, Tract};
use crate::{
    BuildError, PlanId, Pool, Region,
    runtime::space::CellBox,
    sampler::{Plans, random::centre},
};

/// How often the pool is searched on behalf of the same two answers.
const SEARCHES_PER_PAIR: usize = 2;
const PLANS_PER_SEARCH: usize = 128;

/// The two cells that face each other at the middle of a border, each with its region.
pub(super) struct Crossing<'a> {
    job: &'a Job<'a>,
    sides: [(&'a Tract, CellBox); 2],
}

impl Borders<'_> {
    pub(super) fn crossing(&self, region: usize, other: usize) -> Crossing<'_> {
        let side = |[own, other]: [usize; 2]| {
            let CellBox { mut first, last } = self.mesh.facing(own, other);
            first.iter_mut().zip(last).for_each(|(first, last)| *first = first.midpoint(last));
            (self.tract(own), CellBox { last: first.clone(), first })
        };
        Crossing { job: self.job, sides: [[region, other], [other, region]].map(side) }
    }
}

impl Crossing<'_> {
    pub(super) fn answers(&self) -> [&Modelled; 2] {
        self.sides.each_ref().map(|(tract, _)| &tract.answer)
    }

    pub(super) fn keeps(&self, pool: Pool<'_>, plan: &Modelled) -> bool {
        self.sides.iter().all(|(tract, cells)| tract.would_keep(self.job, pool, cells, plan))
    }

    fn bounds(&self) -> Region {
        let [(_, a), (_, b)] = &self.sides;
        let first = a.first.iter().zip(&b.first).map(|(&a, &b)| a.min(b)).collect();
        let last = a.last.iter().zip(&b.last).map(|(&a, &b)| a.max(b)).collect();
        self.job.space.region(&CellBox { first, last })
    }

    /// The plans of the pool that are next dearer than the answers. One that was cheaper, and held, would be one of them.
    fn next_dearer(&self, pool: Pool<'_>) -> impl Iterator<Item = PlanId> {
        let point = centre(self.job.space, &self.job.space.region(&self.sides[0].1));
        let cost = |plan| pool.fixed_cost(plan).or_else(|| pool.cost(plan, &point));
        let least = self.answers().into_iter().filter_map(|it| cost(it.plan)).fold(f64::INFINITY, f64::min);
        let mut dearer: Vec<_> =
            pool.ids().filter_map(|plan| Some((cost(plan).filter(|&it| it >= least)?, plan))).collect();
        dearer.sort_by(|a, b| a.0.total_cmp(&b.0));
        dearer.into_iter().map(|it| it.1).take(PLANS_PER_SEARCH)
    }
}

/// What has been found between two answers.
#[derive(Default)]
struct Found {
    bridges: Vec<PlanId>,
    searches: usize,
}

#[derive(Default)]
pub(super) struct Finder(BTreeMap<[PlanId; 2], Found>);

impl Finder {
    /// A plan that has served between the same answers before, a repair of one of them, or another of the pool.
    pub(super) fn find(
        &mut self,
        plans: &mut dyn Plans,
        crossing: &Crossing<'_>,
    ) -> Result<Option<Modelled>, BuildError> {
        let [a, b] = crossing.answers().map(|it| it.plan);
        let Found { bridges, searches } = self.0.entry([a.min(b), a.max(b)]).or_default();
        let serving = |pool: Pool<'_>, plan| Some(Modelled { plan, model: None }).filter(|it| crossing.keeps(pool, it));
        if let Some(known) = bridges.iter().rev().find_map(|&plan| serving(Pool(plans), plan)) {
            return Ok(Some(known));
        }
        let repaired = plans.repair_over(a, &crossing.bounds())?;
        let pool = Pool(plans);
        let mut found = repaired.and_then(|plan| serving(pool, plan));
        if found.is_none() && *searches < SEARCHES_PER_PAIR {
            *searches += 1;
            found = crossing.next_dearer(pool).find_map(|plan| serving(pool, plan));
        }
        bridges.extend(found.as_ref().map(|it| it.plan));
        Ok(found)
    }
}
