//! Greedy packing, and local edits of a packing.

use super::{Item, Packing, Stock};

/// Caps on the swaps in a row and on the items dropped by density alone, which keep an edit local and quick.
const MAX_SWAPS: usize = 8;
const MAX_TRIED_DROPS: usize = 8;
/// How many of the densest items left out are forced in, and how many of the least dense packed ones forced out.
const MARGINAL_ITEMS: usize = 3;

/// The items' numbers, sorted two ways.
#[derive(Clone, Debug, Default)]
pub(super) struct Orders {
    densest_first: Vec<usize>,
    lightest_first: Vec<usize>,
}

impl Orders {
    pub fn new(stock: &Stock) -> Self {
        Self::default().extended_to(stock.items())
    }

    /// Takes in the items past those that it has. The sorts are stable, and quick on what is already in order.
    fn extended_to(&self, items: &[Item]) -> Self {
        let extended = |order: &[usize]| order.iter().copied().chain(order.len()..items.len()).collect::<Vec<_>>();
        let (mut densest_first, mut lightest_first) = (extended(&self.densest_first), extended(&self.lightest_first));
        densest_first.sort_by(|&a, &b| items[a].densest_first(items[b]));
        lightest_first.sort_by_key(|&number| items[number].weight);
        Self { densest_first, lightest_first }
    }
}

/// All the items of one instance, ready to be packed.
pub(super) struct Draft {
    items: Vec<Item>,
    first_new: usize,
    capacity: u32,
    orders: Orders,
}

/// A packing under edit.
#[derive(Clone)]
struct Load {
    is_packed: Vec<bool>,
    /// Negative while it is too heavy.
    room: i64,
    value: i64,
}

impl Draft {
    pub fn new(stock: &Stock, orders: &Orders, new: &[Item]) -> Self {
        let items = [stock.items(), new].concat();
        Self { first_new: stock.items().len(), capacity: stock.capacity(), orders: orders.extended_to(&items), items }
    }

    pub fn greedy(&self) -> Packing {
        let mut load = self.empty();
        self.fill(&mut load, None);
        Packing::new(load.is_packed)
    }

    /// A packing that fits, and is worth at least as much as `packing` if that fits.
    pub fn repaired(&self, packing: &Packing) -> Packing {
        let mut best = self.empty();
        packing.items().for_each(|number| self.toggle(&mut best, number));
        self.settle(&mut best, None);
        let old = self.orders.densest_first.iter().copied().filter(|&number| number < self.first_new);
        let left_out = old.clone().filter(|&number| !best.is_packed[number]).take(MARGINAL_ITEMS);
        let packed = old.rev().filter(|&number| best.is_packed[number]).take(MARGINAL_ITEMS);
        let tried: Vec<usize> = (self.first_new..self.items.len()).chain(left_out).chain(packed).collect();
        for number in tried.into_iter().filter(|&number| self.items[number].weight <= self.capacity) {
            let mut trial = best.clone();
            self.toggle(&mut trial, number);
            self.settle(&mut trial, Some(number));
            if trial.value > best.value {
                self.settle(&mut trial, None);
                best = trial;
            }
        }
        Packing::new(best.is_packed)
    }

    fn empty(&self) -> Load {
        Load { is_packed: vec![false; self.items.len()], room: self.capacity.into(), value: 0 }
    }

    fn weight(&self, number: usize) -> i64 {
        self.items[number].weight.into()
    }

    fn value(&self, number: usize) -> i64 {
        self.items[number].value.into()
    }

    fn toggle(&self, load: &mut Load, number: usize) {
        load.is_packed[number] ^= true;
        let sign = if load.is_packed[number] { 1 } else { -1 };
        load.room -= sign * self.weight(number);
        load.value += sign * self.value(number);
    }

    /// Makes the load fit and improves it, leaving the `pinned` item as it is.
    fn settle(&self, load: &mut Load, pinned: Option<usize>) {
        self.shed(load, pinned);
        self.fill(load, pinned);
        for _ in 0..MAX_SWAPS {
            let Some(swap) = self.best_swap(load, pinned) else { break };
            swap.into_iter().for_each(|number| self.toggle(load, number));
            self.fill(load, pinned);
        }
    }

    fn fill(&self, load: &mut Load, pinned: Option<usize>) {
        for &number in &self.orders.densest_first {
            if self.weight(number) <= load.room && !load.is_packed[number] && Some(number) != pinned {
                self.toggle(load, number);
            }
        }
    }

    /// Drops a run of the least dense items, and then the one least valuable item that frees enough. The run has
    /// the length that loses least.
    fn shed(&self, load: &mut Load, pinned: Option<usize>) {
        if load.room >= 0 {
            return;
        }
        let droppable = |number: &usize| load.is_packed[*number] && Some(*number) != pinned;
        let packed: Vec<usize> = self.orders.densest_first.iter().rev().copied().filter(droppable).collect();
        let mut runs = Vec::new();
        let (mut excess, mut lost) = (-load.room, 0);
        for &number in &packed {
            runs.push((runs.len(), excess, lost));
            (excess, lost) = (excess - self.weight(number), lost + self.value(number));
            if excess <= 0 {
                break;
            }
        }
        let ways = runs.iter().rev().take(MAX_TRIED_DROPS).flat_map(|&(run, excess, lost)| {
            let enough = packed[run..].iter().filter(move |&&last| self.weight(last) >= excess);
            enough.map(move |&last| (lost + self.value(last), run, last))
        });
        if let Some((_, run, last)) = ways.min() {
            packed[..run].iter().chain([&last]).for_each(|&number| self.toggle(load, number));
        }
    }

    /// The item to take out and the item to put in that gain most, if any gain.
    fn best_swap(&self, load: &Load, pinned: Option<usize>) -> Option<[usize; 2]> {
        let lightest_first = |packed: bool| {
            let order = self.orders.lightest_first.iter().copied();
            order.filter(move |&number| load.is_packed[number] == packed && Some(number) != pinned)
        };
        let mut outside = lightest_first(false).peekable();
        let (mut best, mut best_gain, mut dearest_that_fits) = (None, 0, None);
        for taken_out in lightest_first(true) {
            while let Some(next) = outside.next_if(|&next| self.weight(next) <= load.room + self.weight(taken_out)) {
                dearest_that_fits = dearest_that_fits.filter(|&it| self.value(it) >= self.value(next)).or(Some(next));
            }
            if let Some(put_in) = dearest_that_fits.filter(|&it| self.value(it) - self.value(taken_out) > best_gain) {
                (best, best_gain) = (Some([taken_out, put_in]), self.value(put_in) - self.value(taken_out));
            }
        }
        best
    }
}
