//! Ready-made domains, each with a solver and a reader for its field's files.

mod any;
mod byte_string;
pub mod elevators;
pub mod grid;
pub mod knapsack;
pub mod tsp;

pub use crate::instances::{InstanceError, Instances, MAX_LINE_BYTES};
use crate::text;
pub use any::{AnyLibrary, AnyPlan};
pub use text::{MAX_FILE_BYTES, ParseError, ReadError};
