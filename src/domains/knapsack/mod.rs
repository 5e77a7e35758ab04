//! The 0-1 knapsack, with new items whose weights and values may lie anywhere in given ranges.
//!
//! A [`Stock`] holds the items that never change. [`Knapsack`] is the domain, [`NewItems`] its instance and [`Packing`]
//! its plan. The similarity of two packings is the Jaccard index of their items.
//!
//! ```
//! use planlib::{Domain, domains::knapsack::{Experiment, Item, Knapsack, NewItems}};
//!
//! let knapsack = Knapsack::thesis(Experiment::TwoAxes);
//! let found = NewItems::new(&[Item { weight: 11, value: 60 }]);
//! let packing = knapsack.solve(&found).unwrap();
//! // The new item, numbered after the stock's 21, takes the place of the sunglasses.
//! assert!(packing.contains(21) && !packing.contains(11));
//! assert_eq!(knapsack.cost(&packing, &found), Some(-1070.0));
//! assert_eq!(knapsack.cost(knapsack.old_packing(), &found), Some(-1030.0));
//! ```

mod error;
mod new_items;
mod packing;
mod pisinger;
mod problem;
mod repair;
mod solver;
mod stock;
mod thesis;
mod totals;

pub use error::KnapsackError;
pub use new_items::{ItemRange, NewItems};
pub use packing::Packing;
pub use problem::Knapsack;
pub use stock::{Item, Stock};
pub use thesis::Experiment;

/// The most items in a stock.
pub const MAX_ITEMS: usize = 1 << 16;
/// The most new items. Each takes two axes.
pub const MAX_NEW_ITEMS: usize = crate::limits::MAX_AXES / 2;
/// The greatest capacity that a stock's items can fill. The solver keeps eight bytes for each unit.
pub const MAX_CAPACITY: u64 = 1 << 24;
/// The greatest product of a stock's items and the capacity that they can fill. The solver keeps a bit for each.
pub const MAX_TABLE_BITS: u64 = 1 << 31;
