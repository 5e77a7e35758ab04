//! Measures a finished library against the solver, at random points.

use statrs::function::beta::inv_beta_reg;

use crate::{Audit, Outcome, Rate};

/// The confidence of an audit's bounds.
const CONFIDENCE: f64 = 0.95;

/// The most bytes that an audit adds to a blob.
pub(super) const AUDIT_BYTES: usize = 64;

/// Sums up what the solver said at each point, beside the cost of the library's answer there.
pub(super) fn summarize(trials: impl Iterator<Item = (Outcome, Option<f64>)>, loss_threshold: f64) -> Audit {
    let (mut solvable, mut missed, mut poor) = (0, 0, 0);
    let (mut lost, mut total) = (0.0, 0.0);
    for (outcome, answered) in trials {
        let solved = outcome.priced().map(|(_, cost)| cost);
        // A failed call says nothing, and an answer is a plan even where the solver found none.
        let known = solved.into_iter().chain(answered).filter(|_| solved.is_some() || outcome == Outcome::NoPlan);
        let Some(reference) = known.reduce(f64::min) else { continue };
        solvable += 1;
        missed += u32::from(answered.is_none());
        poor += u32::from(answered.is_some_and(|cost| cost - reference > loss_threshold * reference.abs()));
        lost += answered.map_or(reference.abs(), |cost| cost - reference);
        total += reference.abs();
    }
    Audit {
        misses: rate(missed, solvable),
        poor_answers: rate(poor, solvable - missed),
        loss_threshold,
        mean_loss: if total > 0.0 { lost / total } else { lost },
    }
}

fn rate(count: u32, trials: u32) -> Rate {
    /// Rounding the bound up keeps the last bits of a platform's logarithm out of the blob.
    const STEPS: f64 = 1e6;
    let (happened, did_not) = (f64::from(count), f64::from(trials - count));
    let bound = if count < trials { inv_beta_reg(happened + 1.0, did_not, CONFIDENCE) } else { 1.0 };
    Rate { count, trials, upper_bound: (bound * STEPS).ceil() / STEPS }
}
