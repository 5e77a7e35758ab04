//! Checks the splits, fills the grid and packs the nodes from the bottom up, all in one pass.

use alloc::vec::Vec;

use super::{
    FIRST_LIST, LANES, Link, filled,
    grid::{AxisSet, Grid},
    lane, node_reach,
};
use crate::runtime::{
    LoadError,
    library::{
        short_lists::ListOffset,
        splits::{Node, Nodes},
    },
    limits::MAX_AXES,
    space::CellBox,
};

const MAX_CHILDREN: usize = LANES + 1;

pub(super) struct Packer<'a> {
    stream: Nodes<'a>,
    lists: &'a [ListOffset],
    axes: usize,
    /// The box being read.
    first: [u16; MAX_AXES],
    last: [u16; MAX_AXES],
    /// The regions and nodes that have no parent yet, in order: `waiting` of them.
    links: Vec<[i16; 2]>,
    /// Their upper corners, in one row for each axis. A row is as long as `links`.
    corners: Vec<i16>,
    waiting: usize,
    nodes: Vec<i16>,
    /// The words of `nodes` that are written.
    used: usize,
    grid: &'a mut Grid,
}

impl<'a> Packer<'a> {
    /// Fills the grid, and returns the nodes.
    pub(super) fn pack(
        whole: &CellBox,
        stream: Nodes<'a>,
        regions: usize,
        lists: &'a [ListOffset],
        grid: &'a mut Grid,
    ) -> Result<Vec<i16>, LoadError> {
        let axes = whole.last.len();
        let mut last = [0; MAX_AXES];
        last[..axes].copy_from_slice(&whole.last);
        // Each level of splits keeps at most one node's children waiting. Copies run up to a node past the end.
        let levels: usize = whole.last.iter().map(|last| (u16::BITS - last.leading_zeros()) as usize).sum();
        let row = regions.min((levels + 1) * MAX_CHILDREN) + MAX_CHILDREN + 1;
        let (links, corners) = (filled(row)?, filled(axes * row)?);
        // A region takes at most a corner and a link. A node below another takes one more link, for 8 regions or more.
        let nodes = filled(regions * (axes + 2) + regions / 4 + node_reach(axes))?;
        let first = [0; MAX_AXES];
        let wide =
            (0..axes).filter(|&axis| u32::from(last[axis]) >> grid.axes[axis].shift > 0).map(|axis| 1 << axis).sum();
        let mut packer = Self { stream, lists, axes, first, last, links, corners, waiting: 0, nodes, used: 0, grid };
        if packer.cover(0, wide).is_none() || !packer.stream.is_finished() {
            return Err(LoadError::corrupt("the splits do not divide the space, or name a list that does not exist"));
        }
        packer.nodes.truncate(packer.used + node_reach(axes));
        Ok(packer.nodes)
    }

    /// Reads a subtree whose box is made of whole grid entries: `entry`, and more along the axes in `wide`.
    #[inline(always)]
    fn cover(&mut self, entry: usize, wide: AxisSet) -> Option<()> {
        let link = match self.stream.next()? {
            Node::Region(list) => FIRST_LIST + self.lists.get(list)?,
            Node::Split(axis) if wide >> axis & 1 == 1 => return self.cover_halves(axis, entry, wide),
            Node::Split(axis) => self.pack_subtree(axis)?,
        };
        self.grid.fill(link, entry, wide, &self.first, &self.last);
        Some(())
    }

    /// Each level uses up a bit of an axis, so this and `gather_halves` recurse at most 16 deep for each axis.
    fn cover_halves(&mut self, axis: usize, entry: usize, wide: AxisSet) -> Option<()> {
        let (first, last, along) = (*self.first.get(axis)?, self.last[axis], *self.grid.axes.get(axis)?);
        let cut = CellBox::cut_between(first, last)?;
        let wide_over = |cells: u16| wide ^ AxisSet::from(along.further(cells) == 0) << axis;
        self.last[axis] = cut - 1;
        self.cover(entry, wide_over(cut - 1 - first))?;
        (self.first[axis], self.last[axis]) = (cut, last);
        self.cover(entry + along.further(cut - first) * along.stride as usize, wide_over(last - cut))?;
        self.first[axis] = first;
        Some(())
    }

    #[inline(never)]
    fn pack_subtree(&mut self, axis: usize) -> Option<Link> {
        self.gather_halves(axis)?;
        let children = core::mem::take(&mut self.waiting);
        Some(self.write_node(0, children))
    }

    /// Reads a subtree below the grid, and leaves it waiting as at most one node's children.
    #[inline(always)]
    fn gather(&mut self) -> Option<()> {
        match self.stream.next()? {
            Node::Split(axis) => self.gather_halves(axis),
            Node::Region(list) => {
                *self.links.get_mut(self.waiting)? = words(FIRST_LIST + self.lists.get(list)?);
                for (axis, &cell) in self.last.iter().enumerate().take(self.axes) {
                    self.corners[axis * self.links.len() + self.waiting] = lane(cell);
                }
                self.waiting += 1;
                Some(())
            }
        }
    }

    fn gather_halves(&mut self, axis: usize) -> Option<()> {
        let (first, last) = (*self.first.get(axis)?, self.last[axis]);
        let cut = CellBox::cut_between(first, last)?;
        let lower = self.waiting;
        self.last[axis] = cut - 1;
        self.gather()?;
        let upper = self.waiting;
        (self.first[axis], self.last[axis]) = (cut, last);
        self.gather()?;
        self.first[axis] = first;
        if self.waiting - lower > MAX_CHILDREN {
            self.shrink(lower, upper);
        }
        Some(())
    }

    /// Makes a node of the larger half, until both halves fit in one. Large regions then stay near the top.
    #[inline(never)]
    fn shrink(&mut self, lower: usize, mut upper: usize) {
        while self.waiting - lower > MAX_CHILDREN {
            let (from, to) = if self.waiting - upper >= upper - lower { (upper, self.waiting) } else { (lower, upper) };
            // The node takes over its last child's corner, and moves down with whatever follows it.
            self.links[to - 1] = words(self.write_node(from, to - from));
            self.links.copy_within(to - 1..to + MAX_CHILDREN, from);
            for row in self.corners.chunks_exact_mut(self.links.len()) {
                row.copy_within(to - 1..to + MAX_CHILDREN, from);
            }
            self.waiting -= to - from - 1;
            upper = upper.min(from + 1);
        }
    }

    /// Copies have a full node's length, which takes no branch. The next copy overwrites the excess.
    #[inline(always)]
    fn write_node(&mut self, from: usize, children: usize) -> Link {
        let (start, corners) = (self.used, children - 1);
        let node = &mut self.nodes[start..start + node_reach(self.axes)];
        for axis in 0..self.axes {
            let row = &self.corners[axis * self.links.len() + from..][..LANES];
            node[axis * corners..][..LANES].copy_from_slice(row);
        }
        let links = self.links[from..from + MAX_CHILDREN].as_flattened();
        node[self.axes * corners..][..2 * MAX_CHILDREN].copy_from_slice(links);
        self.used += self.axes * corners + 2 * children;
        (start * LANES + corners - 1) as Link
    }
}

#[inline(always)]
fn words(link: Link) -> [i16; 2] {
    [link as i16, (link >> 16) as i16]
}
