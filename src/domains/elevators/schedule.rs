use alloc::vec::Vec;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A floor, counted from 0.
pub type Floor = u8;

/// What a lift does for a passenger. Where it must go for that follows from the instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Task {
    /// Goes to wherever the passenger is, who boards.
    PickUp,
    /// Goes to the passenger's goal, where the passenger leaves.
    DropOff,
    /// Goes to this floor, where the passenger leaves to change lifts.
    Transfer(Floor),
}

/// One step of a [`Schedule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Step {
    /// The lift's place in [`Building::lifts`](super::Building::lifts).
    pub lift: u8,
    /// The passenger's place in [`Building::passengers`](super::Building::passengers).
    pub passenger: u8,
    /// What happens.
    pub task: Task,
}

/// An abstract plan (Holder 2016, section 4.3.2): which lift picks up and drops off whom, in what order. It names no
/// starting floor, so it serves wherever each passenger's first lift stops.
///
/// ```
/// use planlib::domains::elevators::{Schedule, Step, Task};
///
/// let ride = |lift| Schedule::new([Task::PickUp, Task::DropOff].map(|task| Step { lift, passenger: 0, task }));
/// assert_eq!(ride(0).similarity(&ride(0)), 1.0);
/// assert_eq!(ride(0).similarity(&ride(1)), 0.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schedule {
    pub(super) steps: Vec<Step>,
}

impl Schedule {
    /// These steps, in order. Steps that do not fit a building make the schedule infeasible there.
    pub fn new(steps: impl Into<Vec<Step>>) -> Self {
        Self { steps: steps.into() }
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// From 0 to 1, the Jaccard index of the two schedules' steps and of the pairs of steps that one lift does in a
    /// row. How the lifts' work is interleaved does not count.
    pub fn similarity(&self, other: &Self) -> f64 {
        let (ours, theirs) = (self.traits(), other.traits());
        let shared = ours.iter().filter(|ours| theirs.binary_search(ours).is_ok()).count();
        match ours.len() + theirs.len() - shared {
            0 => 1.0,
            all => shared as f64 / all as f64,
        }
    }

    /// Each step alone and after its lift's step before, as sorted numbers: a build compares many schedules.
    fn traits(&self) -> SmallVec<[u64; 64]> {
        let mut last = [0; 1 << u8::BITS];
        let mut traits = SmallVec::new();
        for &Step { lift, passenger, task } in &self.steps {
            let [kind, floor] = match task {
                Task::PickUp => [1, 0],
                Task::DropOff => [2, 0],
                Task::Transfer(floor) => [3, floor],
            };
            let step = u32::from_le_bytes([lift, passenger, kind, floor]);
            let before = core::mem::replace(&mut last[usize::from(lift)], step);
            traits.extend([0, before].map(|before| u64::from(before) << u32::BITS | u64::from(step)));
        }
        traits.sort_unstable();
        traits.dedup();
        traits
    }
}
