//! A region with an answer, and the plans that a controller may keep there.

use smallvec::SmallVec;
use std::sync::Arc;

use super::super::{Job, node::rng_for, probes::corners, table::SPREAD};
use crate::{
    PlanId, Point, Pool,
    runtime::space::CellBox,
    sampler::{Proof, random::centre, surrogate::Surrogate},
};

const MAX_CORNERS: u32 = 8;

/// A plan, with a model of its cost nearby if there is one.
#[derive(Clone)]
pub(super) struct Modelled {
    pub(super) plan: PlanId,
    pub(super) model: Option<Arc<Surrogate>>,
}

#[derive(Clone)]
pub(super) struct Tract {
    /// Its region's index in the partition that the search made.
    pub(super) origin: usize,
    pub(super) answer: Modelled,
    /// The cheapest answer that it has had. Hysteresis is measured from this one.
    pub(super) cheapest: Modelled,
    /// The plans tried, and whether each may be kept.
    pub(super) tried: SmallVec<[(PlanId, bool); 4]>,
}

impl Tract {
    /// Whether a plan is shown feasible in the cells, and nearly as good as the cheapest answer.
    pub(super) fn keeps(&mut self, job: &Job<'_>, pool: Pool<'_>, cells: &CellBox, rival: &Modelled) -> bool {
        if rival.plan == self.answer.plan || rival.plan == self.cheapest.plan {
            return true;
        }
        self.recall(rival.plan).unwrap_or_else(|| {
            let keeps = self.would_keep(job, pool, cells, rival);
            self.tried.push((rival.plan, keeps));
            keeps
        })
    }

    /// Changes the answer. What was nearly as good as the old one may not be as good as a cheaper one.
    pub(super) fn take(&mut self, answer: Modelled, is_cheapest: bool) {
        if is_cheapest {
            self.cheapest = answer.clone();
            self.tried.retain(|it| !it.1);
        }
        self.answer = answer;
    }

    /// What fails in the whole may hold in a half.
    pub(super) fn into_half(mut self) -> Self {
        self.tried.retain(|it| it.1);
        self
    }

    fn recall(&self, plan: PlanId) -> Option<bool> {
        self.tried.iter().find(|it| it.0 == plan).map(|it| it.1)
    }

    /// [`keeps`](Self::keeps), for a part of the region.
    pub(super) fn would_keep(&self, job: &Job<'_>, pool: Pool<'_>, cells: &CellBox, rival: &Modelled) -> bool {
        let is_proven = || match job.space.region(cells) {
            region if job.has_holds_over => pool.prove(rival.plan, &region) == Proof::Holds,
            region => job.proves(pool, rival.plan, &region),
        };
        rival.plan == self.cheapest.plan
            || self.recall(rival.plan) == Some(true)
            || is_nearly_as_good(job, pool, cells, rival, &self.cheapest) && is_proven()
    }

    /// How much dearer than the cheapest answer a plan is at the centre of the cells.
    pub(super) fn gap(&self, job: &Job<'_>, pool: Pool<'_>, cells: &CellBox, plan: PlanId) -> f64 {
        if plan == self.cheapest.plan {
            return 0.0;
        }
        let cost =
            |plan| pool.fixed_cost(plan).or_else(|| pool.cost(plan, &centre(job.space, &job.space.region(cells))));
        cost(plan).zip(cost(self.cheapest.plan)).map_or(f64::INFINITY, |(cost, least)| gap(job, cost, least))
    }
}

/// Whether the rival is within the hysteresis of the answer at the centre and the corners of the cells. With surrogates,
/// the domain is asked only about the widest gap, and only if that is in doubt.
fn is_nearly_as_good(job: &Job<'_>, pool: Pool<'_>, cells: &CellBox, rival: &Modelled, answer: &Modelled) -> bool {
    let hysteresis = job.settings.hysteresis;
    if let Some((rival, answer)) = pool.fixed_cost(rival.plan).zip(pool.fixed_cost(answer.plan)) {
        return gap(job, rival, answer) <= hysteresis;
    }
    let (region, rng) = (job.space.region(cells), &mut rng_for(job.seed, cells));
    let mut points: Vec<Point> = corners(&region, MAX_CORNERS, rng).chain([centre(job.space, &region)]).collect();
    if let Some((own, other)) = answer.model.as_ref().zip(rival.model.as_ref()) {
        let gaps = points.iter().map(|point| job.basis.features(point)).map(|at| gap(job, other.at(&at), own.at(&at)));
        let Some((place, widest)) = gaps.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else { return false };
        // The rival's surrogate was fitted elsewhere, so it may be out by more than its error.
        let doubt = SPREAD * (own.error + other.error) / job.typical_cost + widest.abs() / 4.0;
        if (widest - hysteresis).abs() > doubt {
            return widest < hysteresis;
        }
        points = vec![points.swap_remove(place)];
    }
    points.iter().all(|point| {
        let mut costs = [0.0; 2];
        pool.costs(&[rival.plan, answer.plan], point, &mut costs);
        gap(job, costs[0], costs[1]) <= hysteresis
    })
}

/// How much dearer a cost is than the answer's, as a share of that or of a typical cost, whichever is more.
fn gap(job: &Job<'_>, cost: f64, answer_cost: f64) -> f64 {
    (cost - answer_cost) / answer_cost.abs().max(job.typical_cost)
}
