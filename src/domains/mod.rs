//! Ready-made domains, each with a solver and a reader for its field's files.

mod any;
mod byte_string;
pub mod elevators;
pub mod grid;
mod instances;
pub mod knapsack;
mod sheet;
pub mod tsp;

use crate::text;
pub use any::{AnyLibrary, AnyPlan};
pub use instances::{InstanceError, Instances, MAX_LINE_BYTES};
pub use text::{MAX_FILE_BYTES, ParseError, ReadError};
