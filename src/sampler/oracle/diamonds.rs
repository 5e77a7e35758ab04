//! The clearances seen for one plan. By the slopes, each settles a diamond around its point (Piyavskii's bound).

use crate::{Point, Region};

/// A clearance may pass its slopes by this share of their sum over the space: checkers often work in `f32`.
const SLACK: f64 = 1e-6;
/// A diamond is taken this share smaller, for the rounding in its own sums.
const ROUNDING: f64 = 1e-12;

/// The most that a clearance changes along each axis of a space.
pub(crate) struct Slopes {
    pub(crate) by_axis: Vec<f64>,
    pub(super) bounds: Region,
}

impl Slopes {
    /// The most change over these distances along the axes.
    pub(crate) fn over(&self, distance: impl Fn(usize) -> f64) -> f64 {
        // An infinite slope over no distance changes nothing.
        self.by_axis.iter().enumerate().map(|(axis, slope)| slope * distance(axis)).filter(|it| !it.is_nan()).sum()
    }

    pub(crate) fn between(&self, from: &[f64], to: &[f64]) -> f64 {
        self.over(|axis| (from[axis] - to[axis]).abs())
    }

    /// The least clearance, anywhere from `min` to `max`, that could settle all of the region.
    fn needed(&self, min: &[f64], max: &[f64], region: &Region) -> f64 {
        let farthest = |axis: usize| {
            let (first, last) = (region.min[axis], region.max[axis]);
            let best = first.midpoint(last).max(min[axis]).min(max[axis]);
            (best - first).max(last - best)
        };
        self.over(farthest) * (1.0 + ROUNDING)
    }

    /// Whether this clearance at the point has one sign throughout the region.
    pub(super) fn settles(&self, point: &[f64], clearance: f64, region: &Region) -> bool {
        clearance.abs() > self.needed(point, point, region)
    }

    fn allow(&self, a: &Diamond, b: &Diamond) -> bool {
        let span = |axis: usize| self.bounds.max[axis] - self.bounds.min[axis];
        let scale = self.over(|axis| if self.by_axis[axis].is_finite() { span(axis) } else { 0.0 });
        a.clearance == b.clearance
            || (a.clearance - b.clearance).abs() <= self.between(&a.point, &b.point) + SLACK * scale
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Diamond {
    pub(super) point: Point,
    pub(super) clearance: f64,
}

struct Node {
    diamond: Diamond,
    /// Of the clearances here and below.
    greatest_size: f64,
    /// The root is no node's child, so 0 stands for none.
    children: [usize; 2],
}

/// A k-d tree that halves the space along each axis in turn, so that no order of points unbalances it.
#[derive(Default)]
pub(super) struct Diamonds(Vec<Node>);

impl Diamonds {
    /// Adds a value. Those on its way down lie ever nearer to it; one that the slopes cannot bridge is returned.
    pub(super) fn insert(&mut self, slopes: &Slopes, diamond: Diamond) -> Option<Diamond> {
        let path = self.path(slopes, &diamond.point);
        let mut others = path.iter().map(|&(node, _)| &self.0[node].diamond);
        let conflict = others.clone().rfind(|other| !slopes.allow(other, &diamond)).cloned();
        if others.all(|other| other.point != diamond.point) {
            let size = diamond.clearance.abs();
            path.iter().for_each(|&(node, _)| self.0[node].greatest_size = self.0[node].greatest_size.max(size));
            if let Some(&(parent, side)) = path.last() {
                self.0[parent].children[side] = self.0.len();
            }
            self.0.push(Node { diamond, greatest_size: size, children: [0; 2] });
        }
        conflict
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Diamond> {
        self.0.iter().map(|node| &node.diamond)
    }

    pub(super) fn at(&self, slopes: &Slopes, point: &[f64]) -> Option<f64> {
        let mut on_path = self.path(slopes, point).into_iter().map(|(node, _)| &self.0[node].diamond);
        on_path.find(|diamond| diamond.point.as_slice() == point).map(|diamond| diamond.clearance)
    }

    /// A diamond that contains the region.
    pub(super) fn around(&self, slopes: &Slopes, region: &Region) -> Option<&Diamond> {
        let mut found = None;
        self.walk(&region.min, (0, 0), &mut slopes.bounds.clone(), &mut |Node { diamond, greatest_size, .. }, cell| {
            let is_open = found.is_none() && *greatest_size > slopes.needed(&cell.min, &cell.max, region);
            if is_open && slopes.settles(&diamond.point, diamond.clearance, region) {
                found = Some(diamond);
            }
            is_open
        });
        found
    }

    /// Up to `count` values, the nearest to the point first. Ties go by place, since threads add values in any order.
    pub(super) fn nearest(&self, slopes: &Slopes, point: &[f64], count: usize) -> Vec<&Diamond> {
        let (mut found, here) = (Vec::<(f64, &Diamond)>::with_capacity(count + 1), Region::new(point, point));
        self.walk(point, (0, 0), &mut slopes.bounds.clone(), &mut |Node { diamond, .. }, cell| {
            let reach = found.get(count - 1).map_or(f64::MAX, |it| it.0 * (1.0 + 2.0 * ROUNDING));
            let is_open = slopes.needed(&cell.min, &cell.max, &here) <= reach;
            let distance = slopes.between(point, &diamond.point);
            if is_open && distance.is_finite() {
                found.insert(
                    found.partition_point(|it| (it.0, &it.1.point) < (distance, &diamond.point)),
                    (distance, diamond),
                );
                found.truncate(count);
            }
            is_open
        });
        found.into_iter().map(|it| it.1).collect()
    }

    /// Visits a node with its cell and, if that says to go on, the nodes below it, on the point's side first.
    fn walk<'a>(
        &'a self,
        point: &[f64],
        (node, axis): (usize, usize),
        cell: &mut Region,
        visit: &mut impl FnMut(&'a Node, &Region) -> bool,
    ) {
        let Some(Node { children, .. }) = self.0.get(node).filter(|node| visit(node, cell)) else { return };
        let (min, max) = (cell.min[axis], cell.max[axis]);
        let middle = min.midpoint(max);
        let nearer = usize::from(point[axis] >= middle);
        for side in [nearer, 1 - nearer].into_iter().filter(|&side| children[side] != 0) {
            (cell.min[axis], cell.max[axis]) = [(min, middle), (middle, max)][side];
            self.walk(point, (children[side], (axis + 1) % point.len()), cell, visit);
        }
        (cell.min[axis], cell.max[axis]) = (min, max);
    }

    /// The nodes above a point's place, each with the side on which the point lies.
    fn path(&self, slopes: &Slopes, point: &[f64]) -> Vec<(usize, usize)> {
        let (mut path, mut cell) = (Vec::new(), slopes.bounds.clone());
        let mut next = self.0.first().map(|_| 0);
        while let Some(node) = next {
            let axis = path.len() % point.len();
            let middle = cell.min[axis].midpoint(cell.max[axis]);
            let side = usize::from(point[axis] >= middle);
            [&mut cell.max, &mut cell.min][side][axis] = middle;
            path.push((node, side));
            next = Some(self.0[node].children[side]).filter(|&child| child != 0);
        }
        path
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn slopes(by_axis: [f64; 2]) -> Slopes {
        Slopes { by_axis: by_axis.into(), bounds: Region::new(&[0.0; 2], &[1.0; 2]) }
    }

    #[test]
    fn the_tree_finds_a_diamond_just_where_a_scan_does() {
        let (slopes, mut rng) = (slopes([1.0, 2.0]), rand_chacha::ChaCha8Rng::seed_from_u64(1));
        let mut point = || Point::from_slice(&[rng.random(), rng.random()]);
        let disc = |point: Point| Diamond { clearance: (point[0] - 0.5).hypot(2.0 * point[1] - 1.0) - 0.4, point };
        let all: Vec<Diamond> = (0..300).map(|_| disc(point())).collect();
        let mut tree = Diamonds::default();
        assert!(all.iter().all(|diamond| tree.insert(&slopes, diamond.clone()).is_none()));
        assert!(all.iter().all(|diamond| tree.at(&slopes, &diamond.point) == Some(diamond.clearance)));
        let settled = (0..2000).map(|_| point()).filter(|at| {
            let corners = [[0.0, 0.0], [0.0, 0.02], [0.03, 0.0], [0.03, 0.02]].map(|it| [at[0] + it[0], at[1] + it[1]]);
            let inside = |it: &Diamond| corners.iter().all(|at| slopes.between(at, &it.point) < it.clearance.abs());
            let found = tree.around(&slopes, &Region::new(&corners[0], &corners[3]));
            assert_eq!(found.map(inside), all.iter().any(inside).then_some(true));
            found.is_some()
        });
        assert!((1000..1900).contains(&settled.count()));
    }

    #[test]
    fn the_nearest_are_those_of_a_scan_in_whatever_order_they_came() {
        let slopes = slopes([1.0, 2.0]);
        let at = |place: u8| Point::from_slice(&[f64::from(place / 9) / 8.0, f64::from(place % 9) / 8.0]);
        for step in [1, 7, 80] {
            let mut tree = Diamonds::default();
            for place in 0..81 {
                tree.insert(&slopes, Diamond { point: at((place * step % 81) as u8), clearance: 0.0 });
            }
            for centre in (0..81).map(at) {
                let mut scan = Vec::from_iter((0..81).map(at));
                scan.sort_by(|a, b| slopes.between(a, &centre).total_cmp(&slopes.between(b, &centre)));
                assert!(tree.nearest(&slopes, &centre, 6).iter().map(|it| &it.point).eq(&scan[..6]));
            }
        }
    }

    #[test]
    fn an_infinite_slope_settles_only_its_own_value() {
        let slopes = slopes([1.0, f64::INFINITY]);
        assert!(slopes.settles(&[0.5, 1.0], 0.3, &Region::new(&[0.3, 1.0], &[0.7, 1.0])));
        assert!(!slopes.settles(&[0.5, 1.0], f64::MAX, &Region::new(&[0.5, 0.0], &[0.5, 1.0])));
    }

    #[test]
    fn values_that_differ_by_more_than_the_slopes_allow_are_caught() {
        let (slopes, mut tree) = (slopes([1.0, 1.0]), Diamonds::default());
        let [first, steep] = [0.1, 0.3].map(|x| Diamond { point: Point::from_slice(&[x, 0.5]), clearance: 1.1 * x });
        tree.insert(&slopes, first.clone());
        assert_eq!(tree.insert(&slopes, steep), Some(first));
    }
}
