use smallvec::SmallVec;
use std::ops::RangeInclusive;

use super::{Item, MAX_NEW_ITEMS};
use crate::Features;

/// The weights and values that one new item may have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemRange {
    /// The item's first axis.
    pub weight: RangeInclusive<u32>,
    /// The item's second axis.
    pub value: RangeInclusive<u32>,
}

/// The items that have turned up: an instance of a [`Knapsack`](super::Knapsack), and the features to look it up by.
///
/// ```
/// use planlib::{Features, domains::knapsack::{Item, NewItems}};
///
/// let found = NewItems::new(&[Item { weight: 16, value: 31 }, Item { weight: 20, value: 35 }]);
/// assert_eq!(found.feature(2), 20.0);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewItems(SmallVec<[Item; MAX_NEW_ITEMS]>);

impl NewItems {
    /// These items. No packing is feasible if the problem has another number of new items.
    #[inline]
    pub fn new(items: &[Item]) -> Self {
        Self(SmallVec::from_slice(items))
    }

    /// The items at a point, or no items unless it is made of pairs of whole numbers that fit a `u32`.
    #[inline]
    pub(super) fn at(point: &[f64]) -> Self {
        match point.as_chunks() {
            (pairs, []) if point.iter().all(|&number| f64::from(number as u32) == number) => {
                Self(pairs.iter().map(|&[weight, value]| Item { weight: weight as u32, value: value as u32 }).collect())
            }
            _ => Self::new(&[]),
        }
    }

    /// The new items, which a [`Packing`](super::Packing) numbers after the stock's.
    #[inline]
    pub fn items(&self) -> &[Item] {
        &self.0
    }
}

impl Features for NewItems {
    #[inline]
    fn feature_count(&self) -> usize {
        2 * self.0.len()
    }

    #[inline]
    fn feature(&self, axis: usize) -> f64 {
        self.0.get(axis / 2).map_or(f64::NAN, |item| [item.weight, item.value][axis % 2].into())
    }
}
