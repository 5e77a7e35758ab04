//! Finishes a small finite space on which costs are fixed, by looking at every point of it.
//!
//! The plans still to be found there serve a few points each, such as three links that fail together, so sampled sites
//! miss them. Each point falls in the *class* of its cheapest feasible plan. Calls go to the dear classes, at the points
//! that are least like those solved in them.

use rand::seq::SliceRandom;
use std::collections::{BTreeMap, HashSet};

use crate::{
    BuildError, PlanId, Point, Pool, Sample, Sampler,
    sampler::{oracle::USUAL_CALLS, random::point_key, typical_cost},
};

/// The points of a class that are considered for a call.
const PER_CLASS: usize = 1024;
/// About the most calls of the domain for one batch, and before the last batch.
const CALLS_PER_BATCH: usize = 8 * USUAL_CALLS as usize;
const MAX_CALLS: u64 = 32 * USUAL_CALLS;
/// Sampled sites have done their work once this many calls in a row find no new plan.
const IDLE_CALLS: usize = 6;
/// What a value that is new to a class counts, beside a plan that is feasible where it was not.
const NEW_VALUE: f64 = 0.25;
/// What a value of a solved point counts where it is absent. It may have been all that stopped a better plan.
const LIFTED_VALUE: f64 = 0.02;

/// A point, described by what sets it apart in its class.
struct Case {
    point: Point,
    /// For each plan, cheapest first.
    feasible: Vec<bool>,
    /// The values without which it would be in another class.
    core: Point,
}

pub(super) fn is_due(sampler: &Sampler<'_>, search_goes_on: bool) -> bool {
    let (pool, samples) = (sampler.pool(), sampler.samples());
    let newest = |samples: &[Sample]| samples.iter().filter_map(|it| it.outcome.plan()).max();
    let is_idle =
        samples.len().checked_sub(IDLE_CALLS).is_some_and(|count| newest(samples) == newest(&samples[..count]));
    (is_idle || !search_goes_on) && sampler.remaining() > 0 && pool.can_visit_every_point() && pool.has_fixed_costs()
}

/// Calls the solver until the budget is spent, or each case is like a solved one.
pub(super) fn finish(sampler: &mut Sampler<'_>) -> Result<(), BuildError> {
    let mut points: Vec<(Point, Option<PlanId>)> =
        sampler.space().points().filter(|point| sampler.admits(point)).map(|point| (point, None)).collect();
    points.shuffle(sampler.rng());
    let mut listed = 0;
    while sampler.remaining() > 0 && !sampler.is_stopped() && !sampler.pool().is_spent() {
        let pool = sampler.pool();
        let Some(plans) = pool.by_fixed_cost().filter(|_| pool.oracle().meter.searched() < MAX_CALLS) else { break };
        let dearer = sampler.map(&points.chunks(1024).collect::<Vec<_>>(), |chunk| {
            let class = |(point, old): &(Point, Option<PlanId>)| {
                let mut cheaper = plans.iter().map(|it| it.0).take_while(|&plan| Some(plan) != *old);
                cheaper.find(|&plan| plan.index() >= listed && pool.is_feasible_uncached(plan, point)).or(*old)
            };
            Vec::from_iter(chunk.iter().map(class))
        });
        let mut classes = BTreeMap::<_, Vec<&Point>>::new();
        for ((point, class), found) in points.iter_mut().zip(dearer.into_iter().flatten()) {
            *class = found;
            classes.entry(found).or_default().push(&*point);
        }
        listed = pool.len();
        let per_point = (sampler.space().axes().len() + 1) * plans.len().div_ceil(2);
        let per_class = (CALLS_PER_BATCH / per_point / classes.len().max(1)).clamp(1, PER_CLASS);
        let batch = pick(classes.into_values().flat_map(|class| class.into_iter().take(per_class)), &plans, sampler);
        if batch.is_empty() {
            break;
        }
        sampler.solve(&batch)?;
    }
    Ok(())
}

fn pick<'a>(points: impl Iterator<Item = &'a Point>, plans: &[(PlanId, f64)], sampler: &Sampler<'_>) -> Vec<Point> {
    let (pool, bounds) = (sampler.pool(), sampler.space().bounds());
    let solved = || sampler.samples().iter().map(|sample| sample.point.clone());
    let working = |point: &Point| feasible(pool, plans, point).filter(|&is| is).count();
    let mildest = solved().chain([bounds.min, bounds.max]).max_by_key(working).unwrap_or_default();
    let class_of = |point: &Point| feasible(pool, plans, point).position(|is| is);
    // Fewer plans fail at the simplest point of a class, so a better one is likeliest there.
    let simplest = |point: &Point| {
        let (mut simple, class) = (point.clone(), class_of(point));
        for axis in 0..point.len() {
            simple[axis] = mildest[axis];
            simple[axis] = if class_of(&simple) == class { simple[axis] } else { point[axis] };
        }
        simple
    };
    let case = |point: Point, simple: &Point| {
        let core = simple.iter().zip(&mildest).filter(|(own, mild)| own != mild).map(|it| *it.0).collect();
        Case { feasible: feasible(pool, plans, &point).collect(), point, core }
    };
    let mut done: Vec<Case> = solved().map(|point| case(point.clone(), &point)).collect();
    let (points, mut seen) = (Vec::from_iter(points), HashSet::new());
    let simple = points.iter().zip(sampler.map(&points, |point| simplest(point)));
    let mut open: Vec<(f64, Case)> = (simple.filter(|(_, simple)| seen.insert(point_key(simple))))
        .map(|(&point, simple)| {
            (f64::MAX, case(if sampler.admits(&simple) { &simple } else { point }.clone(), &simple))
        })
        .collect();
    let (unit, mut batch) = (typical_cost(plans.iter().map(|it| it.1)), Vec::new());
    let stake = |case: &Case| case.class().map_or(1.0, |class| (plans[class].1 - plans[0].1) / unit + 0.01);
    while batch.len() < sampler.batch_size() {
        for solved in done.drain(..) {
            let alike = open.iter_mut().filter(|(_, case)| case.class() == solved.class());
            alike.for_each(|(novelty, case)| *novelty = novelty.min(case.novelty(&solved)));
        }
        open.retain(|(novelty, _)| *novelty > 0.0);
        let merit = |&place: &usize| open[place].0.min(plans.len() as f64) * stake(&open[place].1);
        let Some(best) = (0..open.len()).max_by(|a, b| merit(a).total_cmp(&merit(b))) else { break };
        done.push(open.swap_remove(best).1);
        batch.push(done[0].point.clone());
    }
    batch
}

fn feasible<'a>(pool: Pool<'a>, plans: &'a [(PlanId, f64)], point: &'a [f64]) -> impl Iterator<Item = bool> {
    plans.iter().map(move |&(plan, _)| pool.cost(plan, point).is_some())
}

impl Case {
    fn class(&self) -> Option<usize> {
        self.feasible.iter().position(|&is| is)
    }

    /// It is 0 if all that stopped a better plan at the solved point stops it here too. The order of values is ignored,
    /// since axes are often alike.
    fn novelty(&self, solved: &Self) -> f64 {
        let revived = self.feasible.iter().zip(&solved.feasible).filter(|&(&here, &there)| here && !there).count();
        let new_values = self.core.iter().filter(|value| !solved.point.contains(value)).count();
        let lifted = solved.core.iter().filter(|value| !self.point.contains(value)).count();
        revived as f64 + NEW_VALUE * new_values as f64 + LIFTED_VALUE * lifted as f64
    }
}
