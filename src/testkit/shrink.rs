//! Makes a failing case small. Cases come from searches as well as from draws, so proptest cannot shrink them.

use super::{
    values::{cell_width, is_whole, moved, origin, roundings},
    violation::{Verdict, guarded},
};
use crate::{Axis, Point, Region, Space};

/// Runs a check at a point. If it fails, reports the simplest point found that breaks the same law.
pub(super) fn check_at<T>(space: &Space, point: &[f64], mut check: impl FnMut(&[f64]) -> Verdict<T>) -> Verdict<T> {
    guarded(|| check(point)).map_err(|mut violation| {
        let origins: Point = space.axes().iter().map(origin).collect();
        let simplest = towards(space, point, &origins, &mut |point| {
            let same = guarded(|| check(point)).err().filter(|other| other.law == violation.law);
            same.map(|same| violation = same).is_some()
        });
        violation.at(space, &simplest)
    })
}

/// A region about as tight around the point as still `fails`.
pub(super) fn tighten(space: &Space, region: &Region, point: &[f64], fails: impl Fn(&Region) -> bool) -> Region {
    let min = towards(space, region.min(), point, &mut |min| fails(&Region::new(min, region.max())));
    let max = towards(space, region.max(), point, &mut |max| fails(&Region::new(&min, max)));
    Region { min, max }
}

/// Moves a region and its point together to the origin of each axis on which the case still `fails` there.
pub(super) fn towards_origin(
    space: &Space,
    region: Region,
    point: &[f64],
    fails: impl Fn(&Region, &[f64]) -> bool,
) -> (Region, Point) {
    space.axes().iter().enumerate().fold((region, point.into()), |(region, point), (index, axis)| {
        let [min, max, simpler] = [region.min(), region.max(), &point].map(|at| moved(at, index, origin(axis)));
        let flat = Region { min, max };
        if fails(&flat, &simpler) { (flat, simpler) } else { (region, point) }
    })
}

/// Moves each value as near to its goal as still `fails`. The result is the last point that did.
fn towards(space: &Space, start: &[f64], goal: &[f64], fails: &mut dyn FnMut(&[f64]) -> bool) -> Point {
    let mut point = Point::from_slice(start);
    // Whole axes go first, since a solver's calls may run out.
    for index in 0..point.len() {
        if point[index] != goal[index] && fails(&moved(&point, index, goal[index])) {
            point[index] = goal[index];
        }
    }
    for (index, axis) in space.axes().iter().enumerate() {
        if point[index] != goal[index] {
            point[index] = nearest(axis, point[index], goal[index], |value| fails(&moved(&point, index, value)));
        }
    }
    point
}

/// Bisects to within a cell of where failures begin, and takes the roundest failing number there.
fn nearest(axis: &Axis, start: f64, goal: f64, mut fails: impl FnMut(f64) -> bool) -> f64 {
    let step = if is_whole(axis) { 1.0 } else { cell_width(axis).max(axis.margin() / 16.0) };
    let (mut failing, mut passing) = (start, goal);
    while (failing - passing).abs() > step && step > 0.0 {
        let middle = if is_whole(axis) { failing.midpoint(passing).round() } else { failing.midpoint(passing) };
        *(if fails(middle) { &mut failing } else { &mut passing }) = middle;
    }
    if is_whole(axis) {
        return failing;
    }
    let (min, max) = ((failing - step).max(start.min(goal)), (failing + step).min(start.max(goal)));
    roundings(failing, min, max).find(|&value| value == failing || fails(value)).unwrap_or(failing)
}
