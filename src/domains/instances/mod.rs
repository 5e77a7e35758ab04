//! Instances as text, one to a line.

mod fields;
mod reader;
mod syntax;

pub use reader::{InstanceError, Instances, MAX_LINE_BYTES};
