//! Between abstract schedules and the actions of PDDL.

use serde::{Deserialize, Serialize};

use super::{Building, Floor, Schedule, Step, Task, simulation::State};

/// An action of a ground plan. Lifts and passengers are numbered as in a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Action {
    /// A lift goes from one floor straight to another.
    Move { lift: u8, from: Floor, to: Floor },
    /// A passenger boards a lift on a floor, and it then carries `load` passengers.
    Board { lift: u8, passenger: u8, floor: Floor, load: u8 },
    /// A passenger leaves a lift on a floor, and it then carries `load` passengers.
    Leave { lift: u8, passenger: u8, floor: Floor, load: u8 },
}

impl Building {
    /// The actions that carry a schedule out, at its [`cost`](Self::cost), or `None` if it is infeasible here.
    pub fn ground(&self, schedule: &Schedule) -> Option<Vec<Action>> {
        self.cost(schedule)?;
        let (mut state, mut actions) = (State::new(self), Vec::new());
        for &step @ Step { lift, passenger, task } in &schedule.steps {
            let place = usize::from(lift);
            let (from, floor) = (state.lift_floors[place], state.take(self, step)?);
            if from != floor {
                let way = self.shafts[place].way(from, floor);
                actions.extend(way.windows(2).map(|ends| Action::Move { lift, from: ends[0], to: ends[1] }));
            }
            let load = state.loads[place];
            actions.push(match task {
                Task::PickUp => Action::Board { lift, passenger, floor, load },
                Task::DropOff | Task::Transfer(_) => Action::Leave { lift, passenger, floor, load },
            });
        }
        Some(actions)
    }

    /// The schedule that a ground plan follows. It costs no more than the plan, and less if that has needless moves.
    pub fn schedule_of(&self, actions: &[Action]) -> Schedule {
        let steps = actions.iter().filter_map(|&action| match action {
            Action::Move { .. } => None,
            Action::Board { lift, passenger, .. } => Some(Step { lift, passenger, task: Task::PickUp }),
            Action::Leave { lift, passenger, floor, .. } => Some(self.leaving(lift, passenger, floor)),
        });
        Schedule { steps: steps.collect() }
    }

    /// A line of words for each step, or `None` if one names a lift or a passenger that is not here.
    pub fn describe(&self, schedule: &Schedule) -> Option<String> {
        let line = |step: &Step| {
            let lift = &self.lifts.get(usize::from(step.lift))?.name;
            let passenger = &self.passengers.get(usize::from(step.passenger))?.name;
            Some(match step.task {
                Task::PickUp => format!("{lift} picks up {passenger}\n"),
                Task::DropOff => format!("{lift} drops off {passenger}\n"),
                Task::Transfer(floor) => format!("{lift} drops off {passenger} on floor {floor}\n"),
            })
        };
        schedule.steps.iter().map(line).collect()
    }
}
