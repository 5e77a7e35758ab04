//! The best-first search: the box with the most regret is split next.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    CompileEnd, Job, SEARCH_SHARE,
    bound::{Budget, Verdict, bound},
    branch::Branch,
    node::{Candidate, Node, rng_for},
    partition::Partition,
};
use crate::{
    BuildError, PlanId, Pool,
    runtime::space::CellBox,
    sampler::{Plans, Repair},
};

/// Joining halves frees regions, so a tree may take this many splits for each region allowed.
pub(super) const MAX_SPLITS_PER_REGION: usize = 4;
/// A round splits at most this many boxes, and takes at most one in `ROUND_SHARE` of those waiting and of the calls
/// left. None of that depends on the number of threads.
const MAX_ROUND: usize = 1024;
const ROUND_SHARE: usize = 8;
/// The calls still to be made are expected to save this share of the library's loss. That sets the price of one.
const EXPECTED_SAVING: f64 = 0.02;
/// Splits are left out if all of them together could not save this share of the pool's own loss.
const NEGLIGIBLE: f64 = 0.005;

struct Vertex {
    verdict: Verdict,
    waiting: Option<Box<Branch>>,
    /// The axis, and the index of the lower half. The upper half follows it.
    halves: Option<(u8, usize)>,
}

/// The boxes in the order in which they were made: the root, then two for each split.
#[derive(Default)]
pub(super) struct Tree {
    vertices: Vec<Vertex>,
    /// Regrets are not negative, so their bits order as they do.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
    /// The number of splits at which the regions are next counted.
    next_count: usize,
    calls: u64,
    calls_per_split: u64,
}

impl Tree {
    pub(super) fn new(job: &Job<'_>, pool: Pool<'_>) -> Self {
        let mut tree = Self { next_count: job.settings.max_regions - 1, ..Self::default() };
        // The plans that the root cannot pay for come in with their anchors.
        let affordable = (job.pace as usize / 16 / (job.space.axes().len() + 3)).max(1);
        let solved = job.anchors.iter().filter(|anchor| anchor.solved.is_some()).map(|anchor| anchor.plan);
        let plans = || solved.clone().chain(pool.ids()).take(if job.listing.is_some() { 0 } else { affordable });
        let budget = tree.budget(job, job.typical_cost);
        let root = pool.round(job.threads, &[()], |()| bound(job, pool, Node::root(job, plans()), budget));
        let unseen =
            Verdict { answer: job.fallback, proven: job.fallback, mass: 1.0, servable: 1.0, ..Verdict::default() };
        tree.push(root.and_then(|mut root| root.pop()).unwrap_or((unseen, None)));
        tree
    }

    pub(super) fn splits(&self) -> usize {
        self.vertices.len() / 2
    }

    /// The share of the calls left that the search may have. Where proofs take a call a point, those are set aside.
    pub(super) fn search_share(&self, job: &Job<'_>) -> f64 {
        if job.meter.has_refused() {
            return 0.0;
        }
        job.meter.release(1.0);
        let Verdict { answer, proven, .. } = self.vertices[0].verdict;
        let owed = job.space.point_count().filter(|_| answer != proven).unwrap_or(0);
        (SEARCH_SHARE - owed as f64 / job.meter.calls_left().max(1) as f64).max(0.2)
    }

    fn push(&mut self, (verdict, branch): (Verdict, Option<Branch>)) {
        self.queue.extend(branch.as_ref().map(|branch| (branch.regret.to_bits(), Reverse(self.vertices.len()))));
        self.vertices.push(Vertex { verdict, waiting: branch.map(Box::new), halves: None });
    }

    fn budget(&self, job: &Job<'_>, regret: f64) -> Budget {
        let calls_left = job.meter.calls_left() as f64;
        let planned = (job.pace - self.calls as f64).max(job.pace / 16.0).min(calls_left).max(1.0);
        let loss = regret.min(job.typical_cost) + job.pool_loss / 4.0;
        Budget { price: EXPECTED_SAVING * loss / planned, proof_points: calls_left / 16.0 }
    }

    /// Splits until the search ends, and says why; or until the tree has `pause` splits or more.
    pub(super) fn grow(
        &mut self,
        job: &Job<'_>,
        plans: &mut dyn Plans,
        pause: usize,
    ) -> Result<Option<CompileEnd>, BuildError> {
        while self.splits() < pause {
            plans.check_costs()?;
            if job.meter.has_refused() || job.meter.is_late() {
                return Ok(Some(job.limit_reached()));
            }
            if self.queue.is_empty() {
                return Ok(Some(CompileEnd::Settled));
            }
            if self.is_full(job) {
                return Ok(Some(CompileEnd::RegionLimit));
            }
            self.split_worst(job, plans)?;
            let by_calls = self.calls as f64 / (self.calls as f64 + job.meter.calls_left() as f64).max(1.0);
            (job.progress)(SEARCH_SHARE * by_calls.max(self.splits() as f64 / (self.next_count + 1) as f64));
        }
        Ok(None)
    }

    fn is_full(&mut self, job: &Job<'_>) -> bool {
        let (splits, max_regions) = (self.splits(), job.settings.max_regions);
        if splits < self.next_count {
            return false;
        }
        let regions = self.partition(job, splits).leaves.len();
        self.next_count += (max_regions.saturating_sub(regions) * splits / regions).clamp(1 + splits / 64, 1 + splits);
        regions >= max_regions || splits >= MAX_SPLITS_PER_REGION * max_regions + 512
    }

    /// One round. If its calls run out, its boxes stay whole.
    fn split_worst(&mut self, job: &Job<'_>, plans: &mut dyn Plans) -> Result<(), BuildError> {
        let regret = self.queue.iter().map(|&(regret, _)| f64::from_bits(regret).min(job.typical_cost)).sum();
        let (budget, calls_before) = (self.budget(job, regret), job.meter.searched());
        let affordable = usize::try_from(job.meter.calls_left() / self.calls_per_split.max(1)).unwrap_or(usize::MAX);
        let size = (self.queue.len().min(affordable) / ROUND_SHARE).clamp(1, MAX_ROUND);
        let negligible = NEGLIGIBLE * job.pool_loss / (self.splits() + 1) as f64;
        let size = size.min(self.next_count - self.splits());
        let mut round: Vec<(usize, Box<Branch>)> = std::iter::from_fn(|| self.queue.pop())
            .filter_map(|(_, Reverse(vertex))| Some((vertex, self.vertices[vertex].waiting.take()?)))
            .filter(|(_, branch)| branch.is_owed || branch.regret >= negligible)
            .take(size)
            .collect();
        self.repair(job, plans, &mut round, budget)?;
        let pool = Pool(plans);
        // The upper halves get to know what the lower ones have paid for.
        let [lower, upper] = [0, 1].map(|side| {
            let half = |branch: &Branch| Some(bound(job, pool, branch.node.half(job, branch.axis, side)?, budget));
            pool.round(job.threads, &round, |(_, branch)| half(branch)).unwrap_or_default()
        });
        for ((vertex, branch), (lower, upper)) in round.iter().zip(lower.into_iter().zip(upper)) {
            if let Some((lower, upper)) = lower.zip(upper) {
                self.vertices[*vertex].halves = Some((branch.axis as u8, self.vertices.len()));
                self.push(lower);
                self.push(upper);
            }
        }
        let calls = job.meter.searched() - calls_before;
        (self.calls, self.calls_per_split) = (self.calls + calls, calls / round.len().max(1) as u64);
        Ok(())
    }

    /// Adds what repair makes for each box to its candidates.
    fn repair(
        &self,
        job: &Job<'_>,
        plans: &mut dyn Plans,
        round: &mut [(usize, Box<Branch>)],
        budget: Budget,
    ) -> Result<(), BuildError> {
        /// About the calls that a box's repairs lead to.
        const CALLS: f64 = 32.0;
        if !job.repair_has_helped {
            return Ok(());
        }
        let by_box: Vec<Vec<Repair>> = job.threads.map(round, |(_, branch)| {
            let rng = &mut rng_for(!job.seed, &branch.node.cells);
            let sites = branch.repair_sites.iter().filter(|_| branch.regret > CALLS * budget.price);
            sites.flat_map(|site| site.repairs(job, rng, |point| self.answer_at(job, point))).collect()
        });
        let counts: Vec<usize> = by_box.iter().map(Vec::len).collect();
        let mut repaired = plans.repair(&Vec::from_iter(by_box.into_iter().flatten()), job.threads)?.into_iter();
        for ((_, branch), count) in round.iter_mut().zip(counts) {
            let Node { candidates, fruitless_splits, .. } = &mut branch.node;
            *fruitless_splits += 1;
            for (plan, _) in repaired.by_ref().take(count).flatten() {
                if candidates.iter().all(|candidate| candidate.plan != plan) {
                    candidates.push(Candidate::new(plan));
                    *fruitless_splits = 0;
                }
            }
        }
        Ok(())
    }

    /// The answer of the smallest box so far that holds the point, or else its best other plan.
    fn answer_at(&self, job: &Job<'_>, point: &[f64]) -> Option<PlanId> {
        let (mut vertex, mut cells) = (&self.vertices[0], CellBox::whole(job.space));
        while let Some((axis, lower)) = vertex.halves.map(|(axis, lower)| (usize::from(axis), lower))
            && let Some([below, above]) = cells.halves(axis)
        {
            let is_upper = job.space.axes()[axis].quantizer().cell(point[axis]) > below.last[axis];
            (vertex, cells) = (&self.vertices[lower + usize::from(is_upper)], if is_upper { above } else { below });
        }
        vertex.verdict.answer.or(vertex.verdict.runners_up.first().copied())
    }

    /// The regions after the first `splits` splits. Two halves that ended up alike are joined again.
    pub(super) fn partition(&self, job: &Job<'_>, splits: usize) -> Partition {
        let mut partition = Partition::default();
        self.collect(0, CellBox::whole(job.space), 1 + 2 * splits, &mut partition);
        partition
    }

    fn collect(&self, vertex: usize, cells: CellBox, vertex_count: usize, partition: &mut Partition) {
        let Vertex { verdict, halves, .. } = &self.vertices[vertex];
        let split = halves.filter(|&(_, lower)| lower < vertex_count);
        let Some(((axis, lower), boxes)) = split.and_then(|split| Some((split, cells.halves(split.0.into())?))) else {
            return partition.push_region(cells, verdict.clone());
        };
        let start = partition.splits.len();
        partition.splits.push(axis);
        for (side, half) in boxes.into_iter().enumerate() {
            self.collect(lower + side, half, vertex_count, partition);
        }
        partition.join_halves(start, cells, verdict);
    }
}
