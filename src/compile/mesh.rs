//! A partition whose regions can be halved, and can find their neighbours.

use smallvec::SmallVec;

use crate::{
    Axis, Space,
    runtime::{library::splits::REGION, space::CellBox},
};

/// In more axes than this, a region has too many edges and corners to visit, and noise is seldom at one.
const MOST_AXES_WITH_CORNERS: usize = 4;

/// For each axis, how many cells apart two readings of one place may be.
pub(super) type Reach = SmallVec<[u32; 8]>;

struct Node {
    cells: CellBox,
    /// The axis, and the place of the lower half. The upper half follows it.
    split: Option<(usize, usize)>,
}

/// A region is known by the place of its node.
pub(super) struct Mesh<'a> {
    space: &'a Space,
    nodes: Vec<Node>,
}

impl<'a> Mesh<'a> {
    /// The tree of these splits, and its regions. Both are in preorder.
    pub(super) fn new(space: &'a Space, splits: &[u8]) -> (Self, Vec<usize>) {
        let mut mesh = Self { space, nodes: vec![Node { cells: CellBox::whole(space), split: None }] };
        let (mut open, mut regions) = (vec![0], Vec::new());
        for &split in splits {
            let Some(node) = open.pop() else { break };
            match split {
                REGION => regions.push(node),
                axis => open.extend(mesh.halve(node, axis.into()).into_iter().flatten().rev()),
            }
        }
        (mesh, regions)
    }

    /// The inverse of [`new`](Self::new).
    pub(super) fn preorder(&self) -> (Vec<u8>, Vec<usize>) {
        let (mut open, mut splits, mut regions) = (vec![0], Vec::new(), Vec::new());
        while let Some(node) = open.pop() {
            splits.push(self.nodes[node].split.map_or(REGION, |(axis, _)| axis as u8));
            match self.nodes[node].split {
                Some((_, lower)) => open.extend([lower + 1, lower]),
                None => regions.push(node),
            }
        }
        (splits, regions)
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn cells(&self, region: usize) -> &CellBox {
        &self.nodes[region].cells
    }

    pub(super) fn volume(&self, region: usize) -> f64 {
        (0..self.space.axes().len()).map(|axis| f64::from(self.cells(region).width(axis))).product()
    }

    pub(super) fn halve(&mut self, region: usize, axis: usize) -> Option<[usize; 2]> {
        let (halves, lower) = (self.cells(region).halves(axis)?, self.nodes.len());
        self.nodes[region].split = Some((axis, lower));
        self.nodes.extend(halves.map(|cells| Node { cells, split: None }));
        Some([lower, lower + 1])
    }

    /// The region that holds a point of the space.
    pub(super) fn locate(&self, point: &[f64]) -> usize {
        let mut node = 0;
        while let Some((axis, lower)) = self.nodes[node].split {
            let cell = self.space.axes()[axis].quantizer().cell(point[axis]);
            node = lower + usize::from(cell > self.cells(lower).last[axis]);
        }
        node
    }

    /// The reach to the regions that touch. A label has no neighbours.
    pub(super) fn touching(&self) -> Reach {
        self.space.axes().iter().map(|axis| u32::from(!axis.is_choice())).collect()
    }

    /// The other regions within reach, each with its *contact*: the places, in cells, whose readings fall in both.
    /// The greatest contact comes first.
    pub(super) fn neighbours(&self, region: usize, reach: &Reach) -> Vec<(usize, f64)> {
        let (own, axes) = (self.cells(region), self.space.axes());
        let most_apart = if axes.len() <= MOST_AXES_WITH_CORNERS { axes.len() } else { 1 };
        let shared = |node: usize, axis: usize| shared_cells(&axes[axis], axis, own, self.cells(node));
        let (mut open, mut found) = (SmallVec::<[_; 64]>::from_slice(&[(0, 0)]), Vec::new());
        while let Some((node, apart)) = open.pop() {
            let Some((axis, lower)) = self.nodes[node].split else {
                let contact = (0..axes.len()).map(|axis| f64::from(shared(node, axis) + reach[axis] as i32));
                found.extend((node != region).then(|| (node, contact.product())));
                continue;
            };
            for half in [lower, lower + 1].into_iter().filter(|&half| shared(half, axis) + reach[axis] as i32 > 0) {
                let apart = apart + usize::from(shared(half, axis) <= 0 && shared(node, axis) > 0);
                open.extend((apart <= most_apart).then_some((half, apart)));
            }
        }
        found.sort_by(|a: &(usize, f64), b| b.1.total_cmp(&a.1));
        found
    }

    /// The cells of a region that face a neighbour.
    pub(super) fn facing(&self, region: usize, neighbour: usize) -> CellBox {
        let (mut own, other) = (self.cells(region).clone(), self.cells(neighbour));
        for (index, axis) in self.space.axes().iter().enumerate() {
            let turn = nearest_turn(axis, index, &own, other);
            let within =
                |cell: u16| (i32::from(cell) + turn).clamp(own.first[index].into(), own.last[index].into()) as u16;
            (own.first[index], own.last[index]) = (within(other.first[index]), within(other.last[index]));
        }
        own
    }
}

/// The cells that two boxes share on an axis. It is 0 if they touch, and negative by the cells between them.
fn shared_cells(axis: &Axis, index: usize, a: &CellBox, b: &CellBox) -> i32 {
    shared_after(nearest_turn(axis, index, a, b), index, a, b)
}

/// The shift of `b` by a whole turn, or by none, that brings it nearest to `a`.
fn nearest_turn(axis: &Axis, index: usize, a: &CellBox, b: &CellBox) -> i32 {
    if !axis.is_periodic() {
        return 0;
    }
    let turn = axis.cells() as i32;
    [-turn, turn, 0].into_iter().max_by_key(|&shift| shared_after(shift, index, a, b)).unwrap_or(0)
}

fn shared_after(shift: i32, axis: usize, a: &CellBox, b: &CellBox) -> i32 {
    let [first, last] = [b.first[axis], b.last[axis]].map(|cell| i32::from(cell) + shift);
    last.min(a.last[axis].into()) - first.max(a.first[axis].into()) + 1
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn neighbours_are_the_regions_that_hold_a_cell_within_reach() {
        let space = Space::new([
            Axis::int("n", 0..=10),
            Axis::periodic("turn", 0.0..=1.0, 13),
            Axis::choice("side", ["a", "b"]),
        ]);
        let (mut mesh, mut regions) = Mesh::new(&space, &[REGION]);
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        while regions.len() < 60 {
            let place = rng.random_range(0..regions.len());
            if let Some(halves) = mesh.halve(regions[place], rng.random_range(0..3)) {
                regions.splice(place..=place, halves);
            }
        }
        let (splits, in_order) = mesh.preorder();
        let (again, renumbered) = Mesh::new(&space, &splits);
        assert_eq!(in_order, regions);
        assert!(regions.iter().map(|&it| mesh.cells(it)).eq(renumbered.iter().map(|&it| again.cells(it))));

        let cells_of = |region| {
            let CellBox { first, last } = mesh.cells(region);
            let along = |axis: usize| first[axis]..=last[axis];
            along(0).flat_map(move |n| along(1).flat_map(move |turn| along(2).map(move |side| [n, turn, side])))
        };
        let are_near = |a: [u16; 3], b: [u16; 3]| {
            a[0].abs_diff(b[0]) <= 1 && !(3..11).contains(&a[1].abs_diff(b[1])) && a[2] == b[2]
        };
        for &region in &regions {
            let is_near =
                |&other: &usize| other != region && cells_of(region).any(|a| cells_of(other).any(|b| are_near(a, b)));
            let found = mesh.neighbours(region, &[1, 2, 0].into_iter().collect()).into_iter().map(|it| it.0);
            assert_eq!(found.collect::<BTreeSet<_>>(), regions.iter().copied().filter(is_near).collect());
        }
    }
}
