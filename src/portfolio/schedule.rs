//! Schedules, and what they come to on recorded times.

/// A turn for one solver. Slots of one solver add up: it goes on where it stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// The solver's place among the times given to [`Runs::push`](super::Runs::push).
    pub solver: usize,
    /// The length of the turn.
    pub seconds: f64,
}

/// The seconds after which a schedule solves an instance on which the solvers need these times, if it does.
///
/// A solver that does not solve the instance uses up all of its slots.
pub fn time_to_solve(schedule: &[Slot], times: &[Option<f64>]) -> Option<f64> {
    let (mut needed, mut clock) = (times.to_vec(), 0.0);
    for slot in schedule {
        match needed.get_mut(slot.solver) {
            Some(Some(time)) if *time <= slot.seconds => return Some(clock + *time),
            Some(Some(time)) => *time -= slot.seconds,
            _ => {}
        }
        clock += slot.seconds;
    }
    None
}

/// The slots cut off at the budget, without empty ones, and with a solver's adjacent slots joined.
pub(super) fn fitted(slots: impl IntoIterator<Item = Slot>, budget: f64) -> Vec<Slot> {
    let mut schedule: Vec<Slot> = Vec::new();
    for slot in slots.into_iter().filter(|slot| slot.seconds > 0.0) {
        match schedule.last_mut() {
            Some(last) if last.solver == slot.solver => last.seconds += slot.seconds,
            _ => schedule.push(slot),
        }
    }
    let mut used = 0.0;
    schedule.retain_mut(|slot| {
        slot.seconds = slot.seconds.min(budget - used);
        // Rounding must not carry the sum past the budget.
        if used + slot.seconds > budget {
            slot.seconds = slot.seconds.next_down();
        }
        used += slot.seconds;
        slot.seconds > budget * f64::EPSILON
    });
    schedule
}

/// Equal time for all, in rounds that double, for when nothing is known about the solvers.
pub(super) fn even(solvers: usize, budget: f64) -> Vec<Slot> {
    const DOUBLINGS: i32 = 10;
    let shares = (1..=DOUBLINGS).chain([DOUBLINGS]).rev().map(|halvings| 0.5_f64.powi(halvings));
    let round = |share: f64| (0..solvers).map(move |solver| Slot { solver, seconds: share * budget / solvers as f64 });
    fitted(shares.flat_map(round), budget)
}
