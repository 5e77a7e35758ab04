//! Reorders steps that do not depend on each other.

use std::collections::VecDeque;

use super::{Building, Floor, MAX_PASSENGERS, Step, Task};

/// A step, with the number of steps that its passenger takes before it.
#[derive(Clone, Copy)]
struct Queued {
    step: Step,
    turn: usize,
}

/// Each lift's own steps in order. Only passengers who change lifts tie one queue to another.
pub(super) struct Queues(Vec<VecDeque<Queued>>);

impl Queues {
    /// The steps must name the building's own lifts and passengers.
    pub fn new(building: &Building, steps: &[Step]) -> Self {
        let (mut queues, mut turns) = (vec![VecDeque::new(); building.lifts.len()], [0; MAX_PASSENGERS]);
        for &step in steps {
            let turn = &mut turns[usize::from(step.passenger)];
            queues[usize::from(step.lift)].push_back(Queued { step, turn: *turn });
            *turn += 1;
        }
        Self(queues)
    }

    /// Orders what happens during one halt of a lift: those who leave, then those who board, each by number. That
    /// never makes a lift fuller, nor makes one wait for another. `floor` is `None` for a step whose floor varies.
    pub fn sort_halts(&mut self, floor: impl Fn(u8, usize) -> Option<Floor>) {
        let floor = |queued: &Queued| floor(queued.step.passenger, queued.turn);
        for queue in &mut self.0 {
            for halt in queue.make_contiguous().chunk_by_mut(|a, b| floor(a).is_some() && floor(a) == floor(b)) {
                let mut passengers: Vec<_> = halt.iter().map(|queued| queued.step.passenger).collect();
                passengers.sort_unstable();
                // One passenger's steps must keep their order.
                if passengers.is_sorted_by(|a, b| a < b) {
                    halt.sort_by_key(|queued| (queued.step.task == Task::PickUp, queued.step.passenger));
                }
            }
        }
    }

    /// One sequence, in which the lifts take turns in the order given, and each works until it must wait for another.
    pub fn merge(mut self, lifts: &[usize]) -> Vec<Step> {
        let total = self.0.iter().map(VecDeque::len).sum();
        let (mut steps, mut turns) = (Vec::with_capacity(total), [0; MAX_PASSENGERS]);
        // The queues came from a sequence, so some lift can always go on.
        while steps.len() < total {
            for &lift in lifts {
                let queue = &mut self.0[lift];
                while let Some(&Queued { step, turn }) = queue.front()
                    && turns[usize::from(step.passenger)] == turn
                {
                    turns[usize::from(step.passenger)] += 1;
                    steps.push(step);
                    queue.pop_front();
                }
            }
        }
        steps
    }
}
