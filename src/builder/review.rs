//! The review stage: the compiled library is held against what the solver said.

use std::collections::{HashMap, HashSet};

use super::{RecentCalls, setup::Setup};
use crate::{
    BuildError, CompileEnd, Miss, Outcome, PlanId, PlanMap, Pool, Sample,
    compile::Compiled,
    limits::MAX_SHORT_LIST,
    sampler::{Log, ROUNDING, is_no_dearer, typical_cost},
};

/// The most calls of the domain that go into the report's estimates.
const REPORT_CALLS: u64 = 1 << 15;
const MAX_RECENT_CALLS: usize = 256;
/// Plans that answer no more points than this each, on average, hardly reach past their own and its mirror image.
const FEW_POINTS: usize = 3;

/// The cost of the plan that a library gives at a point, or `None` if that plan is infeasible there.
pub(super) type Answered = Result<Option<f64>, Miss>;

pub(super) struct Review {
    /// At the first of the audit's points: all, unless a limit came.
    pub(super) audit_answers: Vec<Answered>,
    pub(super) solved_points_worse: usize,
    pub(super) refuted_no_plans: usize,
    pub(super) recent_calls: RecentCalls,
    pub(super) calls_to_finish: Option<usize>,
}

impl Setup<'_> {
    /// The calls of the domain that the review of a library at so many points may need, beside its checks.
    pub(super) fn review_calls(&self, points: usize) -> u64 {
        REPORT_CALLS + if self.settings.compile.proves { 0 } else { (points * MAX_SHORT_LIST) as u64 }
    }

    pub(super) fn review(
        &self,
        (compiled, end): (&Compiled, CompileEnd),
        log: &Log,
        pool: Pool<'_>,
    ) -> Result<Review, BuildError> {
        let (clock, map) = (&self.clock, &compiled.map);
        clock.begin_review(self.review_calls(log.samples.len() + self.audit_points.len()));
        // `None` where a limit keeps the answer from being known.
        let answered = |point: &[f64]| -> Option<Answered> {
            if self.settings.compile.proves {
                let in_pool = map.lookup(point).map(|plan| compiled.pool_ids[plan.index()]);
                return Some(in_pool.map(|plan| pool.0.checked_cost(plan, point)));
            }
            let cost = |plan: PlanId| pool.cost(compiled.pool_ids[plan.index()], point);
            let listed = map.short_list(point);
            let least = listed.and_then(|plans| plans.filter_map(cost).reduce(f64::min).ok_or(Miss::NoPlanKnown));
            (!pool.is_spent()).then_some(least.map(Some))
        };
        // The slack for rounding must not swallow costs that are all tiny.
        let unit = typical_cost(log.samples.iter().filter_map(|it| Some(it.outcome.priced()?.1))).min(1.0);
        let falls_short = |point: &[f64], outcome: &Outcome| match outcome.priced() {
            Some((_, solved)) => {
                Some(!answered(point)?.is_ok_and(|cost| cost.is_some_and(|it| is_no_dearer(it, solved, unit))))
            }
            None => Some(false),
        };

        let (required, others) = log.samples.split_at(self.required.len());
        let unmet = required.iter().find(|it| falls_short(&it.point, &it.outcome) != Some(false));
        let audit_answers = self.audit_points.iter().map_while(|point| answered(point)).collect();
        let solved_points_worse = others.iter().filter(|it| falls_short(&it.point, &it.outcome) == Some(true)).count();
        let recent_calls = recent_calls(log, pool);
        let calls_to_finish = self.calls_to_finish(map, log, recent_calls);
        // An answer where the solver gave no plan shows that the solver erred, or else that a proof did.
        let is_refuted = |Sample { point, outcome }: &&Sample| {
            let is_answered = outcome.plan().is_none() && matches!(answered(point), Some(Ok(Some(_))));
            *outcome == Outcome::NoPlan && (is_answered || pool.ids().any(|plan| pool.estimate(plan, point).is_some()))
        };
        let refuted_no_plans = log.samples.iter().filter(is_refuted).count();

        pool.check_proofs()?;
        if let Some(Sample { point, .. }) = unmet {
            let unmet = format!("the library was as good as the solver at {point:?}, as solve_at asks");
            return Err(match end.limit(clock.stopped_by()) {
                Some(limit) => BuildError::LimitReached { limit, unmet },
                None => BuildError::Setting {
                    name: "solve_at",
                    problem: format!(
                        "cannot be met at {point:?}: the solver's plan is not shown to hold over that point's cell \
                         and margin, or another of the points needs the cell; use more cells, or a plan with more room"
                    ),
                },
            });
        }
        Ok(Review { audit_answers, solved_points_worse, refuted_no_plans, recent_calls, calls_to_finish })
    }

    fn calls_to_finish(&self, map: &PlanMap, log: &Log, recent: RecentCalls) -> Option<usize> {
        let solved = recent.calls - recent.unsolvable - recent.failed;
        // Some calls fall on the mirror image of a solved point.
        let most_were_needed = self.settings.compile.proves && solved > 0 && 3 * recent.unserved >= 2 * solved;
        let (mut points, mut answered) = (0, 0);
        for point in most_were_needed.then(|| self.focus.every_point(&self.space))?? {
            (points, answered) = (points + 1, answered + usize::from(map.lookup(&point).is_ok()));
        }
        let plans = log.samples.iter().filter_map(|sample| sample.outcome.plan()).count();
        let is_unfinished = answered + log.samples.len() - plans < points;
        (is_unfinished && answered <= FEW_POINTS * plans).then_some(points + self.settings.audit_calls)
    }
}

/// Looks at the last quarter of the calls, newest first, for as long as half of the calls left to the pool last.
pub(super) fn recent_calls(log: &Log, pool: Pool<'_>) -> RecentCalls {
    let (samples, spared) = (&log.samples, pool.calls_left() / 2);
    let start = samples.len() - samples.len().div_ceil(4).min(MAX_RECENT_CALLS);
    let mut seen: HashSet<PlanId> = samples[..start].iter().filter_map(|sample| sample.outcome.plan()).collect();
    seen.extend(log.repaired.iter().map(|(plan, _)| plan));
    let is_new: Vec<bool> =
        samples[start..].iter().map(|it| it.outcome.plan().is_some_and(|plan| seen.insert(plan))).collect();
    let mut recent = RecentCalls { calls: 0, improved: 0, unserved: 0, unsolvable: 0, failed: 0 };
    for (Sample { point, outcome }, is_new) in samples[start..].iter().zip(is_new).rev() {
        let mut is_served = false;
        let improved = outcome.priced().filter(|_| is_new).is_some_and(|(plan, cost)| {
            let earlier = pool.ids().take(plan.index()).filter_map(|earlier| pool.cost(earlier, point));
            earlier.inspect(|_| is_served = true).all(|before| cost < before - ROUNDING * before.abs())
        });
        if pool.is_spent() {
            break;
        }
        recent.calls += 1;
        recent.improved += usize::from(improved);
        recent.unserved += usize::from(improved && !is_served);
        recent.unsolvable += usize::from(*outcome == Outcome::NoPlan);
        recent.failed += usize::from(matches!(outcome, Outcome::Failed(_)));
        if pool.calls_left() < spared {
            break;
        }
    }
    recent
}

/// Gives each sample's plan its id in the library. Those that were not kept are numbered on from the last that was.
pub(super) fn renumber(samples: &mut [Sample], pool_ids: &[PlanId], map: &PlanMap) {
    let mut indices: HashMap<PlanId, usize> = pool_ids.iter().copied().zip(0..).collect();
    for sample in samples {
        if let Outcome::Solved { plan, .. } = &mut sample.outcome {
            let next = indices.len();
            let index = *indices.entry(*plan).or_insert(next);
            *plan = map.plan_id(index).unwrap_or(PlanId::in_pool(index as u32));
        }
    }
}

impl CompileEnd {
    /// The setting that ended compile, as its method is spelled, if one did. `stop` is the one that says when to stop.
    pub(super) fn limit(self, stop: &'static str) -> Option<&'static str> {
        match self {
            Self::Settled => None,
            Self::RegionLimit => Some("max_regions"),
            Self::ByteLimit => Some("max_bytes"),
            Self::CallLimit => Some("cost_calls"),
            Self::Stopped => Some(stop),
        }
    }
}
