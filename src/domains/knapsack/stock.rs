use serde::Serialize;
use std::cmp::Ordering;

use super::{KnapsackError, MAX_CAPACITY, MAX_ITEMS, MAX_TABLE_BITS};

/// Something that may be packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Item {
    /// How much of the capacity it takes.
    pub weight: u32,
    /// What packing it is worth.
    pub value: u32,
}

impl Item {
    /// Orders items by falling value per weight. Those that weigh nothing come first.
    pub(super) fn densest_first(self, other: Self) -> Ordering {
        let cross = |a: Self, b: Self| u64::from(a.value) * u64::from(b.weight);
        (self.weight != 0).cmp(&(other.weight != 0)).then(cross(other, self).cmp(&cross(self, other)))
    }
}

/// The items that never change, and the knapsack's capacity.
///
/// ```
/// use planlib::domains::knapsack::{Item, Stock};
///
/// let stock = Stock::new([Item { weight: 4, value: 50 }, Item { weight: 9, value: 150 }], 10)?;
/// assert_eq!(stock.items().len(), 2);
/// # Ok::<(), planlib::domains::knapsack::KnapsackError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Stock {
    pub(super) items: Vec<Item>,
    pub(super) capacity: u32,
}

impl Stock {
    /// A stock of 1 to [`MAX_ITEMS`] items, within [`MAX_CAPACITY`] and [`MAX_TABLE_BITS`].
    ///
    /// # Errors
    /// If it has no items, or is past one of those limits.
    pub fn new(items: impl Into<Vec<Item>>, capacity: u32) -> Result<Self, KnapsackError> {
        let stock = Self { items: items.into(), capacity };
        let (items, fillable) = (stock.items.len(), stock.fillable());
        check_item_count(items)?;
        if fillable > MAX_CAPACITY || items as u64 * fillable > MAX_TABLE_BITS {
            return Err(KnapsackError::TooLarge { items, capacity });
        }
        Ok(stock)
    }

    /// The items, in the order in which a [`Packing`](super::Packing) numbers them.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The most that a packing may weigh.
    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// The capacity, or the weight of all the items if that is less.
    pub(super) fn fillable(&self) -> u64 {
        self.items.iter().map(|item| u64::from(item.weight)).sum::<u64>().min(self.capacity.into())
    }
}

pub(super) fn check_item_count(count: usize) -> Result<(), KnapsackError> {
    if (1..=MAX_ITEMS).contains(&count) { Ok(()) } else { Err(KnapsackError::ItemCount(count)) }
}
