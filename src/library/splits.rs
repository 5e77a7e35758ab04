//! The stored form of the regions: a binary tree of splits, written in preorder, one byte a node.

use alloc::vec;

use crate::{Space, space::CellBox};

/// A node that is a region. Any other byte is the axis along which the node's box is halved.
pub(crate) const REGION: u8 = u8::MAX;

/// The box of each region, in stored order, from splits that the index has already checked.
pub(super) fn region_boxes<'a>(space: &Space, splits: &'a [u8]) -> impl Iterator<Item = CellBox> + use<'a> {
    let mut pending = vec![CellBox::whole(space)];
    splits.iter().filter_map(move |&axis| {
        let cells = pending.pop()?;
        if axis == REGION {
            return Some(cells);
        }
        let [lower, upper] = cells.halves(axis.into())?;
        pending.extend([upper, lower]);
        None
    })
}
