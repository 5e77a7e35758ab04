//! Tells a solver that has stopped working from one that fails now and then.

use super::{BuildError, Outcome};
use crate::SolverError;

/// A run of failures is put down to chance unless the rate of failures before it makes it rarer than this.
const CHANCE: f64 = 1e-4;
/// While calls remain, a run must be this many times longer: the approximator may only be crossing a hard region.
const PATIENCE: usize = 10;

/// The failures since the solver last answered, in the build's order of calls.
pub(crate) struct Streak {
    give_up_after: usize,
    calls_before: usize,
    failures_before: usize,
    length: usize,
    first: Option<SolverError>,
}

impl Streak {
    pub(crate) fn new(give_up_after: usize) -> Self {
        Self { give_up_after, calls_before: 0, failures_before: 0, length: 0, first: None }
    }

    pub(super) fn extend(&mut self, outcomes: &[Outcome]) -> Result<(), BuildError> {
        for outcome in outcomes {
            match outcome {
                Outcome::NotCalled | Outcome::Failed(SolverError::Cancelled) => {}
                Outcome::Failed(failure) if failure.is_mishap() => {}
                Outcome::Failed(failure) => {
                    self.length += 1;
                    self.first.get_or_insert_with(|| failure.clone());
                }
                Outcome::Solved { .. } | Outcome::NoPlan => {
                    self.calls_before += self.length + 1;
                    self.failures_before += self.length;
                    (self.length, self.first) = (0, None);
                }
            }
        }
        self.require_shorter_than(self.give_up_after.saturating_mul(PATIENCE))
    }

    /// The verdict once sampling is over.
    pub(crate) fn conclude(&self) -> Result<(), BuildError> {
        self.require_shorter_than(self.give_up_after)
    }

    fn require_shorter_than(&self, limit: usize) -> Result<(), BuildError> {
        // Laplace's rule of succession.
        let rate = (self.failures_before + 1) as f64 / (self.calls_before + 2) as f64;
        match &self.first {
            Some(first) if self.length >= limit && rate.powf(self.length as f64) < CHANCE => {
                Err(BuildError::SolverStoppedWorking { calls: self.length, first: first.clone() })
            }
            _ => Ok(()),
        }
    }
}
