//! The most that a space or a library may hold. Input past a limit is refused before memory is taken.

/// Axes in a space.
pub const MAX_AXES: usize = 32;
/// Cells on one axis, and labels on a choice axis.
pub const MAX_CELLS: u32 = 1 << 16;
/// Magnitude of an integer axis's ends. Up to here `f64` features stay exact through the cell arithmetic.
pub const MAX_INTEGER: i64 = 1 << 51;
/// Regions in a library.
pub const MAX_REGIONS: usize = 1 << 22;
/// Plans in a library.
pub const MAX_PLANS: usize = 1 << 22;
/// Plans on the short list of one region.
pub const MAX_SHORT_LIST: usize = 48;
/// Bytes that one section of a blob may expand to, and bytes that its decoded values may occupy.
pub const MAX_DECODED_BYTES: usize = 1 << 27;
/// Levels of nesting inside a plan: structs, sequences, options and enums each count one.
pub const MAX_NESTING: usize = 128;
/// Bytes in one record of a journal, which holds a point and its plan.
pub const MAX_JOURNAL_RECORD_BYTES: usize = 1 << 24;
