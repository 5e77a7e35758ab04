//! What a builder was told, with the defaults and the checks.

use std::{collections::HashSet, path::PathBuf};

use crate::{
    Approximator, BuildError, Point, Space,
    approx::Adaptive,
    compile,
    sampler::{Limits, Listener, Rule, Spawn, random::point_key, recorded_point},
};

const DEFAULT_MIN_COVERAGE: f64 = 0.5;
/// The most bytes that an audit adds to a blob.
const AUDIT_BYTES: usize = 64;

pub(super) struct Settings<'a> {
    pub(super) approximator: Box<dyn Approximator + 'a>,
    pub(super) budget: Budget,
    pub(super) seed: u64,
    pub(super) threads: Option<usize>,
    pub(super) interpreter: Option<Box<Spawn<'a>>>,
    pub(super) batch_size: Option<usize>,
    pub(super) min_coverage: Option<f64>,
    pub(super) recorded: Option<Vec<Point>>,
    pub(super) required: Vec<Point>,
    pub(super) rule: Option<Box<Rule<'a>>>,
    pub(super) audit_calls: usize,
    pub(super) audit_latest: Option<f64>,
    pub(super) audit_loss: f64,
    pub(super) compile: compile::Settings,
    pub(super) journal: Option<PathBuf>,
    pub(super) retries_failures: bool,
    pub(super) limits: Limits,
    pub(super) listener: Option<Listener<'a>>,
    pub(super) give_up_after: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Budget {
    Calls(usize),
    SampleRate(f64),
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Self {
            approximator: Box::new(Adaptive::default()),
            budget: Budget::Calls(100),
            seed: 0,
            threads: None,
            interpreter: None,
            batch_size: None,
            min_coverage: None,
            recorded: None,
            required: Vec::new(),
            rule: None,
            audit_calls: 0,
            audit_latest: None,
            audit_loss: 0.01,
            compile: compile::Settings::default(),
            journal: None,
            retries_failures: false,
            limits: Limits::default(),
            listener: None,
            // A solver that fails on half of all instances gets past this in 999 builds of 1,000.
            give_up_after: 10,
        }
    }
}

impl Settings<'_> {
    pub(super) fn required_points(&self, space: &Space) -> Result<Vec<Point>, BuildError> {
        let mut points: Vec<Point> =
            self.required.iter().map(|it| recorded_point(space, it)).collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        points.retain(|point| seen.insert(point_key(point)));
        Ok(points)
    }

    pub(super) fn check(&self) -> Result<(), BuildError> {
        let settings = &self.compile;
        BuildError::require(self.threads != Some(0), "threads", "at least 1")?;
        BuildError::require(self.batch_size != Some(0), "batch_size", "at least 1")?;
        BuildError::require(self.give_up_after > 0, "give_up_after", "at least 1")?;
        BuildError::require(settings.max_regions > 0, "max_regions", "at least 1")?;
        BuildError::require((1..=16).contains(&settings.short_list), "short_list", "from 1 to 16")?;
        BuildError::require(settings.unlike_plans <= 16, "unlike_plans", "from 0 to 16")?;
        let losses =
            [("tolerance", settings.tolerance), ("hysteresis", settings.hysteresis), ("audit_loss", self.audit_loss)];
        for (name, loss) in losses {
            BuildError::require((0.0..f64::INFINITY).contains(&loss), name, "finite and not negative")?;
        }
        BuildError::require((0.0..=1.0).contains(&self.required_coverage()), "min_coverage", "from 0 to 1")
    }

    pub(super) fn required_coverage(&self) -> f64 {
        self.min_coverage.unwrap_or(DEFAULT_MIN_COVERAGE)
    }

    /// Compile leaves room for the audit, which comes after it.
    pub(super) fn for_compile(&self) -> compile::Settings {
        let audit_bytes = if self.audit_calls > 0 { AUDIT_BYTES } else { 0 };
        let max_bytes = self.compile.max_bytes.map(|bytes| bytes.saturating_sub(audit_bytes));
        compile::Settings { max_bytes, ..self.compile.clone() }
    }
}

impl Budget {
    /// `size` is what a rate is a share of.
    pub(super) fn calls(self, size: f64) -> Result<usize, BuildError> {
        match self {
            Self::Calls(calls) => {
                BuildError::require(calls > 0, "solver_calls", "a budget of at least 1").map(|()| calls)
            }
            Self::SampleRate(rate) => {
                BuildError::require(rate > 0.0 && rate <= 1.0, "sample_rate", "above 0 and at most 1")?;
                Ok(((rate * size).round() as usize).max(1))
            }
        }
    }
}
