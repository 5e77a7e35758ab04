//! Where a build's random numbers come from.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use siphasher::sip::SipHasher13;
use smallvec::SmallVec;
use std::hash::Hasher;

use crate::{Point, Region, Space};

/// The parts of a build that draw random numbers. Each has its own sequence, so that none disturbs another.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Approximator,
    Focus,
    Audit,
    HoldOut,
    Reduction,
    WarmStart,
    Diversifying,
    SpotChecks,
    Trials,
}

pub(crate) fn stream(seed: u64, stream: Stream) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(stream as u64);
    rng
}

/// A seed that depends on the build's seed and on a place, but not on the order in which places are visited.
pub(crate) fn seed_for(seed: u64, place: impl Iterator<Item = u64>) -> u64 {
    let mut hasher = SipHasher13::new_with_keys(seed, 0);
    place.for_each(|word| hasher.write(&word.to_le_bytes()));
    hasher.finish()
}

/// The seed of the solver's call at a point.
pub(crate) fn seed_at(seed: u64, point: &[f64]) -> u64 {
    seed_for(seed, point.iter().map(|value| value.to_bits()))
}

pub(crate) fn uniform_point(space: &Space, rng: &mut ChaCha8Rng) -> Point {
    space.axes().iter().map(|axis| axis.at_fraction(rng.random())).collect()
}

/// The point of the space that is nearest to a region's middle.
pub(crate) fn centre(space: &Space, region: &Region) -> Point {
    let middle = |(index, axis): (usize, &crate::Axis)| {
        let middle =
            region.min()[index].midpoint(region.max()[index]).clamp(*axis.range().start(), *axis.range().end());
        if axis.value_count().is_some() { middle.floor() } else { middle }
    };
    space.axes().iter().enumerate().map(middle).collect()
}

/// Every corner of a box that has up to `count`; otherwise the two far corners and random pairs of opposite ones.
/// `end` gives an axis's lower or upper end.
pub(crate) fn corners(
    axes: usize,
    count: u32,
    rng: &mut ChaCha8Rng,
    end: impl Fn(usize, bool) -> f64,
) -> impl Iterator<Item = Point> {
    let few = axes <= count.ilog2() as usize;
    let pairs = if few { 1 << (axes - 1) } else { count / 2 };
    let ends = (0..pairs).map(move |pair| if few || pair == 0 { pair } else { rng.random() });
    ends.flat_map(|ends| [ends, !ends])
        .map(move |ends| (0..axes).map(|axis| end(axis, ends >> axis & 1 == 1)).collect())
}

/// A point as the key of a set or map.
pub(crate) type PointKey = SmallVec<[u64; 8]>;

pub(crate) fn point_key(point: &[f64]) -> PointKey {
    // Adding zero turns -0.0 into 0.0.
    point.iter().map(|value| (value + 0.0).to_bits()).collect()
}
