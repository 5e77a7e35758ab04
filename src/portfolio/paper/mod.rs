//! The portfolio of Mark Roberts, "Harnessing Algorithm Bias in Classical Planning": select, rank, allocate.
//!
//! `cover` selects the solvers, and `predictors` gives each a model of success and one of log run time, of the kind
//! that `learner` chooses. `ranking` and `allocation` make the schedule from those.

mod allocation;
mod cover;
mod learner;
mod one_rule;
mod predictors;
mod ranking;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

pub use allocation::{Allocation, quantile_allocation};
pub(super) use cover::greedy_cover;
pub use learner::Learner;
pub(super) use predictors::Predictors;
pub use ranking::Ranking;

use super::{Runs, Slot};

pub(super) struct Paper {
    /// The cover, in its order.
    candidates: Vec<Candidate>,
    predictors: Option<Arc<Predictors>>,
    ranking: Ranking,
    allocation: Allocation,
}

/// A solver of the cover, with what is known and predicted of it.
#[derive(Clone, Debug)]
struct Candidate {
    solver: usize,
    /// Of its successful runs.
    mean_time: f64,
    quantiles: [f64; 8],
    success: f64,
    predicted_time: f64,
}

impl Paper {
    pub(super) fn new(
        runs: &Runs,
        cover: &[usize],
        predictors: Option<Arc<Predictors>>,
        ranking: Ranking,
        allocation: Allocation,
    ) -> Self {
        let candidates = cover.iter().map(|&solver| {
            let times: Vec<f64> = runs.times_of(solver).flatten().map(|time| runs.told_apart(time)).collect();
            let mean_time = times.iter().sum::<f64>() / times.len() as f64;
            let success = times.len() as f64 / runs.records().len() as f64;
            Candidate { solver, mean_time, quantiles: quantile_allocation(&times), success, predicted_time: mean_time }
        });
        Self { candidates: candidates.collect(), predictors, ranking, allocation }
    }

    pub(super) fn schedule(&self, features: &[f64], budget: f64, seed: u64) -> Vec<Slot> {
        let mut candidates = self.candidates.clone();
        self.predictors.iter().for_each(|predictors| predictors.predict(features, &mut candidates));
        // Random choices differ between instances, yet repeat.
        let mut instance = crc32fast::Hasher::new();
        features.iter().filter(|value| value.is_finite()).for_each(|value| instance.update(&value.to_le_bytes()));
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(instance.finalize().into());
        self.ranking.apply(&mut candidates, &mut rng);
        self.allocation.slots(&candidates, budget, &mut rng)
    }

    pub(super) fn learners(&self) -> Vec<(usize, Learner, Learner)> {
        let chosen = self.predictors.iter().flat_map(|predictors| predictors.learners());
        self.candidates.iter().zip(chosen).map(|(it, (success, time))| (it.solver, success, time)).collect()
    }
}
