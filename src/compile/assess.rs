//! Gives a box its answer and short list, and says whether it should be split.

use smallvec::SmallVec;

use super::{
    Job, lattice,
    probes::Probes,
    proof::Evidence,
    split::{self, Split},
    steady,
    survey::{Standings, Survey},
    zone::Zone,
};
use crate::{PlanId, Point, Pool, Region};

/// Once a box has a proven plan to fall back on, no more than this many better ones are put to the proof.
const MAX_PROOF_ATTEMPTS: usize = 12;

pub(super) type Plans = SmallVec<[PlanId; 4]>;

/// What a box gets if it becomes a region.
#[derive(Clone, Default)]
pub(super) struct Verdict {
    pub(super) answer: Option<PlanId>,
    /// The answer once it is proven, and until then the last plan proven over this box.
    pub(super) proven: Option<PlanId>,
    pub(super) runners_up: Plans,
    /// The share of all instances that fall here.
    pub(super) mass: f64,
    /// The part of that where some plan is feasible.
    pub(super) servable: f64,
    /// Whether the box is too large for a neighbour's plan to be kept in it.
    pub(super) unsteady: bool,
}

/// A box as a survey shows it.
pub(super) struct Findings<'a> {
    pub(super) survey: Survey<'a>,
    pub(super) standings: Standings,
    /// The answer's column.
    pub(super) answer: Option<usize>,
    evidence: Option<Evidence>,
    pub(super) runners_up: SmallVec<[usize; 4]>,
    /// At each probe, of what a lookup would return.
    pub(super) regrets: Vec<f64>,
}

pub(super) fn assess(job: &Job<'_>, pool: Pool<'_>, mut zone: Zone) -> (Verdict, Option<Split>) {
    let region = zone.region(job);
    let mut probes = Probes::first_look(job, &zone, &region);
    let mut looked_twice = job.choices.is_some();
    zone.candidates.extend(zone.anchors.iter().map(|&index| job.anchors[index as usize].plan));
    loop {
        let mut findings = Findings::new(job, pool, &zone, &region, &probes);
        let settled = findings.is_settled();
        if settled && !probes.exhaustive && zone.cells.can_split() {
            if !looked_twice {
                zone.candidates = split::survivors(&findings, zone.proven);
                zone.proven = findings.proven().or(zone.proven);
                (probes, looked_twice) = (Probes::second_look(job, &zone, &region), true);
                continue;
            }
            if let Some(point) = findings.counterexample(job, pool, &region) {
                probes.add_counterexample(job, point);
                continue;
            }
        }
        zone.proven = findings.proven().or(zone.proven);
        let unsteady_axis = steady::unsteady_axis(job, &zone, &findings);
        let verdict = Verdict { unsteady: unsteady_axis.is_some(), ..findings.verdict(&zone) };
        let split = match unsteady_axis {
            _ if !settled => Split::choose(job, pool, zone, &region, &findings),
            Some(axis) => Some(Split::for_steadiness(job, zone, axis, &findings)),
            None => None,
        };
        return (verdict, split);
    }
}

impl<'a> Findings<'a> {
    fn new(job: &Job<'_>, pool: Pool<'_>, zone: &Zone, region: &Region, probes: &'a Probes) -> Self {
        let survey = Survey::new(job, pool, &probes.list, &zone.candidates);
        let standings = survey.standings(survey.rows());
        let (mut answer, mut evidence) = (None, None);
        if job.settings.proves {
            let contenders = standings.ranking().into_iter().filter(|&column| standings.always_feasible(column));
            (answer, evidence) = (contenders.enumerate())
                .find_map(|(attempt, column)| match survey.plans[column] {
                    plan if probes.exhaustive || zone.proven == Some(plan) => Some((column, Evidence::Proven)),
                    _ if zone.proven.is_some() && attempt >= MAX_PROOF_ATTEMPTS => None,
                    plan => Some((column, job.evidence(pool, plan, region)?)),
                })
                .unzip();
        }
        let mut regrets: Vec<f64> = survey.rows().map(|row| survey.regret(row, answer)).collect();
        let mut best_of_list = regrets.clone();
        let runners_up =
            runners_up(&survey, &mut best_of_list, job.settings.short_list - usize::from(answer.is_some()));
        if !job.settings.proves {
            regrets = best_of_list;
        }
        Self { survey, standings, answer, evidence, runners_up, regrets }
    }

    pub(super) fn plan(&self) -> Option<PlanId> {
        self.answer.map(|column| self.survey.plans[column])
    }

    fn proven(&self) -> Option<PlanId> {
        self.plan().filter(|_| self.evidence == Some(Evidence::Proven))
    }

    /// Whether every probe that can happen is served within the tolerance.
    fn is_settled(&self) -> bool {
        self.survey.probes.iter().zip(&self.regrets).all(|(probe, &regret)| probe.weight == 0.0 || regret == 0.0)
    }

    /// A point beyond the probes where the answer is infeasible, or too far from the listed choice.
    fn counterexample(&mut self, job: &Job<'_>, pool: Pool<'_>, region: &Region) -> Option<Point> {
        let listed = self.runners_up.iter().filter(|_| !job.settings.proves).copied().chain(self.answer);
        let listed: Plans = listed.map(|column| self.survey.plans[column]).collect();
        let probed = |point: &[f64]| self.survey.probes.iter().any(|probe| probe.point.as_slice() == point);
        let dissent = job.choices.as_ref().and_then(|choices| {
            lattice::find_point(region, |point| {
                let Some(choice) = choices.at(point).filter(|choice| !listed.contains(choice)) else { return false };
                let tolerated = || {
                    let (target, (_, cost)) = pool.cost(choice, point).zip(pool.cheapest_among(&listed, point))?;
                    Some(job.excess(cost, target) == 0.0)
                };
                job.focus.admits(point)
                    && (job.settings.tolerance == 0.0 || tolerated() != Some(true))
                    && !probed(point)
            })
        });
        if dissent.is_some() || self.evidence != Some(Evidence::Provable) {
            return dissent;
        }
        let infeasible = job.infeasible_point(pool, self.plan()?, region);
        if infeasible.is_none() {
            self.evidence = Some(Evidence::Proven);
        }
        infeasible.filter(|point| !probed(point))
    }

    fn verdict(&self, zone: &Zone) -> Verdict {
        let survey = &self.survey;
        let mass_of = |counts: &dyn Fn(usize) -> bool| -> f64 {
            zone.mass * survey.rows().filter(|&row| counts(row)).map(|row| survey.probes[row].weight).sum::<f64>()
        };
        let (admitted, served) = (mass_of(&|_| true), mass_of(&|row| survey.targets[row].is_some()));
        // Corners and solved points add a little weight beyond the box's own.
        let mass = admitted.min(zone.mass);
        Verdict {
            answer: self.plan(),
            proven: zone.proven,
            runners_up: self.runners_up.iter().map(|&column| survey.plans[column]).collect(),
            mass,
            unsteady: false,
            servable: if served > 0.0 { mass * served / admitted } else { 0.0 },
        }
    }
}

/// Picks, one at a time, the plans that take most off `regrets`, and takes it off.
fn runners_up(survey: &Survey<'_>, regrets: &mut [f64], count: usize) -> SmallVec<[usize; 4]> {
    let mut picked = SmallVec::new();
    let mut gains = vec![0.0; survey.plans.len()];
    while picked.len() < count {
        gains.fill(0.0);
        for row in survey.rows().filter(|&row| regrets[row] > 0.0) {
            let (weight, now) = (survey.probes[row].weight, regrets[row]);
            for (gain, regret) in gains.iter_mut().zip(survey.regrets(row)) {
                *gain += weight * if now > *regret { now - regret } else { 0.0 };
            }
        }
        let useful = (0..gains.len()).rev().filter(|&column| gains[column] > 0.0);
        let Some(best) = useful.max_by(|&a, &b| gains[a].total_cmp(&gains[b])) else { break };
        survey.rows().for_each(|row| regrets[row] = regrets[row].min(survey.regrets(row)[best]));
        picked.push(best);
    }
    picked
}
