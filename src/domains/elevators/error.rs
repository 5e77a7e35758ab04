use super::{Floor, MAX_FARE};
use crate::SpaceError;

/// Why a [`Building`](super::Building) or an [`Elevators`](super::Elevators) cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ElevatorsError {
    /// There are no floors, lifts or passengers, or too many.
    #[error("a building needs 1 to {most} {what}, not {found}")]
    Count { what: &'static str, found: usize, most: usize },
    /// A name cannot be written in PDDL.
    #[error("{0:?} is not a name: use a lower-case letter, then lower-case letters, digits, - and _")]
    BadName(String),
    /// Two things have one name.
    #[error("the name {0} is used twice")]
    NameTaken(String),
    /// A lift or a passenger refers to a floor that the building lacks.
    #[error("{name} refers to floor {floor}, but the top floor is {top}")]
    NoSuchFloor { name: String, floor: Floor, top: Floor },
    /// A lift starts on a floor that is not among its stops.
    #[error("lift {lift} starts on floor {floor}, where it does not stop")]
    StartsOffStop { lift: String, floor: Floor },
    /// No chain of moves with a cost joins two of a lift's stops.
    #[error("lift {lift} stops on floors {from} and {to}, but no travel costs join them")]
    StopsNotJoined { lift: String, from: Floor, to: Floor },
    /// A move costs more than [`MAX_FARE`].
    #[error("a move of lift {lift} costs {fare}, and the limit is {MAX_FARE}")]
    FareTooHigh { lift: String, fare: u32 },
    /// The passenger to vary is not in the building.
    #[error("the building has no passenger {0:?}")]
    NoSuchPassenger(String),
    /// The varied passengers' floors do not make a valid space.
    #[error("among the varied passengers, {0}")]
    Ranges(SpaceError),
}
