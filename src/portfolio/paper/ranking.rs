//! Ranking: the order in which the selected solvers run.

use rand::{Rng, seq::SliceRandom};
use serde::{Deserialize, Serialize};
use std::fmt;

use super::Candidate;

/// A solver is predicted to fail below this probability of success.
const LIKELY: f64 = 0.5;

/// The order in which the solvers of the cover run. Ties keep the cover's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ranking {
    /// At random.
    Random,
    /// As the greedy cover picked them.
    Cover,
    /// By falling probability of success, less those predicted to fail. The likeliest always stays.
    Success,
    /// By rising predicted time.
    PredictedTime,
    /// By falling probability of success over predicted time.
    SimonKadane,
}

impl Ranking {
    /// Every ranking.
    pub const ALL: [Self; 5] = [Self::Random, Self::Cover, Self::Success, Self::PredictedTime, Self::SimonKadane];

    pub(super) fn apply(self, candidates: &mut Vec<Candidate>, rng: &mut impl Rng) {
        let mut rising = |key: fn(&Candidate) -> f64| candidates.sort_by(|a, b| key(a).total_cmp(&key(b)));
        match self {
            Self::Random => candidates.shuffle(rng),
            Self::Cover => {}
            Self::Success => {
                rising(|it| -it.success);
                candidates.truncate(candidates.partition_point(|it| it.success >= LIKELY).max(1));
            }
            Self::PredictedTime => rising(|it| it.predicted_time),
            Self::SimonKadane => rising(|it| -it.success / it.predicted_time),
        }
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::Cover => "cover",
            Self::Success => "success",
            Self::PredictedTime => "predicted time",
            Self::SimonKadane => "Simon-Kadane",
        })
    }
}
