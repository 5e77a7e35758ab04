//! A robot crosses a grid map from start to goal, and a round obstacle appears somewhere on it.
//!
//! The robot is a point that moves between the centres of free cells, which have whole coordinates. It steps to any
//! of eight neighbours: a diagonal step costs √2, and may not cut the corner of a wall. A path collides if any
//! point of it, between centres too, lies in the obstacle or on its rim.
//!
//! A [`Map`] holds the walls. [`Grid`] is the domain, [`Obstacle`] its instance and [`Path`] its plan. Most obstacles
//! change nothing and the rest make paths infeasible, so it is mostly a test of proofs and misses.
//!
//! - `holds_over` is exact: it measures from each straight run of the path to the box of centres. One call proves more
//!   than a clearance would, so there is none.
//! - `repair` searches a window of 5 cells around the obstacle, or of 16 if that has no way past, and then pulls the
//!   path taut. `repair_over` does the same past all the obstacles of a region.
//! - `similarity` is how near each path comes to 32 points of the other, and 0 at the largest obstacle's width.
//!
//! ```
//! use planlib::{Domain, domains::grid::{Grid, Map, Obstacle}};
//!
//! let grid = Grid::new(Map::from_fn(9, 5, |_| true)?, [0, 2], [8, 2])?;
//! let barrel = Obstacle { x: 4.0, y: 2.2, radius: 0.6 };
//! assert_eq!(grid.cost(grid.original_path(), &barrel), None);
//! let detour = grid.solve(&barrel).unwrap();
//! assert_eq!(grid.cost(&detour, &barrel), Some(6.0 + 2.0 * 2f64.sqrt()));
//! # Ok::<(), planlib::domains::grid::GridError>(())
//! ```

mod closeness;
mod error;
mod map;
mod movingai;
mod obstacle;
mod path;
mod problem;
mod repair;
mod run;
mod solver;
mod straighten;
mod track;
mod window;

pub use error::GridError;
pub use map::Map;
pub use movingai::{Scenario, Trip};
pub use obstacle::Obstacle;
pub use path::{Cell, Path};
pub use problem::Grid;

/// The most cells along a side of a map.
pub const MAX_SIDE: usize = 4096;
