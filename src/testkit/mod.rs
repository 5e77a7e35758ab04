//! Checks for your own domains, approximators and libraries, and proptest strategies for any [`Space`](crate::Space).
//!
//! A check is seeded, so it gives the same verdict each time. Its error is a [`Violation`], which names the broken
//! [`Law`] and gives a small case.
//!
//! Start with [`check_domain`], or [`DomainCheck`] for its settings. [`check_library`] checks what was built, and
//! [`check_approximator`] an approximator. [`points`] and [`regions`] serve properties of your own.
//!
//! ```
//! # #[cfg(feature = "domains")] {
//! use planlib::{domains::grid::Grid, testkit};
//!
//! let checked = testkit::check_domain(Grid::depot, Grid::solve)?;
//! assert!(checked.solver_calls <= 24);
//! # }
//! # Ok::<(), planlib::testkit::Violation>(())
//! ```

mod approximator;
mod domain;
mod library;
mod probes;
mod shrink;
mod strategies;
mod sweep;
mod values;
mod violation;

pub use approximator::{CheckedApproximator, check_approximator};
pub use domain::{CheckedDomain, DomainCheck, check_domain};
pub use library::{CheckedLibrary, check_library};
/// The version of proptest that [`points`] and [`regions`] are strategies for.
pub use proptest;
pub use strategies::{points, regions};
pub use violation::{Law, Violation};
