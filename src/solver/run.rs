use std::time::Duration;

use super::{Call, SolverError};

/// A solver call that can be suspended, from [`Solver::start`](crate::Solver::start). Dropping it ends the work.
pub trait Run<P> {
    /// Works until it is done, or until `turn` is [`cancelled`](Call::cancelled). Once done, it is not resumed again.
    fn resume(&mut self, turn: &Call) -> Step<P>;

    /// Ends a suspended run, with its best plan so far.
    ///
    /// # Errors
    /// [`SolverError::TimedOut`] if it has none, or the failure that it met.
    fn stop(self: Box<Self>) -> Result<Option<P>, SolverError>;

    /// The time that it has run, without the time that it was suspended.
    fn running_time(&self) -> Duration;
}

/// Where a turn left a [`Run`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<P> {
    /// It is over, with what [`Solver::solve`](crate::Solver::solve) would have returned.
    Done(Result<Option<P>, SolverError>),
    /// It waits for its next turn.
    Suspended,
}
