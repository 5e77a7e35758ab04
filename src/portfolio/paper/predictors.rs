//! A model of success and one of run time for each solver of the cover.

use rayon::prelude::*;

use super::{Candidate, Learner, learner::Regression};
use crate::portfolio::{Runs, TrainError, ranks::Ranks};

pub(in crate::portfolio) struct Predictors {
    ranks: Ranks,
    /// In the cover's order.
    solvers: Vec<SolverModels>,
}

struct SolverModels {
    success: Regression,
    /// Learned from the successful runs alone.
    log_time: Regression,
}

impl Predictors {
    pub(in crate::portfolio) fn train(runs: &Runs, cover: &[usize], seed: u64) -> Result<Self, TrainError> {
        let ranks = Ranks::new(runs);
        let rows = ranks.rows(runs);
        let solvers = cover.par_iter().map(|&solver| {
            let learn = |target: &dyn Fn(Option<f64>) -> Option<f64>| {
                let examples = rows.iter().zip(runs.times_of(solver));
                let examples = examples.filter_map(|(row, time)| Some((&row[..], target(time)?))).collect();
                Regression::choose(examples, seed).map_err(|error| TrainError::Learner(error.to_string()))
            };
            Ok(SolverModels {
                success: learn(&|time| Some(time.is_some().into()))?,
                log_time: learn(&|time| Some(libm::log(runs.told_apart(time?))))?,
            })
        });
        Ok(Self { solvers: solvers.collect::<Result<_, _>>()?, ranks })
    }

    /// Puts predictions in place of the cover's averages.
    pub(super) fn predict(&self, features: &[f64], cover: &mut [Candidate]) {
        let row = self.ranks.of(features);
        for (candidate, models) in cover.iter_mut().zip(&self.solvers) {
            candidate.success = models.success.predict(&row).unwrap_or(candidate.success);
            candidate.predicted_time = models.log_time.predict(&row).map_or(candidate.predicted_time, libm::exp);
        }
    }

    pub(super) fn learners(&self) -> impl Iterator<Item = (Learner, Learner)> {
        self.solvers.iter().map(|models| (models.success.learner, models.log_time.learner))
    }
}
