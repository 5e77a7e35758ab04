//! What it costs one lift to get from floor to floor.

use pathfinding::directed::dijkstra::{build_path, dijkstra_all};
use serde::Serialize;

use super::{ElevatorsError, Floor, Lift, MAX_FARE, Speed};

const NO_WAY: u32 = u32::MAX;

/// A lift's travel costs. All its stops are joined, so whether it can go to a floor never depends on where it is.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(super) struct Shaft {
    /// The cost of one move, by the floors at its ends.
    fares: Vec<Vec<Option<u32>>>,
    #[serde(skip)]
    floors: usize,
    /// The cost of the cheapest chain of moves, at `from * floors + to`.
    #[serde(skip)]
    trips: Vec<u32>,
}

impl Shaft {
    pub fn new(
        lift: &Lift,
        floors: usize,
        fare: impl Fn(Speed, Floor, Floor) -> Option<u32>,
    ) -> Result<Self, ElevatorsError> {
        let name = || lift.name.clone();
        if !lift.stops.contains(&lift.start) {
            return Err(ElevatorsError::StartsOffStop { lift: name(), floor: lift.start });
        }
        let mut shaft = Self { fares: vec![vec![None; floors]; floors], floors, trips: vec![NO_WAY; floors * floors] };
        for (place, &low) in lift.stops.iter().enumerate() {
            for &high in &lift.stops[place + 1..] {
                let fare = fare(lift.speed, low, high);
                if let Some(fare) = fare.filter(|&fare| fare > MAX_FARE) {
                    return Err(ElevatorsError::FareTooHigh { lift: name(), fare });
                }
                shaft.fares[usize::from(low)][usize::from(high)] = fare;
                shaft.fares[usize::from(high)][usize::from(low)] = fare;
            }
        }
        for &from in &lift.stops {
            let reached = dijkstra_all(&from, |&floor| shaft.moves(floor));
            for &to in &lift.stops {
                let cost = if to == from { Some(0) } else { reached.get(&to).map(|&(_, cost)| cost) };
                shaft.trips[usize::from(from) * floors + usize::from(to)] =
                    cost.ok_or_else(|| ElevatorsError::StopsNotJoined { lift: name(), from, to })?;
            }
        }
        Ok(shaft)
    }

    pub fn fare(&self, from: Floor, to: Floor) -> Option<u32> {
        *self.fares.get(usize::from(from))?.get(usize::from(to))?
    }

    /// The floors one move away from a floor of the building, each with its fare.
    pub fn moves(&self, from: Floor) -> impl Iterator<Item = (Floor, u32)> {
        (0..).zip(&self.fares[usize::from(from)]).filter_map(|(to, &fare)| Some((to, fare?)))
    }

    /// The cost of the cheapest way from a stop to `to`, or `None` if the lift does not stop there.
    #[inline]
    pub fn trip(&self, from: Floor, to: Floor) -> Option<u32> {
        let (from, to) = (usize::from(from), usize::from(to));
        (to < self.floors).then(|| self.trips[from * self.floors + to]).filter(|&cost| cost != NO_WAY)
    }

    /// By floor, the cost of the cheapest way between this stop and another, which is the same both ways.
    #[inline]
    pub fn trips_at(&self, stop: Floor) -> &[u32] {
        &self.trips[usize::from(stop) * self.floors..][..self.floors]
    }

    /// The floors along the cheapest way between two stops, both included.
    pub fn way(&self, from: Floor, to: Floor) -> Vec<Floor> {
        if self.fare(from, to) == self.trip(from, to) {
            return vec![from, to];
        }
        build_path(&to, &dijkstra_all(&from, |&floor| self.moves(floor)))
    }
}
