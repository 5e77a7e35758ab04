//! Settings that several approximators have.

use crate::{BuildError, Sampler};

pub(super) fn require_positive(value: f64, name: &'static str) -> Result<(), BuildError> {
    BuildError::require(value > 0.0 && value.is_finite(), name, "finite and above 0")
}

/// Spends the share `alpha` of the budget at random: the nearest number of calls, and at least one.
pub(super) fn solve_random_share(sampler: &mut Sampler<'_>, alpha: f64) -> Result<(), BuildError> {
    BuildError::require(alpha > 0.0 && alpha <= 1.0, "alpha", "above 0 and at most 1")?;
    sampler.solve_random(((alpha * sampler.remaining() as f64).round() as usize).max(1))
}
