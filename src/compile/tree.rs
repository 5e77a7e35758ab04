//! Splits the box with the most regret first. Every prefix of those splits is a library, so a size limit is met
//! by taking the longest prefix that fits.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::{cmp::Reverse, collections::BinaryHeap, iter::once};

use super::{
    Job,
    assess::{Verdict, assess},
    split::Split,
    zone::Zone,
};
use crate::{
    BuildError, PlanId, Pool,
    runtime::library::splits::REGION,
    runtime::space::CellBox,
    sampler::{Plans, Repair, Threads, random::seed_for},
};

/// Boxes are split this many at a time at most, and never more than one in `ROUND_SHARE` of those waiting.
/// Neither depends on the number of threads.
const MAX_ROUND: usize = 1024;
const ROUND_SHARE: usize = 8;

struct Node {
    verdict: Verdict,
    /// While the node waits to be split.
    waiting: Option<Box<Split>>,
    /// The axis, and the index of the lower half. The upper half follows it.
    halves: Option<(u8, usize)>,
}

/// Nodes in the order in which they were made: the root, then two for each split.
#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// Regrets are not negative, so their bits order as they do.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
}

/// A finished box.
#[derive(Clone)]
pub(super) struct Leaf {
    pub(super) cells: CellBox,
    pub(super) verdict: Verdict,
    /// The parts over which the answer has yet to be proven. Each is small enough for that, and their union may not be.
    pub(super) unproven: Vec<CellBox>,
}

/// Regions and the splits that make them, both in preorder.
#[derive(Default)]
pub(super) struct Partition {
    pub(super) splits: Vec<u8>,
    pub(super) leaves: Vec<Leaf>,
}

impl Tree {
    pub(super) fn new(job: &Job<'_>, pool: Pool<'_>) -> Self {
        let mut tree = Self::default();
        tree.push(assess(job, pool, Zone::whole(job, pool.ids().collect())));
        tree
    }

    pub(super) fn split_count(&self) -> usize {
        self.nodes.len() / 2
    }

    /// Whether no box is left that a split would improve.
    pub(super) fn is_complete(&self) -> bool {
        self.queue.is_empty()
    }

    fn push(&mut self, (verdict, split): (Verdict, Option<Split>)) {
        self.queue.extend(split.as_ref().map(|split| (split.regret.to_bits(), Reverse(self.nodes.len()))));
        self.nodes.push(Node { verdict, waiting: split.map(Box::new), halves: None });
    }

    /// Splits until the tree has this many splits, is complete, or `pauses_at` the number that it has.
    pub(super) fn grow(
        &mut self,
        job: &Job<'_>,
        plans: &mut dyn Plans,
        threads: &Threads,
        split_count: usize,
        pauses_at: &dyn Fn(usize) -> bool,
    ) -> Result<(), BuildError> {
        while self.split_count() < split_count && !self.is_complete() && !pauses_at(self.split_count()) {
            let size = (self.queue.len() / ROUND_SHARE).clamp(1, MAX_ROUND).min(split_count - self.split_count());
            let mut round: Vec<(usize, Box<Split>)> = std::iter::from_fn(|| self.queue.pop())
                .take(size)
                .filter_map(|(_, Reverse(node))| Some((node, self.nodes[node].waiting.take()?)))
                .collect();
            self.repair(job, plans, threads, &mut round)?;
            let pool = Pool(plans);
            let assessed = threads.map(&round, |(_, split)| {
                split.zone.halves(job, split.axis).map(|halves| halves.map(|half| assess(job, pool, half)))
            });
            for ((node, split), halves) in round.iter().zip(assessed) {
                let Some(halves) = halves else { continue };
                self.nodes[*node].halves = Some((split.axis as u8, self.nodes.len()));
                halves.into_iter().for_each(|half| self.push(half));
            }
            plans.check_costs()?;
        }
        Ok(())
    }

    /// Adds what repair makes for each box to its candidates.
    fn repair(
        &self,
        job: &Job<'_>,
        plans: &mut dyn Plans,
        threads: &Threads,
        round: &mut [(usize, Box<Split>)],
    ) -> Result<(), BuildError> {
        if !job.repairs() {
            return Ok(());
        }
        let by_box: Vec<Vec<Repair>> = threads.map(round, |(node, split)| {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed_for(job.seed, once(*node as u64)));
            let answer_at = |point: &[f64]| self.answer_at(job, point);
            split.patients.iter().flat_map(|patient| patient.repairs(job, rng, answer_at)).collect()
        });
        let counts: Vec<usize> = by_box.iter().map(Vec::len).collect();
        let repairs: Vec<Repair> = by_box.into_iter().flatten().collect();
        let mut repaired = plans.repair(&repairs, threads)?.into_iter();
        for ((_, split), count) in round.iter_mut().zip(counts) {
            let (known, zone) = (split.zone.candidates.len(), &mut split.zone);
            for (plan, _) in repaired.by_ref().take(count).flatten() {
                zone.candidates.extend((!zone.candidates.contains(&plan)).then_some(plan));
            }
            zone.fruitless_splits = if zone.candidates.len() > known { 0 } else { zone.fruitless_splits + 1 };
        }
        Ok(())
    }

    /// The answer of the smallest box so far that holds the point, or else its best other plan.
    fn answer_at(&self, job: &Job<'_>, point: &[f64]) -> Option<PlanId> {
        let (mut node, mut cells) = (&self.nodes[0], CellBox::whole(job.space));
        while let Some((axis, lower)) = node.halves {
            let axis = usize::from(axis);
            let cut = CellBox::cut_between(cells.first[axis], cells.last[axis])?;
            let upper = job.space.axes()[axis].quantizer().cell(point[axis]) >= cut;
            if upper {
                cells.first[axis] = cut
            } else {
                cells.last[axis] = cut - 1
            }
            node = &self.nodes[lower + usize::from(upper)];
        }
        node.verdict.answer.or(node.verdict.runners_up.first().copied())
    }

    /// The regions after the first `split_count` splits. Two halves that ended up alike are joined again.
    pub(super) fn partition(&self, job: &Job<'_>, split_count: usize) -> Partition {
        let mut partition = Partition::default();
        self.collect(0, CellBox::whole(job.space), 1 + 2 * split_count, &mut partition);
        partition
    }

    fn collect(&self, node: usize, cells: CellBox, node_count: usize, partition: &mut Partition) {
        let Node { verdict, halves, .. } = &self.nodes[node];
        let split = halves.filter(|&(_, lower)| lower < node_count);
        let Some(((axis, lower), boxes)) = split.and_then(|split| Some((split, cells.halves(split.0.into())?))) else {
            let unproven =
                Vec::from_iter(verdict.answer.filter(|_| verdict.answer != verdict.proven).map(|_| cells.clone()));
            return partition.push(Leaf { cells, verdict: verdict.clone(), unproven });
        };
        let start = partition.splits.len();
        partition.splits.push(axis);
        for (side, half) in boxes.into_iter().enumerate() {
            self.collect(lower + side, half, node_count, partition);
        }
        if !verdict.unsteady {
            partition.join_halves(start, cells);
        }
    }
}

impl Partition {
    pub(super) fn push(&mut self, leaf: Leaf) {
        self.splits.push(REGION);
        self.leaves.push(leaf);
    }

    /// Undoes the split of `cells`, just completed from `start` on, if it made two regions that answer alike.
    fn join_halves(&mut self, start: usize, cells: CellBox) {
        let ([_, REGION, REGION], [.., lower, upper]) = (&self.splits[start..], &self.leaves[..]) else { return };
        let (lower, upper) = (&lower.verdict, &upper.verdict);
        let alike = lower.answer == upper.answer && (lower.answer.is_some() || lower.runners_up == upper.runners_up);
        if !alike {
            return;
        }
        // Taking the halves' runners-up in turn keeps the best of each when the list is cut to length.
        let mut runners_up = super::assess::Plans::new();
        for place in 0..lower.runners_up.len().max(upper.runners_up.len()) {
            for plan in [lower, upper].into_iter().filter_map(|half| half.runners_up.get(place)) {
                runners_up.extend((!runners_up.contains(plan)).then_some(*plan));
            }
        }
        let verdict = Verdict {
            answer: lower.answer,
            proven: lower.proven.filter(|_| lower.proven == upper.proven),
            runners_up,
            unsteady: false,
            mass: lower.mass + upper.mass,
            servable: lower.servable + upper.servable,
        };
        self.splits.truncate(start);
        let unproven = self.leaves.drain(self.leaves.len() - 2..).flat_map(|half| half.unproven).collect();
        self.push(Leaf { cells, verdict, unproven });
    }
}
