//! Finds points in a box, for any number of axes. rstar fixes that number at compile time.

use crate::Point;

/// Each run of points has its median in the middle, by one axis after another.
pub(super) struct KdTree(Vec<Point>);

impl KdTree {
    pub(super) fn new(mut points: Vec<Point>) -> Self {
        arrange(&mut points, 0);
        Self(points)
    }

    /// The least, so that the order in which the points came does not show.
    pub(super) fn least_within(&self, min: &[f64], max: &[f64]) -> Option<&Point> {
        least_within(&self.0, 0, min, max)
    }
}

fn arrange(points: &mut [Point], axis: usize) {
    if points.len() > 1 {
        let (below, median, above) =
            points.select_nth_unstable_by(points.len() / 2, |a, b| a[axis].total_cmp(&b[axis]));
        [below, above].into_iter().for_each(|half| arrange(half, (axis + 1) % median.len()));
    }
}

fn least_within<'a>(points: &'a [Point], axis: usize, min: &[f64], max: &[f64]) -> Option<&'a Point> {
    let (below, rest) = points.split_at(points.len() / 2);
    let (median, above) = rest.split_first()?;
    let (next, value) = ((axis + 1) % min.len(), median[axis]);
    let found = [
        if min[axis] <= value { least_within(below, next, min, max) } else { None },
        if value <= max[axis] { least_within(above, next, min, max) } else { None },
        Some(median).filter(|point| (0..min.len()).all(|it| min[it] <= point[it] && point[it] <= max[it])),
    ];
    found.into_iter().flatten().reduce(|a, b| if b < a { b } else { a })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Region;

    #[test]
    fn it_finds_what_a_scan_finds() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut point = || Point::from_iter((0..3).map(|_| f64::from(rng.random_range(-4..5))));
        let mut points = Vec::from_iter((0..60).map(|_| point()));
        let tree = KdTree::new(points.clone());
        points.sort_by(|a, b| a.partial_cmp(b).unwrap());
        for min in (0..500).map(|_| point()) {
            let max = Point::from_iter(min.iter().map(|value| value + 2.0));
            assert_eq!(tree.least_within(&min, &max), points.iter().find(|it| Region::new(&min, &max).contains(it)));
        }
    }
}
