use std::fmt;

/// In ratios, a loss under this fraction counts as this much.
pub(crate) const LOSS_FLOOR: f64 = 1e-5;

/// One loss over another, with each raised to 0.001% first.
pub fn loss_ratio(loss: f64, other: f64) -> f64 {
    loss.max(LOSS_FLOOR) / other.max(LOSS_FLOOR)
}

/// What a method loses against a reference, over the instances that have a plan. Losses are fractions.
///
/// A miss, or an answer that is infeasible, loses the magnitude of the reference cost. An answer that beats the
/// reference counts below zero.
///
/// ```
/// // One answer is 5 too dear, one is right, and one is missing.
/// let loss = planlib::analysis::Loss::of([(50.0, Some(55.0)), (30.0, Some(30.0)), (20.0, None)]);
/// assert_eq!((loss.mean, loss.worst, loss.misses), (0.25, 1.0, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// Σ(cost − reference) / Σ|reference|, or the plain sum where the references are all zero.
    pub mean: f64,
    /// The greatest such loss of a single instance.
    pub worst: f64,
    /// The instances without a feasible answer.
    pub misses: usize,
    /// The instances that have a plan.
    pub instances: usize,
}

impl Loss {
    /// The loss over pairs of a reference cost and the answer's cost, which is `None` for a miss.
    pub fn of(pairs: impl IntoIterator<Item = (f64, Option<f64>)>) -> Self {
        let (mut loss, mut lost, mut total) = (Self::default(), 0.0, 0.0);
        for (reference, cost) in pairs {
            let cost = cost.filter(|cost| cost.is_finite());
            let extra = cost.map_or(reference.abs(), |cost| cost - reference);
            let own = share(extra, reference.abs());
            loss.worst = if loss.instances == 0 { own } else { loss.worst.max(own) };
            loss.instances += 1;
            loss.misses += usize::from(cost.is_none());
            lost += extra;
            total += reference.abs();
        }
        Self { mean: share(lost, total), ..loss }
    }

    /// The share of the instances without a feasible answer.
    pub fn miss_rate(&self) -> f64 {
        share(self.misses as f64, self.instances as f64)
    }
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { part }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, worst, missed] = [self.mean, self.worst, self.miss_rate()].map(|fraction| 100.0 * fraction);
        write!(f, "loses {mean:.4}% ({worst:.2}% at worst), and misses {missed:.2}% of {} instances", self.instances)
    }
}
