use serde::{Deserialize, Serialize};

/// How a library fared against the solver at random instances that its build did not learn from.
///
/// With recorded instances, the audit takes some that were held back from the build. Failed calls and instances without
/// a plan are no trials.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, domains::tsp::Tsp};
///
/// let town = Tsp::random(8, 1)?;
/// let library = Builder::new(&town, |stop| town.solve(stop)).solver_calls(70).audit(60).build()?.library;
/// let misses = library.audit().unwrap().misses;
/// assert!(misses.count == 0 && misses.upper_bound < 0.05);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Audit {
    /// Misses, among the instances that have a plan.
    pub misses: Rate,
    /// Answers that lose more than [`loss_threshold`](Self::loss_threshold), among all answers.
    pub poor_answers: Rate,
    /// The loss, as a fraction of the solver's cost, above which an answer counts as poor.
    pub loss_threshold: f64,
    /// An estimate, with no bound, of the library's loss as a fraction. Misses are included.
    pub mean_loss: f64,
}

/// How often something happened in an [`Audit`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rate {
    /// The times that it happened.
    pub count: u32,
    /// The times that it could have.
    pub trials: u32,
    /// The true rate is at most this, with 95% confidence: the exact one-sided binomial (Clopper–Pearson) bound.
    pub upper_bound: f64,
}

impl Rate {
    /// The rate seen, or 0 if there were no trials.
    pub fn observed(&self) -> f64 {
        f64::from(self.count) / f64::from(self.trials.max(1))
    }
}

impl core::fmt::Display for Audit {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let (misses, poor) = (self.misses, self.poor_answers);
        write!(
            f,
            "{} of {} missed (at most {:.1}%), {} of {} lost over {}% (at most {:.1}%), mean loss about {:.3}%",
            misses.count,
            misses.trials,
            100.0 * misses.upper_bound,
            poor.count,
            poor.trials,
            (100.0 * self.loss_threshold) as f32,
            100.0 * poor.upper_bound,
            100.0 * self.mean_loss
        )
    }
}
