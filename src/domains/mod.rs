//! Ready-made domains, each with a solver and a reader for its field's files.

mod byte_string;
pub mod elevators;
pub mod grid;
pub mod knapsack;
pub mod tsp;

use crate::text;
pub use text::{MAX_FILE_BYTES, ParseError, ReadError};
