//! Along which axis a box is halved, and how soon.

use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use smallvec::SmallVec;

use super::{
    bound::Bound,
    node::Node,
    probes::Kind,
    repair::{RepairSite, is_due},
    table::Table,
};
use crate::{Point, Region, sampler::Proof};

/// The probes with the most regret, through which the axes are tried.
const WORST_PROBES: usize = 3;
/// The cliffs that are traced before a box is taken to have none across the axes that can be split.
const MAX_CLIFFS: usize = 8;
/// What an axis's share of the sensitivity counts, beside the share of the regret that a split removes at once.
const SENSITIVITY_WEIGHT: f64 = 0.5;
/// What each halving still open on an axis counts. It decides where nothing else does.
const WIDTH_WEIGHT: f64 = 0.05;
/// A box is left whole if the axes that it can be split along have less than this share of the sensitivity.
const LEAST_SENSITIVITY: f64 = 0.02;
/// A box with this share of all instances is not left whole without an answer.
const LARGE_BOX: f64 = 1e-3;

type PerAxis = SmallVec<[f64; 8]>;

/// A box that waits to be split.
pub(super) struct Branch {
    pub(super) node: Node,
    pub(super) axis: usize,
    /// The box's part of the library's expected regret.
    pub(super) regret: f64,
    /// Whether it must be split however little that gains, for a solved point's sake.
    pub(super) is_owed: bool,
    pub(super) repair_sites: Vec<RepairSite>,
}

impl Branch {
    /// `None` if the box is settled, or is a single cell along the axes that its regret depends on.
    pub(super) fn new(bound: &Bound<'_>, mut node: Node, rng: &mut ChaCha8Rng) -> Option<Self> {
        let Table { job, probes, columns, .. } = &bound.table;
        let regret: f64 = bound.losses.iter().chain(&bound.doubts).sum();
        if !node.cells.can_split() || regret == 0.0 {
            return None;
        }
        let survivors = bound.survivors();
        let axis = best_axis(bound, &node, &survivors, rng)?;
        let is_owed = bound.table.rows().any(|row| match (probes.list[row].kind, bound.answer) {
            (Kind::Solved { cost, .. }, Some(answer)) => {
                bound.losses[row] > 0.0 && columns[answer].entries[row].cost > cost
            }
            (kind, _) => matches!(kind, Kind::Solved { .. }) && bound.losses[row] > 0.0,
        });
        let is_repaired = job.repairs(bound.table.pool) && is_due(node.fruitless_splits);
        let repair_sites = if is_repaired { RepairSite::in_halves(bound, &node, axis) } else { Vec::new() };
        node.candidates = survivors.iter().map(|&index| columns[index].candidate.clone()).collect();
        let is_paid = |&row: &usize| {
            survivors.iter().any(|&index| columns[index].entries[row].is_real || columns[index].entries[row].is_vouched)
        };
        let reusable = bound.table.rows().filter(|&row| probes.list[row].kind == Kind::Drawn && !probes.is_exhaustive);
        node.paid_points = reusable.filter(is_paid).map(|row| probes.list[row].point.clone()).collect();
        Some(Self { regret: node.mass * regret, node, axis, is_owed, repair_sites })
    }
}

struct Survivor {
    column: usize,
    infeasible_rows: SmallVec<[usize; 8]>,
}

fn best_axis(bound: &Bound<'_>, node: &Node, survivors: &[usize], rng: &mut ChaCha8Rng) -> Option<usize> {
    let table = &bound.table;
    let (sensitivities, is_guessed) = sensitivities(bound, node, rng);
    let wide = || (0..sensitivities.len()).filter(|&axis| node.cells.width(axis) > 1);
    let total: f64 = sensitivities.iter().sum();
    // One plan's cliff inside a cell must not cost a large box the answers that other plans could give.
    let may_stop = bound.answer.is_some() || !table.job.settings.proves || node.mass < LARGE_BOX;
    if may_stop && wide().map(|axis| sensitivities[axis]).sum::<f64>() < LEAST_SENSITIVITY * total {
        return None;
    }
    let survivor = |&column: &usize| {
        let infeasible = table.rows().filter(|&row| table.columns[column].entries[row].cost == f64::INFINITY);
        Survivor { column, infeasible_rows: infeasible.collect() }
    };
    let survivors = Vec::from_iter(survivors.iter().map(survivor));
    let scores = wide().filter_map(|axis| {
        let cut = node.cut(table.job.space, axis)?;
        let is_upper: Vec<bool> = table.probes.list.iter().map(|probe| probe.point[axis] >= cut).collect();
        let gain = if is_guessed { 0.0 } else { gain(bound, &survivors, &is_upper) };
        let sensitivity = if total > 0.0 { sensitivities[axis] / total } else { 0.0 };
        let width = f64::from(node.cells.width(axis).ilog2());
        Some((gain + SENSITIVITY_WEIGHT * sensitivity + WIDTH_WEIGHT * width, axis))
    });
    scores.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, axis)| axis)
}

/// The share of the regret that goes if each half takes its best plan: the mean of that for any plan, and for one
/// that may hold there.
fn gain(bound: &Bound<'_>, survivors: &[Survivor], is_upper: &[bool]) -> f64 {
    let sides = Vec::from_iter(is_upper.iter().map(|&upper| if upper { [0.0, 1.0] } else { [1.0, 0.0] }));
    let by_half = |regrets: &[f64]| {
        let add = |sums: [f64; 2], (regret, side): (&f64, &[f64; 2])| {
            [sums[0] + regret * side[0], sums[1] + regret * side[1]]
        };
        regrets.iter().zip(&sides).fold([0.0; 2], add)
    };
    let now = by_half(&bound.losses);
    let (mut any, mut holding, mut unsplit) = ([f64::INFINITY; 2], now, f64::INFINITY);
    for Survivor { column, infeasible_rows } in survivors {
        let (sums, mut may_hold) = (by_half(bound.regrets.of(*column)), [true; 2]);
        infeasible_rows.iter().for_each(|&row| may_hold[usize::from(is_upper[row])] = false);
        unsplit = unsplit.min(sums[0] + sums[1]);
        for half in 0..2 {
            any[half] = any[half].min(sums[half]);
            holding[half] = if may_hold[half] { holding[half].min(sums[half]) } else { holding[half] };
        }
    }
    let now = now[0] + now[1];
    let gains = [(unsplit - any[0] - any[1]) / unsplit.max(now), (now - holding[0] - holding[1]) / now];
    let [any, holding] = gains.map(|gain| if gain.is_finite() { gain } else { 0.0 });
    if bound.table.job.settings.proves { any.midpoint(holding) } else { any }
}

/// Each axis's part in the regret at the worst probes, and whether that regret is only guessed from clearances.
///
/// One split often gains nothing, as when a border lies near the box's edge. This still finds the axes that matter.
fn sensitivities(bound: &Bound<'_>, node: &Node, rng: &mut ChaCha8Rng) -> (PerAxis, bool) {
    let (table, axes) = (&bound.table, node.cells.first.len());
    let regret = |row: usize| bound.losses[row] + bound.doubts[row];
    let mut worst: Vec<usize> = table.rows().filter(|&row| regret(row) > 0.0).collect();
    worst.sort_by(|&a, &b| regret(b).total_cmp(&regret(a)));
    let (mut shares, mut looked_at, mut cliffs) = (PerAxis::from_elem(0.0, axes), 0, 0);
    for row in worst {
        let has_wide_axis = (0..axes).any(|axis| shares[axis] > 0.0 && node.cells.width(axis) > 1);
        let Some(better) = bound.regrets.targets[row].map(|target| target.column) else { continue };
        if looked_at >= WORST_PROBES && has_wide_axis || cliffs >= MAX_CLIFFS {
            break;
        }
        looked_at += 1;
        let column = &table.columns[better];
        let is_blocked = table.job.settings.proves
            && column.was_tried
            && !column.candidate.holds
            && !table.job.can_cost_all(table.region);
        if let Some(slopes) = table.slopes().filter(|_| is_blocked || !column.may_hold()) {
            let width = |axis: usize| table.region.max()[axis] - table.region.min()[axis];
            let change =
                |axis: usize| if width(axis) > 0.0 { (slopes.by_axis[axis] * width(axis)).min(1e300) } else { 0.0 };
            return ((0..axes).map(change).collect(), true);
        }
        let is_cliff = is_blocked || !column.may_hold() || table.job.is_exact();
        let crossings = if is_cliff && !table.job.is_exact() { crossings(table, better) } else { PerAxis::new() };
        if (0..crossings.len()).any(|axis| crossings[axis] > 0.0 && node.cells.width(axis) > 1) {
            let total: f64 = crossings.iter().sum();
            shares.iter_mut().zip(crossings).for_each(|(share, count)| *share += count / total);
        } else if is_cliff && (!has_wide_axis || table.job.is_exact()) {
            cliffs += 1;
            cliff_axis(table, node, better, row, cliffs == 1, rng).into_iter().for_each(|axis| shares[axis] += 1.0);
        }
        let changes = lead_changes(bound, better, row).filter(|_| !is_cliff).unwrap_or_default();
        let total: f64 = changes.iter().sum();
        if total > 0.0 && total.is_finite() {
            shares.iter_mut().zip(changes).for_each(|(share, change)| *share += change / total);
        }
    }
    (shares, false)
}

/// For each axis, the pairs of probes that differ along it alone, and at just one of which a plan is feasible.
fn crossings(table: &Table<'_>, index: usize) -> PerAxis {
    let (entries, cost_only) = (&table.columns[index].entries, table.pool.oracle().cost_only_axes());
    let (probes, mut counts) =
        (|| table.probes.list.iter().zip(entries), PerAxis::from_elem(0.0, table.region.min().len()));
    let is_corner = |point: &[f64]| point[0] == table.region.min()[0] || point[0] >= table.region.max()[0];
    for (from, _) in probes().filter(|(probe, entry)| entry.is_seen() && is_corner(&probe.point)) {
        for (to, _) in probes().filter(|(_, entry)| entry.cost == f64::INFINITY) {
            let mut apart = (0..counts.len()).filter(|&it| cost_only >> it & 1 == 0 && from.point[it] != to.point[it]);
            if let (Some(axis), None) = (apart.next(), apart.next()) {
                counts[axis] += 1.0;
            }
        }
    }
    counts
}

/// By the surrogates, how much a plan's lead over its rival changes along each axis through a probe.
fn lead_changes(bound: &Bound<'_>, better: usize, row: usize) -> Option<PerAxis> {
    let Table { job, region, probes, columns, .. } = &bound.table;
    let cost = |index: &usize| columns[*index].entries[row].cost;
    let next_best = || (0..columns.len()).filter(|&it| it != better).min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let rival = bound.answer.or(bound.runners_up.first().copied()).filter(|&it| it != better).or_else(next_best)?;
    let (better, rival) = (columns[better].candidate.model.as_ref()?, columns[rival].candidate.model.as_ref()?);
    let lead = |point: &[f64]| {
        let features = job.basis.features(point);
        rival.at(&features) - better.at(&features)
    };
    let point = &probes.list[row].point;
    let here = lead(point);
    let change = |axis: usize, end: &[f64]| {
        let mut moved = point.clone();
        moved[axis] = end[axis];
        (lead(&moved) - here).abs()
    };
    Some((0..point.len()).map(|axis| change(axis, region.min()) + change(axis, region.max())).collect())
}

/// An axis along which a plan stops being feasible, wanted or provable, on the way from a probe where it wins.
///
/// The axes are changed one after another, so bisection finds one in a few calls. Those that can be split go first.
/// The first way tried leads to the nearest probe where the plan loses, and later ones to any.
fn cliff_axis(
    table: &Table<'_>,
    node: &Node,
    index: usize,
    row: usize,
    is_first: bool,
    rng: &mut ChaCha8Rng,
) -> Option<usize> {
    let (Table { job, pool, region, probes, choices, .. }, column) = (table, &table.columns[index]);
    let (plan, from) = (column.candidate.plan, &probes.list[row].point);
    let is_chosen = choices[row] == Some(plan);
    let loses =
        |&other: &usize| column.entries[other].cost == f64::INFINITY || is_chosen && choices[other] != Some(plan);
    let distance = |&other: &usize| job.space.distance_squared(from, &probes.list[other].point);
    let nearest = table.rows().filter(loses).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let to = if is_first && !job.is_exact() { nearest } else { table.rows().filter(loses).choose(rng) };
    if to.is_none() && (column.candidate.holds || !column.was_tried) {
        return None;
    }
    let cost_only = pool.oracle().cost_only_axes();
    let differs = |&axis: &usize| to.is_none_or(|other| probes.list[other].point[axis] != from[axis]);
    let mut axes: Vec<usize> = (0..from.len()).filter(|axis| cost_only >> axis & 1 == 0).filter(differs).collect();
    axes.shuffle(rng);
    axes.sort_by_key(|&axis| node.cells.width(axis) == 1);
    let survives = |changed: &[usize]| {
        let moved = |to: &[f64]| -> Point {
            (0..from.len()).map(|axis| if changed.contains(&axis) { to[axis] } else { from[axis] }).collect()
        };
        match to.map(|other| moved(&probes.list[other].point)) {
            Some(point) => {
                (!is_chosen || job.choice(*pool, &point) == Some(plan))
                    && pool.cost(plan, &pool.oracle().stand_in(&point)).is_some()
            }
            None => pool.prove(plan, &Region::new(&moved(region.min()), &moved(region.max()))) == Proof::Holds,
        }
    };
    let counts = Vec::from_iter(1..axes.len());
    axes.get(counts.partition_point(|&count| survives(&axes[..count]))).copied()
}
