//! Points as vectors, which is what kernels work on.

use smallvec::SmallVec;
use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use crate::{Axis, Space, approx::geometry::length};

pub(super) type Vector = SmallVec<[f64; 32]>;

/// Keeps the distances of [`Axis::distance`], except that a periodic axis measures chords and not arcs.
pub(super) struct Embedding {
    /// Each axis, and for a choice the labels that were trained on. Others would only add zeros to every kernel.
    axes: Vec<(Axis, Vec<f64>)>,
}

impl Embedding {
    pub(super) fn new(space: &Space, training: &[&[f64]]) -> Self {
        let axes = space.axes().iter().enumerate().map(|(index, axis)| {
            let mut labels: Vec<f64> = training.iter().filter(|_| axis.is_choice()).map(|point| point[index]).collect();
            labels.sort_unstable_by(f64::total_cmp);
            labels.dedup();
            (axis.clone(), labels)
        });
        Self { axes: axes.collect() }
    }

    pub(super) fn vector(&self, point: &[f64]) -> Vector {
        let mut vector = Vector::new();
        for ((axis, labels), &value) in self.axes.iter().zip(point) {
            let fraction = if length(axis) > 0.0 { (value - axis.range().start()) / length(axis) } else { 0.5 };
            if axis.is_choice() {
                vector.extend(labels.iter().map(|&label| if label == value { FRAC_1_SQRT_2 } else { 0.0 }));
            } else if axis.is_periodic() {
                let (sin, cos) = (TAU * fraction).sin_cos();
                vector.extend([sin / TAU, cos / TAU]);
            } else {
                vector.push(fraction - 0.5);
            }
        }
        vector
    }
}
