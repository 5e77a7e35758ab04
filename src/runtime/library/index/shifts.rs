//! Chooses the grid. A build does this once and stores the result, so a load need not.

use alloc::{vec, vec::Vec};

use super::{
    LANES, Link,
    grid::{MAX_ENTRIES_PER_REGION, steps},
};
use crate::runtime::{library::splits::Node, space::CellBox};

/// A finer grid gains nothing once it leaves only this share of the space to the nodes.
const NEGLIGIBLE_SHARE: f64 = 0.01;

struct Split {
    axis: usize,
    /// The split lines up with a grid that ignores at most this many bits of the axis.
    bit: u32,
    /// The box's share of the space.
    share: f64,
    /// The halves that are split again.
    halves: [Option<usize>; 2],
}

/// The splits along one axis that are the first, on their way down, to be finer than the grid.
#[derive(Clone, Default)]
struct Roots {
    splits: Vec<usize>,
    share: f64,
}

/// A grid fits if it has at most this many entries, or if it and the nodes take at most this many bytes.
#[derive(Clone, Copy)]
pub(in crate::runtime::library) struct Budget {
    pub(in crate::runtime::library) entries: usize,
    pub(in crate::runtime::library) bytes: usize,
}

/// The low bits of each axis that the grid should ignore.
///
/// Refines the grid one bit at a time, along the axis on which most of the space is still to be split. It takes the
/// finest that fits the budget.
pub(in crate::runtime::library) fn choose_shifts(
    whole: &CellBox,
    mut nodes: impl Iterator<Item = Node>,
    budget: Budget,
) -> Vec<u8> {
    let mut splits = Vec::new();
    let mut pending: Vec<usize> = link(&mut nodes, &mut whole.clone(), 1.0, &mut splits).into_iter().collect();
    let mut shifts: Vec<u8> = whole.last.iter().map(|last| (u16::BITS - last.leading_zeros()) as u8).collect();
    let (axes, regions) = (shifts.len(), splits.len() + 1);
    let mut roots = vec![Roots::default(); axes];
    let (mut entries, mut in_nodes, mut chosen) = (1, splits.len(), Vec::new());
    loop {
        while let Some(index) = pending.pop() {
            let Split { axis, bit, share, halves } = splits[index];
            if bit >= shifts[axis].into() {
                pending.extend(halves.into_iter().flatten());
                in_nodes -= 1;
            } else {
                roots[axis].splits.push(index);
                roots[axis].share += share;
            }
        }
        // A node that is not a root is at least half full.
        let most_nodes = roots.iter().map(|roots| roots.splits.len()).sum::<usize>() + in_nodes / (LANES / 2);
        let bytes = (entries + in_nodes + most_nodes) * size_of::<Link>() + in_nodes * 2 * axes;
        if entries <= budget.entries || bytes <= budget.bytes {
            chosen.clone_from(&shifts);
        }
        let steps = |axis: usize, finer: u8| steps(whole.last[axis], shifts[axis] - finer);
        let refined = |axis: usize| entries / steps(axis, 0) * steps(axis, 1);
        let worth_refining = roots.iter().map(|roots| roots.share).sum::<f64>() > NEGLIGIBLE_SHARE;
        let next = (0..axes)
            .filter(|&axis| !roots[axis].splits.is_empty() && refined(axis) <= MAX_ENTRIES_PER_REGION * regions)
            .filter(|&axis| worth_refining || refined(axis) <= regions)
            .max_by(|&a, &b| roots[a].share.total_cmp(&roots[b].share));
        let Some(axis) = next else { return chosen };
        entries = refined(axis);
        shifts[axis] -= 1;
        pending = core::mem::take(&mut roots[axis]).splits;
    }
}

/// Reads a subtree into `splits`, and returns its root unless that is a region.
fn link(
    nodes: &mut impl Iterator<Item = Node>,
    cells: &mut CellBox,
    share: f64,
    splits: &mut Vec<Split>,
) -> Option<usize> {
    let Node::Split(axis) = nodes.next()? else { return None };
    let (first, last) = (cells.first[axis], cells.last[axis]);
    let (cut, share_of_cell) = (CellBox::cut_between(first, last)?, share / f64::from(cells.width(axis)));
    let halves = [(first, cut - 1), (cut, last)].map(|half| {
        (cells.first[axis], cells.last[axis]) = half;
        let share = share_of_cell * f64::from(cells.width(axis));
        link(nodes, cells, share, splits)
    });
    cells.first[axis] = first;
    splits.push(Split { axis, bit: cut.trailing_zeros(), share, halves });
    Some(splits.len() - 1)
}
