//! A fixed set of points that stands for the space, and the distances to them.

use rand::{RngExt, seq::SliceRandom};
use std::{array::from_fn, collections::HashMap, ops::Range};
use wide::f32x8;

use crate::{
    Axis, Point, Sampler, Space,
    sampler::random::{corners, point_key},
};

/// One drawn point in this many is pushed to the faces of the space, where plans that serve widely are often found.
const ONE_ON_A_FACE: usize = 16;
/// Of those points and of landmarks.
const SPECIAL_WEIGHT: f32 = 0.1;
const MAX_CORNERS: u32 = 32;
pub(super) const LANES: usize = 8;

/// A point's place among the sites.
pub(super) type Site = usize;

/// The sites are in random order, so any run of them is a fair sample. Distances are those of
/// [`Space::distance_squared`].
pub(super) struct Sites<'a> {
    pub(super) points: Vec<Point>,
    /// How many instances each stands for.
    pub(super) weights: Vec<f32>,
    pub(super) landmarks: Vec<Site>,
    /// Some corners of the space, unless the build says where changes happen.
    pub(super) corners: Vec<Site>,
    pub(super) space: &'a Space,
    /// For each eight sites, their scaled values along each axis.
    blocks: Vec<f32x8>,
}

impl<'a> Sites<'a> {
    /// About `count` sites.
    pub(super) fn new(count: usize, sampler: &mut Sampler<'a>) -> Self {
        let (space, uniform) = (sampler.space(), sampler.is_uniform());
        let (mut points, mut weights, mut by_point) = (Vec::new(), Vec::new(), HashMap::new());
        let mut add = |point: Point, weight: f32| {
            let site = *by_point.entry(point_key(&point)).or_insert(points.len());
            if site == points.len() {
                points.push(point);
                weights.push(0.0);
            }
            weights[site] += weight;
            site
        };
        for (point, weight) in draw(count, sampler) {
            add(point, weight);
        }
        let mut landmarks = sampler.landmarks();
        landmarks.retain(|point| space.contains(point) && sampler.admits(point));
        landmarks.shuffle(sampler.rng());
        let landmarks = landmarks.into_iter().take(count / ONE_ON_A_FACE);
        let landmarks = landmarks.map(|point| add(point.into(), SPECIAL_WEIGHT)).collect();
        let end = |axis: usize, upper: bool| end_of(&space.axes()[axis], upper);
        let corners = corners(space.axes().len(), MAX_CORNERS, sampler.rng(), end);
        let corners = corners.filter(|_| uniform).map(|point| add(point, 0.0)).collect();

        let mut blocks = Vec::new();
        for eight in points.chunks(LANES) {
            let along = |(index, axis)| from_fn(|lane| eight.get(lane).map_or(0.0, |point| scaled(axis, point[index])));
            blocks.extend(space.axes().iter().enumerate().map(along).map(f32x8::from_array));
        }
        Self { points, weights, landmarks, corners, space, blocks }
    }

    pub(super) fn all(&self) -> Range<Site> {
        0..self.points.len()
    }

    /// No two points are farther apart.
    pub(super) fn diameter(&self) -> f32 {
        self.space.axes().len() as f32
    }

    /// The distance from a point to each site.
    pub(super) fn distances(&self, from: &[f64]) -> Vec<f32> {
        let mut distances = Vec::with_capacity(self.points.len() + LANES);
        self.distances_in_lanes(from).for_each(|eight| distances.extend_from_slice(&eight.to_array()));
        distances.truncate(self.points.len());
        distances
    }

    /// The same, eight at a time. What follows the last site means nothing.
    pub(super) fn distances_in_lanes(&self, from: &[f64]) -> impl Iterator<Item = f32x8> {
        let axes = self.space.axes().iter().zip(from);
        let axes = axes.map(|(axis, &value)| (f32x8::splat(scaled(axis, value)), axis.is_periodic(), axis.is_choice()));
        let axes = Vec::from_iter(axes);
        self.blocks.chunks_exact(axes.len()).map(move |block| {
            let mut sum = f32x8::ZERO;
            for (&values, &(origin, is_periodic, is_choice)) in block.iter().zip(&axes) {
                let mut apart = values - origin;
                if is_periodic {
                    apart = apart.abs().fast_min(f32x8::ONE - apart.abs());
                } else if is_choice {
                    apart = apart.abs().fast_min(f32x8::ONE);
                }
                sum += apart * apart;
            }
            sum
        })
    }
}

/// A value for each site, eight at a time and padded with zeros.
pub(super) fn in_lanes(values: impl Iterator<Item = f32>) -> Vec<f32x8> {
    let mut values = Vec::from_iter(values);
    values.resize(values.len().next_multiple_of(LANES), 0.0);
    values.as_chunks().0.iter().copied().map(f32x8::from_array).collect()
}

fn scaled(axis: &Axis, value: f64) -> f32 {
    let (min, max) = axis.range().into_inner();
    let length = if axis.is_choice() || min == max { 1.0 } else { max - min };
    ((value - min) / length) as f32
}

/// The two ends of a periodic axis are one place, so half a turn stands in for the upper one.
fn end_of(axis: &Axis, upper: bool) -> f64 {
    let far = if axis.is_periodic() { 0.5 } else { 1.0 };
    axis.at_fraction(if upper { far } else { 0.0 })
}

fn draw(count: usize, sampler: &mut Sampler<'_>) -> Vec<(Point, f32)> {
    if !sampler.is_uniform() {
        return (0..count).map(|_| (sampler.random_point(), 1.0)).collect();
    }
    let (space, rng) = (sampler.space(), sampler.rng());
    let mut points: Vec<(Point, f32)> = if space.point_count().is_some_and(|points| points <= count as u128 * 3 / 2) {
        space.points().map(|point| (point, 1.0)).collect()
    } else {
        // Richtmyer's sequence, shifted at random, leaves smaller gaps than random points do.
        let primes = (2..).filter(|&number: &u32| (2..number).all(|factor| !number.is_multiple_of(factor)));
        let steps = space.axes().iter().zip(primes).map(|(axis, prime)| (axis, f64::from(prime).sqrt(), rng.random()));
        let steps: Vec<(&Axis, f64, f64)> = steps.collect();
        let point = |index: usize| {
            let on_a_face = index.is_multiple_of(ONE_ON_A_FACE);
            let value = |&(axis, step, shift): &(&Axis, f64, f64)| {
                let fraction = (shift + step * index as f64).fract();
                if on_a_face && rng.random() { end_of(axis, rng.random()) } else { axis.at_fraction(fraction) }
            };
            (steps.iter().map(value).collect(), if on_a_face { SPECIAL_WEIGHT } else { 1.0 })
        };
        (0..count).map(point).collect()
    };
    points.shuffle(rng);
    points
}
