use std::ops::RangeInclusive;

use super::{
    Building, ElevatorsError, Floor, Schedule, Starts, Task, building::check_floor, order::Queues, simulation::State,
};
use crate::{Axis, Domain, Region, Space, WorldId};

const VARIED_BY_DEFAULT: usize = 2;

/// A building in which some passengers may start elsewhere: the [`Domain`], its solver and its online baseline.
///
/// Each varied passenger is an integer axis under the passenger's own name. The cost of a schedule is that of the
/// lifts' moves.
///
/// ```
/// use planlib::{Domain, domains::elevators::{Building, Elevators, Lift, Passenger, Speed, Starts}};
///
/// let lift = Lift { name: "main".into(), speed: Speed::Slow, stops: (0..=6).collect(), start: 6, capacity: 2 };
/// let building = Building::new(7, [lift], [Passenger { name: "p0".into(), start: 0, goal: 3 }])?;
/// let elevators = Elevators::new(building).with_varied([("p0", 0..=6)])?;
/// let schedule = elevators.solve(&Starts::new(&[0])).unwrap();
/// assert_eq!(elevators.cost(&schedule, &Starts::new(&[6])), Some(8.0));
/// # Ok::<(), planlib::domains::elevators::ElevatorsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Elevators {
    building: Building,
    pub(super) varied: Vec<Varied>,
    start: State,
}

#[derive(Clone, Debug)]
pub(super) struct Varied {
    pub passenger: u8,
    floors: RangeInclusive<Floor>,
}

impl Elevators {
    /// The first two passengers may start on any floor.
    pub fn new(building: Building) -> Self {
        let (count, top) = (building.passengers.len().min(VARIED_BY_DEFAULT), (building.floors - 1) as Floor);
        let varied = (0..count as u8).map(|passenger| Varied { passenger, floors: 0..=top }).collect();
        Self { start: State::new(&building), building, varied }
    }

    /// Sets the passengers who may start elsewhere, each by name and with a range of floors.
    ///
    /// # Errors
    /// If a passenger or a floor does not exist, or the ranges do not make a valid space.
    pub fn with_varied(
        mut self,
        passengers: impl IntoIterator<Item = (impl AsRef<str>, RangeInclusive<Floor>)>,
    ) -> Result<Self, ElevatorsError> {
        self.varied.clear();
        for (name, floors) in passengers {
            let name = name.as_ref();
            let place = self.building.passengers.iter().position(|it| it.name.eq_ignore_ascii_case(name));
            let passenger = place.ok_or_else(|| ElevatorsError::NoSuchPassenger(name.into()))? as u8;
            check_floor(name, *floors.end(), self.building.floors)?;
            self.varied.push(Varied { passenger, floors });
        }
        self.space().validate().map_err(ElevatorsError::Ranges)?;
        Ok(self)
    }

    /// The building as it was given.
    pub fn building(&self) -> &Building {
        &self.building
    }

    /// Where the varied passengers start in the building as it was given.
    pub fn old_starts(&self) -> Starts {
        let floors: Vec<_> = self.varied.iter().map(|it| self.start.places[usize::from(it.passenger)]).collect();
        Starts::new(&floors)
    }

    /// The building with the varied passengers on these floors, to write as PDDL or to ground a schedule in. `None`
    /// unless there is one of the building's floors for each of them.
    pub fn building_at(&self, starts: &Starts) -> Option<Building> {
        Some(self.building.in_state(&self.state_at(starts)?))
    }

    /// The [built-in solver](Building::solve)'s schedule, normalised.
    pub fn solve(&self, starts: &Starts) -> Option<Schedule> {
        Some(self.normalize(self.building_at(starts)?.solve()?))
    }

    #[inline]
    pub(super) fn state_at(&self, starts: &Starts) -> Option<State> {
        let floors = starts.floors();
        if floors.len() != self.varied.len() || floors.iter().any(|&it| usize::from(it) >= self.building.floors) {
            return None;
        }
        let mut state = self.start.clone();
        self.varied.iter().zip(floors).for_each(|(it, &floor)| state.places[usize::from(it.passenger)] = floor);
        Some(state)
    }

    /// The floors from which a schedule could serve a passenger: its first lift's stops, or else the goal.
    fn served_from(&self, schedule: &Schedule, passenger: u8) -> &[Floor] {
        match schedule.steps.iter().find(|step| step.passenger == passenger) {
            Some(step) => self.building.lifts.get(usize::from(step.lift)).map_or(&[], |lift| &lift.stops),
            None => std::slice::from_ref(&self.building.passengers[usize::from(passenger)].goal),
        }
    }

    /// `None` for a schedule whose steps can be taken nowhere.
    fn normalized(&self, schedule: &Schedule) -> Option<Schedule> {
        let (building, mut steps) = (&self.building, schedule.steps.clone());
        let served = self.varied.iter().map(|it| self.served_from(schedule, it.passenger).first().copied());
        let start = self.state_at(&Starts::new(&served.collect::<Option<Vec<_>>>()?))?;

        let mut journeys = vec![Vec::new(); building.passengers.len()];
        for (floor, step) in start.floors_of(building, &steps)?.into_iter().zip(&mut steps) {
            let journey = &mut journeys[usize::from(step.passenger)];
            let varies = journey.is_empty() && self.varied.iter().any(|it| it.passenger == step.passenger);
            journey.push((!varies).then_some(floor));
            if step.task != Task::PickUp {
                *step = building.leaving(step.lift, step.passenger, floor);
            }
        }
        let mut queues = Queues::new(building, &steps);
        queues.sort_halts(|passenger, turn| journeys[usize::from(passenger)][turn]);
        Some(Schedule::new(queues.merge(&Vec::from_iter(0..building.lifts.len()))))
    }
}

impl Domain for Elevators {
    type Instance = Starts;
    type Plan = Schedule;

    fn world(&self) -> WorldId {
        let (mut building, varied) = (self.building.clone(), Vec::from_iter(self.varied.iter().map(|it| it.passenger)));
        // No plan relies on where a varied passenger used to start.
        varied.iter().for_each(|&passenger| building.passengers[usize::from(passenger)].start = 0);
        WorldId::new("planlib.elevators/1", &(&building.lifts, &*building.shafts, &building.passengers, varied))
    }

    fn space(&self) -> Space {
        Space::new(self.varied.iter().map(|Varied { passenger, floors }| {
            let name = &self.building.passengers[usize::from(*passenger)].name;
            Axis::int(name, (*floors.start()).into()..=(*floors.end()).into())
        }))
    }

    #[inline]
    fn instance(&self, point: &[f64]) -> Starts {
        Starts::at(point)
    }

    /// One pass over the steps, with no allocation.
    #[inline]
    fn cost(&self, schedule: &Schedule, starts: &Starts) -> Option<f64> {
        Some(self.state_at(starts)?.finish(&self.building, &schedule.steps)? as f64)
    }

    /// Exact: a schedule that is feasible at one point stays so while each passenger's first lift can fetch them.
    fn holds_over(&self, schedule: &Schedule, region: &Region) -> bool {
        let least: crate::Point = region.min().iter().map(|bound| bound.ceil()).collect();
        self.cost(schedule, &Starts::at(&least)).is_some()
            && self.varied.iter().zip(least).zip(region.max()).all(|((varied, least), &most)| {
                let served = self.served_from(schedule, varied.passenger);
                !most.is_nan() && (least as Floor..=most as Floor).all(|floor| served.contains(&floor))
            })
    }

    /// Groups each lift's steps as far as changes of lift allow (Holder 2016, section 4.3.2), and sorts those who
    /// leave and board during one halt. The cost stays the same at every instance.
    fn normalize(&self, schedule: Schedule) -> Schedule {
        self.normalized(&schedule).unwrap_or(schedule)
    }

    /// Gives each passenger whose journey fails the cheapest new one between the others' steps, then tries the same
    /// for each varied passenger.
    fn repair(&self, schedule: &Schedule, starts: &Starts) -> Option<Schedule> {
        self.reroute(schedule, starts)
    }

    fn similarity(&self, a: &Schedule, b: &Schedule) -> Option<f64> {
        Some(a.similarity(b))
    }

    /// For each lift, the point where the varied passengers are as near as they can be to where it starts.
    fn landmarks(&self) -> Vec<Vec<f64>> {
        let near = |floor: Floor| self.varied.iter().map(move |it| floor.clamp(*it.floors.start(), *it.floors.end()));
        let points: std::collections::BTreeSet<Vec<Floor>> =
            self.building.lifts.iter().map(|lift| near(lift.start).collect()).collect();
        points.into_iter().map(|point| point.into_iter().map(f64::from).collect()).collect()
    }
}
