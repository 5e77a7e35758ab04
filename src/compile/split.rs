//! How a box that is not settled should be split, and what its halves start from.

use smallvec::SmallVec;
use std::collections::BTreeSet;

use super::{
    Job,
    assess::Findings,
    repair::{Patient, is_due},
    survey::{MAX_REGRET, Standings, Survey},
    zone::Zone,
};
use crate::{PlanId, Point, Pool, Region, sampler::ROUNDING};

/// Plans passed on for each probe, and for the box as a whole.
const SURVIVORS_PER_PROBE: usize = 3;
const SURVIVORS_PER_BOX: usize = 6;
/// A box without an answer passes on more: a dear plan may be the first to hold over one of its parts.
const SURVIVORS_WITHOUT_ANSWER: usize = 32;
/// The probes with the most regret, through which each axis is tried.
const SENSITIVITY_PROBES: usize = 3;
/// What an axis's share of the sensitivity counts, beside the share of the regret that a split removes at once.
const SENSITIVITY_WEIGHT: f64 = 0.5;
/// What each halving still open on an axis counts. It decides where nothing else does.
const WIDTH_WEIGHT: f64 = 0.01;

/// The loss that an unsteady box counts as, when regions are scarce.
const UNSTEADY_LOSS: f64 = 1e-4;

type PerAxis = SmallVec<[f64; 8]>;

pub(super) struct Split {
    pub(super) zone: Zone,
    pub(super) axis: usize,
    /// The box's part of the library's expected regret.
    pub(super) regret: f64,
    /// The halves that repair is tried on.
    pub(super) patients: Vec<Patient>,
}

impl Split {
    pub(super) fn for_steadiness(job: &Job<'_>, zone: Zone, axis: usize, findings: &Findings<'_>) -> Self {
        let regret = zone.mass * UNSTEADY_LOSS * job.typical_cost;
        Self { zone: Zone { candidates: survivors(findings, zone.proven), ..zone }, axis, regret, patients: Vec::new() }
    }

    /// `None` if the box is a single cell, at least along the axes that its regret depends on.
    pub(super) fn choose(
        job: &Job<'_>,
        pool: Pool<'_>,
        mut zone: Zone,
        region: &Region,
        findings: &Findings<'_>,
    ) -> Option<Self> {
        if !zone.cells.can_split() {
            return None;
        }
        let survey = &findings.survey;
        let regret: f64 = survey.rows().map(|row| survey.probes[row].weight * findings.regrets[row]).sum();
        let sensitivities = sensitivities(job, pool, &job.probed_part(region), findings);
        let mut telling = (0..sensitivities.len()).filter(|&axis| sensitivities[axis] > 0.0).peekable();
        if telling.peek().is_some()
            && telling.all(|axis| zone.cells.width(axis) == 1)
            && !has_cliff_across_wide_axes(pool, &zone, survey)
        {
            return None;
        }
        let soft_regret = findings.standings.regret(findings.standings.leader(|_| true));
        let options = (0..region.min().len()).filter_map(|axis| {
            let cut = zone.cut(job, axis)?;
            let halves = [false, true].map(|upper| survey.standings(half_rows(findings, axis, cut, upper)));
            let soft: f64 = halves.iter().map(|half| half.regret(half.leader(|_| true))).sum();
            let mut gain = (soft_regret - soft) / soft_regret.max(regret);
            if job.settings.proves {
                let hard: f64 =
                    (0..2).map(|side| answered_regret(job, pool, &zone, (axis, side), &halves[side], findings)).sum();
                gain = gain.midpoint((regret - hard) / regret);
            }
            let width = f64::from(zone.cells.width(axis)).log2();
            Some((gain + SENSITIVITY_WEIGHT * sensitivities[axis] + WIDTH_WEIGHT * width, axis, cut, halves))
        });
        let (_, axis, cut, halves) = options.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let leaders = halves.iter().flat_map(|half| [half.leader(|_| true), half.leader(|c| half.always_feasible(c))]);
        zone.candidates = survivors(findings, zone.proven);
        zone.candidates.extend(leaders.flatten().map(|column| survey.plans[column]));
        let repairing = job.repairs() && is_due(zone.fruitless_splits);
        let cells = zone.cells.halves(axis)?;
        let patient = |side: usize| {
            Patient::new(job, &cells[side], findings, &halves[side], half_rows(findings, axis, cut, side == 1))
        };
        let patients = (0..2).filter(|_| repairing).filter_map(patient).collect();
        Some(Self { regret: zone.mass * regret, zone, axis, patients })
    }
}

/// Whether a plan that some probe wants turns feasible or infeasible when a probe takes the next one's values on the
/// axes that can be split.
fn has_cliff_across_wide_axes(pool: Pool<'_>, zone: &Zone, survey: &Survey<'_>) -> bool {
    let wanted: BTreeSet<usize> = survey.targets.iter().flatten().map(|target| target.column).collect();
    survey.probes.windows(2).enumerate().any(|(row, pair)| {
        let value = |axis: usize| pair[usize::from(zone.cells.width(axis) > 1)].point[axis];
        let moved: Point = (0..pair[0].point.len()).map(value).collect();
        let turns = |&column: &usize| {
            pool.cost(survey.plans[column], &moved).is_some() != survey.costs(row)[column].is_finite()
        };
        wanted.iter().any(turns)
    })
}

fn half_rows(findings: &Findings<'_>, axis: usize, cut: f64, upper: bool) -> impl Iterator<Item = usize> + Clone {
    findings.survey.rows().filter(move |&row| (findings.survey.probes[row].point[axis] >= cut) == upper)
}

/// The regret that one half would have, with its best plan if that may hold there, or else with the box's answer.
fn answered_regret(
    job: &Job<'_>,
    pool: Pool<'_>,
    zone: &Zone,
    (axis, side): (usize, usize),
    half: &Standings,
    findings: &Findings<'_>,
) -> f64 {
    let may_hold = |&column: &usize| {
        Some(column) == findings.answer
            || zone.cells.halves(axis).is_some_and(|halves| {
                let region = job.space.region(&halves[side]);
                job.can_cost_all(&region) || job.vouched_for(pool, findings.survey.plans[column], &region)
            })
    };
    half.regret(half.leader(|column| half.always_feasible(column)).filter(may_hold).or(findings.answer))
}

/// Each axis's share in the regret: how much the better plan's lead changes along it, through the worst probes.
///
/// One split often gains nothing, as when a border lies near the box's edge. This still finds the axes that matter.
fn sensitivities(job: &Job<'_>, pool: Pool<'_>, region: &Region, findings: &Findings<'_>) -> PerAxis {
    let survey = &findings.survey;
    let weighted = |row: usize| survey.probes[row].weight * findings.regrets[row];
    let mut worst: Vec<usize> = survey.rows().filter(|&row| weighted(row) > 0.0).collect();
    worst.sort_by(|&a, &b| weighted(b).total_cmp(&weighted(a)));
    worst.truncate(SENSITIVITY_PROBES);
    let mut shares = PerAxis::from_elem(0.0, region.min().len());
    for &row in &worst {
        let changes: PerAxis =
            (0..shares.len()).map(|axis| lead_change(job, pool, region, findings, row, axis)).collect();
        let total: f64 = changes.iter().sum();
        if total > 0.0 {
            shares.iter_mut().zip(changes).for_each(|(share, change)| *share += change / total / worst.len() as f64);
        }
    }
    shares
}

/// How much the lead of a probe's target over the box's answer changes between the two ends of an axis.
fn lead_change(
    job: &Job<'_>,
    pool: Pool<'_>,
    region: &Region,
    findings: &Findings<'_>,
    row: usize,
    axis: usize,
) -> f64 {
    let survey = &findings.survey;
    let Some(target) = survey.targets[row].filter(|_| region.min()[axis] < region.max()[axis]) else { return 0.0 };
    let (point, better) = (&survey.probes[row].point, survey.plans[target.column]);
    let listed = findings.runners_up.first().copied().filter(|_| !job.settings.proves);
    let incumbent = findings.answer.or(listed).filter(|&column| survey.costs(row)[column].is_finite());
    let pair = [better, incumbent.map_or(better, |column| survey.plans[column])];
    let lead = incumbent.map_or(0.0, |column| survey.costs(row)[column] - target.cost);
    let mut line = Region::new(point, point);
    (line.min[axis], line.max[axis]) = (region.min()[axis], region.max()[axis]);
    let mut change = 0.0;
    for end in [line.min(), line.max()] {
        let mut costs = [0.0; 2];
        pool.costs(&pair, end, &mut costs);
        if !costs.iter().all(|cost| cost.is_finite()) {
            return target.miss;
        }
        if job.wants_cheapest() {
            let difference = (costs[1] - costs[0] - lead).abs();
            change += if difference > ROUNDING * target.miss { difference.min(MAX_REGRET) } else { 0.0 };
        }
        if job.choice(pool, end).is_some_and(|choice| choice != better) {
            change += findings.regrets[row];
        }
    }
    // A plan that leads and is feasible at every probe, yet is not the answer, is blocked somewhere between them.
    let blocked = job.settings.proves
        && findings.standings.always_feasible(target.column)
        && findings.standings.regrets[target.column] < findings.standings.regret(findings.answer)
        && !job.can_cost_all(&line)
        && !job.vouched_for(pool, better, &line);
    if blocked { target.miss } else { change }
}

/// The plans that a box's parts start from: those that are best, or nearly so, at a probe or over the box.
pub(super) fn survivors(findings: &Findings<'_>, proven: Option<PlanId>) -> Vec<PlanId> {
    let survey = &findings.survey;
    let mut kept = vec![false; survey.plans.len()];
    for row in survey.rows() {
        let mut best = [(f64::INFINITY, 0); SURVIVORS_PER_PROBE];
        for (column, &cost) in survey.costs(row).iter().enumerate() {
            if cost < best[SURVIVORS_PER_PROBE - 1].0 {
                let place = best.partition_point(|&(better, _)| better <= cost);
                best[place..].rotate_right(1);
                best[place] = (cost, column);
            }
        }
        kept[survey.least_regret(row)] = true;
        best.iter().filter(|(cost, _)| cost.is_finite()).for_each(|&(_, column)| kept[column] = true);
    }
    let count = if findings.answer.is_some() { SURVIVORS_PER_BOX } else { SURVIVORS_WITHOUT_ANSWER };
    let overall = findings.standings.ranking().into_iter().take(count);
    let listed = findings.runners_up.iter().copied().chain(findings.answer);
    overall.chain(listed).chain(proven.and_then(|plan| survey.column(plan))).for_each(|column| kept[column] = true);
    survey.plans.iter().zip(kept).filter_map(|(&plan, kept)| kept.then_some(plan)).collect()
}
