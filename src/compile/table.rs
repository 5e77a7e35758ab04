//! The cost of each candidate at each probe of a box, for as few calls as will tell which plan wins where.
//!
//! An entry starts as its surrogate's guess. A surrogate is fitted again only where its error could change a winner
//! by more than the calls are worth. Whether a plan is feasible is asked only at probes that it would win.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

use super::{
    Job,
    catalogue::distinct,
    clearance::gauge,
    node::{Candidate, Node},
    probes::{Kind, Probes, latin_hypercube},
};
use crate::{
    PlanId, Point, Pool, Region,
    sampler::{
        Proof,
        oracle::Slopes,
        surrogate::{Design, Surrogate},
    },
};

/// Guesses that differ by less than this share of a typical cost are equal.
pub(super) const RESOLUTION: f64 = 1e-6;
/// A guess is trusted to within this many times its surrogate's error.
pub(super) const SPREAD: f64 = 2.5;
/// Plans that `repair` made join a box once it has no more than this many anchors.
const MAX_ANCHORS: usize = 16;
/// The effort that pays for one call to test a surrogate, and to try a dropped plan.
const EFFORT_PER_TEST: usize = 256;
const EFFORT_PER_RESCUE: usize = 16;
/// Plans that have served no probe of a box are tried at each: this many, and more if a call that saved this share of
/// a miss would be worth its price.
const MIN_LONG_SHOTS: usize = 1;
const LONG_SHOT_GAIN: f64 = 1e-4;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Infinity is infeasible, and minus infinity is no guess at all.
    pub(super) cost: f64,
    pub(super) is_real: bool,
    /// Whether the plan was found feasible at the probe's stand-in.
    pub(super) is_vouched: bool,
}

impl Entry {
    fn real(cost: f64) -> Self {
        Self { cost, is_real: true, is_vouched: false }
    }

    /// Whether a call has shown the plan to be feasible.
    pub(super) fn is_seen(&self) -> bool {
        self.is_vouched || self.is_real && self.cost < f64::INFINITY
    }
}

pub(super) struct Column {
    pub(super) candidate: Candidate,
    /// One for each probe.
    pub(super) entries: Vec<Entry>,
    /// Whether the domain has been asked for a proof over this box.
    pub(super) was_tried: bool,
    /// Whether it was passed over at some probe, and so must be left to the halves to judge.
    pub(super) sits_out: bool,
}

impl Column {
    pub(super) fn error(&self) -> f64 {
        self.candidate.model.as_ref().map_or(0.0, |model| model.error)
    }

    /// Whether no call has found it feasible in this box.
    fn is_unseen(&self) -> bool {
        self.entries.iter().all(|entry| !entry.is_seen())
    }

    pub(super) fn may_hold(&self) -> bool {
        self.entries.iter().all(|entry| entry.cost < f64::INFINITY)
    }
}

pub(super) struct Table<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) pool: Pool<'a>,
    pub(super) region: &'a Region,
    pub(super) probes: &'a Probes,
    pub(super) columns: Vec<Column>,
    /// The policy's plan at each probe, unless it wants the cheapest.
    pub(super) choices: Vec<Option<PlanId>>,
    features: Vec<Vec<f64>>,
    /// How many plans that have served no probe may be tried at one.
    long_shots: usize,
}

impl<'a> Table<'a> {
    /// `price` is the regret, over the whole space, that a call must be expected to save.
    pub(super) fn new(
        job: &'a Job<'a>,
        pool: Pool<'a>,
        node: &Node,
        (region, probes): (&'a Region, &'a Probes),
        price: f64,
        rng: &mut ChaCha8Rng,
    ) -> Self {
        let choices: Vec<_> = probes.list.iter().map(|probe| job.choice(pool, &probe.point)).collect();
        let modelled = probes.list.iter().filter(|_| !job.is_exact());
        let features = modelled.map(|probe| job.basis.features(&probe.point)).collect();
        let long_shots =
            MIN_LONG_SHOTS.saturating_add((LONG_SHOT_GAIN * node.mass * job.typical_cost / price) as usize);
        let mut table = Self { job, pool, region, probes, columns: Vec::new(), choices, features, long_shots };
        table.add(table.entrants(node), rng);
        if !job.is_exact() {
            table.test_winners(node.effort(job) / EFFORT_PER_TEST);
            if let Some(slopes) = table.slopes() {
                gauge(&mut table, slopes, price / node.mass);
            }
            table.ask_winners();
            let doubted = table.worth_refitting(price / node.mass);
            if !doubted.is_empty() {
                table.fit(&doubted, job.basis.points_needed(), rng);
                table.ask_winners();
            }
        }
        if job.listing.is_none() && table.slopes().is_none() {
            table.rescue(node.effort(job) / EFFORT_PER_RESCUE, rng);
        }
        table
    }

    /// The slopes, if clearances stand in for calls at the probes.
    pub(super) fn slopes(&self) -> Option<&'a Slopes> {
        self.pool.oracle().slopes().filter(|_| self.job.gauges && !self.probes.is_exhaustive)
    }

    pub(super) fn rows(&self) -> std::ops::Range<usize> {
        0..self.probes.list.len()
    }

    pub(super) fn column(&self, plan: PlanId) -> Option<usize> {
        self.columns.iter().position(|column| column.candidate.plan == plan)
    }

    /// The cheapest column at a probe, unless none is feasible.
    pub(super) fn winner(&self, row: usize) -> Option<usize> {
        let (mut winner, mut least) = (None, f64::INFINITY);
        let tie = RESOLUTION * self.job.typical_cost;
        for (index, column) in self.columns.iter().enumerate() {
            // A tie goes to a plan that needs no call.
            let Entry { cost, is_real, .. } = column.entries[row];
            let cost = if is_real || column.candidate.holds { cost } else { cost + tie };
            if cost < least {
                (winner, least) = (Some(index), cost);
            }
        }
        winner
    }

    /// The box's own candidates, and the plans that its points call for.
    fn entrants(&self, node: &Node) -> Vec<Candidate> {
        let job = self.job;
        let anchors = node.anchors.iter().filter(|_| node.anchors.len() <= MAX_ANCHORS && job.listing.is_none());
        let solved = self.probes.list.iter().filter_map(|probe| match probe.kind {
            Kind::Solved { plan, .. } => Some(plan),
            _ => None,
        });
        let preferred = job.preferred.iter().filter(|plans| job.is_exact() && plans.len() <= 2 * MAX_ANCHORS).flatten();
        let called_for = anchors.map(|&index| job.anchors[index as usize].plan).chain(solved);
        let called_for = called_for.chain(self.choices.iter().flatten().chain(preferred).copied());
        let mut entrants: Vec<_> = node.candidates.iter().cloned().chain(called_for.map(Candidate::new)).collect();
        entrants.sort_by_key(|candidate| candidate.plan);
        entrants.dedup_by_key(|candidate| candidate.plan);
        entrants
    }

    /// Adds columns: from the cache where it has them, and else from surrogates, which are fitted if need be.
    fn add(&mut self, candidates: Vec<Candidate>, rng: &mut ChaCha8Rng) {
        let (job, pool, first) = (self.job, self.pool, self.columns.len());
        let plans: Vec<PlanId> = candidates.iter().map(|candidate| candidate.plan).collect();
        for mut candidate in candidates {
            if candidate.model.is_none() && !job.is_exact() {
                candidate.model = pool.fixed_cost(candidate.plan).map(|cost| Arc::new(Surrogate::constant(cost, 0.0)));
            }
            let entries =
                vec![Entry { cost: f64::NEG_INFINITY, is_real: false, is_vouched: false }; self.probes.list.len()];
            self.columns.push(Column { candidate, entries, was_tried: false, sits_out: false });
            self.predict(self.columns.len() - 1);
        }
        let mut costs = vec![0.0; plans.len()];
        for (row, probe) in self.probes.list.iter().enumerate() {
            match job.is_exact() {
                true => pool.costs(&plans, &probe.point, &mut costs),
                false => pool.known_costs(&plans, &probe.point, &mut costs),
            }
            for (column, &cost) in self.columns[first..].iter_mut().zip(&costs).filter(|(_, cost)| !cost.is_nan()) {
                column.entries[row] = Entry::real(cost);
            }
            if let Kind::Solved { plan, cost, .. } = probe.kind {
                let own = self.columns[first..].iter_mut().find(|column| column.candidate.plan == plan);
                own.into_iter().for_each(|column| column.entries[row] = Entry::real(cost));
            }
        }
        let lacks_model = |&index: &usize| !job.is_exact() && self.columns[index].candidate.model.is_none();
        let newcomers: Vec<usize> = (first..self.columns.len()).filter(lacks_model).collect();
        // A rough fit shows whether a plan is worth a better one.
        self.fit(&newcomers, self.region.min().len() + 3, rng);
    }

    fn predict(&mut self, index: usize) {
        let Column { candidate: Candidate { model: Some(model), .. }, entries, .. } = &mut self.columns[index] else {
            return;
        };
        for (entry, features) in entries.iter_mut().zip(&self.features) {
            if !entry.is_real && entry.cost < f64::INFINITY {
                let guess = model.at(features);
                entry.cost = if guess.is_nan() { f64::MIN } else { guess.clamp(f64::MIN, f64::MAX) };
            }
        }
    }

    /// Makes an entry real. A surrogate that proves to be far out is trusted that much less.
    pub(super) fn ask(&mut self, index: usize, row: usize) {
        let Column { candidate, entries, .. } = &mut self.columns[index];
        if entries[row].is_real {
            return;
        }
        let cost = self.pool.cost(candidate.plan, &self.probes.list[row].point).unwrap_or(f64::INFINITY);
        let surprise = (cost - entries[row].cost).abs();
        if let Some(model) = candidate.model.as_mut().filter(|it| surprise.is_finite() && surprise > SPREAD * it.error)
        {
            Arc::make_mut(model).error = surprise / SPREAD;
        }
        entries[row] = Entry::real(cost);
    }

    /// Fits these columns' surrogates to `count` new points, or costs a box that has no more points than that.
    fn fit(&mut self, indices: &[usize], count: usize, rng: &mut ChaCha8Rng) {
        if indices.is_empty() {
            return;
        }
        let (job, plans) = (self.job, Vec::from_iter(indices.iter().map(|&it| self.columns[it].candidate.plan)));
        let is_tiny = self.probes.is_exhaustive && self.rows().len() <= count;
        let points = if is_tiny { Vec::new() } else { latin_hypercube(job.space, self.region, count, rng) };
        let mut costs = vec![0.0; points.len() * plans.len()];
        points.iter().zip(costs.chunks_mut(plans.len())).for_each(|(point, row)| self.pool.costs(&plans, point, row));
        let mut last: Option<(Vec<&Point>, Design<'_>)> = None;
        for (place, &index) in indices.iter().enumerate() {
            self.rows().filter(|_| is_tiny).for_each(|row| self.ask(index, row));
            let Column { candidate, entries, .. } = &mut self.columns[index];
            let fresh = points.iter().zip(costs.iter().skip(place).step_by(plans.len()).copied());
            let known = self.probes.list.iter().zip(&*entries).filter(|(_, entry)| entry.is_real);
            let known = known.map(|(probe, entry)| (&probe.point, entry.cost)).filter(|(_, cost)| cost.is_finite());
            let seen = fresh.filter(|(_, cost)| cost.is_finite()).chain(known.take(job.basis.points_needed()));
            let (at, mut values): (Vec<&Point>, Vec<f64>) = seen.unzip();
            if at.len() < self.region.min().len() + 2 {
                continue;
            }
            // Too few values to settle every term leave the old model's shape in place.
            let prior = candidate.model.take().filter(|_| at.len() < job.basis.terms());
            if let Some(prior) = &prior {
                values.iter_mut().zip(&at).for_each(|(value, point)| *value -= prior.at(&job.basis.features(point)));
            }
            let shared = last.take().filter(|(points, _)| *points == at);
            let (_, design) =
                last.insert(shared.unwrap_or_else(|| (at.clone(), Design::new(&job.basis, self.region, &at))));
            let model = prior.iter().fold(design.fit(&values), |model, prior| model.added_to(prior));
            (candidate.model, candidate.age) = (Some(Arc::new(model)), 0);
            self.predict(index);
        }
    }

    /// Asks for the winners' costs at a few probes, so that a surrogate that is wrong here gets found out.
    fn test_winners(&mut self, count: usize) {
        for row in self.rows().take(count) {
            self.winner(row).into_iter().for_each(|winner| self.ask(winner, row));
        }
    }

    /// Asks the domain for a proof over the box, once. Returns the clearance at its centre, if that was measured.
    pub(super) fn try_proof(&mut self, index: usize) -> Option<f64> {
        let column = &mut self.columns[index];
        if column.candidate.holds || std::mem::replace(&mut column.was_tried, true) {
            return None;
        }
        let (proof, clearance) = self.pool.prove_and_measure(column.candidate.plan, self.region);
        column.candidate.holds = proof == Proof::Holds;
        if proof == Proof::Fails {
            column.entries.fill(Entry::real(f64::INFINITY));
        }
        clearance
    }

    /// At each probe, goes up from the cheapest plan until one is known to be feasible. Where none is, that would
    /// take a call for each, so only the first few that have served no other probe are tried.
    fn ask_winners(&mut self) {
        let Probes { list, is_exhaustive, .. } = self.probes;
        let has_stand_ins = self.pool.oracle().cost_only_axes() != 0;
        for row in self.rows().filter(|&row| list[row].weight > 0.0) {
            if let Kind::Solved { is_required, .. } = list[row].kind {
                // No smaller box will come in which to find that a guess was wrong.
                (0..self.columns.len()).filter(|_| is_required || *is_exhaustive).for_each(|it| self.ask(it, row));
            }
            let mut long_shots = 0;
            while let Some(index) = self.winner(row) {
                let Column { candidate, entries, .. } = &self.columns[index];
                let is_guessed = entries[row].cost.is_finite();
                if entries[row].is_real
                    || is_guessed && (candidate.holds || entries[row].is_vouched || self.slopes().is_some())
                {
                    break;
                }
                long_shots += usize::from(self.columns[index].is_unseen());
                if long_shots > self.long_shots && self.columns[index].is_unseen() {
                    let column = &mut self.columns[index];
                    (column.entries[row].cost, column.sits_out) = (f64::INFINITY, true);
                    continue;
                }
                if self.job.settings.proves && self.columns[index].may_hold() && !self.columns[index].is_unseen() {
                    self.try_proof(index);
                }
                let Column { candidate, entries, .. } = &mut self.columns[index];
                if !is_guessed || !candidate.holds && (!has_stand_ins || list[row].kind != Kind::Drawn) {
                    self.ask(index, row);
                } else if !candidate.holds && !entries[row].is_real {
                    entries[row].is_vouched =
                        self.pool.oracle().seems_feasible(self.pool.0, candidate.plan, &list[row].point);
                    entries[row].cost = if entries[row].is_vouched { entries[row].cost } else { f64::INFINITY };
                }
            }
        }
    }

    /// For each column and probe, what its guess being wrong is expected to lose there.
    pub(super) fn doubts(&self, mut add: impl FnMut(usize, usize, f64)) {
        let floor = RESOLUTION * self.job.typical_cost;
        let doubtful = Vec::from_iter(self.columns.iter().enumerate().filter(|(_, column)| column.error() > floor));
        for row in self.rows().filter(|_| !doubtful.is_empty()) {
            let (mut least, mut second) = (f64::INFINITY, f64::INFINITY);
            for column in &self.columns {
                let cost = column.entries[row].cost;
                if cost < second {
                    (least, second) = if cost < least { (cost, least) } else { (least, cost) };
                }
            }
            for &(index, column) in &doubtful {
                let (Entry { cost, is_real, .. }, error) = (column.entries[row], column.error());
                let gap = if cost == least { second - cost } else { cost - least };
                if !is_real && gap < SPREAD * error {
                    // Close to the expected overshoot of a normal error beyond the gap.
                    let share = 1.0 - gap / (SPREAD * error);
                    add(index, row, self.probes.list[row].weight * 0.4 * error * share * share * share);
                }
            }
        }
    }

    fn worth_refitting(&self, price: f64) -> Vec<usize> {
        let mut doubts = vec![0.0; self.columns.len()];
        self.doubts(|index, _, doubt| doubts[index] += doubt);
        let (axes, needed) = (self.region.min().len(), self.job.basis.points_needed());
        let is_tiny = self.probes.is_exhaustive && self.rows().len() <= needed;
        let is_worth_it = |&index: &usize| {
            let Column { candidate, entries, .. } = &self.columns[index];
            if is_tiny {
                return doubts[index] > price * entries.iter().filter(|entry| !entry.is_real).count() as f64;
            }
            // A quadratic's error falls with the cube of the box's width. A rough first fit can always be bettered.
            let shrinking = (3.0 * f64::from(candidate.age.max(1)) / axes as f64).min(3.0) / 3.0;
            doubts[index] * shrinking > price * needed as f64
        };
        (0..self.columns.len()).filter(|&index| doubts[index] > 0.0).filter(is_worth_it).collect()
    }

    /// Where no candidate is feasible at a probe, tries some other plans of the pool there.
    fn rescue(&mut self, count: usize, rng: &mut ChaCha8Rng) {
        let is_unserved = |&row: &usize| count > 0 && self.probes.list[row].weight > 0.0 && self.winner(row).is_none();
        let Some(row) = self.rows().find(is_unserved) else { return };
        let tried = self.job.anchors.sample(rng, count).map(|anchor| anchor.plan);
        let others = distinct(tried.filter(|&plan| self.column(plan).is_none()));
        if let Some((plan, cost)) = self.pool.cheapest_among(&others, &self.probes.list[row].point) {
            self.add(vec![Candidate::new(plan)], rng);
            self.columns.last_mut().into_iter().for_each(|it| it.entries[row] = Entry::real(cost));
            self.ask_winners();
        }
    }
}
