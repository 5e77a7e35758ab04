//! Two ways to suit a schedule to new starting floors: a local edit, and the thesis's call to the planner.

use super::{
    Building, Elevators, Schedule, Starts, Step,
    insertion::{insert, lifts_along, without},
    simulation::State,
};
use crate::Domain;

/// Algorithm 8, for any fault: drops all the steps of each passenger whose journey fails. Gives the steps that are
/// left, and the state after them.
fn unrefine(building: &Building, start: &State, schedule: &Schedule) -> (Vec<Step>, State) {
    let mut steps = schedule.steps.clone();
    loop {
        let mut end = start.clone();
        let left_on_the_way = |end: &State| {
            end.stranded(building).find(|&passenger| steps.iter().any(|step| step.passenger == passenger))
        };
        match end.run(building, &steps).err().or_else(|| left_on_the_way(&end)) {
            Some(passenger) => steps = without(&steps, &[passenger]),
            None => return (steps, end),
        }
    }
}

impl Elevators {
    /// Inserts a journey for each passenger whose own fails, then tries each varied passenger's once more.
    pub(super) fn reroute(&self, schedule: &Schedule, starts: &Starts) -> Option<Schedule> {
        let (building, start) = (self.building(), self.state_at(starts)?);
        let add = |steps: Vec<Step>, passenger| {
            insert(building, &start, &steps, passenger, &lifts_along(building, &start, passenger))
        };
        let (kept, end) = unrefine(building, &start, schedule);
        let mut steps = end.stranded(building).try_fold(kept, add)?;
        let mut cost = start.clone().finish(building, &steps)?;
        for passenger in self.varied.iter().map(|varied| varied.passenger) {
            let other = add(without(&steps, &[passenger]), passenger)?;
            let other_cost = start.clone().finish(building, &other)?;
            if other_cost < cost {
                (steps, cost) = (other, other_cost);
            }
        }
        Some(self.normalize(Schedule::new(steps)))
    }

    /// The thesis's online repair (Holder 2016, algorithms 8 and 9). It drops the steps of each passenger whose
    /// journey fails, calls `planner` for those passengers alone, and appends its schedule.
    ///
    /// In the planner's building, the others have arrived and the lifts stand where the kept steps leave them. If no
    /// journey fails, the planner is not called.
    ///
    /// ```
    /// use planlib::{Domain, domains::elevators::{Building, Elevators, Experiment, Starts}};
    ///
    /// let elevators = Elevators::thesis(Experiment::TwelveFloors);
    /// let (old, moved) = (elevators.solve(&Starts::new(&[1, 1])).unwrap(), Starts::new(&[11, 1]));
    /// assert_eq!(elevators.cost(&old, &moved), None);
    /// let new = elevators.unrefine_and_refine(&old, &moved, Building::solve).unwrap();
    /// assert!(elevators.cost(&new, &moved).is_some());
    /// ```
    pub fn unrefine_and_refine(
        &self,
        schedule: &Schedule,
        starts: &Starts,
        planner: impl FnOnce(&Building) -> Option<Schedule>,
    ) -> Option<Schedule> {
        let (building, start) = (self.building(), self.state_at(starts)?);
        let (mut steps, end) = unrefine(building, &start, schedule);
        if end.stranded(building).next().is_some() {
            steps.extend(planner(&building.in_state(&end))?.steps);
        }
        start.finish(building, &steps)?;
        Some(self.normalize(Schedule::new(steps)))
    }
}
