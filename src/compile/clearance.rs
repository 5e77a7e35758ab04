//! Guesses from clearances which probes each plan serves, so that no call is made at a probe.
//!
//! A candidate keeps the clearance that it last had, in this box or in one around it. That is measured again only
//! when it could prove the plan here, or has become too old to guess by.

use super::{
    node::Candidate,
    table::{Column, Table},
};

/// A clearance seldom changes by all that its slopes allow. This share of that is expected.
const USUAL_CHANGE: f64 = 0.6;
/// A clearance is too old once it may have drifted this many times as much as it can change within the box.
const MAX_DRIFT: f64 = 1.5;
/// A box looks at this many of the cheapest plans that may serve a part of it, and then at those with most room.
const CHEAP_PLANS: usize = 1;
const ROOMY_PLANS: usize = 1;
/// The share of its drift that is taken off a plan's room, to rank it.
const CAUTION: f64 = 0.6;
/// The effort that pays for looking at one more plan.
const EFFORT_PER_PLAN: usize = 256;

/// How much a clearance may differ from that at a box's centre: within the box, and further within the margins.
#[derive(Clone, Copy)]
struct Reach {
    change: f64,
    margin: f64,
}

pub(super) fn gauge(table: &mut Table<'_>, slopes: &[f64], effort: usize) {
    let over = |length: &dyn Fn(usize) -> f64| -> f64 {
        (0..slopes.len()).filter(|&axis| length(axis) > 0.0).map(|axis| length(axis) * slopes[axis]).sum()
    };
    let change = over(&|axis| (table.region.max()[axis] - table.region.min()[axis]) / 2.0).min(f64::MAX);
    let reach = Reach { change, margin: over(&|axis| table.job.space.axes()[axis].margin()) };
    let least_cost = |column: &Column| column.entries.iter().map(|entry| entry.cost).fold(f64::INFINITY, f64::min);
    let costs: Vec<f64> = table.columns.iter().map(least_cost).collect();
    let holding = (0..costs.len()).filter(|&index| table.columns[index].candidate.holds);
    let mut proven_cost = holding.map(|index| costs[index]).fold(f64::INFINITY, f64::min);
    let mut waiting: Vec<usize> = (0..costs.len()).filter(|&index| !table.columns[index].candidate.holds).collect();
    let (extra, mut alike, mut last) = (effort / EFFORT_PER_PLAN, 0, None);
    for (is_by_room, allowed) in [(false, CHEAP_PLANS), (true, ROOMY_PLANS)] {
        let merit = |&index: &usize| {
            let Candidate { room, drift, .. } = table.columns[index].candidate;
            if is_by_room { room - CAUTION * drift } else { -costs[index] }
        };
        waiting.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
        let mut left = allowed + extra;
        while left > 0 && alike <= extra {
            let Some(place) = waiting.iter().rposition(|&index| costs[index] < proven_cost) else { break };
            let index = waiting.remove(place);
            measure_if_due(table, index, reach);
            let column = &mut table.columns[index];
            guess(column, reach);
            // Equal clearances mean that one obstacle stops plan after plan, as one at the start or the goal does.
            let seen = Some((column.candidate.room, column.candidate.drift));
            let seen = seen.filter(|(room, _)| room.is_finite());
            (alike, last) = (if seen.is_some() && seen == last { alike + 1 } else { 0 }, seen);
            left -= usize::from(least_cost(column) < f64::INFINITY);
            proven_cost = if column.candidate.holds { costs[index] } else { proven_cost };
        }
    }
    for index in waiting {
        let column = &mut table.columns[index];
        guess(column, reach);
        // A plan that is dearer than one that holds can be of use only if costs vary.
        let is_beaten = costs[index] >= proven_cost && table.pool.fixed_cost(column.candidate.plan).is_some();
        column.sits_out &= !is_beaten;
        if is_beaten || alike > extra {
            column.entries.iter_mut().filter(|entry| !entry.is_real).for_each(|entry| entry.cost = f64::INFINITY);
        }
    }
}

fn measure_if_due(table: &mut Table<'_>, index: usize, Reach { change, margin }: Reach) {
    let Candidate { room, drift, .. } = table.columns[index].candidate;
    let may_hold = room + USUAL_CHANGE * drift > change + margin;
    let is_too_old = drift > MAX_DRIFT * change && room + drift + change > margin;
    if let Some(clearance) = (may_hold || is_too_old).then(|| table.try_proof(index)).flatten() {
        let candidate = &mut table.columns[index].candidate;
        (candidate.room, candidate.drift) = (clearance, 0.0);
    }
}

/// Marks the plan infeasible at a share of the probes that fits its clearance.
fn guess(Column { candidate, entries, was_tried, sits_out }: &mut Column, Reach { change, margin }: Reach) {
    let spread = (change + candidate.drift).min(f64::MAX);
    for (row, entry) in entries.iter_mut().enumerate().filter(|(_, entry)| !entry.is_real && !candidate.holds) {
        let offset = 2.0 * (0.5 + row as f64 * std::f64::consts::FRAC_1_SQRT_2).fract() - 1.0;
        if candidate.room + offset * USUAL_CHANGE * spread <= margin {
            entry.cost = f64::INFINITY;
        }
    }
    *was_tried = true;
    *sits_out = entries.iter().any(|entry| !entry.is_real) && candidate.room + spread > margin;
}
