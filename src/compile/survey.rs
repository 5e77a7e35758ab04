//! The cost and regret of each candidate plan at each probe of a box.

use super::{Job, probes::Probe};
use crate::{PlanId, Pool, sampler::ROUNDING};

/// The regret, as a share of a typical cost, of a plan that costs no more than another but is less wanted.
const TIE_REGRET: f64 = 1e-9;
/// Sums of regrets stay finite, even where a domain costs a bad plan at `f64::MAX`.
pub(super) const MAX_REGRET: f64 = 1e200;
/// A cover of up to this many plans is tried in every box.
const MAX_STANDING_PLANS: usize = 32;
/// Where no candidate is feasible at a probe, this many plans of the pool are tried there.
pub(super) const MAX_RESCUE_PLANS: usize = 512;

/// What a probe should get.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// The plan's column in the survey.
    pub(super) column: usize,
    pub(super) cost: f64,
    /// The regret of having no feasible plan.
    pub(super) miss: f64,
}

pub(super) struct Survey<'a> {
    pub(super) probes: &'a [Probe],
    pub(super) plans: Vec<PlanId>,
    /// A row for each probe, with a column for each plan. Infinity is infeasible.
    costs: Vec<f64>,
    /// Laid out like the costs. An infeasible plan has the regret of a miss.
    regrets: Vec<f64>,
    /// `None` where no plan is feasible.
    pub(super) targets: Vec<Option<Target>>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(job: &Job<'_>, pool: Pool<'_>, probes: &'a [Probe], candidates: &[PlanId]) -> Self {
        let chosen: Vec<Option<PlanId>> = probes.iter().map(|probe| job.choice(pool, &probe.point)).collect();
        let known = chosen.iter().copied().chain(probes.iter().map(|probe| probe.own)).flatten();
        let standing = job.preferred.iter().filter(|plans| plans.len() <= MAX_STANDING_PLANS).flatten();
        let plans = candidates.iter().chain(standing).copied().chain(known).collect();
        let mut survey = Self::of(job, pool, probes, plans, &chosen);
        let unserved =
            probes.iter().zip(&survey.targets).find(|(probe, target)| probe.weight > 0.0 && target.is_none());
        if let Some((probe, _)) = unserved.filter(|_| job.choices.is_none() && survey.plans.len() < pool.len()) {
            let earliest: Vec<PlanId> = pool.ids().take(MAX_RESCUE_PLANS).collect();
            if let Some((rescue, _)) = pool.cheapest_among(&earliest, &probe.point) {
                survey.plans.push(rescue);
                survey = Self::of(job, pool, probes, survey.plans, &chosen);
            }
        }
        survey
    }

    fn of(
        job: &Job<'_>,
        pool: Pool<'_>,
        probes: &'a [Probe],
        mut plans: Vec<PlanId>,
        chosen: &[Option<PlanId>],
    ) -> Self {
        plans.sort_unstable();
        plans.dedup();
        let width = plans.len();
        let mut costs = vec![0.0; probes.len() * width];
        let mut regrets = costs.clone();
        let mut targets = Vec::with_capacity(probes.len());
        for (row, (probe, chosen)) in probes.iter().zip(chosen).enumerate() {
            let (costs, regrets) = (&mut costs[row * width..][..width], &mut regrets[row * width..][..width]);
            pool.costs(&plans, &probe.point, costs);
            let feasible = |column: &usize| costs[*column].is_finite();
            let column_of = |plan: Option<PlanId>| plans.binary_search(&plan?).ok().filter(feasible);
            let cheaper = |best: usize, next: usize| if costs[next] < costs[best] { next } else { best };
            let choice = column_of(*chosen).or_else(|| (0..width).reduce(cheaper).filter(feasible));
            let target = choice.into_iter().chain(column_of(probe.own)).reduce(cheaper).map(|column| Target {
                column,
                cost: costs[column],
                miss: costs[column].abs().max(job.typical_cost).min(MAX_REGRET),
            });
            if let Some(target) = target {
                write_regrets(job, probe, target, &plans, costs, regrets);
            }
            targets.push(target);
        }
        Self { probes, plans, costs, regrets, targets }
    }

    pub(super) fn rows(&self) -> std::ops::Range<usize> {
        0..self.probes.len()
    }

    pub(super) fn column(&self, plan: PlanId) -> Option<usize> {
        self.plans.binary_search(&plan).ok()
    }

    pub(super) fn costs(&self, row: usize) -> &[f64] {
        &self.costs[row * self.plans.len()..][..self.plans.len()]
    }

    pub(super) fn regrets(&self, row: usize) -> &[f64] {
        &self.regrets[row * self.plans.len()..][..self.plans.len()]
    }

    /// The column that serves a probe best.
    pub(super) fn least_regret(&self, row: usize) -> usize {
        let regrets = self.regrets(row);
        regrets.iter().position(|&regret| regret == 0.0).unwrap_or(0)
    }

    /// The regret at a probe of answering with a column's plan, or of a miss.
    pub(super) fn regret(&self, row: usize, column: Option<usize>) -> f64 {
        match column {
            Some(column) => self.regrets(row)[column],
            None => self.targets[row].map_or(0.0, |target| target.miss),
        }
    }

    /// How every plan fares over some of the probes.
    pub(super) fn standings(&self, rows: impl Iterator<Item = usize>) -> Standings {
        let width = self.plans.len();
        let mut standings = Standings { regrets: vec![0.0; width], dearest: vec![f64::MIN; width], miss: 0.0 };
        for row in rows {
            let weight = self.probes[row].weight;
            standings.miss += weight * self.regret(row, None);
            standings.regrets.iter_mut().zip(self.regrets(row)).for_each(|(sum, regret)| *sum += weight * regret);
            for (dearest, &cost) in standings.dearest.iter_mut().zip(self.costs(row)) {
                *dearest = if cost > *dearest { cost } else { *dearest };
            }
        }
        standings
    }
}

fn write_regrets(job: &Job<'_>, probe: &Probe, target: Target, plans: &[PlanId], costs: &[f64], regrets: &mut [f64]) {
    let rounding = if probe.own.is_some() { 0.0 } else { ROUNDING * target.cost.abs() };
    for (regret, &cost) in regrets.iter_mut().zip(costs) {
        let excess = if cost.is_finite() { job.excess(cost, target.cost) } else { target.miss };
        *regret = if excess > rounding { excess.min(MAX_REGRET) } else { 0.0 };
    }
    let mut wanted_only = |wanted: &dyn Fn(usize) -> bool| {
        if (0..plans.len()).any(|column| regrets[column] == 0.0 && wanted(column)) {
            let unwanted = regrets.iter_mut().enumerate().filter(|&(column, _)| !wanted(column));
            unwanted.for_each(|(_, regret)| *regret = regret.max(TIE_REGRET * target.miss));
        }
    };
    if job.preferred.is_some() {
        wanted_only(&|column| job.is_preferred(plans[column]));
    } else if job.choices.is_some() {
        wanted_only(&|column| column == target.column);
    }
}

/// Weighted regrets over a set of probes.
pub(super) struct Standings {
    /// By column.
    pub(super) regrets: Vec<f64>,
    dearest: Vec<f64>,
    /// Of having no answer.
    pub(super) miss: f64,
}

impl Standings {
    pub(super) fn always_feasible(&self, column: usize) -> bool {
        self.dearest[column].is_finite()
    }

    /// The columns, least regret first.
    pub(super) fn ranking(&self) -> Vec<usize> {
        let mut columns: Vec<usize> = (0..self.regrets.len()).collect();
        columns.sort_by(|&a, &b| self.regrets[a].total_cmp(&self.regrets[b]));
        columns
    }

    /// The column with the least regret, among those that pass the test.
    pub(super) fn leader(&self, eligible: impl Fn(usize) -> bool) -> Option<usize> {
        let columns = (0..self.regrets.len()).filter(|&column| eligible(column));
        columns.min_by(|&a, &b| self.regrets[a].total_cmp(&self.regrets[b]))
    }

    pub(super) fn regret(&self, column: Option<usize>) -> f64 {
        column.map_or(self.miss, |column| self.regrets[column])
    }
}
