//! The plans that `Domain::repair` makes for a box as it is split.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Job, bound::Bound, node::Node};
use crate::{
    PlanId, Point,
    sampler::{Repair, random::centre},
};

/// Plans borrowed from afar for each half. Repair is local, so the half's own leader leads only to its near kin.
const DONORS: usize = 3;
/// After this many splits in a row at which repair brings nothing new, it is tried at only one in so many.
const PATIENCE: u32 = 2;
const RETRY_EVERY: u32 = 8;

/// Where repair is tried in one half of a box, and the plan that it must beat there.
pub(super) struct RepairSite {
    leader: PlanId,
    /// A probe where the leader is infeasible or, failing that, where it does worst.
    worst: Point,
    centre: Point,
}

impl RepairSite {
    pub(super) fn in_halves(bound: &Bound<'_>, node: &Node, axis: usize) -> Vec<Self> {
        let (table, job) = (&bound.table, bound.table.job);
        let site = |(half, cells)| {
            let (cut, probes) = (node.cut(job.space, axis)?, &table.probes.list);
            let is_here = |&row: &usize| probes[row].weight > 0.0 && (probes[row].point[axis] >= cut) == (half == 1);
            let rows: Vec<usize> = table.rows().filter(is_here).collect();
            let totals = bound.ranking.iter().map(|&it| (rows.iter().map(|&row| bound.regrets.of(it)[row]).sum(), it));
            let (_, leader) = totals.min_by(|a: &(f64, usize), b| a.0.total_cmp(&b.0))?;
            let shortfall =
                |row: usize| (table.columns[leader].entries[row].cost == f64::INFINITY, bound.regrets.of(leader)[row]);
            let row =
                rows.into_iter().reduce(|worst, next| if shortfall(next) > shortfall(worst) { next } else { worst })?;
            let (worst, centre) = (probes[row].point.clone(), centre(job.space, &job.space.region(&cells)));
            let centre = if job.focus.admits(&centre) { centre } else { worst.clone() };
            Some(Self { leader: bound.plan(leader), worst, centre })
        };
        node.cells.halves(axis).into_iter().flatten().enumerate().filter_map(site).collect()
    }

    /// A donor is the answer so far at a point that differs from the centre along one axis.
    pub(super) fn repairs(
        &self,
        job: &Job<'_>,
        rng: &mut ChaCha8Rng,
        answer_at: impl Fn(&[f64]) -> Option<PlanId>,
    ) -> Vec<Repair> {
        let repair = |plan, point: &Point| Repair { plan, point: point.clone(), rival: self.leader };
        let mut repairs = vec![repair(self.leader, &self.worst)];
        let donors = (0..DONORS).filter_map(|_| {
            let (mut afar, axis) = (self.centre.clone(), rng.random_range(0..self.centre.len() as u32) as usize);
            afar[axis] = job.space.axes()[axis].at_fraction(rng.random());
            answer_at(&afar)
        });
        for plan in [self.leader].into_iter().chain(donors) {
            let next = repair(plan, &self.centre);
            if !repairs.contains(&next) {
                repairs.push(next);
            }
        }
        repairs
    }
}

/// Whether a box is worth repairing, this many splits after repair last gave it a new candidate.
pub(super) fn is_due(fruitless_splits: u32) -> bool {
    fruitless_splits < PATIENCE || (fruitless_splits + 1 - PATIENCE).is_multiple_of(RETRY_EVERY)
}
