//! The plans of an image, where they lie.

use crate::runtime::{ArrayElement, NumberType};

#[derive(Clone, Copy)]
pub(super) struct Plans<'a> {
    /// The start and end of each plan's encoding in `data`.
    pub(super) spans: &'a [[u32; 2]],
    /// The start of each plan's array in `data`, its rows and its columns. Empty unless the plans are arrays.
    pub(super) arrays: &'a [u32],
    pub(super) number_code: u32,
    pub(super) data: &'a [u8],
}

impl<'a> Plans<'a> {
    pub(super) fn bytes(&self, index: usize) -> Option<&'a [u8]> {
        let &[start, end] = self.spans.get(index)?;
        self.data.get(u32::from_le(start) as usize..u32::from_le(end) as usize)
    }

    #[inline]
    pub(super) fn array(&self, index: usize) -> Option<PlanArray<'a>> {
        let &[start, rows, columns] = self.arrays.as_chunks().0.get(index)?;
        let (start, rows, columns) =
            (u32::from_le(start) as usize, u32::from_le(rows) as usize, u32::from_le(columns) as usize);
        let number_type = NumberType::from_code(self.number_code)?;
        let bytes = self.data.get(start..)?.get(..rows.checked_mul(columns)?.checked_mul(number_type.size())?)?;
        let is_usable = start.is_multiple_of(number_type.size()) && cfg!(target_endian = "little");
        is_usable.then_some(PlanArray { number_type, rows, columns, bytes })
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
    #[inline]
    pub fn numbers<T: ArrayElement>(&self) -> Option<&'a [T]> {
        bytemuck::try_cast_slice(self.bytes).ok().filter(|_| T::TYPE == self.number_type)
    }
}
