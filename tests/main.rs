//! One program, so that what its tests share is compiled once. `robust` is another, since its tests watch the clock.

mod allocations;
mod analysis;
mod approximators;
mod basics;
mod blob;
#[cfg(feature = "cli")]
mod cli;
mod control;
mod data;
mod diversity;
mod domains;
mod maps;
#[cfg(feature = "portfolio")]
mod portfolio;
#[cfg(unix)]
mod programs;
mod robot_arm;
mod steady;
mod support;
#[cfg(feature = "testkit")]
mod testkit;
