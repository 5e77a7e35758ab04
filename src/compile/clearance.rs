//! Guesses from clearances which probes each plan serves, so that no call is made at a probe.
//!
//! Each candidate has a [`Plane`] through the clearances seen nearby. Its clearance is measured, at the box's centre,
//! only where that is likely to prove it or to show that it serves a probe, and that is worth a call.

use std::sync::Arc;

use super::table::Table;
use crate::{
    Point,
    sampler::{
        oracle::{Plane, Slopes},
        random::centre,
    },
};

/// A guess is trusted to within this many times its doubt.
const SPREAD: f64 = 2.0;
/// A plan is taken to serve a probe if it would with this share of the doubt against it.
const CAUTION: f64 = 0.5;
/// The least error of any plane, since a clearance that has been flat so far may bend just beyond.
const MIN_ERROR: f64 = 0.2;
/// A call must save this many times its price, since the halves would win back most of the same regret.
const MARKUP: f64 = 15.0;
/// Shares of the box's change: room that is too little to matter, and doubt that is too little to pay for.
const NEGLIGIBLE_ROOM: f64 = 0.05;
const NEGLIGIBLE_DOUBT: f64 = 0.25;
/// So many calls in a box go, whatever their price, to cheaper plans that will probably be proven.
const LIKELY_PROOFS: u32 = 2;

/// What is known of a box so far, going up from its cheapest candidate.
struct Gauge<'a> {
    slopes: &'a Slopes,
    centre: Point,
    /// The most that a clearance can change from the centre to a corner, and beyond it within the margins.
    change: f64,
    margin: f64,
    /// With less room than this, not even one cell around a probe could be proven.
    least_room: f64,
    price: f64,
    calls: u32,
    /// The least cost of a plan that holds over the box.
    proven: f64,
    /// At each probe, the least cost and the most room that any plan is thought to have.
    costs: Vec<f64>,
    rooms: Vec<f64>,
}

/// `price` is the regret in this box that a call must be expected to save.
pub(super) fn gauge(table: &mut Table<'_>, slopes: &Slopes, price: f64) {
    let Table { job, region, .. } = *table;
    let axes = job.space.axes();
    let margin = slopes.over(|axis| axes[axis].margin());
    let change = slopes.over(|axis| (region.max()[axis] - region.min()[axis]) / 2.0).min(f64::MAX);
    let half_cell = slopes.over(|axis| {
        let (min, max) = axes[axis].bounds_of_cells(0, 0);
        (max - min) / 2.0
    });
    let costs = table.columns.iter().map(|it| it.entries.iter().map(|it| it.cost).fold(f64::INFINITY, f64::min));
    let (holding, mut open): (Vec<_>, Vec<_>) = costs.enumerate().partition(|it| table.columns[it.0].candidate.holds);
    let proven = holding.iter().map(|it| it.1).fold(f64::INFINITY, f64::min);
    let mut gauge = Gauge {
        slopes,
        centre: centre(job.space, region),
        change,
        margin,
        least_room: margin + half_cell.min(change),
        price: MARKUP * price,
        calls: 0,
        proven,
        costs: vec![proven; table.rows().len()],
        rooms: vec![f64::MIN; table.rows().len()],
    };
    open.sort_by(|a, b| a.1.total_cmp(&b.1));
    for (index, cost) in open {
        let column = &mut table.columns[index];
        let is_beaten = cost >= gauge.proven && table.pool.fixed_cost(column.candidate.plan).is_some();
        if is_beaten || !gauge.may_serve(column.candidate.plane.as_deref()) {
            column.entries.iter_mut().filter(|entry| !entry.is_real).for_each(|entry| entry.cost = f64::INFINITY);
        } else {
            gauge.update_plane(table, index, cost);
            gauge.guess_entries(table, index, cost);
        }
        table.columns[index].was_tried = true;
    }
}

impl Gauge<'_> {
    /// About how far the plane is out at the centre.
    fn doubt(&self, plane: &Plane) -> f64 {
        (plane.error.max(MIN_ERROR) * self.slopes.between(&plane.origin, &self.centre)).min(f64::MAX)
    }

    fn may_serve(&self, plane: Option<&Plane>) -> bool {
        plane.is_none_or(|it| it.at(&self.centre) + self.change + SPREAD * self.doubt(it) > self.least_room)
    }

    fn is_worth_a_call(&self, table: &Table<'_>, plane: &Plane, cost: f64) -> bool {
        let doubt = self.doubt(plane).max(f64::MIN_POSITIVE);
        let chance = |room: f64| (0.5 + room / doubt / SPREAD / 2.0).clamp(0.0, 1.0);
        let gain = |over: f64| (over - cost).clamp(0.0, table.job.typical_cost);
        let to_prove = chance(plane.at(&self.centre) - self.change - self.margin);
        let doubted = table.probes.list.iter().zip(&self.costs).filter(|_| doubt > NEGLIGIBLE_DOUBT * self.change);
        let to_learn = doubted.map(|(probe, &served)| {
            let chance = chance(plane.at(&probe.point) - self.least_room);
            probe.weight * gain(served) * chance.min(1.0 - chance)
        });
        // Plans are alike, so each call in a box tells less than the last.
        to_prove > 0.5 && cost < self.proven && self.calls < LIKELY_PROOFS
            || to_prove * gain(self.proven) + to_learn.sum::<f64>() > self.price * f64::from(1 + self.calls)
    }

    /// Tries the plane that the box inherited, then one through the nearest values, and only then the domain.
    fn update_plane(&mut self, table: &mut Table<'_>, index: usize, cost: f64) {
        let candidate = &table.columns[index].candidate;
        let suffices = |plane: &Plane| !self.is_worth_a_call(table, plane, cost);
        if candidate.plane.as_deref().is_some_and(|it| self.doubt(it) <= SPREAD * self.change && suffices(it)) {
            return;
        }
        let mut plane = table.pool.oracle().plane(candidate.plan, &self.centre);
        if !plane.as_ref().is_some_and(suffices)
            && let Some(clearance) = table.try_proof(index)
        {
            let moved = plane.get_or_insert_with(|| Plane::level(self.centre.clone(), clearance));
            (moved.origin, moved.clearance) = (self.centre.clone(), clearance);
            self.calls += 1;
        }
        table.columns[index].candidate.plane = plane.map(Arc::new);
    }

    fn guess_entries(&mut self, table: &mut Table<'_>, index: usize, cost: f64) {
        let column = &mut table.columns[index];
        let (holds, plane) = (column.candidate.holds, column.candidate.plane.as_deref());
        self.proven = if holds { self.proven.min(cost) } else { self.proven };
        let mut is_shadowed = false;
        if let Some(plane) = plane {
            let (doubt, rooms) =
                (self.doubt(plane), Vec::from_iter(table.probes.list.iter().map(|it| plane.at(&it.point))));
            // A dearer plan with no more room anywhere can serve no part of the box.
            let hope = (doubt + plane.error * self.change) / 2.0 - NEGLIGIBLE_ROOM * self.change;
            is_shadowed = rooms.iter().zip(&self.rooms).all(|(room, most)| room + hope <= *most);
            for (row, entry) in column.entries.iter_mut().enumerate() {
                let room = rooms[row] - CAUTION * doubt;
                if !entry.is_real && !holds && (room <= self.least_room || is_shadowed) {
                    entry.cost = f64::INFINITY;
                }
                (self.costs[row], self.rooms[row]) = (self.costs[row].min(entry.cost), self.rooms[row].max(room));
            }
        }
        column.sits_out = !is_shadowed && column.entries.iter().any(|it| !it.is_real) && self.may_serve(plane);
    }
}
