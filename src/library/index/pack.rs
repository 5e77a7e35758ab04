//! Gathers the splits of a subtree, up to 16 at a time, into nodes.

use alloc::{boxed::Box, vec::Vec};

use super::{LANES, Link, lane, node_reach, tree::Tree};

pub(super) struct Packer {
    tree: Tree,
    axes: usize,
    nodes: Vec<i16>,
}

/// The node being written, and how many of its children are done.
struct Node {
    start: usize,
    corners: usize,
    children: usize,
}

impl Packer {
    pub(super) fn new(tree: Tree, axes: usize) -> Self {
        // Each split gives one corner and one link, and a node one more link.
        let nodes = Vec::with_capacity(tree.splits.len() * (axes + 3) + node_reach(axes));
        Self { tree, axes, nodes }
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Packs the subtree whose lower corner is `corner`, and returns its link in the index.
    #[inline]
    pub(super) fn pack(&mut self, subtree: Link, corner: &mut [u16]) -> Link {
        match self.tree.split(subtree) {
            Some(split) => self.pack_node(subtree, split.regions as usize - 1, corner),
            None => subtree,
        }
    }

    pub(super) fn finish(mut self) -> Box<[i16]> {
        drop(self.tree);
        self.nodes.resize(self.nodes.len() + node_reach(self.axes), 0);
        self.nodes.into_boxed_slice()
    }

    fn pack_node(&mut self, root: Link, splits: usize, corner: &mut [u16]) -> Link {
        if splits <= LANES {
            // Splits are in postorder, so a subtree's come just before its root.
            let root = root as usize;
            self.tree.splits[root + 1 - splits..=root].iter_mut().for_each(|split| split.inside_node = true);
        } else {
            self.mark_largest_splits(root);
        }
        let mut node = Node { start: self.nodes.len(), corners: splits.min(LANES), children: 0 };
        self.nodes.resize(node.start + node.corners * (self.axes + 2) + 2, 0);
        self.write_children(root, corner, &mut node);
        (node.start * LANES + node.corners - 1) as Link
    }

    /// Opens the child with the most regions until the node is full, which keeps the tree shallow.
    fn mark_largest_splits(&mut self, root: Link) {
        let mut children = [0u64; LANES + 1];
        children[0] = root.into();
        for opened in 0..LANES {
            let largest = (0..=opened).max_by_key(|&child| children[child]).unwrap_or(0);
            let split = &mut self.tree.splits[children[largest] as Link as usize];
            split.inside_node = true;
            let halves = split.halves;
            [children[largest], children[opened + 1]] = halves
                .map(|half| self.tree.split(half).map_or(0, |split| u64::from(split.regions) << 32 | u64::from(half)));
        }
    }

    fn write_children(&mut self, root: Link, corner: &mut [u16], node: &mut Node) {
        let split = self.tree.splits[root as usize];
        let axis = usize::from(split.axis);
        self.write_half(split.halves[0], corner, node);
        let start = core::mem::replace(&mut corner[axis], split.cut);
        for (axis, &cell) in corner.iter().enumerate() {
            self.nodes[node.start + axis * node.corners + node.children - 1] = lane(cell);
        }
        self.write_half(split.halves[1], corner, node);
        corner[axis] = start;
    }

    #[inline(always)]
    fn write_half(&mut self, half: Link, corner: &mut [u16], node: &mut Node) {
        if self.tree.split(half).is_some_and(|split| split.inside_node) {
            return self.write_children(half, corner, node);
        }
        let link = self.pack(half, corner);
        let at = node.start + self.axes * node.corners + 2 * node.children;
        self.nodes[at..at + 2].copy_from_slice(&[link as i16, (link >> 16) as i16]);
        node.children += 1;
    }
}
