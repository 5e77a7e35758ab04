//! From a point to its region's short list: a coarse grid, then a packed R-tree.
//!
//! Regions never overlap, so neither do the children of a node, and a query makes one descent with no stack. A node
//! keeps only its children's upper corners: in the order of the splits, the first child whose corner is at or above
//! the point holds it.

mod grid;
mod pack;
#[cfg(feature = "builder")]
mod shifts;

use alloc::{boxed::Box, vec::Vec};
use wide::i16x16;

use super::{LoadError, blob::filled, short_lists::ListOffset, splits::Nodes};
use crate::{
    Space,
    limits::MAX_AXES,
    space::{CellBox, Quantizer},
};

use grid::{Grid, GridAxis};
#[cfg(feature = "builder")]
pub(super) use shifts::choose_shifts;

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

#[derive(Clone, Debug)]
struct IndexedAxis {
    quantizer: Quantizer,
    grid: GridAxis,
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    axes: Box<[IndexedAxis]>,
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
        let axes =
            space.axes().iter().zip(grid.axes).map(|(axis, grid)| IndexedAxis { quantizer: axis.quantizer(), grid });
        Ok(Self { axes: axes.collect(), grid: grid.entries.into(), nodes: nodes.into() })
    }

    pub(super) fn grid_shifts(&self) -> Vec<u8> {
        self.axes.iter().map(|axis| axis.grid.shift as u8).collect()
    }

    /// The short list at a point, or `None` unless there are `count` axes and each accepts its value.
    ///
    /// Inlining this into the caller makes `count` a constant for arrays, tuples and structs, which unrolls every
    /// loop and keeps the cells in registers.
    #[inline(always)]
    pub(super) fn find(&self, count: usize, value: impl Fn(usize) -> f64) -> Option<ListOffset> {
        if count != self.axes.len() {
            return None;
        }
        let mut cells = [0; MAX_AXES];
        let cells = cells.get_mut(..count)?;
        let mut entry = 0;
        for (index, (cell, axis)) in cells.iter_mut().zip(&self.axes).enumerate() {
            let value = value(index);
            if !axis.quantizer.accepts(value) {
                return None;
            }
            *cell = axis.quantizer.cell(value);
            entry += (u32::from(*cell) >> (axis.grid.shift & 31)) * axis.grid.stride;
        }
        let mut link = *self.grid.get(entry as usize)?;
        while link < FIRST_LIST {
            link = self.child(link, cells)?;
        }
        Some(link - FIRST_LIST)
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

    pub(super) fn quantizer(&self, axis: usize) -> Option<&Quantizer> {
        Some(&self.axes.get(axis)?.quantizer)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.axes) + size_of_val(&*self.grid) + size_of_val(&*self.nodes)
    }
}
