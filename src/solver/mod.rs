//! The slow planner that a build calls.

mod adapters;
mod call;

pub(crate) use adapters::Infallible;
pub use adapters::{Fallible, PerThread};
pub use call::Call;

use crate::Domain;

/// A planner, for [`Builder::with_solver`](crate::Builder::with_solver). A build calls it from several threads.
///
/// A plain closure needs only [`Builder::new`](crate::Builder::new). [`Fallible`] adapts one that returns a
/// `Result`, and [`PerThread`] one that needs `&mut self`.
pub trait Solver<D: Domain>: Sync {
    /// A plan for the instance, or `Ok(None)` if none exists. Giving up is an error, not `Ok(None)`.
    fn solve(&self, instance: &D::Instance, call: &Call) -> Result<Option<D::Plan>, SolverError>;
}

impl<D: Domain, S: Solver<D> + ?Sized> Solver<D> for &S {
    fn solve(&self, instance: &D::Instance, call: &Call) -> Result<Option<D::Plan>, SolverError> {
        S::solve(self, instance, call)
    }
}

/// Why a solver call ended without saying whether a plan exists. It costs the build one call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolverError {
    /// The solver reported a failure.
    #[error("the solver failed: {0}")]
    Failed(String),
    /// The solver panicked.
    #[error("the solver panicked: {0}")]
    Panicked(String),
    /// The solver returned a plan that `Domain::cost` calls infeasible for the instance that it was given.
    #[error("the solver returned a plan that `cost` calls infeasible")]
    InfeasiblePlan,
}

impl SolverError {
    /// A failure with this cause.
    pub fn failed(cause: impl std::fmt::Display) -> Self {
        Self::Failed(cause.to_string())
    }
}
