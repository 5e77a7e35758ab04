//! What a problem measures of a packing.

use super::{Knapsack, Packing};

/// All that `cost` needs of a packing.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub stock_weight: u64,
    pub stock_value: u64,
    /// A bit for each new item that is packed.
    pub new_items: u32,
}

impl Packing {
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
