//! The travelling salesman, with new cities that may appear anywhere in an area.
//!
//! A [`Town`] holds the cities that never move. [`Tsp`] is the domain, [`NewCities`] its instance and [`Tour`] its
//! plan. Two tours are as similar as the share of legs that they have in common.
//!
//! ```
//! use planlib::{Domain, domains::tsp::{NewCities, Tsp}};
//!
//! let tsp = Tsp::random(20, 7)?;
//! let called_in = NewCities::new(&[[31.0, 58.0]]);
//! let solved = tsp.solve(&called_in).unwrap();
//! let patched = tsp.cheapest_insertion(&called_in).unwrap();
//! assert_eq!(solved.order().len(), 21);
//! assert!(tsp.cost(&solved, &called_in) <= tsp.cost(&patched, &called_in));
//! # Ok::<(), planlib::domains::tsp::TspError>(())
//! ```

mod area;
mod error;
mod legs;
mod metric;
mod new_cities;
mod problem;
mod solver;
mod tour;
mod town;
mod tsplib;

pub use area::Area;
pub(super) use area::onto_longitudes;
pub use error::TspError;
pub use metric::Metric;
pub use new_cities::NewCities;
pub use problem::{Route, Tsp};
pub use solver::EXACT_STOPS;
pub use tour::Tour;
pub use town::Town;

/// The most cities in a town.
pub const MAX_CITIES: usize = 65_000;
/// The most new cities. Each takes two axes.
pub const MAX_NEW_CITIES: usize = crate::limits::MAX_AXES / 2;
/// The greatest magnitude of a coordinate. Up to here, rounded distances are exact in an `f64`.
pub const MAX_COORDINATE: f64 = 1e15;
