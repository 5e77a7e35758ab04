//! Features as ranks, so that no unit, outlier or missing value misleads a learner.

use super::Runs;

/// The rank of a missing value: below all others, so that a tree can split it off.
const MISSING: f64 = -0.25;

/// The features that tell training instances apart, each as a rank from 0 to 1.
#[derive(Clone, Debug)]
pub(super) struct Ranks {
    columns: Vec<Column>,
}

#[derive(Clone, Debug)]
struct Column {
    feature: usize,
    /// The values that are not missing. There is at least one.
    sorted: Vec<f64>,
}

impl Ranks {
    pub(super) fn new(runs: &Runs) -> Self {
        let columns = (0..runs.feature_count()).filter_map(|feature| {
            let values = runs.records().iter().map(|record| record.features[feature]);
            let mut sorted: Vec<f64> = values.filter(|value| value.is_finite()).collect();
            sorted.sort_by(f64::total_cmp);
            let varies = sorted.first()? < sorted.last()? || sorted.len() < runs.records().len();
            varies.then_some(Column { feature, sorted })
        });
        Self { columns: columns.collect() }
    }

    /// The ranks of one instance's features.
    pub(super) fn of(&self, features: &[f64]) -> Vec<f64> {
        self.map(features, MISSING, |sorted, value| {
            let (below, up_to) = (sorted.partition_point(|&it| it < value), sorted.partition_point(|&it| it <= value));
            (below + up_to) as f64 / (2 * sorted.len()) as f64
        })
    }

    /// The ranks of every instance.
    pub(super) fn rows(&self, runs: &Runs) -> Vec<Vec<f64>> {
        runs.records().iter().map(|record| self.of(&record.features)).collect()
    }

    /// What ranks hide: how far each value lies from any seen in training, as ln(1 + distance / range).
    pub(super) fn gaps(&self, features: &[f64]) -> Vec<f64> {
        self.map(features, 0.0, |sorted, value| {
            let above = sorted.partition_point(|&it| it < value).min(sorted.len() - 1);
            let distance = (value - sorted[above]).abs().min((value - sorted[above.saturating_sub(1)]).abs());
            let range = sorted[sorted.len() - 1] - sorted[0];
            if range > 0.0 { libm::log1p((distance / range).min(f64::MAX)) } else { 0.0 }
        })
    }

    fn map(&self, features: &[f64], missing: f64, measure: impl Fn(&[f64], f64) -> f64) -> Vec<f64> {
        let value = |column: &Column| features.get(column.feature).copied().filter(|value| value.is_finite());
        self.columns.iter().map(|column| value(column).map_or(missing, |it| measure(&column.sorted, it))).collect()
    }
}
