//! Which plans `lookup_keeping` may keep in a region.
//!
//! A border is steady when the regions on both sides of it let a controller keep the other side's plan.

use smallvec::SmallVec;

use super::{
    Job,
    bound::{Bound, Plans},
    node::{Node, rng_for},
    partition::{Leaf, Partition},
    probes::corners,
    table::SPREAD,
};
use crate::{
    PlanId, Point, Pool, Region,
    sampler::random::{self, centre},
};

/// The most plans that a region lets a controller keep, beside its answer.
const MAX_STEADY: usize = 6;
/// A plan that comes within this share of the hysteresis somewhere in a box has a border in or near the box.
const NEAR_BORDER: f64 = 0.5;
/// How far beyond a face to look for neighbours, in widths of the region. Noise may jump over small regions.
const NEIGHBOUR_REACHES: [f64; 2] = [0.0, 2.0];
const MAX_CORNERS: u32 = 8;

/// The axis along which to split a box that touches a border but is too large for the plan beyond it to be kept.
pub(super) fn unsteady_axis(bound: &Bound<'_>, node: &Node) -> Option<usize> {
    let (table, job) = (&bound.table, bound.table.job);
    let (columns, hysteresis) = (&table.columns, job.settings.hysteresis);
    let answer = bound.answer.filter(|_| hysteresis > 0.0)?;
    let gap = |row: usize, rival: usize| job.gap(columns[rival].entries[row].cost, columns[answer].entries[row].cost);
    let rivals = (0..columns.len())
        .filter(|&column| column != answer && columns[column].may_hold() && job.is_preferred(bound.plan(column)))
        .map(|column| (table.rows().map(|row| gap(row, column)).fold(f64::INFINITY, f64::min), column));
    let (least_gap, rival) = rivals.min_by(|a, b| a.0.total_cmp(&b.0))?;
    if least_gap > NEAR_BORDER * hysteresis || table.rows().all(|row| gap(row, rival) <= hysteresis) {
        return None;
    }
    let contrasts = job.jittering_axes().filter_map(|axis| {
        let cut = node.cut(job.space, axis)?;
        let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
        for row in table.rows() {
            let side = usize::from(table.probes.list[row].point[axis] >= cut);
            sums[side] += gap(row, rival);
            counts[side] += 1.0;
        }
        Some(((sums[0] / counts[0] - sums[1] / counts[1]).abs(), axis))
    });
    // The gap must change along the axis, or no number of splits would help.
    let telling = contrasts.filter(|&(contrast, _)| contrast > NEAR_BORDER * hysteresis / 4.0);
    telling.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, axis)| axis)
}

/// For each region, its neighbours' answers that are shown feasible in it, and nearly as good as its own.
pub(super) fn steady_plans(job: &Job<'_>, pool: Pool<'_>, partition: &Partition) -> Vec<Plans> {
    let (leaves, locate) = (&partition.leaves, partition.locator(job.space));
    let keeps = |&index: &usize| job.settings.hysteresis > 0.0 && leaves[index].verdict.answer.is_some();
    let mut order: Vec<usize> = (0..leaves.len()).filter(keeps).collect();
    order.sort_by(|&a, &b| leaves[b].verdict.mass.total_cmp(&leaves[a].verdict.mass));
    let found = job.in_rounds(pool, &order, |&index| {
        let (leaf, region) = (&leaves[index], job.space.region(&leaves[index].cells));
        let mut rivals: SmallVec<[&Leaf; 16]> = [leaf].into_iter().collect();
        for point in NEIGHBOUR_REACHES.into_iter().flat_map(|reach| points_beyond(job, &region, reach)) {
            let other = &leaves[locate(&point)];
            rivals.extend(rivals.iter().all(|it| it.verdict.answer != other.verdict.answer).then_some(other));
        }
        let mut points: Vec<Point> = corners(&region, MAX_CORNERS, &mut rng_for(job.seed, &leaf.cells)).collect();
        points.push(centre(job.space, &region));
        let features: Vec<Vec<f64>> = points.iter().map(|point| job.basis.features(point)).collect();
        let kept = rivals[1..].iter().filter(|rival| is_nearly_as_good(job, pool, [leaf, rival], &points, &features));
        let kept = kept.filter_map(|rival| rival.verdict.answer).filter(|&plan| match job.has_holds_over {
            true => pool.prove(plan, &region) == crate::sampler::Proof::Holds,
            false => job.proves(pool, plan, &region),
        });
        kept.take(MAX_STEADY).collect::<Plans>()
    });
    let mut steady = vec![Plans::new(); leaves.len()];
    order.into_iter().zip(found).for_each(|(index, plans)| steady[index] = plans);
    steady
}

/// Whether the second leaf's answer is within the hysteresis of the first's at each point. The domain is asked only
/// where the surrogates leave that in doubt.
fn is_nearly_as_good(job: &Job<'_>, pool: Pool<'_>, pair: [&Leaf; 2], points: &[Point], features: &[Vec<f64>]) -> bool {
    let [Some(answer), Some(rival)]: [Option<PlanId>; 2] = pair.map(|leaf| leaf.verdict.answer) else { return false };
    let hysteresis = job.settings.hysteresis;
    if let Some((answer, rival)) = pool.fixed_cost(answer).zip(pool.fixed_cost(rival)) {
        return job.gap(rival, answer) <= hysteresis;
    }
    let mut doubtful = Vec::new();
    for (point, at) in points.iter().zip(features) {
        let mut worst = f64::INFINITY;
        if let [Some(own), Some(other)] = pair.map(|leaf| leaf.verdict.model.as_ref()) {
            // The neighbour's surrogate was fitted elsewhere, so it may be out by more than its error.
            let gap = job.gap(other.at(at), own.at(at));
            let doubt = SPREAD * (own.error + other.error) / job.typical_cost + gap.abs() / 4.0;
            if gap - doubt > hysteresis {
                return false;
            } else if gap + doubt <= hysteresis {
                continue;
            }
            worst = gap;
        }
        doubtful.push((worst, point));
    }
    // The surrogates at least know where the gap is widest.
    doubtful.sort_by(|a, b| b.0.total_cmp(&a.0));
    doubtful.into_iter().enumerate().filter(|(place, it)| *place == 0 || it.0.is_infinite()).all(|(_, (_, point))| {
        let mut costs = [0.0; 2];
        pool.costs(&[rival, answer], point, &mut costs);
        job.gap(costs[0], costs[1]) <= hysteresis
    })
}

/// The points `reach` widths and a cell away: one beyond the middle of each face, and some beyond corners, since noise
/// moves a reading along all axes at once.
fn points_beyond(job: &Job<'_>, region: &Region, reach: f64) -> Vec<Point> {
    let (axes, centre) = (job.space.axes(), centre(job.space, region));
    let mut beyond = [centre.clone(), centre.clone()];
    let mut points = Vec::new();
    for axis in job.jittering_axes() {
        let (min, max, range) = (region.min()[axis], region.max()[axis], axes[axis].range());
        let step = (range.end() - range.start()) / f64::from(axes[axis].cells()) / 2.0 + reach * (max - min);
        let step = if axes[axis].value_count().is_some() { (step + 0.5).round() } else { step };
        for (corner, value) in beyond.iter_mut().zip([min - step, max + step]) {
            let (mut point, value) = (centre.clone(), axes[axis].wrap(value).clamp(*range.start(), *range.end()));
            (point[axis], corner[axis]) = (value, value);
            points.push(point);
        }
    }
    let rng = &mut random::stream(job.seed, random::Stream::Trials);
    points.extend(random::corners(axes.len(), MAX_CORNERS / 2, rng, |axis, upper| beyond[usize::from(upper)][axis]));
    points
}

impl Job<'_> {
    /// How much dearer a cost is than the answer's, as a share of that or of a typical cost, whichever is more.
    fn gap(&self, cost: f64, answer_cost: f64) -> f64 {
        (cost - answer_cost) / answer_cost.abs().max(self.typical_cost)
    }

    /// The axes on which noise moves a reading a little. A label has no neighbours.
    fn jittering_axes(&self) -> impl Iterator<Item = usize> + '_ {
        let axes = self.space.axes();
        (0..axes.len()).filter(|&axis| !axes[axis].is_choice())
    }
}
