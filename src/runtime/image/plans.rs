//! The plans of an image, where they lie.

use crate::runtime::{ArrayElement, NumberType};

#[derive(Clone, Copy)]
pub(super) struct Plans<'a> {
    /// The start and end of each plan's encoding in `data`.
    pub(super) spans: &'a [[u32; 2]],
    /// The start and end of each plan's array in `data`, and its rows. Empty unless the plans are arrays.
    pub(super) arrays: &'a [[u32; 3]],
    pub(super) number_code: u32,
    pub(super) data: &'a [u8],
}

impl<'a> Plans<'a> {
    pub(super) fn bytes(&self, index: usize) -> Option<&'a [u8]> {
        let [start, end] = self.spans.get(index)?.map(u32::from_le);
        self.data.get(start as usize..end as usize)
    }

    pub(super) fn array(&self, index: usize) -> Option<PlanArray<'a>> {
        let [start, end, rows] = self.arrays.get(index)?.map(u32::from_le);
        let (number_type, bytes) =
            (NumberType::from_code(self.number_code)?, self.data.get(start as usize..end as usize)?);
        let count = bytes.len() / number_type.size();
        let columns = count.checked_div(rows as usize).unwrap_or(0);
        let is_whole = (start as usize).is_multiple_of(super::layout::ALIGNMENT)
            && rows as usize * columns * number_type.size() == bytes.len();
        (is_whole && cfg!(target_endian = "little")).then_some(PlanArray {
            number_type,
            rows: rows as usize,
            columns,
            bytes,
        })
    }
}

/// A plan that is an array of numbers, in place in its image.
///
/// A `Vec<f64>` has a row for each number. A `Vec<[i16; 2]>` has two columns, and so has a list of structs of two
/// `i16`s, or of lists of two. A lone number or tuple is one row. A struct with one field counts as that field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanArray<'a> {
    /// The type of every number.
    pub number_type: NumberType,
    /// The number of rows.
    pub rows: usize,
    /// The numbers in each row.
    pub columns: usize,
    /// The numbers, row after row, aligned for their type.
    pub bytes: &'a [u8],
}

impl<'a> PlanArray<'a> {
    /// The numbers, row after row, if they are of type `T`.
    pub fn numbers<T: ArrayElement>(&self) -> Option<&'a [T]> {
        bytemuck::try_cast_slice(self.bytes).ok().filter(|_| T::TYPE == self.number_type)
    }
}
