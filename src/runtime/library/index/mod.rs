//! From a point to its region's short list: a coarse grid, then a packed R-tree.
//!
//! Regions never overlap, so neither do the children of a node, and a query makes one descent with no stack. A node
//! keeps only its children's upper corners: in the order of the splits, the first child whose corner is at or above
//! the point holds it.
//!
//! A general R-tree such as rstar's lets boxes overlap and change, so it tests children one at a time and must be ready
//! to go back. Here one vector compare for each axis tests 16 children, and the grid answers many queries alone.
//! `shifts` chooses the `grid`, `pack` makes the nodes, and `pair` finds the cells of two axes at once.

mod grid;
mod pack;
mod pair;
mod rows;
mod shifts;

use alloc::{boxed::Box, vec::Vec};
use wide::i16x16;

use super::{LoadError, blob::filled, short_lists::ListOffset, splits::Nodes};
use crate::runtime::{Axis, Space, limits::MAX_AXES, lookup::Quantizer, space::CellBox};

use grid::{Grid, GridAxis};
use pair::QuantizerPair;
pub(super) use {
    grid::steps,
    shifts::{Budget, choose_shifts},
};

/// Corners that one vector compare tests. The last child needs no corner, so a node has up to 17 children.
const LANES: usize = 16;

/// Points at a short list or at a node.
///
/// A node's link holds its offset in `Index::nodes` above four bits for its number of corners, less one.
type Link = u32;

/// Links from here up are short lists.
const FIRST_LIST: Link = 0xF000_0000;

/// Baseline x86-64 compares only signed lanes.
#[inline(always)]
fn lane(cell: u16) -> i16 {
    (cell ^ 0x8000) as i16
}

/// The words that a descent may read from the start of a node.
#[inline(always)]
fn node_reach(axes: usize) -> usize {
    axes * LANES + 2 * (LANES + 1)
}

/// Two neighbouring axes. An odd axis at the end is paired with itself.
#[derive(Clone, Debug)]
struct AxisPair {
    quantizers: QuantizerPair,
    grid: [GridAxis; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    quantizers: Box<[Quantizer]>,
    pairs: Box<[AxisPair]>,
    grid: Box<[Link]>,
    /// Nodes end to end, each as long as it needs: its corners by axis, then a two-word link for each child.
    nodes: Box<[i16]>,
}

impl Index {
    /// Checks the splits and packs them. `lists` has the offset of each short list, by its number.
    pub(super) fn new(
        space: &Space,
        stream: Nodes<'_>,
        regions: usize,
        grid_shifts: &[u8],
        lists: &[ListOffset],
    ) -> Result<Self, LoadError> {
        let whole = CellBox::whole(space);
        let mut grid = Grid::new(&whole, grid_shifts, regions)?;
        let nodes = pack::Packer::pack(&whole, stream, regions, lists, &mut grid)?;
        let quantizers: Box<[_]> = space.axes().iter().map(Axis::quantizer).collect();
        let pairs = (0..quantizers.len()).step_by(2).map(|first| {
            let pair = [first, (first + 1).min(quantizers.len() - 1)];
            AxisPair {
                quantizers: QuantizerPair::new(pair.map(|axis| quantizers[axis])),
                grid: pair.map(|axis| grid.axes[axis]),
            }
        });
        Ok(Self { pairs: pairs.collect(), quantizers, grid: grid.entries.into(), nodes: nodes.into() })
    }

    pub(super) fn grid_shifts(&self) -> Vec<u8> {
        self.pairs.iter().flat_map(|pair| pair.grid).take(self.quantizers.len()).map(|axis| axis.shift as u8).collect()
    }

    /// The short list at a point, or `None` unless there are `count` axes and each holds its value.
    ///
    /// Inlining this into the caller makes `count` a constant for arrays, tuples and structs, which unrolls every
    /// loop and keeps the cells in registers.
    #[inline(always)]
    pub(super) fn find(&self, count: usize, value: impl Fn(usize) -> f64) -> Option<ListOffset> {
        // Slices get the same on two axes, where the loops would be a quarter of the time.
        if count == 2 { self.find_among(2, value) } else { self.find_among(count, value) }
    }

    /// [`find`](Self::find) in half the code, for where speed does not matter.
    #[inline(always)]
    pub(super) fn find_among(&self, count: usize, value: impl Fn(usize) -> f64) -> Option<ListOffset> {
        let mut cells = [0; MAX_AXES];
        let mut link = self.enter(count, value, &mut cells)?;
        let cells = cells.get(..count)?;
        while link < FIRST_LIST {
            link = self.child(link, cells)?;
        }
        Some(link - FIRST_LIST)
    }

    /// Finds a point's cells, and its link in the grid.
    #[inline(always)]
    fn enter(&self, count: usize, value: impl Fn(usize) -> f64, cells: &mut [u16; MAX_AXES]) -> Option<Link> {
        if count != self.quantizers.len() {
            return None;
        }
        let pairs = self.pairs.get(..count.div_ceil(2))?;
        let mut entry = 0;
        for (index, (cells, pair)) in cells.as_chunks_mut().0.iter_mut().zip(pairs).enumerate() {
            let has_second = 2 * index + 1 < count;
            *cells = pair.quantizers.cells([value(2 * index), value(2 * index + usize::from(has_second))])?;
            entry += pair.grid[0].offset(cells[0]) + if has_second { pair.grid[1].offset(cells[1]) } else { 0 };
        }
        self.grid.get(entry as usize).copied()
    }

    #[inline(always)]
    fn child(&self, link: Link, cells: &[u16]) -> Option<Link> {
        let (start, corners) = (link as usize / LANES, link as usize % LANES + 1);
        let node = self.nodes.get(start..start + node_reach(cells.len()))?;
        let mut beyond = i16x16::ZERO;
        for (axis, &cell) in cells.iter().enumerate() {
            let bounds = i16x16::from_array(*node.get(axis * corners..)?.first_chunk()?);
            beyond |= i16x16::splat(lane(cell)).simd_gt(bounds);
        }
        // Lanes past the node's corners hold whatever follows them, so the last child's bit is set by hand.
        let child = (!beyond.to_bitmask() | 1 << corners).trailing_zeros() as usize;
        let &[low, high] = node.get(cells.len() * corners + 2 * child..)?.first_chunk()?;
        Some(u32::from(low as u16) | u32::from(high as u16) << 16)
    }

    pub(super) fn quantizers(&self) -> &[Quantizer] {
        &self.quantizers
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.quantizers)
            + size_of_val(&*self.pairs)
            + size_of_val(&*self.grid)
            + size_of_val(&*self.nodes)
    }
}
