//! The kinds of model, and the choice among them by cross-validation.
//!
//! All are regressions. On targets of 0 and 1 that gives a probability, and a tree splits as by Gini impurity.

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use smartcore::{
    algorithm::neighbour::KNNAlgorithmName,
    ensemble::random_forest_regressor::{RandomForestRegressor, RandomForestRegressorParameters},
    error::Failed,
    linalg::basic::matrix::DenseMatrix,
    neighbors::{
        KNNWeightFunction,
        knn_regressor::{KNNRegressor, KNNRegressorParameters},
    },
    tree::decision_tree_regressor::{DecisionTreeRegressor, DecisionTreeRegressorParameters},
};

use super::one_rule::OneRule;

const FOLDS: usize = 3;
/// With fewer examples, cross-validation cannot tell learners apart.
const FEWEST_EXAMPLES: usize = 3 * FOLDS;
/// The learners are compared on at most this many examples, which bounds the time to train.
const MOST_COMPARED: usize = 600;
const NEIGHBOURS: usize = 5;
const TREE_LEAF: usize = 5;
const FOREST_LEAF: usize = 2;
const FOREST_TREES: usize = 32;

/// A kind of model of one solver's success or time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Learner {
    /// The mean in training, where the features do not help or the runs are too few.
    Mean,
    /// A table over the one feature that predicts best.
    OneR,
    /// A decision tree.
    Tree,
    /// The five nearest neighbours, weighted by distance.
    Neighbours,
    /// A random forest.
    Forest,
}

type Predict = Box<dyn Fn(&[&[f64]]) -> Result<Vec<f64>, Failed> + Send + Sync>;

/// A fitted model.
pub(super) struct Regression {
    pub(super) learner: Learner,
    predict: Predict,
}

/// A row of ranks, and its target.
pub(super) type Example<'a> = (&'a [f64], f64);

impl Regression {
    /// Fits the learner with the least squared error in cross-validation, and the simplest of equals.
    pub(super) fn choose(mut examples: Vec<Example<'_>>, seed: u64) -> Result<Self, Failed> {
        examples.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let mut best = (f64::INFINITY, Learner::Mean);
        if examples.len() >= FEWEST_EXAMPLES && !examples[0].0.is_empty() {
            for learner in [Learner::Mean, Learner::OneR, Learner::Tree, Learner::Neighbours, Learner::Forest] {
                let error = learner.held_out_error(&examples[..examples.len().min(MOST_COMPARED)], seed)?;
                best = if error < best.0 { (error, learner) } else { best };
            }
        }
        Ok(Self { learner: best.1, predict: best.1.fit(&examples, seed)? })
    }

    pub(super) fn predict(&self, row: &[f64]) -> Option<f64> {
        (self.predict)(&[row]).ok()?.pop()
    }
}

impl Learner {
    fn held_out_error(self, examples: &[Example<'_>], seed: u64) -> Result<f64, Failed> {
        let error_of = |fold: usize| {
            let held_out = fold * examples.len() / FOLDS..(fold + 1) * examples.len() / FOLDS;
            let predict = self.fit(&[&examples[..held_out.start], &examples[held_out.end..]].concat(), seed)?;
            let (rows, targets): (Vec<_>, Vec<f64>) = examples[held_out].iter().copied().unzip();
            Ok(predict(&rows)?.iter().zip(targets).map(|(guess, target)| (guess - target).powi(2)).sum::<f64>())
        };
        (0..FOLDS).map(error_of).sum()
    }

    fn fit(self, examples: &[Example<'_>], seed: u64) -> Result<Predict, Failed> {
        let (rows, targets): (Vec<_>, Vec<f64>) = examples.iter().copied().unzip();
        let matrix = DenseMatrix::<f64>::from_2d_array;
        Ok(match self {
            Self::Mean => {
                let mean = targets.iter().sum::<f64>() / targets.len() as f64;
                Box::new(move |rows| Ok(vec![mean; rows.len()]))
            }
            Self::OneR => {
                let rule = OneRule::fit(&rows, &targets);
                Box::new(move |rows| Ok(rows.iter().map(|row| rule.predict(row)).collect()))
            }
            Self::Tree => {
                let settings = DecisionTreeRegressorParameters::default().with_min_samples_leaf(TREE_LEAF);
                let settings = DecisionTreeRegressorParameters { seed: Some(seed), ..settings };
                let tree = DecisionTreeRegressor::fit(&matrix(&rows)?, &targets, settings)?;
                Box::new(move |rows| tree.predict(&matrix(rows)?))
            }
            Self::Neighbours => {
                let settings = (KNNRegressorParameters::default().with_k(NEIGHBOURS))
                    .with_algorithm(KNNAlgorithmName::LinearSearch)
                    .with_weight(KNNWeightFunction::Distance);
                let neighbours = KNNRegressor::fit(&matrix(&rows)?, &targets, settings)?;
                Box::new(move |rows| neighbours.predict(&matrix(rows)?))
            }
            Self::Forest => {
                let settings = (RandomForestRegressorParameters::default().with_n_trees(FOREST_TREES))
                    .with_min_samples_leaf(FOREST_LEAF)
                    .with_seed(seed);
                let forest = RandomForestRegressor::fit(&matrix(&rows)?, &targets, settings)?;
                Box::new(move |rows| forest.predict(&matrix(rows)?))
            }
        })
    }
}
