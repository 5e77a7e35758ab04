use serde::{Deserialize, Serialize};

/// Why a solver call ended without saying whether a plan exists. It costs the build one call.
// Journals store a variant by its place, so new ones go at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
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
    /// Time ran out before the solver had a plan.
    #[error("the solver ran out of time{}", quoted(stderr))]
    TimedOut {
        /// The end of a program's standard error.
        stderr: String,
    },
    /// The call was cancelled before the solver had a plan.
    #[error("the solver was cancelled")]
    Cancelled,
    /// A program died of a signal, or exited with a code that means an error.
    #[error("the solver crashed ({status}){}", quoted(stderr))]
    Crashed {
        /// The exit code or the signal, in words.
        status: String,
        /// The end of its standard error.
        stderr: String,
    },
    /// A launched job never reported its end, however often it was tried.
    #[error("the solver's job was lost (attempts: {attempts}){}", quoted(stderr))]
    Lost {
        /// How often it was launched.
        attempts: u32,
        /// The end of the last launcher's standard error.
        stderr: String,
    },
    /// The solver cannot run at all, as when its program is missing. It stops a build at once.
    #[error("the solver cannot be started: {0}")]
    CannotStart(String),
    /// A fault that may pass, such as a full disk, kept the solver from running. A journal does not record it.
    #[error("the solver is unavailable: {0}")]
    Unavailable(String),
}

impl SolverError {
    /// A failure with this cause.
    pub fn failed(cause: impl std::fmt::Display) -> Self {
        Self::Failed(cause.to_string())
    }

    /// A time-out of a solver that has no standard error.
    pub fn timed_out() -> Self {
        Self::TimedOut { stderr: String::new() }
    }

    /// Whether the machine or the cluster failed, which says nothing of the solver or the instance.
    pub(crate) fn is_mishap(&self) -> bool {
        matches!(self, Self::Lost { .. } | Self::Unavailable(_))
    }
}

/// A program's last words, as the end of a message.
pub(super) fn quoted(stderr: &str) -> String {
    if stderr.is_empty() { String::new() } else { format!("; its stderr ends: {stderr}") }
}

/// The text that a panic was raised with.
pub(crate) fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
