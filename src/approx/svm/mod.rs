//! Support vector machines, alone and with border estimation.
//!
//! `embedding` turns points into vectors, `classifier` trains a machine for each two plans, and `election` picks among
//! their votes. `borders` spends solver calls between points whose plans differ.

mod borders;
mod classifier;
mod election;
mod embedding;
mod kernel;

pub use borders::SvmSbe;
pub use kernel::Kernel;

use super::{Approximator, Policy, geometry::radius_holding};
use crate::{BuildError, PlanId, Point, Sample, Sampler};
use classifier::Classifier;

/// The default width, in median distances between random points. Borders are fairly straight, so wide kernels do best.
const WIDTH_IN_MEDIANS: f64 = 3.0;

/// A point and its plan.
type Labelled = (Point, PlanId);

fn solved(samples: &[Sample]) -> Vec<Labelled> {
    samples.iter().filter_map(|sample| Some((sample.point.clone(), sample.outcome.plan()?))).collect()
}

/// A support vector machine (Holder 2016, section 3.5): solve random points, train on their plans, and give every
/// other point the plan that the machine predicts. It needs the feature `svm`.
///
/// It never costs a plan, so it may choose one that is infeasible. A library then gives the cheapest feasible one.
///
/// What the thesis leaves open is settled like this:
/// - There is one machine for each two plans, and the plan that wins the most of its duels is chosen. A tie goes to
///   the plan with more solved points, and then to the one found first. A single plan needs no machine.
/// - A solved point keeps its own plan. A call that failed or found no plan is not trained on.
/// - Every axis has length 1. A periodic axis becomes a circle, and two labels of a choice axis are 1 apart.
/// - To bound its memory, it trains on the 2,048 commonest plans, and on the first 1,024 points of each.
///
/// ```
/// use planlib::approx::{Kernel, Svm};
///
/// let cubic = Svm::default().kernel(Kernel::Polynomial { degree: 3 }).penalty(100.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Svm {
    kernel: Kernel,
    penalty: f64,
    width: Option<f64>,
}

impl Default for Svm {
    fn default() -> Self {
        Self { kernel: Kernel::Rbf, penalty: 10_000.0, width: None }
    }
}

impl Svm {
    /// The default is [`Kernel::Rbf`], as in the thesis.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The price C, from 10⁻⁶ to 10⁹, of a training point on the wrong side of its margin. The default is 10,000.
    pub fn penalty(self, penalty: f64) -> Self {
        Self { penalty, ..self }
    }

    /// The distance, from 0.001 to 1,000, that the kernel sees as 1, where an axis has length 1. The usual γ is 1 / width². By
    /// default it is three times the median distance between two random points.
    pub fn width(self, width: f64) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Trains on the solved points, and on `more`.
    fn train(&self, more: &[Labelled], sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        let width = self.width.unwrap_or_else(|| WIDTH_IN_MEDIANS * radius_holding(sampler, 0.5));
        Ok(Box::new(Classifier::train(self, width, more, sampler)?))
    }

    fn check(&self) -> Result<(), BuildError> {
        self.kernel.check()?;
        BuildError::require((1e-6..=1e9).contains(&self.penalty), "penalty", "from 1e-6 to 1e9")?;
        BuildError::require(self.width.is_none_or(|width| (1e-3..=1e3).contains(&width)), "width", "from 0.001 to 1000")
    }
}

impl Approximator for Svm {
    fn name(&self) -> &str {
        "Svm"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        self.check()?;
        sampler.solve_random(sampler.remaining())?;
        self.train(&[], sampler)
    }
}
