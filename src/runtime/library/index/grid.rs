//! The coarse grid that stands in for the top of the tree.

use alloc::vec::Vec;

use super::{Link, filled};
use crate::runtime::{LoadError, space::CellBox};

pub(super) const MAX_ENTRIES_PER_REGION: usize = 4;

/// One bit for each axis.
pub(super) type AxisSet = u32;

/// How the cells of one axis select an entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct GridAxis {
    /// Low bits of a cell that the grid ignores.
    pub(super) shift: u32,
    pub(super) stride: u32,
}

impl GridAxis {
    /// A cell's part of the index of its entry.
    #[inline(always)]
    pub(super) fn offset(self, cell: u16) -> u32 {
        u32::from(cell).wrapping_shr(self.shift) * self.stride
    }

    /// How many steps along the grid lie this many cells beyond the start of an entry.
    #[inline(always)]
    pub(super) fn further(self, cells: u16) -> usize {
        usize::from(cells) >> self.shift
    }
}

pub(super) struct Grid {
    pub(super) axes: Vec<GridAxis>,
    pub(super) entries: Vec<Link>,
}

/// The entries along an axis.
pub(in crate::runtime::library) fn steps(last_cell: u16, shift: u8) -> usize {
    (usize::from(last_cell) >> shift) + 1
}

impl Grid {
    /// A grid to be filled.
    pub(super) fn new(whole: &CellBox, shifts: &[u8], regions: usize) -> Result<Self, LoadError> {
        let mut len = 1usize;
        let axes = whole.last.iter().zip(shifts).map_while(|(&last, &shift)| {
            let axis = GridAxis { shift: shift.into(), stride: len as u32 };
            len = len.saturating_mul((axis.shift <= u16::BITS).then(|| steps(last, shift))?);
            Some(axis)
        });
        let axes: Vec<_> = axes.collect();
        if shifts.len() != whole.last.len() || axes.len() != shifts.len() || len > MAX_ENTRIES_PER_REGION * regions {
            return Err(LoadError::corrupt("the grid does not fit the axes, or has too many entries"));
        }
        Ok(Self { axes, entries: filled(len)? })
    }

    /// Writes the link to every entry of a box: `entry`, and those beyond it along the axes in `wide`.
    #[inline(always)]
    pub(super) fn fill(&mut self, link: Link, entry: usize, wide: AxisSet, first: &[u16], last: &[u16]) {
        if wide == 0 { self.entries[entry] = link } else { self.fill_wide(link, entry, wide, first, last) }
    }

    fn fill_wide(&mut self, link: Link, mut entry: usize, wide: AxisSet, first: &[u16], last: &[u16]) {
        let axis = wide.ilog2() as usize;
        let along = self.axes[axis];
        for _ in 0..=along.further(last[axis] - first[axis]) {
            self.fill(link, entry, wide ^ 1 << axis, first, last);
            entry += along.stride as usize;
        }
    }
}
