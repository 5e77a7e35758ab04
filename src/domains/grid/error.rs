use super::{Cell, MAX_SIDE};
use crate::SpaceError;

/// Why a [`Map`](super::Map), a [`Grid`](super::Grid) or a [`Path`](super::Path) cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A map of this width and height is empty or too large.
    #[error("a map needs 1 to {MAX_SIDE} cells a side, not {0} by {1}")]
    MapSize(usize, usize),
    /// The trip states another width and height than the map has.
    #[error("the trip is for a map of {} by {} cells, and this one has {} by {}", trip[0], trip[1], map[0], map[1])]
    OtherMap {
        /// The size that the trip states.
        trip: [u16; 2],
        /// The size of the map.
        map: [u16; 2],
    },
    /// The start or the goal is a wall, or off the map.
    #[error("a trip cannot start or end at {0:?}, which is not a free cell of the map")]
    NotFree(Cell),
    /// Walls part the start from the goal.
    #[error("no path leads from {0:?} to {1:?}, even without an obstacle")]
    Unreachable(Cell, Cell),
    /// The least radius is below zero.
    #[error("an obstacle's radius cannot be negative")]
    NegativeRadius,
    /// The radius, resolution or margin does not make a valid space.
    #[error("in the space of obstacles, {0}")]
    Space(SpaceError),
    /// A path has no cells.
    #[error("a path needs at least one cell")]
    EmptyPath,
    /// Two successive waypoints share no row, column or diagonal.
    #[error("no row, column or diagonal leads from {0:?} to {1:?}")]
    NotStraight(Cell, Cell),
}
