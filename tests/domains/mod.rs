//! The built-in domains, their solvers and their readers.

mod elevators;
mod grid;
mod instances;
mod knapsack;
#[cfg(feature = "network")]
mod network;
mod tsp;
mod tsplib;
