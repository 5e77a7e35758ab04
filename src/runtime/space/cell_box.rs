use alloc::{vec, vec::Vec};
use smallvec::SmallVec;

use super::Space;

/// A box of cells, with both ends included.
///
/// Boxes are only ever halved at the roundest binary number inside them. A tree of splits is then known from its
/// axes alone, and its cuts line up with any coarse grid of power-of-two cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CellBox {
    pub(crate) first: SmallVec<[u16; 8]>,
    pub(crate) last: SmallVec<[u16; 8]>,
}

impl CellBox {
    pub(crate) fn whole(space: &Space) -> Self {
        // A `SmallVec` that grows would take a kilobyte of a microcontroller's flash.
        let last: Vec<_> = space.axes().iter().map(|axis| axis.cells().saturating_sub(1) as u16).collect();
        Self { first: vec![0; last.len()].into(), last: last.into() }
    }

    /// The number of cells along an axis.
    pub(crate) fn width(&self, axis: usize) -> u32 {
        u32::from(self.last[axis] - self.first[axis]) + 1
    }

    pub(crate) fn can_split(&self) -> bool {
        self.first != self.last
    }

    /// The first cell of the upper half of `first..=last`, unless that is a single cell.
    #[inline]
    pub(crate) fn cut_between(first: u16, last: u16) -> Option<u16> {
        let bit = (first ^ last).checked_ilog2()?;
        Some(last >> bit << bit)
    }

    /// The lower and upper halves along an axis, unless the box is one cell thick there.
    pub(crate) fn halves(&self, axis: usize) -> Option<[Self; 2]> {
        let cut = Self::cut_between(self.first[axis], self.last[axis])?;
        let (mut lower, mut upper) = (self.clone(), self.clone());
        lower.last[axis] = cut - 1;
        upper.first[axis] = cut;
        Some([lower, upper])
    }
}
