//! The regions that some of the search's splits make.

use super::bound::{Plans, Verdict};
use crate::runtime::{library::splits::REGION, space::CellBox};

/// A box that has become a region.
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

impl Partition {
    pub(super) fn push_region(&mut self, cells: CellBox, verdict: Verdict) {
        let unproven = Vec::from_iter((verdict.answer != verdict.proven).then(|| cells.clone()));
        self.splits.push(REGION);
        self.leaves.push(Leaf { cells, verdict, unproven });
    }

    /// Undoes the split of `cells`, just completed from `start` on, if it made two regions that answer alike.
    pub(super) fn join_halves(&mut self, start: usize, cells: CellBox, whole: &Verdict) {
        let ([_, REGION, REGION], [.., lower, upper]) = (&self.splits[start..], &self.leaves[..]) else { return };
        let (lower, upper) = (&lower.verdict, &upper.verdict);
        let same_list = || {
            lower.runners_up.len() == upper.runners_up.len()
                && lower.runners_up.iter().all(|plan| upper.runners_up.contains(plan))
        };
        if lower.answer != upper.answer || lower.answer.is_none() && !same_list() {
            return;
        }
        // Taking the halves' runners-up in turn keeps the best of each when the list is cut to length.
        let mut runners_up = Plans::new();
        for place in 0..lower.runners_up.len().max(upper.runners_up.len()) {
            for plan in [lower, upper].into_iter().filter_map(|half| half.runners_up.get(place)) {
                runners_up.extend((!runners_up.contains(plan)).then_some(*plan));
            }
        }
        let verdict = Verdict {
            answer: lower.answer,
            proven: if lower.proven == upper.proven { lower.proven } else { whole.proven },
            model: if whole.answer == lower.answer { &whole.model } else { &lower.model }.clone(),
            runners_up,
            mass: lower.mass + upper.mass,
            servable: lower.servable + upper.servable,
        };
        let unproven = self.leaves.drain(self.leaves.len() - 2..).flat_map(|half| half.unproven).collect();
        self.splits.splice(start.., [REGION]);
        self.leaves.push(Leaf { cells, verdict, unproven });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Axis, PlanId, Space, compile::mesh::Mesh};

    /// Halves the axes in turn down to single cells, and joins what `answer` makes alike.
    fn fill(partition: &mut Partition, cells: CellBox, axis: usize, answer: fn(&[u16]) -> u32) {
        let Some((axis, halves)) = [axis, 1 - axis].into_iter().find_map(|it| Some((it, cells.halves(it)?))) else {
            let answer = Some(PlanId::in_pool(answer(&cells.first)));
            return partition.push_region(cells, Verdict { answer, mass: 1.0, ..Verdict::default() });
        };
        let start = partition.splits.len();
        partition.splits.push(axis as u8);
        halves.into_iter().for_each(|half| fill(partition, half, 1 - axis, answer));
        partition.join_halves(start, cells, &Verdict::default());
    }

    #[test]
    fn joining_changes_no_answer_and_loses_no_part_that_needs_a_proof() {
        let (space, mut partition) =
            (Space::new([Axis::int("x", 0..=10), Axis::int("y", 0..=6)]), Partition::default());
        let answer = |at: &[u16]| u32::from(at[0] + at[1]) / 7;
        fill(&mut partition, CellBox::whole(&space), 0, answer);
        assert!(partition.leaves.len() < 40);
        assert!(partition.leaves.iter().all(|leaf| leaf.unproven.len() as f64 == leaf.verdict.mass));
        let (mesh, regions) = Mesh::new(&space, &partition.splits);
        for point in space.points() {
            let leaf = &partition.leaves[regions.iter().position(|&it| it == mesh.locate(&point)).unwrap()];
            assert!(space.region(&leaf.cells).contains(&point));
            assert_eq!(leaf.verdict.answer, Some(PlanId::in_pool(answer(&[point[0] as u16, point[1] as u16]))));
        }
    }
}
