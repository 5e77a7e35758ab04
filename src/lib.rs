//! Call a slow planner a few times offline, then look feasible, near-best plans up in nanoseconds.
//!
//! A controller needs only these:
//!
//! | Name | Is |
//! |---|---|
//! | [`PlanLibrary`] | a library on the heap: [`load`](PlanLibrary::load) it once, then [`lookup`](PlanLibrary::lookup) |
//! | [`LibraryView`] | the same from an image in flash, with no heap |
//! | [`Features`] | what a lookup takes: an array, a tuple or a struct of readings |
//! | [`Miss`] | why a lookup has no plan |
//! | [`PlanId`] | a plan's name, by which a control loop keeps it |
//! | [`WorldId`] | a hash of all that the plans rely on, which a load checks |
//!
//! To make a library, implement [`Domain`] over a [`Space`] of [axes](Axis), and hand it to a `Builder` with your
//! solver. The README has a whole domain, and the manual starts at `docs/overview.md`.
//!
//! ```
//! # #[cfg(feature = "domains")] {
//! use planlib::{Builder, Domain, PlanLibrary, domains::tsp::{Tour, Tsp}};
//!
//! let town = Tsp::random(8, 1)?;
//! let blob = Builder::new(&town, |new_stop| town.solve(new_stop)).solver_calls(20).build()?.library.to_bytes()?;
//!
//! let library = PlanLibrary::<Tour>::load(&blob, town.world(), &town.space())?;
//! assert_eq!(library.lookup(&[31, 58])?.order().len(), 9);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! With none, the crate is `no_std` and needs no heap: a [`LibraryView`] answers from an image in flash. Each feature
//! below `builder` implies it.
//!
//! | Feature | Adds |
//! |---|---|
//! | `alloc` | [`PlanLibrary`], [`Domain`] and the ready-made domains' plan types, still `no_std` |
//! | `builder` (default) | `Builder`, solvers, the approximators and `analysis` |
//! | `domains` (default) | tours, knapsacks, elevators and grid paths, with readers for their files |
//! | `network` | traffic engineering, with a linear program |
//! | `plot` | maps and loss curves as SVG |
//! | `svm` | the two approximators that use a support vector machine |
//! | `portfolio` | many solvers as one |
//! | `testkit` | checks for your own domains, approximators and libraries |
//! | `cli` | the `planlib` command |

#![cfg_attr(not(feature = "builder"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alloc")]
mod domain;
#[cfg(feature = "alloc")]
pub mod domains;
#[cfg_attr(not(feature = "builder"), allow(dead_code, unused_imports, reason = "only a build calls the constructors"))]
mod runtime;
#[cfg(any(feature = "domains", feature = "portfolio"))]
#[cfg_attr(not(feature = "domains"), allow(dead_code, reason = "the portfolio's reader uses a part"))]
mod text;

#[cfg(feature = "alloc")]
pub use domain::Domain;
pub use runtime::*;

#[cfg(feature = "builder")]
pub mod analysis;
#[cfg(feature = "builder")]
pub mod approx;
#[cfg(feature = "builder")]
mod builder;
#[cfg(feature = "builder")]
mod compile;
#[cfg(feature = "portfolio")]
pub mod portfolio;
#[cfg(feature = "builder")]
mod sampler;
#[cfg(feature = "builder")]
mod solver;
#[cfg(feature = "testkit")]
pub mod testkit;

#[cfg(all(feature = "builder", unix))]
pub use solver::command::{CommandInput, CommandOutput, CommandSolver, Exit};
#[cfg(feature = "builder")]
pub use {
    approx::{Approximator, Policy},
    builder::*,
    compile::*,
    sampler::*,
    solver::*,
};
/// The random number crates that [`Sampler::rng`] is built on.
#[cfg(feature = "builder")]
pub use {rand, rand_chacha};

/// Compiles and runs the examples in the manual.
#[cfg(all(doctest, feature = "domains"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/domains.md")]
    struct Domains;
    #[cfg(unix)]
    #[doc = include_str!("../docs/building.md")]
    struct Building;
    #[doc = include_str!("../docs/controller.md")]
    struct Controller;
    #[cfg(feature = "testkit")]
    #[doc = include_str!("../docs/testing.md")]
    struct Testing;
}
