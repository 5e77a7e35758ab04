//! The splits as a linked binary tree, which lives only while the index is packed.

use alloc::vec::{IntoIter, Vec};

use super::{FIRST_LIST, Link};
use crate::{
    library::{LoadError, short_lists::ListOffset, splits::REGION},
    limits::MAX_REGIONS,
    space::CellBox,
};

#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) axis: u8,
    /// Whether the split lies inside the node being packed.
    pub(super) inside_node: bool,
    /// The first cell of the upper half.
    pub(super) cut: u16,
    pub(super) regions: u32,
    /// The lower and upper halves: each a short list's link, or the index of a split.
    pub(super) halves: [Link; 2],
}

pub(super) struct Tree {
    pub(super) root: Link,
    pub(super) splits: Vec<Split>,
}

impl Tree {
    pub(super) fn parse(whole: &CellBox, bytes: &[u8], lists: Vec<ListOffset>) -> Result<Self, LoadError> {
        if !(1..=MAX_REGIONS).contains(&lists.len()) || bytes.len() != 2 * lists.len() - 1 {
            return Err(LoadError::corrupt("the number of regions is past the limit, or does not match the splits"));
        }
        let splits = Vec::with_capacity(lists.len() - 1);
        let mut parser = Parser { bytes: bytes.iter(), lists: lists.into_iter(), cells: whole.clone(), splits };
        match parser.subtree() {
            Some(root) if parser.bytes.len() == 0 => Ok(Self { root, splits: parser.splits }),
            _ => Err(LoadError::corrupt("the splits do not divide the space")),
        }
    }

    /// The split behind a link, unless it is a short list's.
    #[inline]
    pub(super) fn split(&self, link: Link) -> Option<Split> {
        self.splits.get(link as usize).copied()
    }
}

struct Parser<'a> {
    bytes: core::slice::Iter<'a, u8>,
    lists: IntoIter<ListOffset>,
    cells: CellBox,
    splits: Vec<Split>,
}

impl Parser<'_> {
    #[inline(always)]
    fn subtree(&mut self) -> Option<Link> {
        match *self.bytes.next()? {
            REGION => Some(FIRST_LIST + self.lists.next()?),
            axis => self.split(axis),
        }
    }

    /// Each call uses up a bit of an axis, so the recursion is at most 16 deep for each axis.
    fn split(&mut self, axis: u8) -> Option<Link> {
        let along = usize::from(axis);
        let (first, last) = (*self.cells.first.get(along)?, self.cells.last[along]);
        let cut = CellBox::cut_between(first, last)?;
        let lists_before = self.lists.len();
        self.cells.last[along] = cut - 1;
        let lower = self.subtree()?;
        (self.cells.first[along], self.cells.last[along]) = (cut, last);
        let upper = self.subtree()?;
        self.cells.first[along] = first;
        let regions = (lists_before - self.lists.len()) as u32;
        self.splits.push(Split { axis, inside_node: false, cut, regions, halves: [lower, upper] });
        Some(self.splits.len() as Link - 1)
    }
}
