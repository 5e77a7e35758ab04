//! Running every solver on an instance, to learn from.

use std::time::Instant;

use super::{Answer, Portfolio, unless_panicked, verdicts::Verdicts};
use crate::{Call, Domain, Solver};

/// A [`Solver`] that [records](Portfolio::record) each call, so that a build also gathers runs to train on.
#[derive(Debug)]
pub struct Recorder<'p, 'a, D: Domain>(&'p Portfolio<'a, D>);

impl<'a, D: Domain> Portfolio<'a, D> {
    /// Runs each solver in turn for up to the whole cutoff, adds their times to the runs, and returns the cheapest plan.
    ///
    /// A solver succeeds with a feasible plan, or by showing that none exists. If `call` ends first, nothing is
    /// recorded: the solvers that it cut short would look worse than they are.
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
        let answer = verdicts.conclude(call);
        if let Ok(Some(_)) = answer {
            // They said that no plan exists, and were wrong.
            denials.into_iter().for_each(|solver| times[solver] = None);
        }
        if !call.cancelled() {
            let mut runs = self.recorded();
            // Another thread may have recorded the first instance meanwhile.
            self.check_shape(&runs, Some(&features))?;
            runs.push_with_cost(&features, &times, feature_cost);
        }
        answer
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
}

/// What some work gave, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}
