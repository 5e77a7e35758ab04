//! Numbers laid out for vector arithmetic.

use wide::f32x8;

pub(crate) const LANES: usize = 8;

/// The values eight at a time, padded with zeros.
pub(crate) fn padded(values: &[f32]) -> Vec<f32x8> {
    let pad = |eight: &[f32]| f32x8::from_array(std::array::from_fn(|lane| eight.get(lane).copied().unwrap_or(0.0)));
    values.chunks(LANES).map(pad).collect()
}
