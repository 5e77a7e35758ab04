//! Recorded runs: what a model learns from.

use serde::{Deserialize, Serialize};

/// PAR10 counts an unsolved instance as this many cutoffs.
const PENALTY: f64 = 10.0;

/// The share of the cutoff below which times are not told apart.
const SHORTEST: f64 = 1e-7;

/// The features of some instances, and each solver's time on each of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runs {
    cutoff: f64,
    records: Vec<Record>,
}

/// What is known of one instance.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its features. One that is not finite is missing.
    pub features: Vec<f64>,
    /// Each solver's seconds, or `None` where it did not solve the instance within the cutoff.
    pub times: Vec<Option<f64>>,
    /// The seconds that computing the features took.
    pub feature_cost: f64,
}

/// Why no model can be learned from some runs. Instances and solvers are counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum TrainError {
    #[error("the cutoff must be a positive, finite number of seconds, and is {0}")]
    Cutoff(f64),
    #[error("there are no runs to learn from; record at least one instance")]
    NoInstances,
    #[error("the runs have no solvers; give each instance one time for each solver")]
    NoSolvers,
    #[error("instance {instance} has {found} features, and the first has {expected}; pass NaN for a missing one")]
    FeatureCount { instance: usize, expected: usize, found: usize },
    #[error("instance {instance} has {found} times, and the first has {expected}; pass None for an unsolved run")]
    SolverCount { instance: usize, expected: usize, found: usize },
    #[error("solver {solver} has the time {found} on instance {instance}; pass seconds from 0 up, or None if unsolved")]
    Time { instance: usize, solver: usize, found: f64 },
    #[error("the features of instance {instance} cost {found}; pass a finite number of seconds from 0 up")]
    FeatureCost { instance: usize, found: f64 },
    #[error("{folds} fold numbers were given for {instances} instances; give one each, and use at least two folds")]
    Folds { instances: usize, folds: usize },
    #[error("a learner failed: {0}")]
    Learner(String),
}

impl Runs {
    /// No runs yet. `cutoff` is the seconds that each solver was given, and that a schedule has in all.
    pub fn new(cutoff: f64) -> Self {
        Self { cutoff, records: Vec::new() }
    }

    /// Adds an instance: its features, NaN where missing, and each solver's seconds, `None` where unsolved.
    ///
    /// A time past the cutoff counts as unsolved. Training reports a row that does not fit the others.
    pub fn push(&mut self, features: &[f64], times: &[Option<f64>]) {
        self.push_with_cost(features, times, 0.0);
    }

    /// [`push`](Self::push), with the seconds that computing the features took.
    pub fn push_with_cost(&mut self, features: &[f64], times: &[Option<f64>], feature_cost: f64) {
        let times = times.iter().map(|time| time.filter(|&time| time <= self.cutoff || time.is_nan())).collect();
        self.records.push(Record { features: features.to_vec(), times, feature_cost });
    }

    /// The seconds that each solver was given.
    pub fn cutoff(&self) -> f64 {
        self.cutoff
    }

    /// The instances, in the order in which they were added.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The number of solvers, going by the first instance.
    pub fn solver_count(&self) -> usize {
        self.records.first().map_or(0, |record| record.times.len())
    }

    /// The number of features, going by the first instance.
    pub fn feature_count(&self) -> usize {
        self.records.first().map_or(0, |record| record.features.len())
    }

    /// The solver with the lowest PAR10, and the first of equals.
    pub fn single_best(&self) -> usize {
        let total = |solver| self.times_of(solver).map(|time| penalized(time, self.cutoff)).sum::<f64>();
        (0..self.solver_count()).min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0)
    }

    pub(super) fn times_of(&self, solver: usize) -> impl Iterator<Item = Option<f64>> {
        self.records.iter().map(move |record| record.times.get(solver).copied().flatten())
    }

    /// A time that is safe to divide by, or to take the logarithm of.
    pub(super) fn told_apart(&self, time: f64) -> f64 {
        time.max(SHORTEST * self.cutoff)
    }

    pub(super) fn subset(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = self.records.iter().enumerate().filter(|&(instance, _)| keep(instance));
        Self { cutoff: self.cutoff, records: kept.map(|(_, record)| record.clone()).collect() }
    }

    pub(super) fn check(&self) -> Result<(), TrainError> {
        if !(self.cutoff.is_normal() && self.cutoff > 0.0) {
            return Err(TrainError::Cutoff(self.cutoff));
        }
        if self.records.is_empty() {
            return Err(TrainError::NoInstances);
        }
        if self.solver_count() == 0 {
            return Err(TrainError::NoSolvers);
        }
        self.records.iter().enumerate().try_for_each(|(instance, record)| self.check_record(instance, record))
    }

    fn check_record(&self, instance: usize, record: &Record) -> Result<(), TrainError> {
        let (expected, found) = (self.feature_count(), record.features.len());
        if found != expected {
            return Err(TrainError::FeatureCount { instance, expected, found });
        }
        let (expected, found) = (self.solver_count(), record.times.len());
        if found != expected {
            return Err(TrainError::SolverCount { instance, expected, found });
        }
        for (solver, time) in record.times.iter().enumerate() {
            if let Some(found) = time.filter(|time| !(0.0..=self.cutoff).contains(time)) {
                return Err(TrainError::Time { instance, solver, found });
            }
        }
        match record.feature_cost {
            0.0..f64::INFINITY => Ok(()),
            found => Err(TrainError::FeatureCost { instance, found }),
        }
    }
}

impl Record {
    /// The fastest solver's seconds, or `None` if no solver solved the instance.
    pub fn best_time(&self) -> Option<f64> {
        self.times.iter().flatten().copied().reduce(f64::min)
    }
}

/// One instance's part in PAR10.
pub(super) fn penalized(time: Option<f64>, cutoff: f64) -> f64 {
    time.unwrap_or(PENALTY * cutoff)
}
