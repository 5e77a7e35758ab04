//! The points at which compile looks at a box.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{Job, lattice, zone::Zone};
use crate::{
    PlanId, Point, Region,
    runtime::space::CellBox,
    sampler::random::{self, seed_for},
};

/// A box gets this many probes times its share of the instances, within the bounds below.
const PROBES_PER_MASS: f64 = 16_384.0;
const MIN_PROBES: usize = 12;
const MAX_PROBES: usize = 1024;
/// A box that looks settled gets this many times the probes before it is believed.
const SECOND_LOOK: usize = 4;
const LAST_LOOK_PROBES: usize = 4;
const MAX_CORNERS: u32 = 8;
/// The weight of a corner or a solved point beside a random probe. They reveal much, and stand for little volume.
const WITNESS_WEIGHT: f64 = 0.1;

#[derive(Clone)]
pub(super) struct Probe {
    pub(super) point: Point,
    /// The share of the box's mass that the probe stands for. It is zero at a point that cannot happen.
    pub(super) weight: f64,
    /// The solver's plan, at a solved point.
    pub(super) own: Option<PlanId>,
}

pub(super) struct Probes {
    pub(super) list: Vec<Probe>,
    /// Whether the list has every point of the box.
    pub(super) exhaustive: bool,
}

impl Probes {
    pub(super) fn first_look(job: &Job<'_>, zone: &Zone, region: &Region) -> Self {
        let count = probe_count(zone);
        Self::new(job, zone, region, count, count)
    }

    /// More probes, with every known point of the box among them.
    pub(super) fn second_look(job: &Job<'_>, zone: &Zone, region: &Region) -> Self {
        Self::new(job, zone, region, SECOND_LOOK * probe_count(zone), usize::MAX)
    }

    /// A few probes of a finished region.
    pub(super) fn last_look(job: &Job<'_>, cells: &CellBox, region: &Region) -> Self {
        Self::new(job, &Zone::bare(cells.clone()), region, LAST_LOOK_PROBES, 0)
    }

    fn new(job: &Job<'_>, zone: &Zone, region: &Region, count: usize, max_known: usize) -> Self {
        let region = &job.probed_part(region);
        let exhaustive = job.finite && lattice::point_count(region) <= 2.0 * count as f64;
        let likely = &zone.likely[..zone.likely.len().min(max_known)];
        let unseen_share = job.focus.unseen_weight / (job.focus.unseen_weight + zone.likely.len() as f64);
        let mut list = Vec::with_capacity(2 * count);
        let mut add = |point: Point, weight: f64| {
            list.push(Probe { weight: if job.focus.admits(&point) { weight } else { 0.0 }, point, own: None });
        };
        let weight = unseen_share / if exhaustive { lattice::point_count(region) } else { count as f64 };
        if exhaustive {
            lattice::find_point(region, |point| {
                add(point.into(), weight);
                false
            });
        } else {
            let place = zone.cells.first.iter().zip(&zone.cells.last);
            let seed = seed_for(job.seed, place.map(|(&first, &last)| u64::from(first) << 16 | u64::from(last)));
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            latin_hypercube(job, region, count, &mut rng).into_iter().for_each(|point| add(point, weight));
            corners(region, &mut rng).for_each(|point| add(point, WITNESS_WEIGHT * weight));
        }
        for &index in likely {
            add(job.focus.points[index as usize].clone(), (1.0 - unseen_share) / likely.len() as f64);
        }
        let anchors = zone.anchors.iter().map(|&index| &job.anchors[index as usize]);
        let solved = anchors.filter(|anchor| anchor.solved).take(if exhaustive { usize::MAX } else { max_known });
        list.extend(solved.map(|anchor| Probe {
            point: anchor.point.into(),
            weight: WITNESS_WEIGHT * weight,
            own: Some(anchor.plan),
        }));
        Self { list, exhaustive }
    }

    /// Adds a point at which the box's answer was found wanting.
    pub(super) fn add_counterexample(&mut self, job: &Job<'_>, point: Point) {
        let weight = if job.focus.admits(&point) { WITNESS_WEIGHT / self.list.len() as f64 } else { 0.0 };
        self.list.push(Probe { point, weight, own: None });
    }
}

fn probe_count(zone: &Zone) -> usize {
    ((zone.mass * PROBES_PER_MASS) as usize).clamp(MIN_PROBES + zone.cells.first.len(), MAX_PROBES)
}

/// Random points that spread evenly along every axis.
fn latin_hypercube(job: &Job<'_>, region: &Region, count: usize, rng: &mut ChaCha8Rng) -> Vec<Point> {
    let mut points = vec![Point::from_slice(region.min()); count];
    let mut slices: Vec<u32> = (0..count as u32).collect();
    for (index, axis) in job.space.axes().iter().enumerate() {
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

fn corners<'a>(region: &'a Region, rng: &'a mut ChaCha8Rng) -> impl Iterator<Item = Point> + 'a {
    let end = |axis: usize, upper: bool| if upper { region.max()[axis] } else { region.min()[axis] };
    random::corners(region.min().len(), MAX_CORNERS, rng, end)
}
