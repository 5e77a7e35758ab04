use serde::Serialize;
use std::{collections::HashSet, sync::Arc};

use super::{ElevatorsError, Floor, MAX_FLOORS, MAX_LIFTS, MAX_PASSENGERS, shaft::Shaft};

/// The two kinds of lift. Each has its own travel costs and its own PDDL actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Speed {
    /// In the IPC's problems, a move costs 5, and 1 for each floor.
    Slow,
    /// In the IPC's problems, a move costs 1, and 3 for each floor.
    Fast,
}

/// A lift, which starts empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Lift {
    /// Its name in PDDL.
    pub name: String,
    /// Its kind.
    pub speed: Speed,
    /// The floors where it stops.
    pub stops: Vec<Floor>,
    /// The stop where it starts.
    pub start: Floor,
    /// The passengers that it holds.
    pub capacity: u8,
}

/// Someone to take from one floor to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Passenger {
    /// The passenger's name in PDDL.
    pub name: String,
    /// Where the passenger waits.
    pub start: Floor,
    /// Where the passenger wants to go.
    pub goal: Floor,
}

/// Floors, lifts and passengers, with nothing left to vary: one PDDL problem.
///
/// ```
/// use planlib::domains::elevators::{Building, Lift, Passenger, Speed};
///
/// let lift = Lift { name: "main".into(), speed: Speed::Slow, stops: (0..=6).collect(), start: 6, capacity: 2 };
/// let building = Building::new(7, [lift], [Passenger { name: "p0".into(), start: 0, goal: 3 }])?;
/// let schedule = building.solve().unwrap();
/// assert_eq!(building.describe(&schedule).unwrap(), "main picks up p0\nmain drops off p0\n");
/// assert_eq!(building.cost(&schedule), Some(11 + 8));
/// # Ok::<(), planlib::domains::elevators::ElevatorsError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Building {
    pub(super) floors: usize,
    /// The PDDL names of 0, 1, 2 and so on, which stand for floors and for a lift's load alike.
    pub(super) numerals: Arc<[String]>,
    pub(super) lifts: Vec<Lift>,
    pub(super) shafts: Arc<[Shaft]>,
    pub(super) passengers: Vec<Passenger>,
}

impl Building {
    /// A building with floors `0..floors` and the IPC's travel costs.
    ///
    /// # Errors
    /// If a count is past its limit, a name is bad or taken, a floor does not exist, or a lift starts off its stops.
    pub fn new(
        floors: usize,
        lifts: impl Into<Vec<Lift>>,
        passengers: impl Into<Vec<Passenger>>,
    ) -> Result<Self, ElevatorsError> {
        Self::with_fares(floors, lifts, passengers, |speed, low, high| match (speed, u32::from(high - low)) {
            (Speed::Slow, floors) => Some(5 + floors),
            (Speed::Fast, floors) => Some(1 + 3 * floors),
        })
    }

    /// A building in which a move between a lower and a higher floor, either way, costs `fare(speed, low, high)`.
    /// `None` forbids the direct move.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if a fare is too high or no moves join two of a lift's stops.
    pub fn with_fares(
        floors: usize,
        lifts: impl Into<Vec<Lift>>,
        passengers: impl Into<Vec<Passenger>>,
        fare: impl Fn(Speed, Floor, Floor) -> Option<u32>,
    ) -> Result<Self, ElevatorsError> {
        check_count("floors", floors, MAX_FLOORS)?;
        let lifts: Vec<Lift> = lifts.into();
        let count = lifts.iter().map(|lift| usize::from(lift.capacity) + 1).fold(floors, usize::max);
        let numerals = (0..count).map(|number| format!("n{number}")).collect();
        Self::named(numerals, floors, lifts, passengers.into(), |_, speed, low, high| fare(speed, low, high))
    }

    /// `fare` is also given the lift's number.
    pub(super) fn named(
        numerals: Arc<[String]>,
        floors: usize,
        mut lifts: Vec<Lift>,
        passengers: Vec<Passenger>,
        fare: impl Fn(u8, Speed, Floor, Floor) -> Option<u32>,
    ) -> Result<Self, ElevatorsError> {
        check_count("lifts", lifts.len(), MAX_LIFTS)?;
        check_count("passengers", passengers.len(), MAX_PASSENGERS)?;
        check_names(
            numerals.iter().chain(lifts.iter().map(|it| &it.name)).chain(passengers.iter().map(|it| &it.name)),
        )?;
        for lift in &mut lifts {
            lift.stops.sort_unstable();
            lift.stops.dedup();
            lift.stops.iter().try_for_each(|&stop| check_floor(&lift.name, stop, floors))?;
        }
        passengers.iter().try_for_each(|it| check_floor(&it.name, it.start.max(it.goal), floors))?;
        let shaft = |(lift, number)| Shaft::new(lift, floors, |speed, low, high| fare(number, speed, low, high));
        let shafts = lifts.iter().zip(0..).map(shaft).collect::<Result<_, _>>()?;
        Ok(Self { floors, numerals, lifts, shafts, passengers })
    }

    /// The number of floors, floor 0 included.
    pub fn floors(&self) -> usize {
        self.floors
    }

    /// The lifts, in the order in which a [`Step`](super::Step) numbers them.
    pub fn lifts(&self) -> &[Lift] {
        &self.lifts
    }

    /// The passengers, in the order in which a [`Step`](super::Step) numbers them.
    pub fn passengers(&self) -> &[Passenger] {
        &self.passengers
    }

    /// The cost of one move of a lift, or `None` if it cannot go straight from the one floor to the other.
    pub fn fare(&self, lift: u8, from: Floor, to: Floor) -> Option<u32> {
        self.shafts.get(usize::from(lift))?.fare(from, to)
    }
}

pub(super) fn check_count(what: &'static str, found: usize, most: usize) -> Result<(), ElevatorsError> {
    if (1..=most).contains(&found) { Ok(()) } else { Err(ElevatorsError::Count { what, found, most }) }
}

pub(super) fn check_floor(name: &str, floor: Floor, floors: usize) -> Result<(), ElevatorsError> {
    let top = (floors - 1) as Floor;
    if floor <= top { Ok(()) } else { Err(ElevatorsError::NoSuchFloor { name: name.into(), floor, top }) }
}

/// Names go into PDDL as they are, and planners give them back in lower case.
pub(super) fn check_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<(), ElevatorsError> {
    let mut seen = HashSet::new();
    for name in names {
        if !name.starts_with(|first: char| first.is_ascii_lowercase())
            || !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
        {
            return Err(ElevatorsError::BadName(name.clone()));
        }
        if !seen.insert(name) {
            return Err(ElevatorsError::NameTaken(name.clone()));
        }
    }
    Ok(())
}
