use std::path::{Path, PathBuf};

use super::{JournalError, ProofError};
use crate::{LoadError, SaveError, SolverError, SpaceError};

/// Why a build gave no library.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The domain's space is at fault.
    #[error(transparent)]
    Space(#[from] SpaceError),
    /// The domain's proofs are at fault.
    #[error(transparent)]
    Proof(#[from] ProofError),
    /// The value given to [`WorldId::new`](crate::WorldId::new) failed to serialise.
    #[error("the domain's world cannot be hashed, because its value fails to serialise")]
    World,
    /// A setting of the builder or the approximator is out of range.
    #[error("{name} {problem}")]
    Setting {
        /// The setting, as its method or field is spelled.
        name: &'static str,
        /// What is wrong, and what would do.
        problem: String,
    },
    /// The approximator cannot work on this space.
    #[error("{name} cannot be used here: {problem}")]
    Approximator {
        /// The approximator's name.
        name: String,
        /// What stands in its way.
        problem: String,
    },
    /// An approximator, a recorded instance or `solve_at` gave a point that the space does not contain.
    #[error("the point {0:?} is not in the space")]
    PointOutsideSpace(Vec<f64>),
    /// No solver call gave a plan.
    #[error(
        "the solver found no plan in {calls} calls: {unsolvable} said that none exists, and {failed} failed{}{}",
        first_failure.as_ref().map(|failure| format!("; first, {failure}")).unwrap_or_default(),
        if *unsolvable > 0 { ". A journal repeats \"no plan\" unless you use retry_failures" } else { "" }
    )]
    NoPlans {
        /// Calls made.
        calls: usize,
        /// Calls that said that no plan exists.
        unsolvable: usize,
        /// Calls that failed.
        failed: usize,
        /// The first of those failures.
        first_failure: Option<SolverError>,
    },
    /// The solver cannot run at all, as when its program is missing.
    #[error("the solver cannot be started: {0}")]
    SolverCannotStart(String),
    /// Every one of the first calls failed. See [`Builder::give_up_after`](crate::Builder::give_up_after).
    #[error("the first {calls} solver calls all failed; first, {first}")]
    SolverKeepsFailing {
        /// How many.
        calls: usize,
        /// The first failure.
        first: SolverError,
    },
    /// The solver answered at first, and then failed until the end, too often for chance.
    #[error(
        "the solver stopped working: its last {calls} calls all failed; first, {first}. Mend it, or raise \
         give_up_after if those instances are just hard"
    )]
    SolverStoppedWorking {
        /// How many calls in a row failed.
        calls: usize,
        /// The first of those failures.
        first: SolverError,
    },
    /// A cap or the time limit left no room for what another setting asks.
    #[error("{limit} ended the build before {unmet}")]
    LimitReached {
        /// The limit, as its method is spelled.
        limit: &'static str,
        /// What was not achieved.
        unmet: String,
    },
    /// The domain, the approximator or a listener panicked. A solver's panic only fails its call.
    #[error("the domain, the approximator or a listener panicked: {message}")]
    Panicked {
        /// The panic's message.
        message: String,
    },
    /// A build that was given no journal failed after it had found plans, and wrote one.
    #[error("{reason}{}", kept_in(journal))]
    Unfinished {
        /// Why it failed.
        reason: Box<BuildError>,
        /// See [`BuildError::journal`].
        journal: PathBuf,
    },
    /// The time limit or a cancellation came before the first plan.
    #[error("the build was cancelled or ran out of time before it had a plan")]
    StoppedWithoutPlans,
    /// The journal cannot be used.
    #[error("cannot use the journal {}: {cause}", path.display())]
    Journal {
        /// The journal's path.
        path: PathBuf,
        /// What is wrong.
        cause: JournalError,
    },
    /// `Domain::cost` returned NaN or an infinity.
    #[error("`cost` returned {cost} at {point:?}; return a finite number, or None for an infeasible plan")]
    CostNotFinite {
        /// The value returned.
        cost: f64,
        /// Where.
        point: Vec<f64>,
    },
    /// A plan does not come back from its bytes as it went in.
    #[error("the plan type does not survive saving and loading: {0}")]
    PlanDoesNotSurvive(String),
    /// `Domain::normalize` made a plan infeasible or dearer.
    #[error("`normalize` changed a plan's cost at {point:?} from {before} to {after:?}; it must keep the cost")]
    NormalizeChangedCost {
        /// Where the plan was costed.
        point: Vec<f64>,
        /// The cost as the solver returned the plan.
        before: f64,
        /// The cost once normalised, or `None` if it became infeasible.
        after: Option<f64>,
    },
    /// Plans were shown feasible over too little of what they could serve.
    #[error(
        "{}; implement or tighten Domain::clearance or Domain::holds_over, use more cells, raise max_regions, or build \
         with checked_at_run_time() and call lookup_best (lookup_best_over with a margin){}",
        shortfall(*shown, *required), journal.as_deref().map(kept_in).unwrap_or_default()
    )]
    TooLittleShown {
        /// The share shown.
        shown: f64,
        /// The share asked for.
        required: f64,
        /// See [`BuildError::journal`].
        journal: Option<PathBuf>,
    },
    /// The system refused to start the build's threads.
    #[error("cannot start the build's threads: {0}")]
    Threads(String),
    /// The finished library cannot be written.
    #[error(transparent)]
    Save(#[from] SaveError),
    /// The finished library would not load.
    #[error("the finished library would not load: {0}")]
    Load(#[from] LoadError),
}

fn shortfall(shown: f64, required: f64) -> String {
    if shown == 0.0 {
        return "no plan was shown feasible anywhere, which no min_coverage allows".into();
    }
    // Rounded down, so that it never reads as enough.
    let (shown, required) = ((1000.0 * shown).floor() / 10.0, (100.0 * required) as f32);
    format!(
        "plans were shown feasible over {shown:.1}% of what they could serve, and min_coverage asks for {required:.1}%"
    )
}

fn kept_in(journal: &Path) -> String {
    format!(". The solver's work is kept: give {} as the next build's journal", journal.display())
}

impl BuildError {
    /// The file in the temporary directory to which a build without a [journal](crate::Builder::journal) wrote the
    /// solver's work, if it had found a plan. A build that is given it repeats no call. It is yours to delete.
    pub fn journal(&self) -> Option<&Path> {
        match self {
            Self::Unfinished { journal, .. } => Some(journal),
            Self::TooLittleShown { journal, .. } => journal.as_deref(),
            _ => None,
        }
    }

    /// The error within [`Unfinished`](Self::Unfinished), or else this one.
    pub fn reason(&self) -> &Self {
        if let Self::Unfinished { reason, .. } = self { reason } else { self }
    }

    pub(super) fn with_journal(self, journal: PathBuf) -> Self {
        match self {
            // Programs match on this one, to try again with other settings.
            Self::TooLittleShown { shown, required, .. } => {
                Self::TooLittleShown { shown, required, journal: Some(journal) }
            }
            reason => Self::Unfinished { reason: reason.into(), journal },
        }
    }

    /// Checks a setting.
    ///
    /// # Errors
    /// Unless `holds`: the setting `name` must be as `rule` says.
    pub fn require(holds: bool, name: &'static str, rule: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Setting { name, problem: format!("must be {rule}") }) }
    }
}
