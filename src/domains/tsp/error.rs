use super::{MAX_CITIES, MAX_COORDINATE, MAX_NEW_CITIES};
use crate::SpaceError;

/// Why a [`Town`](super::Town) or a [`Tsp`](super::Tsp) cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TspError {
    /// The town has no cities, or too many.
    #[error("a town needs 1 to {MAX_CITIES} cities, not {0}")]
    CityCount(usize),
    /// There are no new cities, or too many.
    #[error("there may be 1 to {MAX_NEW_CITIES} new cities, not {0}")]
    NewCityCount(usize),
    /// The city with this index has a coordinate that is NaN or too large.
    #[error("city {0} has a coordinate that is NaN or beyond ±{MAX_COORDINATE:e}")]
    Coordinate(usize),
    /// The area reaches too far.
    #[error("the area for new cities reaches beyond ±{MAX_COORDINATE:e}")]
    AreaTooLarge,
    /// The area does not make a valid space.
    #[error("in the area for new cities, {0}")]
    Area(SpaceError),
}
