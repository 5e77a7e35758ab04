//! Running every solver on an instance, to learn from.

use std::{path::Path, time::Instant};

use super::{Answer, Portfolio, store::Store, unless_panicked, verdicts::Verdicts};
use crate::{
    Call, Domain, Solver, SolverError,
    portfolio::{FileError, Runs, file::Contents},
};

/// A [`Solver`] that [records](Portfolio::record) each call, so that a build also gathers runs to train on.
#[derive(Debug)]
pub struct Recorder<'p, 'a, D: Domain>(&'p Portfolio<'a, D>);

impl<'a, D: Domain> Portfolio<'a, D> {
    /// Runs each solver in turn for up to the whole cutoff, adds their times to the runs, and returns the cheapest plan.
    ///
    /// A solver succeeds with a feasible plan, or by showing that none exists. An answer after the cutoff, such as an
    /// anytime solver's when it is stopped, counts as one at the cutoff. If `call` ends first or a job is lost, nothing
    /// is recorded: some solvers would look worse than they are. A plan on which `cost` panics, or is not finite,
    /// counts as a failure. If no other plan has a cost, it is returned unchecked and nothing is recorded.
    ///
    /// # Errors
    /// If no solver gives a plan or shows that none exists, one cannot start, the number of features has changed, or
    /// the runs cannot be written.
    pub fn record(&self, instance: &D::Instance, call: &Call) -> Answer<D> {
        let (features, feature_cost) = timed(|| (self.features)(instance));
        self.check_shape(&self.recorded(), Some(&features))?;
        let (mut verdicts, mut times) = (Verdicts::new(self, instance), Vec::new());
        let mut denials = Vec::new();
        for (solver, member) in self.members.iter().enumerate().take_while(|_| !call.cancelled()) {
            let turn = call.clone().within(self.cutoff);
            let (answer, seconds) = timed(|| unless_panicked(|| member.solver.solve(instance, &turn)));
            denials.extend(matches!(answer, Ok(None)).then_some(solver));
            times.push(verdicts.hear(solver, answer)?.then_some(seconds));
        }
        let (is_fair, answer) = (verdicts.is_fair(), verdicts.conclude(call));
        if let Ok(Some(_)) = answer {
            // They said that no plan exists, and were wrong.
            denials.into_iter().for_each(|solver| times[solver] = None);
        }
        if is_fair && !call.cancelled() {
            let mut runs = self.recorded();
            // Another thread may have recorded the first instance meanwhile.
            self.check_shape(&runs, Some(&features))?;
            times.iter_mut().flatten().for_each(|time| *time = time.min(runs.cutoff()));
            runs.push_with_cost(&features, &times, feature_cost);
            if let Some(store) = &self.store {
                // This error stops a build, which would else go on to record runs that are not kept.
                self.save(&runs, store).map_err(|error| SolverError::CannotStart(error.to_string()))?;
            }
        }
        answer
    }

    /// Keeps the runs in a file, so that a kill loses none. It is [loaded](Self::load) now if it exists, and replaced
    /// whole after each recorded instance. A failed write fails that call, and stops a build.
    ///
    /// One portfolio at a time may record to a file; `PATH.lock` sees to that. One that has runs already needs a new
    /// file. After an error the portfolio and the file are as they were.
    ///
    /// # Errors
    /// If the file cannot be opened or [loaded](Self::load), is in use, or has runs while this portfolio has too.
    pub fn record_to(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let ((store, saved), runs) = (Store::open(path.as_ref())?, self.runs());
        match (saved.is_empty(), runs.records().is_empty()) {
            (true, true) => {}
            (true, false) => self.save(&runs, &store)?,
            (false, true) => self.load(&saved)?,
            (false, false) => return Err(FileError::WouldLoseRuns),
        }
        self.store = Some(store);
        Ok(())
    }

    fn save(&self, runs: &Runs, store: &Store) -> Result<(), FileError> {
        store.replace(&Contents::new(self.names(), runs.clone(), self.model()).to_bytes()?)
    }

    /// This portfolio as a solver that records each call.
    pub fn recorder(&self) -> Recorder<'_, 'a, D> {
        Recorder(self)
    }
}

impl<D: Domain> Solver<D> for Recorder<'_, '_, D> {
    fn solve(&self, instance: &D::Instance, call: &Call) -> Answer<D> {
        self.0.record(instance, call)
    }

    fn name(&self) -> Option<String> {
        self.0.name()
    }
}

/// What some work gave, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}
