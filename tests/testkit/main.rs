//! The testkit catches each broken law, and accuses nothing that is right.

#[path = "../support/mod.rs"]
mod support;

mod approximators;
mod broken_domains;
mod clearance;
mod libraries;
mod plan_types;
mod sound_domains;
mod strategies;
mod truck;
