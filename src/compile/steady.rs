//! Which plans `lookup_keeping` may keep in a region.
//!
//! A border is steady when the regions on both sides of it let a controller keep the other side's plan.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use smallvec::SmallVec;

use super::{
    Job,
    assess::{Findings, Plans},
    probes::Probes,
    tree::Leaf,
    zone::Zone,
};
use crate::{PlanId, Point, Pool, Region, runtime::space::CellBox, sampler::random::corners};

/// The most plans that a region lets a controller keep, beside its answer.
const MAX_STEADY: usize = 6;
/// A plan that comes within this share of the hysteresis somewhere in a box has a border in or near the box.
const NEAR_BORDER: f64 = 0.5;
/// How far beyond a face to look for neighbours, in widths of the region. Noise may jump over small regions.
const NEIGHBOUR_REACHES: [f64; 2] = [0.0, 2.0];
const MAX_CORNERS: u32 = 4;

/// The axis along which to split a box that touches a border but is too large for the plan beyond it to be kept.
pub(super) fn unsteady_axis(job: &Job<'_>, zone: &Zone, findings: &Findings<'_>) -> Option<usize> {
    let (survey, hysteresis) = (&findings.survey, job.settings.hysteresis);
    let answer = findings.answer.filter(|_| hysteresis > 0.0)?;
    let gap = |row: usize, rival: usize| job.gap(survey.costs(row)[rival], survey.costs(row)[answer]);
    let rivals = (0..survey.plans.len())
        .filter(|&column| column != answer && findings.standings.always_feasible(column))
        .filter(|&column| job.is_preferred(survey.plans[column]))
        .map(|column| (survey.rows().map(|row| gap(row, column)).fold(f64::INFINITY, f64::min), column));
    let (least_gap, rival) = rivals.min_by(|a, b| a.0.total_cmp(&b.0))?;
    if least_gap > NEAR_BORDER * hysteresis || survey.rows().all(|row| gap(row, rival) <= hysteresis) {
        return None;
    }
    let contrasts = job.jittering_axes().filter_map(|axis| {
        let cut = zone.cut(job, axis)?;
        let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
        for row in survey.rows() {
            let side = usize::from(survey.probes[row].point[axis] >= cut);
            sums[side] += gap(row, rival);
            counts[side] += 1.0;
        }
        Some(((sums[0] / counts[0] - sums[1] / counts[1]).abs(), axis))
    });
    // The gap must change along the axis, or no number of splits would help.
    let telling = contrasts.filter(|&(contrast, _)| contrast > NEAR_BORDER * hysteresis / 4.0);
    telling.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, axis)| axis)
}

/// The plans of a region's neighbours that are shown feasible in it, and nearly as good as its answer.
pub(super) fn steady_plans(
    job: &Job<'_>,
    pool: Pool<'_>,
    leaf: &Leaf,
    answer: PlanId,
    answer_at: impl Fn(&[f64]) -> Option<PlanId>,
) -> Plans {
    let region = job.space.region(&leaf.cells);
    let mut plans: SmallVec<[PlanId; 16]> = [answer].into_iter().collect();
    let neighbours = NEIGHBOUR_REACHES.into_iter().flat_map(|reach| points_beyond(job, &leaf.cells, &region, reach));
    for plan in neighbours.filter_map(|point| answer_at(&point)).chain(leaf.verdict.runners_up.iter().copied()) {
        plans.extend((!plans.contains(&plan)).then_some(plan));
    }
    if plans.len() == 1 {
        return Plans::new();
    }
    let probes = Probes::last_look(job, &leaf.cells, &region);
    let mut costs = vec![0.0; plans.len()];
    for probe in &probes.list {
        pool.costs(&plans, &probe.point, &mut costs);
        let mut close = costs.iter().map(|&cost| job.gap(cost, costs[0]) <= job.settings.hysteresis);
        plans.retain(|plan| close.next() == Some(true) || *plan == answer);
    }
    let shown = |&plan: &PlanId| probes.exhaustive || job.proves(pool, plan, &region);
    plans.into_iter().skip(1).filter(shown).take(MAX_STEADY).collect()
}

/// The points `reach` widths and a cell away: one beyond the middle of each face, and some beyond corners, since noise
/// moves a reading along all axes at once.
fn points_beyond(job: &Job<'_>, cells: &CellBox, region: &Region, reach: f64) -> Vec<Point> {
    let (axes, centre) = (job.space.axes(), job.centre(cells));
    let mut beyond = [centre.clone(), centre.clone()];
    let mut points = Vec::new();
    for axis in job.jittering_axes() {
        let (min, max, range) = (region.min()[axis], region.max()[axis], axes[axis].range());
        let step = (range.end() - range.start()) / f64::from(axes[axis].cells()) / 2.0 + reach * (max - min);
        let step = if axes[axis].value_count().is_some() { (step + 0.5).round() } else { step };
        for (corner, value) in beyond.iter_mut().zip([min - step, max + step]) {
            let mut point = centre.clone();
            (point[axis], corner[axis]) = (value, value);
            points.push(point);
        }
    }
    let rng = &mut ChaCha8Rng::seed_from_u64(job.seed);
    points.extend(corners(axes.len(), MAX_CORNERS, rng, |axis, upper| beyond[usize::from(upper)][axis]));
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
