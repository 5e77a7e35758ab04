//! The chance that an instance stays unsolved, for any sharing of the time.
//!
//! The instance is taken to be one of its neighbours, made easier or harder for all solvers alike. Each solver's time
//! is then log-logistic around that: given `a` seconds where the neighbour needed `t`, its odds are (a / t)^2.5.

use super::Neighbour;
use crate::portfolio::Runs;

/// Factors on all of a neighbour's times. They lean to harder, since an easy instance is solved by any schedule.
const HARDNESS: [f64; 3] = [0.45, 2.0, 9.0];

/// One case for each neighbour and hardness.
pub(super) struct Outlook {
    /// The weight of each case.
    weights: Vec<f64>,
    /// For each solver, its odds in each case if it had the whole budget.
    odds: Vec<Vec<f64>>,
}

/// The odds of success with this many times the time needed.
fn odds(ratio: f64) -> f64 {
    ratio * ratio * ratio.sqrt()
}

impl Outlook {
    pub(super) fn new(neighbours: &[Neighbour<'_>], runs: &Runs, budget: f64) -> Self {
        let cases = || neighbours.iter().flat_map(|&(record, weight)| HARDNESS.map(|factor| (record, weight, factor)));
        let odds_of = |time: f64, factor: f64| odds(budget / runs.told_apart(time) / factor);
        let column = |solver: usize| {
            cases().map(|(record, _, factor)| record.times[solver].map_or(0.0, |time| odds_of(time, factor))).collect()
        };
        Self { weights: cases().map(|case| case.1).collect(), odds: (0..runs.solver_count()).map(column).collect() }
    }

    pub(super) fn solver_count(&self) -> usize {
        self.odds.len()
    }

    /// The weight left unsolved when each solver has its share of the budget.
    pub(super) fn failure(&self, shares: &[f64]) -> f64 {
        self.unsolved(shares).iter().sum()
    }

    /// The weight left unsolved in each case.
    pub(super) fn unsolved(&self, shares: &[f64]) -> Vec<f64> {
        let mut against = vec![1.0; self.weights.len()];
        for (column, &share) in self.odds.iter().zip(shares).filter(|&(_, &share)| share > 0.0) {
            let scale = odds(share);
            against.iter_mut().zip(column).for_each(|(against, odds)| *against *= 1.0 + scale * odds);
        }
        against.iter_mut().zip(&self.weights).for_each(|(against, weight)| *against = weight / *against);
        against
    }

    /// The weight that is solved when a solver's share grows, out of that still `unsolved`.
    pub(super) fn gain(&self, unsolved: &[f64], solver: usize, from: f64, to: f64) -> f64 {
        let (from, to) = (odds(from), odds(to));
        unsolved.iter().zip(&self.odds[solver]).map(|(left, odds)| left * (to - from) * odds / (1.0 + to * odds)).sum()
    }
}
