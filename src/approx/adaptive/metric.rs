//! Distances from one point of the field to all of them at once.

use wide::f32x8;

use super::field::Site;
use super::lanes::{LANES, padded};
use crate::{Axis, Point, Space};

/// The squared distances of `Space::distance_squared`, eight at a time.
pub(super) struct Metric {
    /// For each eight points, their scaled values along each axis.
    blocks: Vec<f32x8>,
    /// The distance round each axis, which is infinite unless it is periodic.
    turns: Vec<f32x8>,
    point_count: usize,
}

impl Metric {
    pub(super) fn new(space: &Space, points: &[Point]) -> Self {
        let mut blocks = Vec::new();
        for eight in points.chunks(LANES) {
            for (index, axis) in space.axes().iter().enumerate() {
                let (min, max) = axis.range().into_inner();
                let length = if axis.is_choice() || min == max { 1.0 } else { max - min };
                let scaled = |point: &Point| ((point[index] - min) / length) as f32;
                blocks.push(f32x8::from_array(std::array::from_fn(|lane| eight.get(lane).map_or(0.0, scaled))));
            }
        }
        let turn = |axis: &Axis| f32x8::splat(if axis.is_periodic() { 1.0 } else { f32::INFINITY });
        let turns = space.axes().iter().map(turn).collect();
        Self { blocks, turns, point_count: points.len() }
    }

    /// No two points are farther apart.
    pub(super) fn diameter(&self) -> f32 {
        self.turns.len() as f32
    }

    /// The squared distance to each point.
    pub(super) fn distances(&self, from: Site) -> Vec<f32> {
        let mut distances = Vec::with_capacity(self.point_count + LANES);
        self.in_lanes(from).for_each(|eight| distances.extend_from_slice(&eight.to_array()));
        distances.truncate(self.point_count);
        distances
    }

    /// The same, eight at a time. What follows the last point means nothing.
    pub(super) fn in_lanes(&self, from: Site) -> impl Iterator<Item = f32x8> {
        let axes = self.turns.len();
        let origin = self.blocks[from / LANES * axes..][..axes].iter();
        let origin: Vec<f32x8> = origin.map(|eight| f32x8::splat(eight.to_array()[from % LANES])).collect();
        self.blocks.chunks_exact(axes).map(move |block| {
            let mut sum = f32x8::ZERO;
            for axis in 0..axes {
                let apart = (block[axis] - origin[axis]).abs();
                // The cap makes any two labels of a choice axis one apart.
                let apart = apart.fast_min(self.turns[axis] - apart).fast_min(f32x8::ONE);
                sum += apart * apart;
            }
            sum
        })
    }
}

/// A value for each point, laid out like [`Metric::in_lanes`] and padded with zeros.
pub(super) struct Lanes(pub(super) Vec<f32x8>);

impl Lanes {
    pub(super) fn new(values: &[f32]) -> Self {
        Self(padded(values))
    }

    pub(super) fn set(&mut self, site: Site, value: f32) {
        let mut eight = self.0[site / LANES].to_array();
        eight[site % LANES] = value;
        self.0[site / LANES] = f32x8::from_array(eight);
    }
}
