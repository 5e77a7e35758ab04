use super::BuildError;
use crate::{PlanId, Point, SolverError};

/// One solver call of a build.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// Where the solver was called.
    pub point: Point,
    /// What came of it.
    pub outcome: Outcome,
}

/// What came of asking for a point to be solved.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The solver's plan is in the pool.
    Solved {
        /// The plan. Points with equal plans share an id.
        plan: PlanId,
        /// Its cost at the point.
        cost: f64,
    },
    /// The solver says that no plan exists.
    NoPlan,
    /// The call failed, so nothing is known of the point.
    Failed(SolverError),
    /// The solver was not called, because the budget had run out or the build was stopped.
    NotCalled,
}

impl Outcome {
    /// The solver's plan, if it found one.
    pub fn plan(&self) -> Option<PlanId> {
        self.priced().map(|(plan, _)| plan)
    }

    /// The solver's plan and its cost, if it found one.
    pub fn priced(&self) -> Option<(PlanId, f64)> {
        match *self {
            Self::Solved { plan, cost } => Some((plan, cost)),
            _ => None,
        }
    }
}

/// How many calls gave no plan, and why.
#[derive(Default)]
pub(crate) struct Tally<'a> {
    pub(crate) calls: usize,
    pub(crate) unsolvable: usize,
    pub(crate) failed: usize,
    pub(crate) first_failure: Option<&'a SolverError>,
}

impl<'a> Tally<'a> {
    pub(crate) fn of(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut tally = Self::default();
        for outcome in outcomes {
            tally.calls += 1;
            tally.unsolvable += usize::from(*outcome == Outcome::NoPlan);
            if let Outcome::Failed(failure) = outcome {
                tally.failed += 1;
                tally.first_failure.get_or_insert(failure);
            }
        }
        tally
    }

    pub(crate) fn of_samples(samples: &'a [Sample]) -> Self {
        Self::of(samples.iter().map(|sample| &sample.outcome))
    }

    /// The error for calls of which none gave a plan.
    pub(crate) fn no_plans(self) -> BuildError {
        let Self { calls, unsolvable, failed, first_failure } = self;
        BuildError::NoPlans { calls, unsolvable, failed, first_failure: first_failure.cloned() }
    }
}
