//! Measures a finished library against the solver, at random points.

use statrs::function::beta::inv_beta_reg;
use std::mem;

use super::{loss::Loss, review::Answered, setup::Setup};
use crate::{
    Audit, BuildError, Outcome, Rate, SolverError, Stage,
    sampler::{Calls, Log, Monitor},
};

/// The confidence of an audit's bounds.
const CONFIDENCE: f64 = 0.95;

impl Setup<'_> {
    /// Solves the audit's points for which the library's `answers` are known, and adds those calls to the `log`.
    pub(super) fn audit(
        &self,
        answers: &[Answered],
        calls: &mut dyn Calls,
        monitor: &Monitor<'_>,
        log: &mut Log,
    ) -> Result<Option<Audit>, BuildError> {
        let points = &self.audit_points[..answers.len()];
        if points.is_empty() {
            return Ok(None);
        }
        monitor.enter(Stage::Auditing, points.len());
        let mut sampler = self.sampler(calls, self.affordable, mem::take(log));
        let outcomes = sampler.solve(points)?;
        *log = sampler.log;
        // Calls past the first that was stopped would favour the instances that are quick to solve.
        let ran = |outcome: &Outcome| !matches!(outcome, Outcome::NotCalled | Outcome::Failed(SolverError::Cancelled));
        let mut trials = outcomes.into_iter().take_while(ran).zip(answers.iter().copied()).peekable();
        Ok(trials.peek().is_some().then(|| summarize(trials, self.settings.audit_loss)))
    }
}

/// Sums up what the solver said at each point, beside the cost of the library's answer there.
fn summarize(trials: impl Iterator<Item = (Outcome, Answered)>, loss_threshold: f64) -> Audit {
    let beside_reference = |trial: (Outcome, Answered)| match trial {
        (Outcome::Solved { cost, .. }, Ok(Some(answered))) => Some((answered.min(cost), Some(answered))),
        (Outcome::Solved { cost, .. }, _) => Some((cost, None)),
        // An answer is a plan even where the solver found none, and an infeasible one is a miss.
        (Outcome::NoPlan, Ok(answered)) => Some((answered.unwrap_or(0.0), answered)),
        (Outcome::NoPlan | Outcome::Failed(_) | Outcome::NotCalled, _) => None,
    };
    let pairs: Vec<(f64, Option<f64>)> = trials.filter_map(beside_reference).collect();
    let poor = pairs.iter().filter(|(reference, answered)| {
        answered.is_some_and(|cost| cost - reference > loss_threshold * reference.abs())
    });
    let Loss { mean, misses, instances, .. } = Loss::of(pairs.iter().copied());
    Audit {
        misses: rate(misses as u32, instances as u32),
        poor_answers: rate(poor.count() as u32, (instances - misses) as u32),
        loss_threshold,
        mean_loss: mean,
    }
}

fn rate(count: u32, trials: u32) -> Rate {
    /// Rounding the bound up keeps the last bits of a platform's logarithm out of the blob.
    const STEPS: f64 = 1e6;
    let (happened, did_not) = (f64::from(count), f64::from(trials - count));
    let bound = if count < trials { inv_beta_reg(happened + 1.0, did_not, CONFIDENCE) } else { 1.0 };
    Rate { count, trials, upper_bound: (bound * STEPS).ceil() / STEPS }
}
