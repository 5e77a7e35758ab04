use statrs::statistics::Statistics;
use std::time::Duration;

use super::{Loss, Measured};

/// What a [`Comparison`](super::Comparison) found. It prints as a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Results {
    /// A row for each budget and approximator, in that order.
    pub rows: Vec<Row>,
    /// Keeping the old plan, and the online repairs.
    pub baselines: Vec<Baseline>,
    /// Solving each instance afresh.
    pub solver: Measured,
    /// The approximators that refused the space.
    pub skipped: Vec<Skipped>,
}

impl Results {
    /// The row of an approximator at a budget.
    pub fn row(&self, name: &str, budget: usize) -> Option<&Row> {
        self.rows.iter().find(|row| row.name == name && row.budget == budget)
    }

    /// The baseline with this name.
    pub fn baseline(&self, name: &str) -> Option<&Baseline> {
        self.baselines.iter().find(|baseline| baseline.name == name)
    }

    /// The online repair that loses least.
    pub fn best_online(&self) -> Option<&Baseline> {
        self.baselines.iter().filter(|it| it.is_online).min_by(|a, b| a.loss.mean.total_cmp(&b.loss.mean))
    }
}

/// A way to answer without a library.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baseline {
    /// Its name.
    pub name: String,
    /// Whether it works out a plan, as against keeping the old one.
    pub is_online: bool,
    /// What it loses.
    pub loss: Loss,
    /// The mean time of an answer.
    pub seconds_each: f64,
}

/// An approximator that was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Its name in the comparison.
    pub name: String,
    /// Why it refused.
    pub reason: String,
}

/// One approximator at one budget.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// Its name in the comparison.
    pub name: String,
    /// The solver calls allowed.
    pub budget: usize,
    /// A build for each seed.
    pub runs: Vec<Run>,
}

impl Row {
    /// Any figure of the runs, over the seeds.
    pub fn estimate(&self, figure: impl Fn(&Run) -> f64) -> Estimate {
        Estimate::of(self.runs.iter().map(figure))
    }

    /// The mean loss as compiled.
    pub fn loss(&self) -> Estimate {
        self.estimate(|run| run.loss.mean)
    }

    /// The mean loss as the thesis counts it.
    pub fn thesis_loss(&self) -> Estimate {
        self.estimate(|run| run.thesis_loss.mean)
    }

    /// The share of instances that the library misses.
    pub fn miss_rate(&self) -> Estimate {
        self.estimate(|run| run.loss.miss_rate())
    }

    /// The greatest loss of the library at any instance, with any seed.
    pub fn worst(&self) -> f64 {
        self.runs.iter().map(|run| run.loss.worst).fold(f64::NEG_INFINITY, f64::max)
    }

    /// Calls to `repair`.
    pub fn repair_calls(&self) -> Estimate {
        self.estimate(|run| run.repair_calls as f64)
    }

    /// The [`build_time`](Run::build_time), in seconds.
    pub fn build_seconds(&self) -> Estimate {
        self.estimate(|run| run.build_time.as_secs_f64())
    }

    /// The number of lookups after which the build has saved its own time (Holder 2016, section 5.2), against a
    /// method that takes this long for an answer and that a miss falls back on. `None` is never.
    pub fn payback(&self, seconds_each: f64) -> Option<f64> {
        let saved = (1.0 - self.miss_rate().mean) * seconds_each - self.estimate(|run| run.lookup_seconds).mean;
        (saved > 0.0).then(|| (self.build_seconds().mean / saved).ceil())
    }
}

/// One build of a comparison.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Run {
    /// The build's seed.
    pub seed: u64,
    /// The loss of the compiled library, which replaces a choice that is infeasible.
    pub loss: Loss,
    /// The loss of the approximator's own choices, as the thesis counts it: a choice that is infeasible is lost.
    pub thesis_loss: Loss,
    /// Solver calls made.
    pub solver_calls: usize,
    /// Calls to the domain's `repair`.
    pub repair_calls: usize,
    /// Plans in the library.
    pub plans: usize,
    /// Regions in the library.
    pub regions: usize,
    /// The size of the blob.
    pub bytes: usize,
    /// The sum of the real times of the solver calls, replayed or not.
    pub solver_time: Duration,
    /// The time of the build, had its solver calls run one after another.
    pub build_time: Duration,
    /// The mean time of a lookup.
    pub lookup_seconds: f64,
}

/// A mean, and how far it can be trusted.
///
/// ```
/// let estimate = planlib::analysis::Estimate::of([1.0, 3.0]);
/// assert_eq!((estimate.mean, estimate.standard_error), (2.0, Some(1.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean, which is NaN for no values.
    pub mean: f64,
    /// The standard error of the mean, which takes two values or more.
    pub standard_error: Option<f64>,
}

impl Estimate {
    /// The estimate from independent values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let standard_error = (values.len() > 1).then(|| (values.iter().variance() / values.len() as f64).sqrt());
        Self { mean: values.iter().mean(), standard_error }
    }
}
