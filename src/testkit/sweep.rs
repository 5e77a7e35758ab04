//! Points throughout a space.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::{
    probes::Probes,
    values::{borders, magnitude, moved, round_to, snap},
};
use crate::{Axis, Point, Space};

/// The points of one part are held in memory together.
const MAX_PART: usize = 1 << 18;

/// Every point of a space that has no more than `count`. Of any other, `count` points with one in each `count`th of
/// every axis, and up to half as many on cell borders and round numbers. They come in parts.
pub(super) fn sweep(space: &Space, count: usize, seed: u64) -> impl ExactSizeIterator<Item = Vec<Point>> {
    let listed = space.point_count().filter(|&points| points <= count as u128);
    let count = listed.map_or(count, |points| points as usize);
    let parts = count.div_ceil(MAX_PART);
    let (size, mut every_point, mut probes) = (count.div_ceil(parts), space.points(), Probes::new(space, seed));
    (0..parts).map(move |part| {
        if listed.is_some() {
            return every_point.by_ref().take(size).collect();
        }
        let mut points = Vec::new();
        for (index, axis) in space.axes().iter().enumerate() {
            for &value in marks(axis).sample(&mut probes.rng, size / 2 / space.axes().len()) {
                points.push(moved(&probes.awkward(), index, value));
            }
        }
        let mut spread = vec![Point::new(); size];
        for axis in space.axes() {
            spread.shuffle(&mut probes.rng);
            for (point, slice) in spread.iter_mut().zip((part..).step_by(parts)) {
                point.push(axis.at_fraction((slice as f64 + probes.rng.random::<f64>()) / (size * parts) as f64));
            }
        }
        points.extend(spread);
        points
    })
}

/// The borders of every cell, and from 1,000 to 10,000 round numbers.
fn marks(axis: &Axis) -> Vec<f64> {
    let (min, max) = axis.range().into_inner();
    let power = magnitude(max - min) - 3;
    let round =
        (0..=10_000).map(|step| snap(axis, round_to(min + f64::from(step) * 10f64.powi(power), power, f64::round)));
    let mut marks: Vec<f64> = (0..axis.cells()).flat_map(|cell| borders(axis, cell as u16)).chain(round).collect();
    marks.sort_by(f64::total_cmp);
    marks.dedup();
    marks
}
