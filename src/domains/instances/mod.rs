//! Instances as text, one to a row: typed, sent by a program, or saved from a spreadsheet.
//!
//! `lines` cuts bytes into lines, and `table` decides what each row is, with `header` for names and `column` for values.

mod column;
mod header;
mod lines;
mod reader;
mod table;

pub use lines::MAX_LINE_BYTES;
pub use reader::{InstanceError, Instances};
