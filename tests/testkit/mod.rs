//! The testkit catches each broken law, and accuses nothing that is right.

mod approximators;
mod broken_domains;
mod clearance;
mod libraries;
mod plan_types;
mod sound_domains;
mod strategies;
mod truck;
