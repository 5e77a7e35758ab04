//! The plans that compile has `Domain::repair` make for a box as it is split.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Job, assess::Findings, survey::Standings};
use crate::{PlanId, Point, runtime::space::CellBox, sampler::Repair};

/// Plans borrowed from afar for each half. Repair is local, so the half's own leader leads only to its near kin.
const DONORS: usize = 3;
/// After this many splits in a row at which repair brings nothing new, it is tried at only one in so many.
const PATIENCE: u32 = 2;
const RETRY_EVERY: u32 = 4;

/// One half of a box that waits to be split.
pub(super) struct Patient {
    leader: PlanId,
    /// A probe where the leader is infeasible or, failing that, where it does worst.
    worst: Point,
    centre: Point,
}

impl Patient {
    pub(super) fn new(
        job: &Job<'_>,
        cells: &CellBox,
        findings: &Findings<'_>,
        standings: &Standings,
        rows: impl Iterator<Item = usize>,
    ) -> Option<Self> {
        let (survey, leader) = (&findings.survey, standings.leader(|_| true)?);
        let shortfall = |row: usize| (survey.costs(row)[leader].is_infinite(), survey.regrets(row)[leader]);
        let row = (rows.filter(|&row| survey.probes[row].weight > 0.0))
            .reduce(|worst, next| if shortfall(next) > shortfall(worst) { next } else { worst })?;
        let (worst, centre) = (survey.probes[row].point.clone(), job.centre(cells));
        let centre = if job.focus.admits(&centre) { centre } else { worst.clone() };
        Some(Self { leader: survey.plans[leader], worst, centre })
    }

    /// A donor is the answer so far at a point that differs from the centre along one axis.
    pub(super) fn repairs(
        &self,
        job: &Job<'_>,
        rng: &mut ChaCha8Rng,
        answer_at: impl Fn(&[f64]) -> Option<PlanId>,
    ) -> Vec<Repair> {
        let repair = |plan, point: &Point| Repair { plan, point: point.clone(), rival: self.leader };
        let mut repairs = vec![repair(self.leader, &self.worst)];
        let donors = (0..DONORS).filter_map(|_| {
            let (mut afar, axis) = (self.centre.clone(), rng.random_range(0..self.centre.len() as u32) as usize);
            afar[axis] = job.space.axes()[axis].at_fraction(rng.random());
            answer_at(&afar)
        });
        for plan in [self.leader].into_iter().chain(donors) {
            let next = repair(plan, &self.centre);
            if !repairs.contains(&next) {
                repairs.push(next);
            }
        }
        repairs
    }
}

/// Whether a box is worth repairing, this many splits after repair last gave it a new candidate.
pub(super) fn is_due(fruitless_splits: u32) -> bool {
    fruitless_splits < PATIENCE || (fruitless_splits + 1 - PATIENCE).is_multiple_of(RETRY_EVERY)
}
