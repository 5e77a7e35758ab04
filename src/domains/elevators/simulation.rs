//! Carries steps out. This is the one place that says what a step means.

use super::{Building, Floor, MAX_FLOORS, MAX_LIFTS, MAX_PASSENGERS, Schedule, Step, Task};

/// A passenger's place is a floor, or this plus the number of a lift.
const ABOARD: u8 = MAX_FLOORS as u8;

/// Where everyone is, and the cost so far. It is a few flat arrays, so that costing a plan allocates nothing.
#[derive(Clone, Debug)]
pub(super) struct State {
    pub places: [u8; MAX_PASSENGERS],
    pub lift_floors: [Floor; MAX_LIFTS],
    pub loads: [u8; MAX_LIFTS],
    pub cost: u64,
}

impl State {
    pub fn new(building: &Building) -> Self {
        let mut state = Self { places: [0; _], lift_floors: [0; _], loads: [0; _], cost: 0 };
        state.places.iter_mut().zip(&building.passengers).for_each(|(place, passenger)| *place = passenger.start);
        state.lift_floors.iter_mut().zip(&building.lifts).for_each(|(floor, lift)| *floor = lift.start);
        state
    }

    /// Takes a step and gives the floor where it happens, or `None` if it cannot be taken.
    #[inline]
    pub fn take(&mut self, building: &Building, step: Step) -> Option<Floor> {
        let (lift, passenger) = (usize::from(step.lift), usize::from(step.passenger));
        let (capacity, goal) = (building.lifts.get(lift)?.capacity, building.passengers.get(passenger)?.goal);
        let (place, load, inside) = (self.places[passenger], self.loads[lift], ABOARD + step.lift);
        let (floor, place, load) = match step.task {
            // The place of someone aboard is no floor, so no trip leads there.
            Task::PickUp if load < capacity => (place, inside, load + 1),
            Task::DropOff if place == inside => (goal, goal, load - 1),
            Task::Transfer(floor) if place == inside => (floor, floor, load - 1),
            _ => return None,
        };
        self.cost += u64::from(building.shafts[lift].trip(self.lift_floors[lift], floor)?);
        (self.lift_floors[lift], self.places[passenger], self.loads[lift]) = (floor, place, load);
        Some(floor)
    }

    /// Takes all the steps, or gives the passenger of the first that cannot be taken.
    #[inline]
    pub fn run(&mut self, building: &Building, steps: &[Step]) -> Result<(), u8> {
        steps.iter().try_for_each(|&step| self.take(building, step).map(drop).ok_or(step.passenger))
    }

    /// The passengers who are not at their goals.
    #[inline]
    pub fn stranded(&self, building: &Building) -> impl Iterator<Item = u8> {
        let arrived = building.passengers.iter().zip(&self.places).map(|(passenger, &place)| place == passenger.goal);
        arrived.zip(0..).filter_map(|(arrived, passenger)| (!arrived).then_some(passenger))
    }

    /// The cost of the steps, if they can be taken and bring everyone home.
    #[inline]
    pub fn finish(mut self, building: &Building, steps: &[Step]) -> Option<u64> {
        self.run(building, steps).ok()?;
        self.stranded(building).next().is_none().then_some(self.cost)
    }

    /// The floor of each step, if they can all be taken.
    pub fn floors_of(mut self, building: &Building, steps: &[Step]) -> Option<Vec<Floor>> {
        steps.iter().map(|&step| self.take(building, step)).collect()
    }
}

impl Building {
    /// The cost of the lifts' moves, or `None` unless every step can be taken and everyone arrives.
    pub fn cost(&self, schedule: &Schedule) -> Option<u64> {
        State::new(self).finish(self, &schedule.steps)
    }

    /// This building, starting from a state in which every lift is empty.
    pub(super) fn in_state(&self, state: &State) -> Self {
        let mut building = self.clone();
        building.passengers.iter_mut().zip(state.places).for_each(|(passenger, place)| passenger.start = place);
        building.lifts.iter_mut().zip(state.lift_floors).for_each(|(lift, floor)| lift.start = floor);
        building
    }

    /// The step in which a passenger leaves a lift on a floor.
    pub(super) fn leaving(&self, lift: u8, passenger: u8, floor: Floor) -> Step {
        let arrives = self.passengers.get(usize::from(passenger)).is_some_and(|it| it.goal == floor);
        Step { lift, passenger, task: if arrives { Task::DropOff } else { Task::Transfer(floor) } }
    }
}
