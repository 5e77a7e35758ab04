//! The knapsack of Holder 2016, section 4.2.

use super::{Item, ItemRange, Knapsack, Stock};

const CAPACITY: u32 = 400;

/// Table 4.1: name, weight and value. The text speaks of 22 items, but the table has 21.
const TABLE: [(&str, u32, u32); 21] = [
    ("apple", 39, 40),
    ("banana", 27, 60),
    ("beer", 52, 10),
    ("camera", 32, 30),
    ("cheese", 23, 30),
    ("compass", 13, 35),
    ("glucose", 15, 60),
    ("map", 9, 150),
    ("note-case", 22, 80),
    ("sandwich", 50, 160),
    ("socks", 4, 50),
    ("sunglasses", 7, 20),
    ("suntan cream", 11, 70),
    ("t-shirt", 24, 15),
    ("tin", 68, 45),
    ("towel", 18, 12),
    ("trousers", 48, 10),
    ("umbrella", 73, 40),
    ("water", 153, 200),
    ("waterproof overclothes", 43, 75),
    ("waterproof trousers", 42, 70),
];

/// The spaces of the thesis's knapsack experiments (Holder 2016, sections 4.2.1 to 4.2.4).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Experiment {
    /// One new item of weight and value 1 to 100: the 10,000 points of figure 4.6, most of them alike.
    WholeMap,
    /// One new item of weight 1 to 20 and value 50 to 70: 420 points.
    TwoAxes,
    /// Two new items of weight 14 to 24 and value 30 to 40: 14,641 points.
    FourAxes,
    /// Two new items with the ranges of [`TwoAxes`](Self::TwoAxes): 176,400 points.
    FourAxesWide,
    /// Four new items of weight 16 to 20 and value 31 to 35: 390,625 points.
    EightAxes,
    /// Four new items of weight 15 to 20 and value 31 to 35: 810,000 points.
    EightAxesWide,
}

impl Stock {
    /// The 21 items of table 4.1 in Holder 2016, with a capacity of 400.
    pub fn thesis() -> Self {
        Self { items: TABLE.map(|(_, weight, value)| Item { weight, value }).into(), capacity: CAPACITY }
    }

    /// The names of the items in [`thesis`](Self::thesis).
    pub fn thesis_names() -> [&'static str; 21] {
        TABLE.map(|(name, ..)| name)
    }
}

impl Knapsack {
    /// The [thesis's stock](Stock::thesis), with the new items of one of its experiments.
    pub fn thesis(experiment: Experiment) -> Self {
        let (count, weight, value) = match experiment {
            Experiment::WholeMap => (1, 1..=100, 1..=100),
            Experiment::TwoAxes => (1, 1..=20, 50..=70),
            Experiment::FourAxes => (2, 14..=24, 30..=40),
            Experiment::FourAxesWide => (2, 1..=20, 50..=70),
            Experiment::EightAxes => (4, 16..=20, 31..=35),
            Experiment::EightAxesWide => (4, 15..=20, 31..=35),
        };
        Self::with_ranges(Stock::thesis(), vec![ItemRange { weight, value }; count])
    }
}
