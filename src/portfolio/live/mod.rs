//! Real solvers as one.
//!
//! `race` follows a schedule and `record` runs every solver to learn from; both judge answers by `verdicts`. `store`
//! keeps the runs in a file.

mod race;
mod record;
mod store;
mod verdicts;

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use race::Race;
pub use record::Recorder;
use store::Store;

use super::{FileError, Model, Runs, Slot, Strategy, TrainError, file::Contents, schedule::even};
use crate::{Call, Domain, Solver, SolverError, solver::panic_message};

/// A [`Solver`] that shares a cutoff among several, one at a time, and returns the first answer.
///
/// Until it is trained they get equal time. A solver that can be [suspended](Solver::start) goes on where it stopped.
/// One that cannot gets a single run at its first slot, as long as all its slots together.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, Fallible, domains::tsp::{NewCities, Tsp}, portfolio::Portfolio};
/// use std::time::Duration;
///
/// let town = &Tsp::random(8, 1)?;
/// // Stand-ins for planners that each cope with a part of the town.
/// let only = |is_west: bool| Fallible::new(move |stop: &NewCities| {
///     if (stop.places()[0][0] < 50.0) == is_west { Ok(town.solve(stop)) } else { Err("gave up") }
/// });
/// let mut portfolio = Portfolio::new(town, Duration::from_secs(60), |stop| stop.places()[0].to_vec())
///     .solver("west", only(true))
///     .solver("east", only(false));
///
/// // Each call of the recorder runs every solver, and notes their times.
/// Builder::with_solver(town, portfolio.recorder()).solver_calls(12).build()?;
/// portfolio.train()?;
/// let built = Builder::with_solver(town, &portfolio).solver_calls(20).build()?;
/// assert_eq!(built.report.failed_calls, 0);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Runs are held in memory, and calls that a build replays from its journal are not recorded again. So call
/// [`record_to`](Self::record_to) before a long recording. Times are wall-clock times, so record under the load that
/// builds will have. Which solver answers first depends on timing, so a build repeats exactly only from its journal.
///
/// | In a call | What happens |
/// |---|---|
/// | Features | Their time comes out of the cutoff. A strategy that does not use them does not compute them. |
/// | A closure, or a command with a launcher | It cannot be suspended. One that ignores `Call::cancelled` runs to its end, also past the cutoff, unless it is `Detached`. |
/// | A solver's own time limit | It holds too. That of a command is an hour by default, so raise it for a longer cutoff. |
/// | "No plan exists" | It ends the call, so a solver that merely gives up must return an error. |
/// | A failure, a panic or an infeasible plan | The others go on. If none succeeds, the error names each solver and its cause. |
/// | A plan on which `Domain::cost` panics or is not finite | The others go on. If none has a plan with a cost, that plan is returned unchecked, so that a build keeps it before it meets the same fault, and no run is recorded. |
/// | A lost job | The others go on. If none succeeds, the error is that `Lost`, which a journal does not keep. |
/// | All run out of time | The error is `TimedOut`, with the standard error of the first that has any. |
/// | A solver that cannot start | The call fails at once, and a build stops. |
/// | Time left after the schedule | It is shared among the solvers that have not failed, also those outside the schedule. One that cannot be suspended starts again if it gets more time than before. |
/// | The cutoff | Suspended solvers are stopped, each with its grace time, and the cheapest plan that they have so far counts. |
/// | The call's own deadline | It cuts the schedule off. Turns are always planned from the cutoff, so a build's time limit never puts a hurried plan in the journal. |
/// | A random strategy | It draws from the model's seed and the call's. |
#[must_use]
pub struct Portfolio<'a, D: Domain> {
    domain: &'a D,
    cutoff: Duration,
    features: Box<Describe<'a, D::Instance>>,
    members: Vec<Member<'a, D>>,
    runs: Mutex<Runs>,
    model: Option<Model>,
    store: Option<Store>,
}

type Describe<'a, I> = dyn Fn(&I) -> Vec<f64> + Send + Sync + 'a;

struct Member<'a, D: Domain> {
    name: String,
    solver: Box<dyn Solver<D> + 'a>,
}

/// What [`Solver::solve`] returns.
type Answer<D> = Result<Option<<D as Domain>::Plan>, SolverError>;

impl<'a, D: Domain> Portfolio<'a, D> {
    /// A portfolio without solvers. One call may take `cutoff`, with the time that `features` takes.
    ///
    /// `features` describes an instance by the same number of values each time, NaN where one is missing.
    pub fn new(
        domain: &'a D,
        cutoff: Duration,
        features: impl Fn(&D::Instance) -> Vec<f64> + Send + Sync + 'a,
    ) -> Self {
        let runs = Mutex::new(Runs::new(cutoff.as_secs_f64()));
        Self { domain, cutoff, features: Box::new(features), members: Vec::new(), runs, model: None, store: None }
    }

    /// Adds a solver. Its name stands in errors and in the saved file. Add all before recording or loading.
    pub fn solver(mut self, name: impl Into<String>, solver: impl Solver<D> + 'a) -> Self {
        self.members.push(Member { name: name.into(), solver: Box::new(solver) });
        self
    }

    /// The solvers' names. A [`Slot`] counts them from 0.
    pub fn names(&self) -> Vec<String> {
        self.members.iter().map(|member| member.name.clone()).collect()
    }

    /// A copy of the runs recorded or loaded so far.
    pub fn runs(&self) -> Runs {
        self.recorded().clone()
    }

    /// The model that it follows, once trained or loaded.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// Learns the default strategy from all the runs so far.
    ///
    /// # Errors
    /// As for [`Model::train`].
    pub fn train(&mut self) -> Result<(), TrainError> {
        self.train_with(Strategy::default(), 0)
    }

    /// Learns a strategy from all the runs so far, with a seed for its random choices.
    ///
    /// # Errors
    /// As for [`Model::train`].
    pub fn train_with(&mut self, strategy: Strategy, seed: u64) -> Result<(), TrainError> {
        self.model = Some(Model::train_with(&self.runs(), strategy, seed)?);
        Ok(())
    }

    /// The solvers' names, the runs and the model, as a file's contents. It need not be trained.
    ///
    /// # Errors
    /// As for [`Model::to_bytes`].
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        Contents::new(self.names(), self.runs(), self.model()).to_bytes()
    }

    /// Takes a saved portfolio's runs and model in place of its own. After an error it is as it was.
    ///
    /// # Errors
    /// If the file is damaged or of a newer format, or has another cutoff or other solvers' names, or if this portfolio
    /// [records to a file](Self::record_to). A saved [`Model`] has no names, so only its number of solvers is checked.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        if self.store.is_some() {
            return Err(FileError::WouldLoseRuns);
        }
        let saved = Contents::from_bytes(bytes)?;
        let (expected, count) = (self.names(), saved.runs.solver_count());
        if saved.solvers != expected && !(saved.solvers.is_empty() && count == expected.len()) {
            let unnamed = || (0..count).map(|solver| format!("solver {solver}")).collect();
            let found = if saved.solvers.is_empty() { unnamed() } else { saved.solvers };
            return Err(FileError::OtherSolvers { expected, found });
        }
        let (expected, found) = (self.cutoff.as_secs_f64(), saved.runs.cutoff());
        if Duration::try_from_secs_f64(found) != Ok(self.cutoff) && found != expected {
            return Err(FileError::OtherCutoff { expected, found });
        }
        (self.model, self.runs) = (saved.model()?, Mutex::new(saved.runs));
        Ok(())
    }

    fn recorded(&self) -> MutexGuard<'_, Runs> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Refuses to go on where solvers or features cannot be matched to those of the runs.
    fn check_shape(&self, runs: &Runs, features: Option<&[f64]>) -> Result<(), SolverError> {
        let check = |what: &str, expected: usize, found: usize| {
            if runs.records().is_empty() || found == expected {
                return Ok(());
            }
            Err(SolverError::CannotStart(format!("the portfolio has {found} {what}, and its runs have {expected}")))
        };
        if self.members.is_empty() {
            return Err(SolverError::CannotStart("the portfolio has no solvers".into()));
        }
        check("solvers", runs.solver_count(), self.members.len())?;
        features.map_or(Ok(()), |features| check("features", runs.feature_count(), features.len()))
    }

    /// The seconds left of the cutoff. Turns are never fitted to the call's own deadline: a solver would then hand over
    /// a hurried plan before that deadline, and a build would journal it as final.
    fn time_left(&self, started: Instant) -> f64 {
        self.cutoff.saturating_sub(started.elapsed()).as_secs_f64()
    }

    fn schedule(&self, instance: &D::Instance, call: &Call, started: Instant) -> Result<Vec<Slot>, SolverError> {
        let Some(model) = &self.model else {
            self.check_shape(&self.recorded(), None)?;
            return Ok(even(self.members.len(), self.time_left(started)));
        };
        let features = model.strategy().uses_features().then(|| (self.features)(instance));
        self.check_shape(model.runs(), features.as_deref())?;
        // Asking for the seed ties a journal's record to it.
        let seed = if model.strategy().is_random() { call.seed() } else { 0 };
        Ok(model.schedule_for_call(&features.unwrap_or_default(), self.time_left(started), seed))
    }
}

impl<D: Domain> Solver<D> for Portfolio<'_, D> {
    fn solve(&self, instance: &D::Instance, call: &Call) -> Answer<D> {
        let (started, call) = (Instant::now(), call.clone().within(self.cutoff));
        let schedule = self.schedule(instance, &call, started)?;
        Race::new(self, instance, &call, started).run(&schedule)
    }

    fn name(&self) -> Option<String> {
        let members = self.members.iter().map(|Member { name, solver }| match solver.name() {
            Some(own) => format!("{name} ({own})"),
            None => name.clone(),
        });
        Some(format!("portfolio of {}", members.collect::<Vec<_>>().join(", ")))
    }
}

impl<D: Domain> fmt::Debug for Portfolio<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Portfolio").field("solvers", &self.names()).field("cutoff", &self.cutoff))
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

/// One solver's panic must not end the others' turns.
fn unless_panicked<T>(work: impl FnOnce() -> Result<T, SolverError>) -> Result<T, SolverError> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|panic| Err(SolverError::Panicked(panic_message(&*panic).into())))
}
