//! What the benchmarks share: libraries to measure, the peers to measure them against, and timing.

pub mod case;
pub mod cells;
pub mod peer;
pub mod table;
pub mod timing;
