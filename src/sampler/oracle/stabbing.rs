//! Finds a point that lies in one of many boxes. rstar would need the number of axes at compile time.

use crate::Point;

/// With no more points or boxes than this, all pairs are tried.
const FEW: usize = 16;

/// A box's least corner, and then its greatest.
type Corners<'a> = &'a [f64];

/// The least such point, so that their order does not show, and the first box that holds it.
pub(super) fn stab<'a>(points: &mut [Point], boxes: &[Corners<'a>]) -> Option<(Point, Corners<'a>)> {
    stab_along(0, points, boxes)
}

/// Parts the points at their median, as a k-d tree does, and gives each half the boxes that reach it.
fn stab_along<'a>(axis: usize, points: &mut [Point], boxes: &[Corners<'a>]) -> Option<(Point, Corners<'a>)> {
    let (axes, middle) = (points.first()?.len(), points.len() / 2);
    let least = |a, b| if b < a { b } else { a };
    if points.len().min(boxes.len()) <= FEW {
        let holds = |corners: Corners<'_>, point: &[f64]| {
            (0..axes).all(|it| corners[it] <= point[it] && point[it] <= corners[axes + it])
        };
        let hit = |point: &Point| boxes.iter().find(|it| holds(it, point)).map(|&corners| (point.clone(), corners));
        return points.iter().filter_map(hit).reduce(least);
    }
    let median = points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
    let (below, above) = points.split_at_mut(middle);
    let low = Vec::from_iter(boxes.iter().copied().filter(|corners| corners[axis] <= median));
    let high = Vec::from_iter(boxes.iter().copied().filter(|corners| median <= corners[axes + axis]));
    let next = (axis + 1) % axes;
    stab_along(next, below, &low).into_iter().chain(stab_along(next, above, &high)).reduce(least)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Region;

    #[test]
    fn it_finds_what_trying_all_pairs_finds() {
        let (mut rng, mut hits) = (ChaCha8Rng::seed_from_u64(1), 0);
        let mut point = || Point::from_iter((0..3).map(|_| f64::from(rng.random_range(-20..20))));
        for _ in 0..200 {
            let mut points = Vec::from_iter((0..100).map(|_| point()));
            let corners = |min: Point| Vec::from_iter(min.iter().copied().chain(min.iter().map(|it| it + 1.0)));
            let boxes = Vec::from_iter((0..100).map(|_| corners(point())));
            let found = stab(&mut points, &Vec::from_iter(boxes.iter().map(Vec::as_slice)));
            points.sort_by(|a, b| a.partial_cmp(b).unwrap());
            let holder = |point: &Point| boxes.iter().find(|it| Region::new(&it[..3], &it[3..]).contains(point));
            assert_eq!(found, points.iter().find_map(|point| Some((point.clone(), &holder(point)?[..]))));
            hits += usize::from(found.is_some());
        }
        assert!((50..190).contains(&hits), "{hits}");
    }
}
