//! The exact solver.

use std::fmt;

use super::{Item, Packing, Stock, packing::set_bits};

/// The best packing of the stock alone, for every amount of room.
#[derive(Clone)]
pub(super) struct Table {
    /// The greatest value that fits each amount of room.
    best: Vec<u64>,
    /// A row of bits for each item: whether it betters what the items before it can do in that much room.
    betters: Vec<u64>,
}

impl Table {
    pub fn new(stock: &Stock) -> Self {
        let mut best = vec![0; stock.fillable() as usize + 1];
        let row_words = best.len().div_ceil(64);
        let mut betters = vec![0; stock.items().len() * row_words];
        for (item, row) in stock.items().iter().zip(betters.chunks_mut(row_words)) {
            for room in (item.weight as usize..best.len()).rev() {
                let with_item = best[room - item.weight as usize] + u64::from(item.value);
                if with_item > best[room] {
                    best[room] = with_item;
                    row[room / 64] |= 1 << (room % 64);
                }
            }
        }
        Self { best, betters }
    }

    /// Ties leave new items out and take the lightest of the stock's packings, so that plans hold widely.
    pub fn solve(&self, stock: &Stock, new: &[Item]) -> Packing {
        let (mut best_value, mut best_subset, mut stock_value) = (0, 0, 0);
        for subset in 0..1u32 << new.len() {
            let sum = |measure: fn(Item) -> u32| set_bits(subset).map(|bit| u64::from(measure(new[bit]))).sum::<u64>();
            let Some(room) = u64::from(stock.capacity()).checked_sub(sum(|item| item.weight)) else { continue };
            let of_stock = self.best[(room as usize).min(self.best.len() - 1)];
            let value = of_stock + sum(|item| item.value);
            if value > best_value {
                (best_value, best_subset, stock_value) = (value, subset, of_stock);
            }
        }
        let mut room = self.best.partition_point(|&value| value < stock_value);
        let mut is_packed = vec![false; stock.items().len()];
        for (number, row) in self.betters.chunks(self.best.len().div_ceil(64)).enumerate().rev() {
            if row[room / 64] >> (room % 64) & 1 == 1 {
                is_packed[number] = true;
                room -= stock.items()[number].weight as usize;
            }
        }
        Packing::new(is_packed.into_iter().chain((0..new.len()).map(|bit| best_subset >> bit & 1 == 1)))
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}
