//! Counts a build's calls as they end, for the user and to notice a solver that never works or has stopped working.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::BuildError;
use crate::SolverError;

/// How far a build has come. See [`Builder::on_progress`](crate::Builder::on_progress).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What the build is doing.
    pub stage: Stage,
    /// Solver calls that have ended, in whatever way.
    pub calls_done: usize,
    /// The most calls that the build will make. It drops if sampling ends early.
    pub calls_planned: usize,
    /// Those of the calls done that the journal answered.
    pub replayed_calls: usize,
    /// Those of the calls done that failed.
    pub failed_calls: usize,
    /// The time since the build began.
    pub elapsed: Duration,
    /// The time that the remaining calls will take at the pace so far, and at most what the time limit leaves.
    /// `None` while neither is known.
    pub time_left: Option<Duration>,
}

/// The stages of a build, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The approximator calls the solver.
    #[default]
    Sampling,
    /// The plans are compiled into regions.
    Compiling,
    /// The library is measured against the solver, if an audit was asked for.
    Auditing,
}

pub(crate) type Listener<'a> = Box<dyn FnMut(&Progress) + Send + 'a>;

pub(crate) struct Monitor<'a> {
    started: Instant,
    time_limit: Option<Duration>,
    give_up_after: usize,
    has_outage: AtomicBool,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    progress: Progress,
    listener: Option<Listener<'a>>,
    /// By place in the build's order of calls, so that threads do not change the verdict.
    first_failures: BTreeMap<usize, SolverError>,
    /// In the order in which calls end, without those that the journal answers.
    mishaps_in_a_row: usize,
    solver_time: Duration,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(
        started: Instant,
        time_limit: Option<Duration>,
        give_up_after: usize,
        listener: Option<Listener<'a>>,
    ) -> Self {
        let state = Mutex::new(State {
            progress: Progress::default(),
            listener,
            first_failures: BTreeMap::new(),
            mishaps_in_a_row: 0,
            solver_time: Duration::ZERO,
        });
        Self { started, time_limit, give_up_after, has_outage: AtomicBool::new(false), state }
    }

    pub(crate) fn enter(&self, stage: Stage, calls_to_come: usize) {
        let mut state = self.state();
        state.progress.stage = stage;
        state.progress.calls_planned = state.progress.calls_done + calls_to_come;
        self.tell(&mut state);
    }

    pub(crate) fn replayed_calls(&self) -> usize {
        self.state().progress.replayed_calls
    }

    pub(crate) fn solver_time(&self) -> Duration {
        self.state().solver_time
    }

    pub(super) fn time_call<T>(&self, call: impl FnOnce() -> T) -> T {
        let (started, answer) = (Instant::now(), call());
        let time = started.elapsed();
        self.state().solver_time += time;
        answer
    }

    pub(super) fn has_outage(&self) -> bool {
        self.has_outage.load(Relaxed)
    }

    pub(super) fn calls_done(&self) -> usize {
        self.state().progress.calls_done
    }

    /// Counts the call at this place in the build's order. It fails once all of the first calls have.
    pub(super) fn count(&self, place: usize, failure: Option<&SolverError>, replayed: bool) -> Result<(), BuildError> {
        let mut state = self.state();
        state.progress.calls_done += 1;
        state.progress.replayed_calls += usize::from(replayed);
        state.progress.failed_calls += usize::from(failure.is_some());
        if !replayed {
            let is_mishap = failure.is_some_and(SolverError::is_mishap);
            state.mishaps_in_a_row = if is_mishap { state.mishaps_in_a_row + 1 } else { 0 };
            self.has_outage.fetch_or(state.mishaps_in_a_row >= self.give_up_after, Relaxed);
        }
        self.tell(&mut state);
        let early = failure.filter(|&failure| place < self.give_up_after && *failure != SolverError::Cancelled);
        state.first_failures.extend(early.map(|failure| (place, failure.clone())));
        match state.first_failures.get(&0).filter(|_| state.first_failures.len() == self.give_up_after) {
            Some(first) => Err(BuildError::SolverKeepsFailing { calls: self.give_up_after, first: first.clone() }),
            None => Ok(()),
        }
    }

    fn tell(&self, State { progress, listener, .. }: &mut State<'_>) {
        let Some(listener) = listener else { return };
        let elapsed = self.started.elapsed();
        let made = progress.calls_done - progress.replayed_calls;
        let to_make = progress.calls_planned.saturating_sub(progress.calls_done);
        let seconds = if to_make == 0 { 0.0 } else { elapsed.as_secs_f64() * to_make as f64 / made as f64 };
        let at_this_pace = Duration::try_from_secs_f64(seconds).ok();
        let allowed = self.time_limit.map(|limit| limit.saturating_sub(elapsed));
        listener(&Progress { elapsed, time_left: at_this_pace.into_iter().chain(allowed).min(), ..*progress });
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
