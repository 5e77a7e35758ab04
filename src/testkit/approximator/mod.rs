//! Checks an approximator on domains of many kinds.

mod cases;

use std::{cell::RefCell, collections::HashSet, sync::Mutex};

use super::{
    Law, Violation,
    violation::{Verdict, guarded},
};
use crate::{
    Approximator, BuildError, Builder, Built, Domain, Fallible, Outcome, Point, Policy, Sample, Sampler, approx::Aim,
    sampler::random::point_key,
};
use cases::{Case, MAX_POINTS};

/// What a check of an approximator that passed has looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckedApproximator {
    /// Cases that it took on.
    pub cases: usize,
    /// Cases that it refused with [`BuildError::Approximator`].
    pub refused: usize,
    /// Solver calls that it left unspent while points were still unsolved. That breaks no law.
    pub unspent_calls: usize,
}

/// Builds with the approximator on domains of many kinds, and checks each finite one at every point.
///
/// The domains have cliffs, noise, negative costs, failing solvers, no plans, one point or very many, `repair`,
/// landmarks, and every kind of axis. A failure shrinks to the smallest budget that shows it.
///
/// # Errors
/// The first broken [`Law`].
pub fn check_approximator(approximator: &dyn Approximator) -> Result<CheckedApproximator, Violation> {
    let mut checked = CheckedApproximator::default();
    for case in cases::all() {
        let run = |budget| guarded(|| check_case(approximator, &Case { budget, ..case.clone() }));
        let unspent = run(case.budget).map_err(|first| {
            let same = |budget| Some((budget, run(budget).err().filter(|other| other.law == first.law)?));
            let (budget, violation) = (1..case.budget).find_map(same).unwrap_or((case.budget, first));
            let detail = format!("{}, in the case \"{}\" with a budget of {budget}", violation.detail, case.name);
            Violation { detail, ..violation }
        })?;
        *(if unspent.is_some() { &mut checked.cases } else { &mut checked.refused }) += 1;
        checked.unspent_calls += unspent.unwrap_or(0);
    }
    Law::ApproximatorBuilds.require(checked.cases > 0, || "it refused every case".into())?;
    Ok(checked)
}

/// The calls left unspent, or `None` if the approximator refuses the case.
fn check_case(approximator: &dyn Approximator, case: &Case) -> Verdict<Option<usize>> {
    let watched = Watched { approximator, case, choices: RefCell::new(Ok(Vec::new())) };
    let (built, calls) = build(&watched, case, 2);
    let allowed = case.space.point_count().map_or(case.budget, |points| case.budget.min(points as usize));
    let distinct: HashSet<_> = calls.iter().map(|point| point_key(point)).collect();
    Law::BudgetHolds.require(calls.len() <= allowed && distinct.len() == calls.len(), || {
        format!("{} calls at {} points", calls.len(), distinct.len())
    })?;
    let unspent = Some(allowed - calls.len());
    let found: Vec<u8> = calls.iter().filter_map(|point| case.solve(point)).collect();
    let Built { library, report } = match built {
        Ok(built) => built,
        Err(BuildError::Approximator { .. }) if calls.is_empty() => return Ok(None),
        Err(BuildError::NoPlans { calls: made @ 1.., .. }) if found.is_empty() && made == calls.len() => {
            return Ok(unspent);
        }
        Err(error) => {
            error.journal().map(std::fs::remove_file);
            return Err(match error.reason() {
                BuildError::Panicked { message } => Law::NoPanics.broken(message),
                reason => Law::ApproximatorBuilds.broken(reason),
            });
        }
    };
    let made = (calls.len(), calls.iter().filter(|point| (case.fails_at)(point)).count());
    let reported = (report.solver_calls, report.failed_calls);
    Law::BudgetHolds
        .require(made == reported, || format!("(calls, failures) are {made:?}, reported as {reported:?}"))?;
    let choices = watched.choices.into_inner()?;

    let same = |again: Built<u8>| {
        again.report.samples == report.samples && again.library.to_bytes().ok() == library.to_bytes().ok()
    };
    // It is watched again, because compile reuses the costs that watching asks for.
    let watched = Watched { approximator, case, choices: RefCell::new(Ok(Vec::new())) };
    Law::BuildIsRepeatable.require(build(&watched, case, 1).0.is_ok_and(same), || {
        "a second build differs; take all random numbers from `Sampler::rng`, and keep no state between builds".into()
    })?;

    // On a real axis a cell has one answer, whatever the policy chooses within it.
    for (point, choice) in choices.iter().filter(|_| case.space.is_finite()) {
        let cost = |plan: Option<u8>| case.cost(&plan?, point);
        let answer = library.lookup(point).ok().copied();
        let own = case.solve(point).filter(|_| distinct.contains(&point_key(point)));
        let followed = match (own, cost(*choice)) {
            (None, Some(_)) => answer == *choice,
            _ => cost(answer) == case.cheapest(found.iter().copied(), point).map(|(_, cost)| cost),
        };
        Law::LibraryFollowsPolicy
            .require(followed && answer.is_some() == cost(answer).is_some(), || {
                format!("the policy chose {choice:?} and the library gives {answer:?}")
            })
            .map_err(|violation| violation.at(&case.space, point))?;
    }
    Ok(unspent)
}

/// A build, and the points at which it called the solver.
fn build(approximator: &dyn Approximator, case: &Case, threads: usize) -> (Result<Built<u8>, BuildError>, Vec<Point>) {
    let calls = Mutex::new(Vec::new());
    let solver = Fallible::new(|point: &Point| {
        calls.lock().expect("nothing panics under the lock").push(point.clone());
        if (case.fails_at)(point) { Err("out of licences") } else { Ok(case.solve(point)) }
    });
    let builder = Builder::with_solver(case, solver).approximator(approximator).solver_calls(case.budget);
    let builder = builder.max_regions(MAX_POINTS);
    let built = case.batch_size.into_iter().fold(builder, Builder::batch_size).seed(3).threads(threads).build();
    (built, calls.into_inner().expect("nothing panics under the lock"))
}

/// Each point, with the plan that the policy chose there.
type Choices = Vec<(Point, Option<u8>)>;

/// Notes an approximator's own choices, before compile mends the infeasible ones.
struct Watched<'a> {
    approximator: &'a dyn Approximator,
    case: &'a Case,
    choices: RefCell<Verdict<Choices>>,
}

impl Approximator for Watched<'_> {
    fn name(&self) -> &str {
        self.approximator.name()
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        let policy = self.approximator.fit(sampler)?;
        // A build never asks a policy that has no plans to choose from.
        if !sampler.pool().is_empty() {
            *self.choices.borrow_mut() = self.choices_of(&*policy, sampler);
        }
        Ok(policy)
    }
}

impl Watched<'_> {
    fn choices_of(&self, policy: &dyn Policy, sampler: &Sampler<'_>) -> Verdict<Choices> {
        let (space, pool) = (&self.case.space, sampler.pool());
        let first: Vec<_> = self.case.points().into_iter().map(|point| (policy.choose(&point, &pool), point)).collect();
        let plan_of = |id| {
            let gave = |sample: &&Sample| matches!(sample.outcome, Outcome::Solved { plan, .. } if plan == id);
            self.case.solve(&sampler.samples().iter().find(gave)?.point)
        };
        // The opposite order shows a policy that depends on what it was asked before.
        let choices = first.into_iter().rev().map(|(choice, point)| {
            let (again, plan) = (policy.choose(&point, &pool), choice.and_then(plan_of));
            Law::PolicyIsRepeatable
                .require(again == choice && choice.is_none_or(|plan| plan.index() < pool.len()), || {
                    format!("it chose {choice:?}, then {again:?}, from {} plans", pool.len())
                })
                .map_err(|violation| violation.at(space, &point))?;
            let (cost, least) = (choice.and_then(|it| pool.cost(it, &point)), pool.cheapest_with_cost(&point));
            Law::PolicyKeepsItsAim
                .require(policy.aim() == Aim::OwnChoice || cost == least.map(|(_, cost)| cost), || {
                    format!("its choice costs {cost:?}, and the pool has {least:?}")
                })
                .map_err(|violation| violation.at(space, &point))?;
            Ok((point, plan))
        });
        choices.collect()
    }
}
