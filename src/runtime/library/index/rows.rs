//! Many points at once. They descend a level at a time, so no branch depends on how deep one of them lies.

use super::{FIRST_LIST, Index, Link, ListOffset, MAX_AXES};

const BLOCK: usize = 64;
/// Ends a descent, as a list does.
const NOT_FOUND: Link = Link::MAX;

impl Index {
    /// Gives `found` each whole row of `axes` numbers in turn, and what [`find`](Self::find) says of it.
    #[inline(always)]
    pub(in crate::runtime::library) fn find_rows(
        &self,
        axes: usize,
        numbers: &[f64],
        mut found: impl FnMut(&[f64], Option<ListOffset>),
    ) {
        let (mut cells, mut links, mut descending) = ([[0; MAX_AXES]; BLOCK], [0; BLOCK], [0; BLOCK]);
        for block in numbers.chunks(BLOCK * axes) {
            let mut count = 0;
            for (at, row) in (0..BLOCK).zip(block.chunks_exact(axes)) {
                links[at] = self.enter(axes, |axis| row[axis], &mut cells[at]).unwrap_or(NOT_FOUND);
                descending[count] = at;
                count += usize::from(links[at] < FIRST_LIST);
            }
            while count > 0 {
                for place in 0..core::mem::take(&mut count) {
                    let at = descending[place];
                    links[at] = self.child(links[at], &cells[at][..axes]).unwrap_or(NOT_FOUND);
                    descending[count] = at;
                    count += usize::from(links[at] < FIRST_LIST);
                }
            }
            for (row, &link) in block.chunks_exact(axes).zip(&links) {
                found(row, (link != NOT_FOUND).then(|| link - FIRST_LIST));
            }
        }
    }
}
