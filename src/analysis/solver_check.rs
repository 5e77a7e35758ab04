use std::{collections::HashMap, fmt};

use super::{Loss, Reference};
use crate::{Domain, Outcome, Point, SolverError, sampler::ROUNDING};

/// Where smoothing showed the solver to fall short (Holder 2016, section 6.10). An exact solver is never beaten.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{analysis::Survey, domains::knapsack::{Experiment, Knapsack}};
///
/// let knapsack = Knapsack::thesis(Experiment::WholeMap);
/// let check = Survey::new(&knapsack, |items| knapsack.greedy(items)).run()?.solver_check();
/// println!("{check}");
/// assert!(!check.beaten.is_empty());
/// # }
/// # Ok::<(), planlib::BuildError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolverCheck {
    /// The distinct points at which the solver was called.
    pub calls: usize,
    /// The solver's own loss against the smoothed reference.
    pub loss: Loss,
    /// The points where another plan beats the solver's answer, the greatest loss first.
    pub beaten: Vec<Beaten>,
    /// The calls that failed. Their points take the best plan from elsewhere, and are not counted as beaten.
    pub failures: Vec<(Point, SolverError)>,
}

/// A point at which the solver missed a better plan.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beaten {
    /// Where.
    pub point: Point,
    /// The cost of the solver's plan, or `None` if it said that no plan exists.
    pub solver_cost: Option<f64>,
    /// The cost of the better plan.
    pub best_cost: f64,
    /// A point where the solver did return the better plan, or `None` if that is one of the further plans.
    pub found_at: Option<Point>,
}

impl Beaten {
    /// The solver's loss here, as a fraction.
    pub fn loss(&self) -> f64 {
        Loss::of([(self.best_cost, self.solver_cost)]).mean
    }
}

impl<D: Domain> Reference<'_, D> {
    /// Where, and by how much, a plan from another point beats the solver's.
    pub fn solver_check(&self) -> SolverCheck {
        let origins = self.sites.iter().rev().filter_map(|site| Some((site.outcome.plan()?.index(), &site.point)));
        let origins: HashMap<_, _> = origins.collect();
        let (mut beaten, mut failures) = (Vec::new(), Vec::new());
        for site in &self.sites {
            let solver_cost = site.outcome.priced().map(|(_, cost)| cost);
            let beats = |&(_, best): &(usize, f64)| solver_cost.is_none_or(|cost| best < cost - ROUNDING * cost.abs());
            if let Outcome::Failed(failure) = &site.outcome {
                failures.push((site.point.clone(), failure.clone()));
            } else if let Some((plan, best_cost)) = site.best.filter(beats) {
                let found_at = origins.get(&plan).map(|&point| point.clone());
                beaten.push(Beaten { point: site.point.clone(), solver_cost, best_cost, found_at });
            }
        }
        beaten.sort_by(|a, b| b.loss().total_cmp(&a.loss()));
        SolverCheck { calls: self.sites.len(), loss: self.measure_solver().loss, beaten, failures }
    }
}

impl fmt::Display for SolverCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The solver is beaten at {} of {} points", self.beaten.len(), self.calls)?;
        if let Some(worst) = self.beaten.first() {
            write!(f, ", most at {:?}", worst.point)?;
            match worst.solver_cost {
                Some(_) => write!(f, ", by {:.3}%", 100.0 * worst.loss())?,
                None => write!(f, ", where it said that no plan exists")?,
            }
        }
        if let Some((point, failure)) = self.failures.first() {
            write!(f, ". {} calls failed; at {point:?}, {failure}", self.failures.len())?;
        }
        f.write_str(".")
    }
}
