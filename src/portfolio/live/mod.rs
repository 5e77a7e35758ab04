//! Real solvers as one.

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
    pub fn train(&mut self) -> Result<(), TrainError> {
        self.train_with(Strategy::default(), 0)
    }

    /// Learns a strategy from all the runs so far, with a seed for its random choices.
    pub fn train_with(&mut self, strategy: Strategy, seed: u64) -> Result<(), TrainError> {
        self.model = Some(Model::train_with(&self.runs(), strategy, seed)?);
        Ok(())
    }

    /// The solvers' names, the runs and the model, as a file's contents. It need not be trained.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        Contents::new(self.names(), self.runs(), self.model()).to_bytes()
    }

    /// Takes a saved portfolio's runs and model in place of its own. After an error it is as it was.
    ///
    /// The cutoff and the solvers' names must be the same. A saved [`Model`] has no names, so only its number of
    /// solvers is checked. A portfolio that [records to a file](Self::record_to) refuses.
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
