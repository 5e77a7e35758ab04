//! The runtime and the builder, through the public interface and against brute force.

mod bad_input;
mod budget;
mod feasibility;
mod frugality;
mod instances;
mod loading;
mod lookup;
mod misses;
mod missing_proof;
mod plan_types;
mod proofs;
mod quality;
mod repeatability;
mod report;
mod solvers;
mod space;
mod world;
