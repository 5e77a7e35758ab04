//! A robot crosses a grid map from start to goal, and a round obstacle appears somewhere on it.
//!
//! The robot is a point that moves between the centres of free cells, which have whole coordinates. It steps to any
//! of eight neighbours: a diagonal step costs √2, and may not cut the corner of a wall. A path collides if any
//! point of it, between centres too, lies in the obstacle or on its rim.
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
