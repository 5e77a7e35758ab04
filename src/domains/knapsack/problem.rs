use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::RangeInclusive,
    sync::OnceLock,
};

use super::{
    Item, ItemRange, KnapsackError, MAX_NEW_ITEMS, NewItems, Packing, Stock,
    packing::set_bits,
    repair::{Draft, Orders},
    solver::Table,
};
use crate::{Axis, Domain, Region, Space, WorldId};

/// A knapsack for which new items turn up: the [`Domain`], its solver and its online baselines.
///
/// The axes are `weight` and `value`. With several new items they are `weight1`, `value1`, `weight2` and so on. The
/// cost of a packing is its value, negated.
///
/// ```
/// use planlib::{Domain, domains::knapsack::{Item, ItemRange, Knapsack, Stock}};
///
/// let stock = Stock::new([Item { weight: 4, value: 50 }, Item { weight: 5, value: 40 }], 10)?;
/// let knapsack = Knapsack::new(stock).with_new_items([ItemRange { weight: 1..=10, value: 1..=99 }])?;
/// let instance = knapsack.instance(&[6.0, 45.0]);
/// let packing = knapsack.solve(&instance).unwrap();
/// assert_eq!(packing.items().collect::<Vec<_>>(), [0, 2]);
/// assert_eq!(knapsack.cost(&packing, &instance), Some(-95.0));
/// # Ok::<(), planlib::domains::knapsack::KnapsackError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Knapsack {
    stock: Stock,
    ranges: Vec<ItemRange>,
    world: WorldId,
    /// The world in one word, which `cost` can afford to compare.
    pub(super) fingerprint: u64,
    // These wait for their first use, which on a controller never comes.
    table: OnceLock<Table>,
    orders: OnceLock<Orders>,
    old_packing: OnceLock<Packing>,
}

impl Knapsack {
    /// One new item, whose weight and value run from 1 to the greatest in the stock.
    pub fn new(stock: Stock) -> Self {
        let up_to = |measure: fn(&Item) -> u32| 1..=stock.items().iter().map(measure).fold(1, u32::max);
        let range = ItemRange { weight: up_to(|item| item.weight), value: up_to(|item| item.value) };
        Self::with_ranges(stock, vec![range])
    }

    pub(super) fn with_ranges(stock: Stock, ranges: Vec<ItemRange>) -> Self {
        let world = WorldId::new("planlib.knapsack/1", &(&stock, ranges.len() as u64));
        let fingerprint = BuildHasherDefault::<DefaultHasher>::new().hash_one(world);
        Self {
            stock,
            ranges,
            world,
            fingerprint,
            table: OnceLock::new(),
            orders: OnceLock::new(),
            old_packing: OnceLock::new(),
        }
    }

    /// Sets the new items that turn up at once, 1 to [`MAX_NEW_ITEMS`], each with its own ranges.
    ///
    /// # Errors
    /// If there are none or too many, or the ranges do not make a valid space.
    pub fn with_new_items(self, ranges: impl Into<Vec<ItemRange>>) -> Result<Self, KnapsackError> {
        let ranges = ranges.into();
        if !(1..=MAX_NEW_ITEMS).contains(&ranges.len()) {
            return Err(KnapsackError::NewItemCount(ranges.len()));
        }
        let knapsack = Self::with_ranges(self.stock, ranges);
        knapsack.space().validate().map_err(KnapsackError::Ranges)?;
        Ok(knapsack)
    }

    /// The items that never change, and the capacity.
    pub fn stock(&self) -> &Stock {
        &self.stock
    }

    /// The ranges of each new item.
    pub fn ranges(&self) -> &[ItemRange] {
        &self.ranges
    }

    /// A packing of the greatest value, or `None` for another number of new items than this problem has.
    ///
    /// The first call fills a table for the stock by dynamic programming, in time items × capacity. Each call then
    /// tries every subset of the new items beside the best of the stock in the room that is left.
    pub fn solve(&self, instance: &NewItems) -> Option<Packing> {
        Some(self.table().solve(&self.stock, self.checked(instance)?))
    }

    /// The best packing of the stock alone. It stays feasible, so it is the baseline of keeping the old plan.
    pub fn old_packing(&self) -> &Packing {
        self.old_packing.get_or_init(|| self.table().solve(&self.stock, &[]))
    }

    /// The thesis's online repair (Holder 2016, section 4.2.2): goes through all the items by falling value per
    /// weight, and packs each that still fits.
    pub fn greedy(&self, instance: &NewItems) -> Option<Packing> {
        Some(self.draft(instance)?.greedy())
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::new(&self.stock))
    }

    fn draft(&self, instance: &NewItems) -> Option<Draft> {
        Some(Draft::new(&self.stock, self.orders.get_or_init(|| Orders::new(&self.stock)), self.checked(instance)?))
    }

    #[inline]
    fn checked<'a>(&self, instance: &'a NewItems) -> Option<&'a [Item]> {
        Some(instance.items()).filter(|items| items.len() == self.ranges.len())
    }
}

impl Domain for Knapsack {
    type Instance = NewItems;
    type Plan = Packing;

    fn world(&self) -> WorldId {
        self.world
    }

    fn space(&self) -> Space {
        Space::new(self.ranges.iter().zip(1..).flat_map(|(ItemRange { weight, value }, number): (_, usize)| {
            [("weight", weight), ("value", value)].map(|(name, range)| {
                let name = if self.ranges.len() == 1 { name.into() } else { format!("{name}{number}") };
                Axis::int(name, (*range.start()).into()..=(*range.end()).into())
            })
        }))
    }

    #[inline]
    fn instance(&self, point: &[f64]) -> NewItems {
        NewItems::at(point)
    }

    /// The packing's value, negated. After its first costing, this takes time in the number of new items alone.
    #[inline]
    fn cost(&self, packing: &Packing, instance: &NewItems) -> Option<f64> {
        let (new, totals) = (self.checked(instance)?, packing.totals(self)?);
        let (mut weight, mut value) = (totals.stock_weight, totals.stock_value);
        for item in set_bits(totals.new_items).map(|number| new[number]) {
            weight += u64::from(item.weight);
            value += u64::from(item.value);
        }
        (weight <= self.stock.capacity().into()).then_some(-(value as i64) as f64)
    }

    /// Exact: a packing holds if it fits when every new item is at its heaviest.
    fn holds_over(&self, packing: &Packing, region: &Region) -> bool {
        let heaviest: crate::Point = region.max().iter().map(|bound| bound.floor()).collect();
        region.min().iter().all(|&bound| bound >= 0.0) && self.cost(packing, &NewItems::at(&heaviest)).is_some()
    }

    /// Drops items until the packing fits, adds and swaps single items, and tries each new item, and the few items
    /// at the margin of density, in and out.
    fn repair(&self, packing: &Packing, instance: &NewItems) -> Option<Packing> {
        packing.totals(self)?;
        Some(self.draft(instance)?.repaired(packing))
    }

    /// The items in both packings, as a share of those in either.
    fn similarity(&self, a: &Packing, b: &Packing) -> Option<f64> {
        Some(a.shared_items(b))
    }

    /// The corners of the map (Holder 2016, section 4.2.1): where a new item just fits in the place of one that is
    /// packed, and is worth as much. Only corners within the ranges of every new item count.
    fn landmarks(&self) -> Vec<Vec<f64>> {
        let packed: Vec<Item> = self.old_packing().items().map(|number| self.stock.items()[number]).collect();
        let slack = self.stock.capacity() - packed.iter().map(|item| item.weight).sum::<u32>();
        let all_contain = |axis: fn(&ItemRange) -> &RangeInclusive<u32>, number| {
            self.ranges.iter().all(|range| axis(range).contains(&number))
        };
        (packed.iter().map(|item| (item.weight + slack, item.value)))
            .filter(|&(weight, value)| all_contain(|it| &it.weight, weight) && all_contain(|it| &it.value, value))
            .map(|(weight, value)| [weight, value].map(f64::from).repeat(self.ranges.len()))
            .collect()
    }
}
