//! The coarse grid that stands in for the top of the tree.

use alloc::{boxed::Box, vec, vec::Vec};

use super::{Link, pack::Packer, tree::Tree};
use crate::space::CellBox;

/// The grid has at most this many entries for each region.
const ENTRIES_PER_REGION: usize = 1;

/// How a point's cells select an entry of the grid.
pub(super) struct Layout {
    pub(super) shifts: Vec<u32>,
    pub(super) strides: Vec<u32>,
    entries: usize,
}

/// Splits that are finer than the grid along one axis, with their shares of the space.
#[derive(Clone, Default)]
struct Unresolved {
    splits: Vec<(Link, f32)>,
    share: f32,
}

fn lines_up(cut: u16, shift: u32) -> bool {
    cut.trailing_zeros() >= shift
}

impl Layout {
    /// Refines the grid one bit at a time, along the axis on which most of the space is still to be split.
    pub(super) fn choose(tree: &Tree, whole: &CellBox) -> Self {
        let steps = |axis: usize, shift: u32| (usize::from(whole.last[axis]) >> shift) + 1;
        let mut shifts: Vec<u32> = whole.last.iter().map(|last| u16::BITS - last.leading_zeros()).collect();
        let mut unresolved = vec![Unresolved::default(); shifts.len()];
        let mut pending = vec![(tree.root, 1.0)];
        let mut entries = 1;
        loop {
            while let Some((link, share)) = pending.pop() {
                let Some(split) = tree.split(link) else { continue };
                let axis = usize::from(split.axis);
                if lines_up(split.cut, shifts[axis]) {
                    pending.extend(split.halves.map(|half| (half, share / 2.0)));
                } else {
                    unresolved[axis].splits.push((link, share));
                    unresolved[axis].share += share;
                }
            }
            let refined = |axis: usize| entries / steps(axis, shifts[axis]) * steps(axis, shifts[axis] - 1);
            let most_unresolved = (0..shifts.len())
                .filter(|&axis| !unresolved[axis].splits.is_empty())
                .filter(|&axis| refined(axis) <= ENTRIES_PER_REGION * (tree.splits.len() + 1))
                .max_by(|&a, &b| unresolved[a].share.total_cmp(&unresolved[b].share));
            let Some(axis) = most_unresolved else { break };
            entries = refined(axis);
            shifts[axis] -= 1;
            pending = core::mem::take(&mut unresolved[axis]).splits;
        }
        let mut stride = 1;
        let strides = (shifts.iter().enumerate())
            .map(|(axis, &shift)| {
                let next = stride * steps(axis, shift) as u32;
                core::mem::replace(&mut stride, next)
            })
            .collect();
        Self { shifts, strides, entries }
    }

    /// Points each entry at the smallest subtree that covers it, and packs those subtrees.
    pub(super) fn fill(&self, packer: &mut Packer, mut whole: CellBox) -> Box<[Link]> {
        let mut grid = vec![0; self.entries].into_boxed_slice();
        self.fill_subtree(packer.tree().root, &mut whole.first, &mut whole.last, packer, &mut grid);
        grid
    }

    fn fill_subtree(&self, link: Link, first: &mut [u16], last: &mut [u16], packer: &mut Packer, grid: &mut [Link]) {
        match packer.tree().split(link) {
            Some(split) if lines_up(split.cut, self.shifts[usize::from(split.axis)]) => {
                let axis = usize::from(split.axis);
                let end = core::mem::replace(&mut last[axis], split.cut - 1);
                self.fill_subtree(split.halves[0], first, last, packer, grid);
                last[axis] = end;
                let start = core::mem::replace(&mut first[axis], split.cut);
                self.fill_subtree(split.halves[1], first, last, packer, grid);
                first[axis] = start;
            }
            _ => self.fill_box(packer.pack(link, first), first, last, grid),
        }
    }

    /// Writes the link to every entry of the box, taking the axes from the last to the first.
    fn fill_box(&self, link: Link, first: &[u16], last: &[u16], mut grid: &mut [Link]) {
        for axis in (0..first.len()).rev() {
            let [from, to] = [first[axis], last[axis]].map(|cell| usize::from(cell) >> self.shifts[axis]);
            let stride = self.strides[axis] as usize;
            if stride == 1 {
                return grid[from..=to].fill(link);
            }
            for step in from..to {
                self.fill_box(link, &first[..axis], last, &mut grid[step * stride..]);
            }
            grid = &mut grid[to * stride..];
        }
    }
}
