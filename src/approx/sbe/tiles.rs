//! A space of two axes as a grid of tiles, small enough to hold in memory.

use crate::{Axis, Space, approx::geometry::length};

/// A space of up to this many points has a tile for each.
const MAX_EXACT_TILES: u128 = 1 << 20;
/// The most tiles along an axis of any other space.
const COARSE_SIDE: u64 = 512;

/// A tile's place on each axis.
pub(super) type Tile = [i32; 2];

pub(super) struct Tiles {
    axes: [Axis; 2],
    pub(super) sides: [i32; 2],
    /// Whether each tile is one point.
    pub(super) exact: bool,
}

impl Tiles {
    /// `None` unless the space has two axes.
    pub(super) fn new(space: &Space) -> Option<Self> {
        let axes: [Axis; 2] = space.axes().to_vec().try_into().ok()?;
        let exact = space.point_count().is_some_and(|count| count <= MAX_EXACT_TILES);
        let most = if exact { u64::MAX } else { COARSE_SIDE };
        let sides = axes.each_ref().map(|axis| axis.value_count().unwrap_or(most).min(most) as i32);
        Some(Self { axes, sides, exact })
    }

    pub(super) fn len(&self) -> usize {
        (self.sides[0] * self.sides[1]) as usize
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Tile> {
        (0..self.sides[0]).flat_map(|x| (0..self.sides[1]).map(move |y| [x, y]))
    }

    /// The tile's place in [`all`](Self::all).
    pub(super) fn index(&self, [x, y]: Tile) -> usize {
        (x * self.sides[1] + y) as usize
    }

    pub(super) fn wraps(&self, axis: usize) -> bool {
        self.axes[axis].is_periodic()
    }

    /// The tile at a place that may lie past an end: round a periodic axis, and off the grid on any other.
    pub(super) fn at(&self, mut place: Tile) -> Option<Tile> {
        for (axis, (at, side)) in place.iter_mut().zip(self.sides).enumerate() {
            if !(0..side).contains(at) {
                *at = self.wraps(axis).then(|| at.rem_euclid(side))?;
            }
        }
        Some(place)
    }

    pub(super) fn centre(&self, tile: Tile) -> [f64; 2] {
        [0, 1].map(|axis| self.axes[axis].at_fraction((f64::from(tile[axis]) + 0.5) / f64::from(self.sides[axis])))
    }

    pub(super) fn holding(&self, point: &[f64]) -> Tile {
        [0, 1].map(|index| {
            let (axis, side) = (&self.axes[index], self.sides[index]);
            let along = point[index] - axis.range().start();
            let fraction = axis.value_count().map_or(along / length(axis), |count| (along + 0.5) / count as f64);
            ((fraction * f64::from(side)) as i32).clamp(0, side - 1)
        })
    }
}

/// The place some steps along one axis.
pub(super) fn step(mut place: Tile, axis: usize, steps: i32) -> Tile {
    place[axis] += steps;
    place
}
