//! What the solvers said about one instance, and what the portfolio makes of it.

use super::{Answer, Portfolio, unless_panicked};
use crate::{Call, Domain, SolverError};

pub(super) struct Verdicts<'a, D: Domain> {
    portfolio: &'a Portfolio<'a, D>,
    instance: &'a D::Instance,
    /// The cheapest plan so far, with its cost.
    best: Option<(D::Plan, f64)>,
    no_plan_exists: bool,
    /// A plan for which `cost` panicked, or gave no finite number.
    unpriced: Option<D::Plan>,
    failures: Vec<(usize, SolverError)>,
}

impl<'a, D: Domain> Verdicts<'a, D> {
    pub(super) fn new(portfolio: &'a Portfolio<'a, D>, instance: &'a D::Instance) -> Self {
        Self { portfolio, instance, best: None, no_plan_exists: false, unpriced: None, failures: Vec::new() }
    }

    /// Takes a solver's answer, and says whether it settles the instance. A solver that cannot start is an error:
    /// to go on without it would hide a fault in the set-up.
    pub(super) fn hear(&mut self, solver: usize, answer: Answer<D>) -> Result<bool, SolverError> {
        let cost = |plan: &D::Plan| unless_panicked(|| Ok(self.portfolio.domain.cost(plan, self.instance)));
        match answer {
            Ok(None) => self.no_plan_exists = true,
            Ok(Some(plan)) => match cost(&plan) {
                Ok(Some(cost)) if cost.is_finite() => {
                    self.best = self.best.take().filter(|old| old.1 <= cost).or(Some((plan, cost)));
                }
                Ok(None) => return self.hear(solver, Err(SolverError::InfeasiblePlan)),
                _ => {
                    self.unpriced.get_or_insert(plan);
                    return Ok(false);
                }
            },
            Err(SolverError::CannotStart(cause)) => {
                return Err(SolverError::CannotStart(format!("{}: {cause}", self.portfolio.members[solver].name)));
            }
            Err(failure) => {
                self.failures.retain(|earlier| earlier.0 != solver);
                self.failures.push((solver, failure));
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether each solver's success or failure is known, and its own. If `cost` priced no plan, it may be at fault.
    pub(super) fn is_fair(&self) -> bool {
        self.lost_job().is_none() && (self.unpriced.is_none() || self.best.is_some())
    }

    /// A job that was lost or could not be run. It says nothing of its solver, which may well succeed another time.
    fn lost_job(&self) -> Option<&SolverError> {
        self.errors().find(|error| error.is_mishap())
    }

    fn errors(&self) -> impl Iterator<Item = &SolverError> {
        self.failures.iter().map(|(_, error)| error)
    }

    /// A plan outranks a claim that there is none. One without a price comes last among plans: a build keeps it, and
    /// then meets the same fault in `cost`.
    pub(super) fn conclude(mut self, call: &Call) -> Answer<D> {
        let plan = self.best.take().map(|best| best.0).or(self.unpriced.take());
        if plan.is_some() || self.no_plan_exists {
            return Ok(plan);
        }
        if call.is_called_off() {
            return Err(SolverError::Cancelled);
        }
        if let Some(lost) = self.lost_job() {
            return Err(lost.clone());
        }
        if self.errors().all(|error| matches!(error, SolverError::TimedOut { .. } | SolverError::Cancelled)) {
            let has_words =
                |error: &&SolverError| matches!(error, SolverError::TimedOut { stderr } if !stderr.is_empty());
            return Err(self.errors().find(has_words).cloned().unwrap_or_else(SolverError::timed_out));
        }
        let describe = |(solver, failure): &(usize, _)| format!("{}: {failure}", self.portfolio.members[*solver].name);
        Err(SolverError::Failed(self.failures.iter().map(describe).collect::<Vec<_>>().join("; ")))
    }
}
