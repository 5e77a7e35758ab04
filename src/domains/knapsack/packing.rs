use serde::{Deserialize, Serialize};
use std::{fmt, sync::OnceLock};

use super::Knapsack;

/// Which items go into the knapsack: the stock's are numbered from 0, and the new ones after them.
///
/// It is stored as one bit an item.
///
/// ```
/// let packing = planlib::domains::knapsack::Packing::new([true, false, true]);
/// assert_eq!(packing.items().collect::<Vec<_>>(), [0, 2]);
/// ```
#[derive(Clone, Serialize, Deserialize)]
pub struct Packing {
    /// The last byte is never zero, so that equal packings have equal bytes.
    packed: Vec<u8>,
    /// The totals in the first problem that asked for them, with its fingerprint.
    #[serde(skip)]
    totals: OnceLock<(u64, Option<Totals>)>,
}

/// All that `cost` needs of a packing.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub stock_weight: u64,
    pub stock_value: u64,
    /// A bit for each new item that is packed.
    pub new_items: u32,
}

impl Packing {
    /// A packing from a flag for each item in turn. Items past the last flag stay out.
    pub fn new(is_packed: impl IntoIterator<Item = bool>) -> Self {
        let mut packed = Vec::new();
        for (item, _) in is_packed.into_iter().enumerate().filter(|&(_, is_packed)| is_packed) {
            packed.resize(item / 8 + 1, 0);
            packed[item / 8] |= 1 << (item % 8);
        }
        Self { packed, totals: OnceLock::new() }
    }

    /// Whether the item with this number is packed.
    pub fn contains(&self, item: usize) -> bool {
        self.packed.get(item / 8).is_some_and(|byte| byte >> (item % 8) & 1 == 1)
    }

    /// The numbers of the packed items, in rising order.
    pub fn items(&self) -> impl Iterator<Item = usize> + '_ {
        let bytes = self.packed.iter().enumerate();
        bytes.flat_map(|(index, &byte)| set_bits(byte.into()).map(move |bit| 8 * index + bit))
    }

    /// The items in both, as a share of those in either. Two empty packings are the same.
    pub(super) fn shared_items(&self, other: &Self) -> f64 {
        let both: u32 = self.packed.iter().zip(&other.packed).map(|(a, b)| (a & b).count_ones()).sum();
        let either = self.packed.iter().chain(&other.packed).map(|byte| byte.count_ones()).sum::<u32>() - both;
        if either == 0 { 1.0 } else { f64::from(both) / f64::from(either) }
    }

    /// `None` if it packs an item that the problem does not have.
    #[inline]
    pub(super) fn totals(&self, knapsack: &Knapsack) -> Option<Totals> {
        let (fingerprint, totals) = self.totals.get_or_init(|| (knapsack.fingerprint, self.add_up(knapsack)));
        if *fingerprint == knapsack.fingerprint { *totals } else { self.add_up(knapsack) }
    }

    #[cold]
    fn add_up(&self, knapsack: &Knapsack) -> Option<Totals> {
        let (stock, mut totals) = (knapsack.stock().items(), Totals::default());
        for number in self.items() {
            match stock.get(number) {
                Some(item) => {
                    totals.stock_weight += u64::from(item.weight);
                    totals.stock_value += u64::from(item.value);
                }
                None if number - stock.len() < knapsack.ranges().len() => {
                    totals.new_items |= 1 << (number - stock.len());
                }
                None => return None,
            }
        }
        Some(totals)
    }
}

/// The places of the bits that are set, lowest first.
#[inline]
pub(super) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits.checked_sub(1)?;
        Some(lowest)
    })
}

impl PartialEq for Packing {
    fn eq(&self, other: &Self) -> bool {
        self.items().eq(other.items())
    }
}

impl Eq for Packing {}

impl fmt::Debug for Packing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.items()).finish()
    }
}
