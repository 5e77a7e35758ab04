//! Counts a build's calls as they end, for the user and to notice a solver that never works or has stopped working.

use std::{
    collections::BTreeMap,
    io::{Write, stderr},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{RecvTimeoutError, Sender, channel},
    },
    thread,
    time::{Duration, Instant},
};

use super::{BuildError, Clock};
use crate::SolverError;

/// How often a listener hears from a build, at least.
const TICK: Duration = Duration::from_secs(1);
/// A build that nobody watches or limits says what it will take, if the domain's calls alone take this long.
const LONG_BUILD: Duration = Duration::from_secs(30);
/// A solver that heeds its call ends sooner than this after it is stopped.
const OVERDUE_TICKS: usize = 10;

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
    /// Calls of the domain's `cost`, `holds_over` and `clearance` so far.
    pub domain_calls: u64,
    /// The time since the build began.
    pub elapsed: Duration,
    /// About how long the rest of the build will take, at the pace of the solver and of the domain so far, and at
    /// most what the time limit leaves. `None` while neither is known.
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
    clock: &'a Clock,
    calls_in_flight: AtomicUsize,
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
    /// When the stage began.
    entered: Duration,
    /// The share of compile that is done.
    compiled: f64,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(clock: &'a Clock, give_up_after: usize, listener: Option<Listener<'a>>) -> Self {
        let state = Mutex::new(State {
            progress: Progress::default(),
            listener,
            first_failures: BTreeMap::new(),
            mishaps_in_a_row: 0,
            solver_time: Duration::ZERO,
            entered: Duration::ZERO,
            compiled: 0.0,
        });
        Self { clock, calls_in_flight: 0.into(), give_up_after, has_outage: false.into(), state }
    }

    /// Does the build's `work`, while another thread keeps the user informed.
    pub(crate) fn watch<T>(&self, work: impl FnOnce() -> Result<T, BuildError>) -> Result<T, BuildError> {
        thread::scope(|scope| self.start_watcher(scope).and_then(|_working| work()))
    }

    /// It ends when the sender is dropped.
    fn start_watcher<'s>(&'s self, scope: &'s thread::Scope<'s, '_>) -> Result<Sender<()>, BuildError> {
        let (working, done) = channel();
        let ticks =
            std::iter::from_fn(move || (done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout)).then_some(()));
        let watcher = thread::Builder::new().spawn_scoped(scope, || self.inform(ticks));
        watcher.map(|_| working).map_err(|error| BuildError::Threads(error.to_string()))
    }

    fn inform(&self, ticks: impl Iterator<Item = ()>) {
        let (clock, mut overdue_ticks) = (self.clock, 0);
        let mut owes_forecast = self.state().listener.is_none() && clock.time_left().is_none();
        for () in ticks {
            self.tell(&mut self.state());
            if owes_forecast && clock.domain_time_left() >= LONG_BUILD {
                owes_forecast = false;
                _ = writeln!(
                    stderr(),
                    "planlib: a call of the domain takes {:.1?}, so this build may take another {} s; \
                     cost_calls or time_limit shortens it, and on_progress follows it",
                    Duration::from_secs_f64(clock.meter.seconds_per_call()),
                    clock.domain_time_left().as_secs()
                );
            }
            let is_over = clock.is_cancelled() || clock.time_left() == Some(Duration::ZERO);
            overdue_ticks += usize::from(is_over);
            if overdue_ticks == OVERDUE_TICKS && self.calls_in_flight.load(Relaxed) > 0 {
                _ = writeln!(
                    stderr(),
                    "planlib: the build is over, but must wait for a solver that ignores Call::cancelled; \
                     Detached::new(solver) would be left behind"
                );
            }
        }
    }

    pub(crate) fn note_compiled(&self, share: f64) {
        self.state().compiled = share;
    }

    pub(crate) fn enter(&self, stage: Stage, calls_to_come: usize) {
        let mut state = self.state();
        (state.progress.stage, state.entered) = (stage, self.clock.elapsed());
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
        self.calls_in_flight.fetch_add(1, Relaxed);
        let (started, answer) = (Instant::now(), call());
        let time = started.elapsed();
        self.calls_in_flight.fetch_sub(1, Relaxed);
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

    fn tell(&self, State { progress, listener, entered, compiled, .. }: &mut State<'_>) {
        let Some(listener) = listener else { return };
        let (clock, elapsed) = (self.clock, self.clock.elapsed());
        let made = progress.calls_done - progress.replayed_calls;
        let to_make = progress.calls_planned.saturating_sub(progress.calls_done);
        let per_call = elapsed.saturating_sub(clock.domain_time()).as_secs_f64() / made as f64;
        let solving = if to_make == 0 { 0.0 } else { per_call * to_make as f64 };
        let computing = match progress.stage {
            Stage::Compiling if *compiled > 0.0 => {
                (elapsed - *entered).as_secs_f64() * (1.0 / *compiled - 1.0).max(0.0)
            }
            Stage::Sampling | Stage::Compiling => clock.domain_time_left().as_secs_f64(),
            Stage::Auditing => 0.0,
        };
        let time_left = Duration::try_from_secs_f64(solving + computing).into_iter().chain(clock.time_left()).min();
        listener(&Progress { domain_calls: clock.meter.calls(), elapsed, time_left, ..*progress });
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
