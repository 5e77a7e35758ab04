//! The laws, and the report of a broken one.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::{Region, Space, solver::panic_message};

/// Something that a library's promises rest on. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is the law")]
pub enum Law {
    #[error("nothing panics within the space")]
    NoPanics,
    #[error("`space` is valid, and equal for domains made from the same data")]
    SpaceIsValid,
    #[error("`world` is valid, and equal for domains made from the same data")]
    WorldIsRepeatable,
    #[error("an instance's `Features` are the point that `instance` was given")]
    FeaturesMatchPoint,
    #[error("the solver finds a plan somewhere")]
    SolverFindsPlans,
    #[error("the solver's plans are feasible")]
    SolverIsFeasible,
    #[error("`cost` is finite")]
    CostIsFinite,
    #[error("`cost` is repeatable")]
    CostIsRepeatable,
    #[error("`normalize` is idempotent")]
    NormalizeIsIdempotent,
    #[error("`normalize` keeps feasibility and cost")]
    NormalizeKeepsCost,
    #[error("`repair` returns feasible plans")]
    RepairIsFeasible,
    #[error("`holds_over` never vouches for a region with an infeasible point")]
    HoldsOverIsSound,
    #[error("plans survive saving and loading")]
    PlansSurviveSerde,
    #[error("equal plans give equal bytes")]
    EqualPlansEqualBytes,

    #[error("an approximator builds on any space, or refuses it with `BuildError::Approximator`")]
    ApproximatorBuilds,
    #[error("calls stay within the budget, never repeat a point, and are all reported")]
    BudgetHolds,
    #[error("a policy always gives a point the same plan, out of the pool")]
    PolicyIsRepeatable,
    #[error("a policy whose `aim` is the cheapest plan chooses it")]
    PolicyKeepsItsAim,
    #[error("a seed gives the same calls and bytes, on any number of threads")]
    BuildIsRepeatable,
    #[error("a library gives the policy's choice where that is feasible, and else the cheapest plan found")]
    LibraryFollowsPolicy,

    #[error("a library has its domain's world and space")]
    LibraryMatchesDomain,
    #[error("a library answers the same after saving and loading")]
    LibrarySurvivesSaving,
    #[error("a library's answers are feasible, at every true value within the margins")]
    AnswersAreFeasible,

    #[error("`clearance` is positive only where the plan is feasible, and negative only where it is not")]
    ClearanceMatchesCost,
    #[error("`clearance_slopes` bound how fast `clearance` changes along each axis")]
    SlopesBoundClearance,
}

/// A broken [`Law`], with the smallest case that was found. `Debug` prints as `Display` does, for `unwrap` and `?`.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Violation {
    /// The law.
    pub law: Law,
    /// What was seen.
    pub detail: String,
    /// The plan concerned, as `Debug` prints it.
    pub plan: Option<String>,
    /// Where it was seen.
    pub point: Option<Vec<f64>>,
    /// The region that `holds_over` vouched for.
    pub region: Option<Box<Region>>,
    pub(super) axes: Vec<String>,
}

pub(super) type Verdict<T = ()> = Result<T, Violation>;

impl Law {
    pub(super) fn broken(self, detail: impl fmt::Display) -> Violation {
        Violation { law: self, detail: detail.to_string(), plan: None, point: None, region: None, axes: Vec::new() }
    }

    pub(super) fn require(self, holds: bool, detail: impl FnOnce() -> String) -> Verdict {
        if holds { Ok(()) } else { Err(self.broken(detail())) }
    }
}

impl Violation {
    /// Names the plan, unless one is named already.
    pub(super) fn of(self, plan: &impl fmt::Debug) -> Self {
        Self { plan: self.plan.or_else(|| Some(format!("{plan:?}"))), ..self }
    }

    pub(super) fn at(self, space: &Space, point: &[f64]) -> Self {
        Self { point: Some(point.to_vec()), axes: space.names().into_iter().map(String::from).collect(), ..self }
    }
}

/// Runs a check, and takes a panic for a broken law.
pub(super) fn guarded<T>(check: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|panic| Err(Law::NoPanics.broken(panic_message(&*panic))))
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by_axis = |value: &dyn Fn(usize) -> String| {
            let named = self.axes.iter().enumerate().map(|(axis, name)| format!("{name} = {}", value(axis)));
            named.collect::<Vec<_>>().join(", ")
        };
        write!(f, "broken law: {}\n  seen    {}", self.law, self.detail)?;
        if let Some(plan) = &self.plan {
            write!(f, "\n  plan    {plan}")?;
        }
        if let Some(point) = &self.point {
            write!(f, "\n  point   {}", by_axis(&|axis| format!("{:?}", point[axis])))?;
        }
        if let Some(region) = &self.region {
            write!(f, "\n  region  {}", by_axis(&|axis| format!("{:?}", region.min()[axis]..=region.max()[axis])))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Violation {}
