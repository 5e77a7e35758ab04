use alloc::string::String;

use super::Quoted;
use crate::runtime::limits::{MAX_AXES, MAX_CELLS};

/// Why a [`Space`](crate::Space) cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpaceError {
    /// The space has no axes, or too many.
    #[error("a space needs 1 to {MAX_AXES} axes, and this one has {0}")]
    AxisCount(usize),
    /// One axis is at fault.
    #[error("axis {} {fault}", Quoted(name))]
    Axis {
        /// The axis's name.
        name: String,
        /// What is wrong with it.
        fault: AxisFault,
    },
}

/// What is wrong with one axis.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AxisFault {
    /// Two axes have one name.
    #[error("appears twice; give each axis its own name")]
    RepeatedName,
    /// The range ends before it starts.
    #[error("is empty or reversed: its range ends before it starts")]
    Reversed,
    /// A bound, or the distance between the bounds, is NaN or infinite.
    #[error("has a bound or a length that is NaN or infinite")]
    NotFinite,
    /// An integer bound is past [`MAX_INTEGER`](crate::limits::MAX_INTEGER).
    #[error("has a bound beyond ±2^51, where f64 features stop being exact")]
    IntegerTooLarge,
    /// The axis has no cells or labels, or too many.
    #[error("needs 1 to {MAX_CELLS} cells or labels, and has {0}")]
    CellCount(usize),
    /// The range has too few `f64` values for its cells.
    #[error("is empty or too short for its cells; use fewer cells or a wider range")]
    TooShort,
    /// A choice axis has one label twice.
    #[error("has the label {} twice", Quoted(.0))]
    RepeatedLabel(String),
    /// The margin is negative or not finite, or the axis is not real or periodic.
    #[error("has a bad margin: a margin is finite, not negative, and on a real or periodic axis")]
    BadMargin,
}
