//! Where a check looks.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::values::{KINDS, awkward, is_whole, moved, proof_regions, roundings, snap};
use crate::{
    Point, Region, Space,
    sampler::random::{corners, uniform_point},
};

/// Halvings towards a cliff. They stop well short of the last bits, where two right formulas may round apart.
const CLIFF_HALVINGS: usize = 30;
const MAX_CORNERS: u32 = 1024;

pub(super) struct Probes<'a> {
    space: &'a Space,
    /// The space with its margins: the largest region that `holds_over` may see.
    reach: Region,
    pub(super) rng: ChaCha8Rng,
}

impl<'a> Probes<'a> {
    pub(super) fn new(space: &'a Space, seed: u64) -> Self {
        let bounds = space.bounds();
        let mut reach = bounds.clone();
        space.all_with_margins(&bounds, &mut |first_piece| {
            reach = first_piece.clone();
            false
        });
        Self { space, reach, rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    pub(super) fn far_corners(&self) -> [Point; 2] {
        [f64::MIN, f64::MAX].map(|end| self.space.axes().iter().map(|axis| snap(axis, end)).collect())
    }

    /// Every corner of the space, or some if it has too many.
    pub(super) fn corners(&mut self) -> Vec<Point> {
        let ends = self.far_corners();
        corners(ends[0].len(), MAX_CORNERS, &mut self.rng, |axis, upper| ends[usize::from(upper)][axis]).collect()
    }

    pub(super) fn uniform(&mut self) -> Point {
        uniform_point(self.space, &mut self.rng)
    }

    pub(super) fn awkward(&mut self) -> Point {
        let rng = &mut self.rng;
        self.space.axes().iter().map(|axis| awkward(axis, rng.random_range(0..KINDS), rng.random())).collect()
    }

    /// A point past the end of an axis that a proof must still cover, if the space has any.
    pub(super) fn beyond(&mut self) -> Option<Point> {
        let ends = self.space.axes().iter().enumerate().flat_map(|(index, axis)| {
            let (min, max) = axis.range().into_inner();
            [(index, min, self.reach.min[index]), (index, max, self.reach.max[index])]
        });
        let overhangs: Vec<_> = ends.filter(|(_, end, reach)| end != reach).collect();
        let mut point = self.awkward();
        for _ in 0..self.rng.random_range(1..=3) {
            let &(axis, end, reach) = overhangs.choose(&mut self.rng)?;
            point[axis] =
                if self.rng.random_ratio(1, 4) { reach } else { end + (reach - end) * self.rng.random::<f64>() };
        }
        Some(point)
    }

    /// Regions that hold the point: its cell as a build would show it, and `count` others, whose faces often pass
    /// through the point.
    pub(super) fn regions_around(&mut self, point: &[f64], count: usize) -> Vec<Region> {
        let mut regions = proof_regions(self.space, point, point);
        let cell = regions[0].clone();
        for _ in 0..count {
            let mut region = cell.clone();
            for (index, axis) in self.space.axes().iter().enumerate() {
                let mut face = |of_cell: f64, farthest: f64| {
                    let between = point[index] + (farthest - point[index]) * self.rng.random::<f64>().powi(3);
                    let between = if is_whole(axis) { between.round() } else { between };
                    [point[index], of_cell, between, farthest][self.rng.random_range(0..4)]
                };
                region.min[index] = face(cell.min[index], self.reach.min[index]).max(self.reach.min[index]);
                region.max[index] = face(cell.max[index], self.reach.max[index]).min(self.reach.max[index]);
            }
            regions.push(region);
        }
        regions.retain(|region| region.contains(point));
        regions
    }

    /// Points at a cliff on the way from a feasible point to an infeasible one: the roundest one, then one just past
    /// it and one just short of it.
    pub(super) fn cliff(&self, from: &[f64], to: &[f64], feasible: impl Fn(&[f64]) -> bool) -> Option<[Point; 3]> {
        let mut point = Point::from_slice(from);
        let index = (0..point.len()).find(|&axis| {
            point[axis] = to[axis];
            !feasible(&point)
        })?;
        let axis = &self.space.axes()[index];
        let (mut short, mut past) = (from[index], to[index]);
        for _ in 0..if is_whole(axis) { f64::MANTISSA_DIGITS as usize } else { CLIFF_HALVINGS } {
            let middle = snap(axis, short.midpoint(past));
            if middle == short || middle == past {
                break;
            }
            *(if feasible(&moved(&point, index, middle)) { &mut short } else { &mut past }) = middle;
        }
        let roundest = roundings(past, short.min(past), short.max(past)).next().filter(|_| !is_whole(axis));
        Some([roundest.unwrap_or(past), past, short].map(|value| moved(&point, index, value)))
    }
}
