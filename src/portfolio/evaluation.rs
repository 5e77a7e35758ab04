//! How well strategies do on instances that they were not trained on.

use statrs::statistics::Statistics;
use std::{collections::BTreeSet, fmt};

use super::{Model, Record, Runs, Strategy, TrainError, runs::penalized, time_to_solve};

/// What one way of solving came to on each instance of some runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    cutoff: f64,
    times: Vec<Option<f64>>,
}

/// A measured value and its standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The value.
    pub mean: f64,
    /// Its standard error.
    pub error: f64,
}

/// Scores each strategy on each instance, with a model trained on the other folds alone.
///
/// `folds` has each instance's fold. A strategy that [uses features](Strategy::uses_features) pays for them.
///
/// # Errors
/// As for [`Model::train_with`], and unless there is a fold for each instance and at least two in all.
pub fn cross_validate(
    runs: &Runs,
    folds: &[u32],
    strategies: &[Strategy],
    seed: u64,
) -> Result<Vec<Score>, TrainError> {
    runs.check()?;
    let (records, names) = (runs.records(), folds.iter().collect::<BTreeSet<_>>());
    if folds.len() != records.len() || names.len() < 2 {
        return Err(TrainError::Folds { instances: records.len(), folds: folds.len() });
    }
    let mut scores = vec![Score::new(runs, |_| None); strategies.len()];
    for &fold in names {
        let models = Model::train_each(&runs.subset(|instance| folds[instance] != fold), strategies, seed)?;
        for (model, score) in models.iter().zip(&mut scores) {
            for (instance, record) in records.iter().enumerate().filter(|&(instance, _)| folds[instance] == fold) {
                let cost = if model.strategy().uses_features() { record.feature_cost } else { 0.0 };
                let schedule = model.schedule_within(&record.features, runs.cutoff() - cost);
                score.times[instance] = time_to_solve(&schedule, &record.times).map(|time| cost + time);
            }
        }
    }
    Ok(scores)
}

impl Score {
    /// The score of taking these seconds on each instance. A time past the cutoff counts as unsolved.
    pub fn new(runs: &Runs, mut time: impl FnMut(&Record) -> Option<f64>) -> Self {
        let times = runs.records().iter().map(|record| time(record).filter(|&time| time <= runs.cutoff()));
        Self { cutoff: runs.cutoff(), times: times.collect() }
    }

    /// The solver that is best over all these runs, in hindsight. It pays for no features.
    pub fn single_best(runs: &Runs) -> Self {
        let solver = runs.single_best();
        Self::new(runs, |record| *record.times.get(solver)?)
    }

    /// The fastest solver on each instance. It pays for no features.
    pub fn oracle(runs: &Runs) -> Self {
        Self::new(runs, Record::best_time)
    }

    /// The seconds on each instance, or `None` where it was not solved.
    pub fn times(&self) -> &[Option<f64>] {
        &self.times
    }

    /// The number of instances solved.
    pub fn solved(&self) -> usize {
        self.times.iter().flatten().count()
    }

    /// The mean time, where an unsolved instance counts as ten cutoffs.
    pub fn par10(&self) -> f64 {
        self.penalized().mean()
    }

    /// The share of the gap in PAR10 between the single best (0) and the oracle (1) that these scores close on
    /// average, or `None` if there is no gap. They are repeats on the same `runs`, as with several seeds.
    ///
    /// The error is that of a ratio over the instances: it says how the share would vary on others of their kind.
    pub fn gap_closed(repeats: &[Self], runs: &Runs) -> Option<Estimate> {
        let single_best: Vec<f64> = Self::single_best(runs).penalized().collect();
        let gaps: Vec<f64> = Self::oracle(runs).penalized().zip(&single_best).map(|(best, one)| one - best).collect();
        let mut gains = single_best;
        for score in repeats {
            gains.iter_mut().zip(score.penalized()).for_each(|(gain, time)| *gain -= time / repeats.len() as f64);
        }
        let gap = gaps.iter().mean();
        let mean = gains.iter().mean() / gap;
        let error = Estimate::of(gains.iter().zip(&gaps).map(|(gain, gap)| gain - mean * gap)).error / gap;
        (gap > 0.0 && !repeats.is_empty()).then_some(Estimate { mean, error })
    }

    fn penalized(&self) -> impl Iterator<Item = f64> {
        self.times.iter().map(|&time| penalized(time, self.cutoff))
    }
}

impl Estimate {
    /// The mean of independent values. The error of a single one is NaN.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        Self { mean: values.iter().mean(), error: values.iter().std_dev() / (values.len() as f64).sqrt() }
    }
}

/// One decimal, unless a precision is given. An unknown error is left out.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().unwrap_or(1);
        write!(f, "{:.decimals$}", self.mean)?;
        if self.error.is_nan() { Ok(()) } else { write!(f, " ± {:.decimals$}", self.error) }
    }
}
