//! The points at which a box is looked at.

use rand::{RngExt, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    Job,
    listing::{find_point, point_count},
    node::Node,
};
use crate::{PlanId, Point, Region, Space, sampler::random};

/// A box gets one random probe for this much of its effort, within the bounds below.
const EFFORT_PER_PROBE: usize = 64;
const MIN_FREE_PROBES: usize = 12;
const MIN_KNOWN_PROBES: usize = 3;
const MAX_PROBES: usize = 256;
/// A second look, at a box that seemed settled, has this many times the probes.
const SECOND_LOOK: usize = 4;
const MAX_CORNERS: u32 = 8;
/// Where random probes are few, a corner weighs this much beside all of them.
const CORNER_WEIGHT: f64 = 0.3;
/// The weight of a corner or a solved point beside a random probe. They reveal much, and stand for little volume.
const WITNESS_WEIGHT: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A random point or a corner.
    Drawn,
    /// A recorded instance or a counterexample.
    Given,
    Solved {
        plan: PlanId,
        cost: f64,
        is_required: bool,
    },
}

pub(super) struct Probe {
    pub(super) point: Point,
    /// The share of the box's mass that the probe stands for. It is zero at a point that cannot happen.
    pub(super) weight: f64,
    pub(super) kind: Kind,
}

pub(super) struct Probes {
    pub(super) list: Vec<Probe>,
    /// Whether the list has every point of the box.
    pub(super) is_exhaustive: bool,
    /// Whether it lacks some of the box's solved or recorded points.
    pub(super) omits_known_points: bool,
}

impl Probes {
    pub(super) fn new(job: &Job<'_>, node: &Node, region: &Region, is_second: bool, rng: &mut ChaCha8Rng) -> Self {
        // Where calls must tell whether plans are feasible, corners tell the most for the fewest.
        let is_free = job.is_exact() || job.gauges || node.candidates.iter().all(|candidate| candidate.holds);
        let least = if is_free { MIN_FREE_PROBES + region.min().len() } else { 1 };
        let count = (node.effort(job) / EFFORT_PER_PROBE).min(MAX_PROBES.min(job.pace as usize / 1024)).max(least);
        let count = if is_second { SECOND_LOOK * count } else { count };
        let is_exhaustive = job.space.is_finite() && point_count(region) <= (count + MAX_CORNERS as usize) as f64;
        let (mut drawn, mut ends) = (Vec::new(), Vec::new());
        if is_exhaustive {
            find_point(region, |point| {
                drawn.push(point.into());
                false
            });
        } else {
            let lattice = &lattice(job, node, region);
            let is_corner =
                |point: &Point| (0..point.len()).all(|it| [lattice.min()[it], lattice.max()[it]].contains(&point[it]));
            (ends, drawn) = node.paid_points.iter().cloned().partition(is_corner);
            drawn.retain(|point| region.contains(point));
            drawn.truncate(count);
            // A box that cannot be split needs only its proof, and makes do with the points that it has.
            let is_final = !is_free && !node.cells.can_split() && !drawn.is_empty();
            if !is_final {
                drawn.extend(latin_hypercube(job.space, region, count - drawn.len(), rng));
                for corner in corners(lattice, MAX_CORNERS, rng) {
                    ends.extend((ends.len() < MAX_CORNERS as usize && !ends.contains(&corner)).then_some(corner));
                }
            }
        }
        let unseen_share = job.focus.unseen_weight / (job.focus.unseen_weight + node.likely.len() as f64);
        let corner_weight = (CORNER_WEIGHT / count as f64).max(WITNESS_WEIGHT);
        let weight = unseen_share / (drawn.len() as f64 + corner_weight * ends.len() as f64);
        let mut list = Vec::with_capacity(2 * count);
        let mut add = |point: Point, weight: f64, kind: Kind| {
            let counts = matches!(kind, Kind::Solved { .. }) || job.focus.admits(&point);
            list.push(Probe { weight: if counts { weight } else { 0.0 }, point, kind });
        };
        drawn.into_iter().for_each(|point| add(point, weight, Kind::Drawn));
        ends.into_iter().for_each(|point| add(point, corner_weight * weight, Kind::Drawn));
        let max_known = count.max(if is_second { MAX_PROBES } else { MIN_KNOWN_PROBES });
        let likely = &node.likely[..node.likely.len().min(max_known)];
        for &index in likely {
            add(job.focus.points[index as usize].clone(), (1.0 - unseen_share) / likely.len() as f64, Kind::Given);
        }
        let mut omits_known_points = likely.len() < node.likely.len();
        for (place, anchor) in node.anchors.iter().map(|&index| &job.anchors[index as usize]).enumerate() {
            let Some(cost) = anchor.solved else { break };
            if place >= count.max(MIN_KNOWN_PROBES) && !is_second && !is_exhaustive && !anchor.is_required {
                omits_known_points = true;
                break;
            }
            let kind = Kind::Solved { plan: anchor.plan, cost, is_required: anchor.is_required };
            add(anchor.point.into(), WITNESS_WEIGHT * weight, kind);
        }
        Self { list, is_exhaustive, omits_known_points }
    }

    /// Adds a point at which the box's answer was found wanting.
    pub(super) fn add_counterexample(&mut self, job: &Job<'_>, point: Point) {
        let weight = if job.focus.admits(&point) { WITNESS_WEIGHT / self.list.len() as f64 } else { 0.0 };
        self.list.push(Probe { point, weight, kind: Kind::Given });
    }
}

/// The region, with its upper ends on real axes moved one float up. Its corners are then its neighbours' too, and are
/// paid for once. A cliff may lie just there, so a box that is one cell thick keeps its own.
fn lattice(job: &Job<'_>, node: &Node, region: &Region) -> Region {
    let mut lattice = region.clone();
    for (index, axis) in job.space.axes().iter().enumerate().filter(|(_, axis)| axis.value_count().is_none()) {
        if node.cells.width(index) > 1 && !job.is_exact() {
            lattice.max[index] = region.max[index].next_up().min(*axis.range().end());
        }
    }
    lattice
}

/// Random points that spread evenly along every axis.
pub(super) fn latin_hypercube(space: &Space, region: &Region, count: usize, rng: &mut ChaCha8Rng) -> Vec<Point> {
    let mut points = vec![Point::from_slice(region.min()); count];
    let mut slices: Vec<u32> = (0..count as u32).collect();
    for (index, axis) in space.axes().iter().enumerate() {
        let (min, max) = (region.min()[index], region.max()[index]);
        let whole = axis.value_count().is_some();
        slices.shuffle(rng);
        for (point, &slice) in points.iter_mut().zip(&slices) {
            let fraction = (f64::from(slice) + f64::from(rng.random::<f32>())) / count as f64;
            let offset = if whole { (fraction * (max - min + 1.0)) as u64 as f64 } else { fraction * (max - min) };
            point[index] = (min + offset).min(max);
        }
    }
    points
}

pub(super) fn corners<'a>(region: &'a Region, count: u32, rng: &'a mut ChaCha8Rng) -> impl Iterator<Item = Point> + 'a {
    let end = |axis: usize, upper: bool| if upper { region.max()[axis] } else { region.min()[axis] };
    random::corners(region.min().len(), count, rng, end)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::Axis;

    #[test]
    fn a_latin_hypercube_has_one_point_in_each_slice_of_each_axis() {
        let space = Space::new([Axis::int("n", 0..=99), Axis::real("x", 0.0..=99.0, 9)]);
        let region = Region::new(&[20.0, 20.0], &[39.0, 40.0]);
        let points = latin_hypercube(&space, &region, 10, &mut ChaCha8Rng::seed_from_u64(1));
        for axis in 0..2 {
            let mut slices: Vec<u32> = points.iter().map(|point| (point[axis] / 2.0) as u32).collect();
            slices.sort_unstable();
            assert_eq!(slices, Vec::from_iter(10..20));
        }
        assert!(points.iter().all(|point| space.contains(point)));
    }
}
