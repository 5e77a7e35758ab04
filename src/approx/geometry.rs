//! Steps and lengths on axes of every kind.

use crate::{Axis, Sampler};

/// The axis's length in its own units.
pub(super) fn length(axis: &Axis) -> f64 {
    axis.range().end() - axis.range().start()
}

/// The axis's nearest value.
pub(super) fn snap(axis: &Axis, value: f64) -> f64 {
    let (min, max) = axis.range().into_inner();
    let value = axis.wrap(value).clamp(min, max);
    if axis.value_count().is_some() { value.round() } else { value }
}

/// The radius within which a random point has this share of the other random points.
pub(super) fn radius_holding(sampler: &mut Sampler<'_>, share: f64) -> f64 {
    /// Enough pairs that about this many fall within the radius.
    const PAIRS_WITHIN: f64 = 64.0;
    const MAX_PAIRS: usize = 1 << 18;
    let space = sampler.space();
    let pairs = 0..((PAIRS_WITHIN / share.min(0.25)) as usize).min(MAX_PAIRS);
    let mut squares: Vec<f64> = pairs
        .map(|_| space.distance_squared(&sampler.random_point(), &sampler.random_point()))
        .filter(|&squared| squared > 0.0)
        .collect();
    squares.sort_unstable_by(f64::total_cmp);
    squares.get((share * squares.len() as f64) as usize).or(squares.last()).map_or(1.0, |squared| squared.sqrt())
}
