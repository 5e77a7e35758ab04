use super::{MAX_CAPACITY, MAX_ITEMS, MAX_NEW_ITEMS, MAX_TABLE_BITS};
use crate::SpaceError;

/// Why a [`Stock`](super::Stock) or a [`Knapsack`](super::Knapsack) cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KnapsackError {
    /// The stock has no items, or too many.
    #[error("a stock needs 1 to {MAX_ITEMS} items, not {0}")]
    ItemCount(usize),
    /// There are no new items, or too many.
    #[error("there may be 1 to {MAX_NEW_ITEMS} new items, not {0}")]
    NewItemCount(usize),
    /// The exact solver's table would be too large.
    #[error(
        "{items} items and a capacity of {capacity} are too much for the exact solver, which takes a capacity of up \
         to {MAX_CAPACITY} and items × capacity of up to {MAX_TABLE_BITS}; give weights in a coarser unit"
    )]
    TooLarge {
        /// The items in the stock.
        items: usize,
        /// The knapsack's capacity.
        capacity: u32,
    },
    /// The new items' ranges do not make a valid space.
    #[error("in the ranges of the new items, {0}")]
    Ranges(SpaceError),
}
