//! The built-in solver: cheapest insertion, then a large-neighbourhood search.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    Building, Schedule,
    insertion::{insert, lifts_along, without},
    simulation::State,
};

const ROUNDS_PER_PASSENGER: usize = 100;
const MOST_REMOVED: usize = 5;
/// A round may move to a schedule this much dearer than the best, as a share, to get out of a local optimum.
const SLACK: f64 = 0.1;

impl Building {
    /// A good schedule, or `None` if some passenger cannot arrive. The same building always gives the same one.
    ///
    /// It adds the passengers one by one where they cost least, then again and again takes a few out and puts them
    /// back. It proves nothing optimal.
    pub fn solve(&self) -> Option<Schedule> {
        let start = State::new(self);
        let mut travellers: Vec<u8> = start.stranded(self).collect();
        let mut current = travellers.iter().try_fold(Vec::new(), |steps, &passenger| {
            insert(self, &start, &steps, passenger, &lifts_along(self, &start, passenger))
        })?;
        let mut best = (start.clone().finish(self, &current)?, current.clone());

        let (mut rng, rounds) = (ChaCha8Rng::seed_from_u64(0), ROUNDS_PER_PASSENGER * travellers.len());
        for round in 0..rounds {
            travellers.shuffle(&mut rng);
            let removed = &travellers[..rng.random_range(1..=travellers.len().min(MOST_REMOVED))];
            let steps = removed.iter().try_fold(without(&current, removed), |steps, &passenger| {
                let mut lifts = lifts_along(self, &start, passenger);
                if rng.random_bool(0.5) {
                    lifts.shuffle(&mut rng);
                }
                insert(self, &start, &steps, passenger, &lifts)
            })?;
            let cost = start.clone().finish(self, &steps)?;
            if cost < best.0 {
                best = (cost, steps.clone());
            }
            if cost as f64 <= best.0 as f64 * (1.0 + SLACK * (rounds - round) as f64 / rounds as f64) {
                current = steps;
            }
        }
        Some(Schedule::new(best.1))
    }
}
