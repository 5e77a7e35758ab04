//! A trained model, and the strategies that it can follow.

use serde::{Deserialize, Serialize};
use std::{fmt, sync::Arc};

use super::{
    Allocation, Learner, Ranking, Runs, Slot, TrainError,
    neighbourhood::Neighbourhood,
    paper::{Paper, Predictors, greedy_cover},
    schedule::{even, fitted},
};

/// How a model makes its schedules.
// Files store a variant by its place, so new ones go at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Strategy {
    /// The schedule that is likeliest to solve instances like this one. It is the default.
    #[default]
    Neighbourhood,
    /// All the time for the solver with the lowest PAR10 in training.
    SingleBest,
    /// Roberts's portfolio: the solvers of a greedy set cover, less those that add only one instance, in this order and
    /// with these times. Cross-validation picks a [`Learner`] for each one's success and for its log time.
    Paper(Ranking, Allocation),
}

impl Strategy {
    /// The default, the single best, and every ranking with every allocation.
    pub fn all() -> Vec<Self> {
        let paper = Allocation::ALL.into_iter().flat_map(|time| Ranking::ALL.map(|order| Self::Paper(order, time)));
        [Self::Neighbourhood, Self::SingleBest].into_iter().chain(paper).collect()
    }

    /// Whether its schedules depend on the features. If not, they need not be computed.
    pub fn uses_features(self) -> bool {
        match self {
            Self::Neighbourhood => true,
            Self::SingleBest => false,
            Self::Paper(ranking, allocation) => {
                !matches!(ranking, Ranking::Random | Ranking::Cover) || allocation == Allocation::SerialPredicted
            }
        }
    }

    pub(super) fn is_random(self) -> bool {
        use Allocation::{RoundRobinRandom, SerialRandom};
        matches!(self, Self::Paper(Ranking::Random, _) | Self::Paper(_, SerialRandom | RoundRobinRandom))
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Neighbourhood => f.write_str("default"),
            Self::SingleBest => f.write_str("single best in training"),
            Self::Paper(ranking, allocation) => write!(f, "{allocation}; by {ranking}"),
        }
    }
}

/// Makes a schedule for an instance from its features. The same runs, strategy and seed give the same schedules.
///
/// Features need no scaling: they enter as ranks. If no run succeeded, the solvers get equal time.
#[derive(Clone)]
pub struct Model {
    runs: Arc<Runs>,
    strategy: Strategy,
    seed: u64,
    scheduler: Arc<Scheduler>,
}

enum Scheduler {
    /// No run succeeded, so nothing tells the solvers apart.
    Even,
    Single(usize),
    Neighbourhood(Neighbourhood),
    Paper(Paper),
}

impl Model {
    /// Learns the default strategy.
    ///
    /// # Errors
    /// If there are no runs, a row does not fit the others, or the cutoff or a time is out of range.
    pub fn train(runs: &Runs) -> Result<Self, TrainError> {
        Self::train_with(runs, Strategy::default(), 0)
    }

    /// Learns a strategy, with a seed for its random choices.
    ///
    /// # Errors
    /// As for [`train`](Self::train), and if a learner fails.
    pub fn train_with(runs: &Runs, strategy: Strategy, seed: u64) -> Result<Self, TrainError> {
        Ok(Self::train_each(runs, &[strategy], seed)?.remove(0))
    }

    /// A model for each strategy. The paper's strategies share their models of success and time.
    ///
    /// # Errors
    /// As for [`train_with`](Self::train_with).
    pub fn train_each(runs: &Runs, strategies: &[Strategy], seed: u64) -> Result<Vec<Self>, TrainError> {
        runs.check()?;
        let (runs, cover) = (Arc::new(runs.clone()), greedy_cover(runs));
        let predicts = |strategy: &Strategy| matches!(strategy, Strategy::Paper(..)) && strategy.uses_features();
        let predictors = strategies.iter().any(predicts).then(|| Predictors::train(&runs, &cover, seed).map(Arc::new));
        let predictors = predictors.transpose()?;
        let models = strategies.iter().map(|&strategy| {
            let scheduler = match strategy {
                Strategy::SingleBest => Scheduler::Single(runs.single_best()),
                _ if cover.is_empty() => Scheduler::Even,
                Strategy::Neighbourhood => Scheduler::Neighbourhood(Neighbourhood::train(&runs, seed)),
                Strategy::Paper(ranking, allocation) => {
                    let predictors = predictors.clone().filter(|_| predicts(&strategy));
                    Scheduler::Paper(Paper::new(&runs, &cover, predictors, ranking, allocation))
                }
            };
            Self { runs: runs.clone(), strategy, seed, scheduler: Arc::new(scheduler) }
        });
        Ok(models.collect())
    }

    /// Who runs when, and for how long. The slots take at most the cutoff in all.
    ///
    /// The default strategy expects to lose the end of it to the cost of the features, if the runs had costs. When
    /// that cost is known, [`schedule_within`](Self::schedule_within) is better.
    ///
    /// # Panics
    ///
    /// If there are not as many features as [in training](Runs::feature_count); pass NaN for one that is missing. A
    /// strategy that [uses none](Strategy::uses_features) also takes none.
    #[track_caller]
    pub fn schedule(&self, features: &[f64]) -> Vec<Slot> {
        self.plan(self.matched(features), None, 0)
    }

    /// A schedule for the `seconds` that are left, at most the cutoff. It is empty if there are none.
    ///
    /// # Panics
    ///
    /// As [`schedule`](Self::schedule) does.
    #[track_caller]
    pub fn schedule_within(&self, features: &[f64], seconds: f64) -> Vec<Slot> {
        self.schedule_for_call(self.matched(features), seconds, 0)
    }

    /// The call's seed varies a random strategy's choices, also where there are no features to do so.
    pub(super) fn schedule_for_call(&self, features: &[f64], seconds: f64, call_seed: u64) -> Vec<Slot> {
        if seconds > 0.0 { self.plan(features, Some(seconds.min(self.runs.cutoff())), call_seed) } else { Vec::new() }
    }

    #[track_caller]
    fn matched<'a>(&self, features: &'a [f64]) -> &'a [f64] {
        let (expected, found) = (self.runs.feature_count(), features.len());
        let fits = found == expected || found == 0 && !self.strategy.uses_features();
        assert!(fits, "the model learned from {expected} features, and was given {found}; pass NaN for a missing one");
        features
    }

    fn plan(&self, features: &[f64], time_left: Option<f64>, call_seed: u64) -> Vec<Slot> {
        let budget = time_left.unwrap_or(self.runs.cutoff());
        let slots = match &*self.scheduler {
            Scheduler::Even => even(self.runs.solver_count(), budget),
            &Scheduler::Single(solver) => vec![Slot { solver, seconds: budget }],
            Scheduler::Neighbourhood(model) => model.schedule(&self.runs, features, time_left),
            Scheduler::Paper(model) => model.schedule(features, budget, self.seed ^ call_seed),
        };
        fitted(slots, budget)
    }

    /// From 0 for an instance like those seen in training, to 1 for one unlike any. Other strategies than the
    /// default do not measure this.
    ///
    /// # Panics
    ///
    /// As [`schedule`](Self::schedule) does.
    #[track_caller]
    pub fn novelty(&self, features: &[f64]) -> Option<f64> {
        let features = self.matched(features);
        let Scheduler::Neighbourhood(model) = &*self.scheduler else { return None };
        Some(model.novelty(features))
    }

    /// For a strategy of the paper that predicts: each solver of the cover, with the learners that
    /// cross-validation chose for its success and for its time.
    pub fn learners(&self) -> Vec<(usize, Learner, Learner)> {
        if let Scheduler::Paper(model) = &*self.scheduler { model.learners() } else { Vec::new() }
    }

    /// The runs that it learned from.
    pub fn runs(&self) -> &Runs {
        &self.runs
    }

    /// The strategy that it follows.
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// The seed that it was trained with.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Model").field("strategy", &self.strategy).field("seed", &self.seed))
            .field("instances", &self.runs.records().len())
            .finish_non_exhaustive()
    }
}
