//! Looks for a broken law. A few solver calls give plans; all else takes only the domain.

use rand::{
    RngExt,
    seq::{IndexedRandom, index},
};
use std::{collections::HashSet, fmt::Debug};

use super::{
    CheckedDomain, DomainCheck,
    laws::{Forms, Laws},
};
use crate::{
    Call, Domain, Point, SolverError,
    sampler::random::{PointKey, point_key},
    testkit::{
        Law,
        probes::Probes,
        shrink::check_at,
        sweep::sweep,
        values::{in_range, snap},
        violation::{Verdict, guarded},
    },
};

const AWKWARD_POINTS: usize = 1024;
const CLIFFS_PER_PLAN: usize = 16;
const REPAIRED_PLANS: usize = 8;
/// `repair` is slower than `cost`, so it gets one in this many probes.
const PROBES_PER_REPAIR: usize = 32;
/// Regions tried around an awkward point, beside its cell. A point of the sweep gets one.
const REGIONS_PER_AWKWARD_POINT: usize = 8;
/// Landmarks get up to one in this many solver calls. Cliffs may take two in three, and other points need some.
const CALLS_PER_LANDMARK: usize = 8;

pub(super) struct Search<'a, D: Domain> {
    check: &'a DomainCheck<'a, D>,
    laws: &'a Laws<'a, D>,
    probes: Probes<'a>,
    plans: Vec<Forms<D::Plan>>,
    landmarks: Vec<Point>,
    /// Corners, ends, borders, landmarks, and each point where a plan was made or stops being feasible.
    awkward: Vec<Point>,
    solved: HashSet<PointKey>,
    first_failure: Option<SolverError>,
    tally: CheckedDomain,
}

impl<'a, D: Domain<Plan: Debug>> Search<'a, D> {
    pub(super) fn new(check: &'a DomainCheck<'a, D>, laws: &'a Laws<'a, D>) -> Self {
        let mut probes = Probes::new(laws.space, check.seed);
        let mut awkward = probes.corners();
        awkward.extend((0..AWKWARD_POINTS).map(|_| probes.awkward()));
        let landmarks = laws.domain.landmarks().into_iter().map(Point::from_vec);
        let landmarks: Vec<_> = landmarks.filter(|it| laws.space.contains(it) && in_range(laws.space, it)).collect();
        awkward.extend(landmarks.iter().take(AWKWARD_POINTS).cloned());
        let (plans, solved, first_failure, tally) = Default::default();
        Self { check, laws, probes, plans, landmarks, awkward, solved, first_failure, tally }
    }

    pub(super) fn run(mut self) -> Verdict<CheckedDomain> {
        let (laws, space) = (self.laws, self.laws.space);
        // Features that are out of order would break other laws too, and less clearly.
        self.awkward.iter().try_for_each(|point| check_at(space, point, |point| laws.features(point)))?;
        self.gather_plans()?;
        let awkward = std::mem::take(&mut self.awkward);
        self.replay(&awkward)?;
        self.try_points(&awkward, REGIONS_PER_AWKWARD_POINT, 1)?;
        let far_corners = self.probes.far_corners();
        self.plans.iter().try_for_each(|forms| laws.proofs_return(&forms.loaded, &far_corners, &awkward))?;
        for _ in 0..AWKWARD_POINTS {
            let Some(point) = self.probes.beyond() else { break };
            // A build never asks for an instance out here, so a domain is free to panic.
            let is_infeasible = |plan| guarded(|| Ok(!laws.is_feasible(plan, &point))) == Ok(true);
            let infeasible: Vec<_> =
                (0..self.plans.len()).filter(|&it| is_infeasible(&self.plans[it].loaded)).collect();
            self.try_regions(&infeasible, &point, REGIONS_PER_AWKWARD_POINT)?;
            if !infeasible.is_empty() {
                self.try_clearances(&point).or_else(|it| if it.law == Law::NoPanics { Ok(()) } else { Err(it) })?;
            }
        }
        let points = (self.check.probes / self.plans.len()).max(1);
        let parts = sweep(space, points, self.probes.rng.random());
        let rounds = parts.len();
        for part in parts {
            self.try_points(&part, 1, rounds)?;
        }
        self.plans.iter().try_for_each(|forms| laws.equality(forms, &self.plans))?;
        Ok(CheckedDomain { plans: self.plans.len(), ..self.tally })
    }

    fn gather_plans(&mut self) -> Verdict {
        for plan in &self.check.plans {
            self.keep(self.laws.forms(plan.clone())?)?;
        }
        let budget = self.check.solver_calls;
        let landmarks = self.landmarks.sample(&mut self.probes.rng, budget.div_ceil(CALLS_PER_LANDMARK));
        let mut waiting: Vec<_> = landmarks.cloned().chain(self.probes.far_corners()).collect();
        let mut cliffs = Vec::new();
        // On a small space most draws repeat a point.
        for turn in 0..budget.saturating_mul(16) {
            if self.tally.solver_calls == budget {
                break;
            }
            // A solver and `cost` disagree most often just where a plan stops being feasible.
            if turn % 3 == 2 && !cliffs.is_empty() {
                let [roundest, past, _]: [Point; 3] = cliffs.swap_remove(self.probes.rng.random_range(0..cliffs.len()));
                waiting.extend([past, roundest]);
            }
            let point = match waiting.pop() {
                Some(point) => point,
                None if turn % 3 == 0 => self.probes.uniform(),
                None => self.awkward[self.probes.rng.random_range(0..self.awkward.len())].clone(),
            };
            if let Some(forms) = self.solve(&point)? {
                self.awkward.push(point);
                cliffs.extend(self.keep(forms)?.into_iter().take(2));
            }
        }
        Law::SolverFindsPlans.require(!self.plans.is_empty(), || {
            let failure = self.first_failure.as_ref().map(|failure| format!("; first, {failure}")).unwrap_or_default();
            format!("no plan to check after {} calls{failure}", self.tally.solver_calls)
        })?;
        let enough = self.plans.len() + REPAIRED_PLANS;
        for _ in 0..AWKWARD_POINTS / 4 {
            let (plan, point) = (self.probes.rng.random_range(0..self.plans.len()), self.probes.awkward());
            if let Some(forms) = self.repair(plan, &point)?.filter(|_| self.plans.len() < enough) {
                self.awkward.push(point);
                self.keep(forms)?;
            }
        }
        Ok(())
    }

    fn solve(&mut self, point: &[f64]) -> Verdict<Option<Forms<D::Plan>>> {
        let Self { check, laws, solved, tally, first_failure, .. } = self;
        check_at(laws.space, point, |point| {
            if tally.solver_calls / 2 >= check.solver_calls || !solved.insert(point_key(point)) {
                return Ok(None);
            }
            tally.solver_calls += 1;
            let plan = (check.solve)(laws.domain, &laws.domain.instance(point), &Call::new(check.seed));
            let plan = plan.unwrap_or_else(|failure| {
                tally.failed_calls += 1;
                first_failure.get_or_insert(failure);
                None
            });
            plan.map(|plan| laws.made_for(plan, point, Law::SolverIsFeasible)).transpose()
        })
    }

    fn repair(&mut self, plan: usize, point: &[f64]) -> Verdict<Option<Forms<D::Plan>>> {
        let repaired = check_at(self.laws.space, point, |point| self.laws.repair(&self.plans[plan].loaded, point))?;
        self.tally.repairs += usize::from(repaired.is_some());
        Ok(repaired)
    }

    /// Adds a plan, unless it is known, and returns some of its cliffs.
    fn keep(&mut self, forms: Forms<D::Plan>) -> Verdict<Vec<[Point; 3]>> {
        let spelling = format!("{:?}", forms.given);
        if self.plans.iter().any(|known| known.bytes == forms.bytes && format!("{:?}", known.given) == spelling) {
            return Ok(Vec::new());
        }
        let (mut feasible, mut infeasible) = (Vec::new(), Vec::new());
        for point in self.awkward.iter().rev().take(2 * AWKWARD_POINTS) {
            let cost = check_at(self.laws.space, point, |point| self.laws.agreed_cost(&forms, point))?;
            if cost.is_some() { &mut feasible } else { &mut infeasible }.push(point);
        }
        let mut cliffs = Vec::new();
        for _ in 0..CLIFFS_PER_PLAN {
            let rng = &mut self.probes.rng;
            let Some((from, to)) = feasible.choose(rng).zip(infeasible.choose(rng)) else { break };
            cliffs.extend(self.probes.cliff(from, to, |point| self.laws.is_feasible(&forms.loaded, point)));
        }
        self.awkward.extend(cliffs.iter().flatten().cloned());
        self.plans.push(forms);
        Ok(cliffs)
    }

    /// Costs plans in the opposite order on a new domain, which shows a cache with too coarse a key.
    fn replay(&self, points: &[Point]) -> Verdict {
        let (laws, twin) = (self.laws, (self.check.make)());
        let twin = Laws { domain: &twin, ..*laws };
        let pairs = || points.iter().zip(self.plans.iter().map(|forms| &forms.loaded).cycle());
        let costed: Vec<_> = pairs().map(|(at, plan)| (at, plan, laws.cost(plan, &laws.domain.instance(at)))).collect();
        costed.into_iter().rev().try_for_each(|(point, plan, cost)| {
            let same = cost.and_then(|cost| twin.cost_again(plan, &twin.domain.instance(point), cost));
            same.map_err(|violation| violation.at(laws.space, point))
        })
    }

    /// Tries every plan at each point. This is one of `rounds` that share the calls to `repair`.
    fn try_points(&mut self, points: &[Point], regions: usize, rounds: usize) -> Verdict {
        let laws = self.laws;
        let repairs_per_point = (self.check.probes / PROBES_PER_REPAIR / rounds) as f64 / points.len() as f64;
        let mut infeasible = Vec::new();
        for point in points {
            check_at(laws.space, point, |point| laws.features(point))?;
            infeasible.clear();
            for plan in 0..self.plans.len() {
                if check_at(laws.space, point, |point| laws.agreed_cost(&self.plans[plan], point))?.is_none() {
                    infeasible.push(plan);
                }
            }
            let repairs = (repairs_per_point + self.probes.rng.random::<f64>()) as usize;
            for plan in index::sample(&mut self.probes.rng, self.plans.len(), self.plans.len().min(repairs)) {
                self.repair(plan, point)?;
            }
            self.try_regions(&infeasible, point, regions)?;
            self.try_clearances(point)?;
            if !infeasible.is_empty() && laws.rounded(point).is_some() {
                infeasible.iter().try_for_each(|&plan| laws.not_misread(&self.plans[plan].loaded, point))?;
            }
        }
        self.tally.points += points.len();
        Ok(())
    }

    /// Checks the sign of every plan's clearance, and the slope of one along a line from the point.
    fn try_clearances(&mut self, point: &[f64]) -> Verdict {
        let (laws, mut clear) = (self.laws, Vec::new());
        for Forms { loaded, .. } in &self.plans {
            clear.extend(check_at(laws.space, point, |point| laws.clearance(loaded, point))?.map(|_| loaded));
        }
        self.tally.clearances += clear.len();
        let Some(plan) = clear.choose(&mut self.probes.rng) else { return Ok(()) };
        let (axis, far) = (self.probes.rng.random_range(0..point.len()), self.probes.awkward());
        let share = self.probes.rng.random::<f64>().powi(3);
        let end = snap(&laws.space.axes()[axis], point[axis] + share * (far[axis] - point[axis]));
        let end = if end == point[axis] { far[axis] } else { end };
        check_at(laws.space, point, |point| laws.within_slope(plan, point, axis, end))
    }

    /// Asks `holds_over` about regions around a point where these plans are infeasible. Starting from the point, and
    /// not from a region, makes every infeasible point that is ever met count.
    fn try_regions(&mut self, infeasible: &[usize], point: &[f64], count: usize) -> Verdict {
        if infeasible.is_empty() {
            return Ok(());
        }
        let plans = || infeasible.iter().map(|&plan| &self.plans[plan].loaded);
        for region in self.probes.regions_around(point, count) {
            plans().try_for_each(|plan| self.laws.not_vouched_for(plan, &region, point))?;
            self.tally.regions += infeasible.len();
        }
        Ok(())
    }
}
