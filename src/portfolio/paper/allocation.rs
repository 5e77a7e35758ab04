//! Allocation: how long each ranked solver runs.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use std::fmt;

use super::Candidate;
use crate::portfolio::Slot;

/// The paper's text lists 97 and 99 at the end, but its worked example has these.
const QUANTILES: [f64; 8] = [0.25, 0.5, 0.75, 0.8, 0.85, 0.9, 0.95, 1.0];

/// How long each solver runs. The schedule ends at the cutoff, or sooner when every solver has had its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Allocation {
    /// One turn each, of its mean time to succeed.
    SerialAverage,
    /// One turn each, of its predicted time.
    SerialPredicted,
    /// One turn each, of a random part of the cutoff.
    SerialRandom,
    /// Eight rounds, each taking a solver up to the next value of its [`quantile_allocation`].
    RoundRobinQuantiles,
    /// Eight rounds, each turn a random part of the cutoff.
    RoundRobinRandom,
}

/// The seconds that a solver with these successful run times has had in all after each round: their quantiles 25, 50,
/// 75, 80, 85, 90, 95 and 100, interpolated linearly. Without times, all are 0.
pub fn quantile_allocation(times: &[f64]) -> [f64; 8] {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else { return [0.0; 8] };
    QUANTILES.map(|quantile| {
        let place = quantile * last as f64;
        let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
        below + (above - below) * place.fract()
    })
}

impl Allocation {
    /// Every allocation.
    pub const ALL: [Self; 5] = [
        Self::SerialAverage,
        Self::SerialPredicted,
        Self::SerialRandom,
        Self::RoundRobinQuantiles,
        Self::RoundRobinRandom,
    ];

    pub(super) fn slots(self, ranked: &[Candidate], budget: f64, rng: &mut impl Rng) -> Vec<Slot> {
        let is_serial = matches!(self, Self::SerialAverage | Self::SerialPredicted | Self::SerialRandom);
        let rounds = if is_serial { 1 } else { QUANTILES.len() };
        let turns = (0..rounds).flat_map(|round| ranked.iter().map(move |candidate| (round, candidate)));
        let slots = turns.map(|(round, it)| {
            let seconds = match self {
                Self::SerialAverage => it.mean_time,
                Self::SerialPredicted => it.predicted_time,
                Self::RoundRobinQuantiles => it.quantiles[round] - it.quantiles[..round].last().unwrap_or(&0.0),
                Self::SerialRandom | Self::RoundRobinRandom => 1.0 - rng.random::<f64>(),
            };
            Slot { solver: it.solver, seconds }
        });
        let mut slots: Vec<_> = slots.collect();
        if matches!(self, Self::SerialRandom | Self::RoundRobinRandom) {
            let total: f64 = slots.iter().map(|slot| slot.seconds).sum();
            slots.iter_mut().for_each(|slot| slot.seconds = slot.seconds / total * budget);
        }
        slots
    }
}

impl fmt::Display for Allocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SerialAverage => "serial, average time",
            Self::SerialPredicted => "serial, predicted time",
            Self::SerialRandom => "serial, random",
            Self::RoundRobinQuantiles => "round robin, quantiles",
            Self::RoundRobinRandom => "round robin, random",
        })
    }
}
