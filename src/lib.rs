//! Call a slow planner a few times offline, then look feasible, near-best plans up in nanoseconds.

#![cfg_attr(not(feature = "builder"), no_std)]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

pub mod diversity;
mod domain;
#[cfg(feature = "domains")]
pub mod domains;
mod encoding;
#[cfg(feature = "domains")]
mod instances;
mod library;
pub mod limits;
mod space;
#[cfg(feature = "domains")]
mod text;
mod world;

pub use domain::Domain;
pub use library::{
    Alternatives, Audit, FORMAT_VERSION, LoadError, Miss, PlanId, PlanLibrary, PlanMap, Rate, SaveError,
};
pub use space::{Axis, AxisFault, AxisKind, Features, Number, Point, Region, Space, SpaceError};
pub use world::WorldId;

#[cfg(feature = "builder")]
pub mod analysis;
#[cfg(feature = "builder")]
pub mod approx;
#[cfg(feature = "builder")]
mod builder;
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
    builder::{Builder, Built, CompileEnd, RecentCalls, Report, SamplingEnd},
    sampler::{BuildError, JournalError, Outcome, Pool, Progress, Sample, Sampler, Stage},
    solver::{Call, Cancellation, Fallible, PerThread, Run, Solver, SolverError, Step},
};
/// The random number crates that [`Sampler::rng`] is built on.
#[cfg(feature = "builder")]
pub use {rand, rand_chacha};

/// Compiles and runs the examples in the manual.
#[cfg(all(doctest, feature = "domains"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/approximators.md")]
    struct Approximators;
    #[doc = include_str!("../docs/domains.md")]
    struct Domains;
    #[doc = include_str!("../docs/control-loops.md")]
    struct ControlLoops;
    #[doc = include_str!("../docs/tuning.md")]
    struct Tuning;
    #[cfg(feature = "testkit")]
    #[doc = include_str!("../docs/testing.md")]
    struct Testing;
    #[cfg(unix)]
    #[doc = include_str!("../docs/long-builds.md")]
    struct LongBuilds;
}
