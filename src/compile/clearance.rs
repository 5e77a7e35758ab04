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
/// A box looks at the cheapest plans until this many may serve a part of it, and then at this many that have had room.
const CHEAP_PLANS: usize = 2;
const ROOMY_PLANS: usize = 2;
/// A plan has had room if it would hold even so much of its drift the worse.
const CAUTION: f64 = 0.3;
/// The effort that pays for looking at one more plan.
const EFFORT_PER_PLAN: usize = 128;

pub(super) fn gauge(table: &mut Table<'_>, slopes: &[f64], effort: usize) {
    let over = |length: &dyn Fn(usize) -> f64| -> f64 {
        (0..slopes.len()).filter(|&axis| length(axis) > 0.0).map(|axis| length(axis) * slopes[axis]).sum()
    };
    let change = over(&|axis| (table.region.max()[axis] - table.region.min()[axis]) / 2.0).min(f64::MAX);
    let (margin, extra) = (over(&|axis| table.job.space.axes()[axis].margin()), effort / EFFORT_PER_PLAN);
    // Looks at a column, and returns the clearance that it had to measure for that.
    let look = |table: &mut Table<'_>, index: usize| {
        let Candidate { room, drift, .. } = table.columns[index].candidate;
        let may_hold = room + USUAL_CHANGE * drift > change + margin;
        let is_hopeless = room + USUAL_CHANGE * (drift + change) < margin;
        let is_due = may_hold || drift > MAX_DRIFT * change && !is_hopeless;
        let measured = if is_due { table.try_proof(index) } else { None };
        let Column { candidate, entries, was_tried, sits_out } = &mut table.columns[index];
        (candidate.room, candidate.drift) = measured.map_or((room, drift), |clearance| (clearance, 0.0));
        let spread = USUAL_CHANGE * (change + candidate.drift).min(f64::MAX);
        for (row, entry) in entries.iter_mut().enumerate().filter(|(_, entry)| !entry.is_real && !candidate.holds) {
            let offset = 2.0 * (0.5 + row as f64 * std::f64::consts::FRAC_1_SQRT_2).fract() - 1.0;
            if candidate.room + offset * spread <= margin {
                entry.cost = f64::INFINITY;
            }
        }
        (*was_tried, *sits_out) = (true, entries.iter().any(|entry| !entry.is_real) && candidate.room + spread > margin);
        measured
    };
    let least_cost = |column: &Column| column.entries.iter().map(|entry| entry.cost).fold(f64::INFINITY, f64::min);
    let mut waiting: Vec<(f64, usize)> = table.columns.iter().map(least_cost).zip(0..).collect();
    waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut serving, mut alike, mut last) = (0, 0, None);
    let mut proven_cost = f64::INFINITY;
    let mut next = waiting.iter();
    // Equal clearances mean that one obstacle stops plan after plan, as one at the start or the goal does.
    while serving < CHEAP_PLANS + extra && alike <= extra && proven_cost == f64::INFINITY {
        let Some(&(cost, index)) = next.next() else { break };
        let measured = look(table, index);
        (alike, last) = measured.map_or((alike, last), |_| (if measured == last { alike + 1 } else { 0 }, measured));
        serving += usize::from(least_cost(&table.columns[index]) < f64::INFINITY);
        proven_cost = if table.columns[index].candidate.holds { cost } else { proven_cost };
    }
    let mut chances = ROOMY_PLANS + extra;
    for &(cost, index) in next {
        let Candidate { room, drift, holds, .. } = table.columns[index].candidate;
        if !holds && cost < proven_cost && chances > 0 && room - CAUTION * drift > change + margin {
            chances -= 1;
            look(table, index);
        }
        let Column { candidate, entries, was_tried, sits_out } = &mut table.columns[index];
        if candidate.holds {
            proven_cost = proven_cost.min(cost);
        } else if !*was_tried {
            // A plan that is dearer than one that holds can be of use only if costs vary.
            *sits_out = cost < proven_cost || table.pool.fixed_cost(candidate.plan).is_none();
            entries.iter_mut().filter(|entry| !entry.is_real).for_each(|entry| entry.cost = f64::INFINITY);
        }
    }
}
