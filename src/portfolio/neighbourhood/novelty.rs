//! How unlike every training instance a new one is.

/// The share of training instances whose nearest neighbour is within the usual distance.
const USUAL_SHARE: f64 = 0.95;
/// The usual distance is at least this, in ranks. Near copies in training would else make everything novel.
const LEAST_USUAL: f64 = 0.05;
/// An instance is wholly novel at this many usual distances.
const WHOLLY_NOVEL: f64 = 1.5;
/// The usual distance is taken from about this many instances.
const PROBES: usize = 256;

pub(super) struct Novelty {
    rows: Vec<Vec<f64>>,
    /// Each column's weight in a distance. They sum to 1, or are all 0.
    weights: Vec<f64>,
    usual: f64,
}

impl Novelty {
    pub(super) fn new(rows: Vec<Vec<f64>>, importance: Vec<f64>) -> Self {
        let (count, total) = (rows.len(), importance.iter().sum::<f64>().max(f64::MIN_POSITIVE));
        let novelty = Self { rows, weights: importance.iter().map(|it| it / total).collect(), usual: LEAST_USUAL };
        let probes = (0..count).step_by(count.div_ceil(PROBES));
        let mut distances: Vec<_> = probes.map(|probe| novelty.nearest(&novelty.rows[probe], Some(probe))).collect();
        distances.sort_by(f64::total_cmp);
        // A fresh value lies between two seen ones, about one rank from either.
        let usual = distances[(distances.len() as f64 * USUAL_SHARE) as usize] + 2.0 / count as f64;
        Self { usual: usual.max(LEAST_USUAL), ..novelty }
    }

    /// From 0 to 1, given an instance's ranks and the gaps that they hide.
    pub(super) fn of(&self, row: &[f64], gaps: &[f64]) -> f64 {
        let hidden: f64 = self.weights.iter().zip(gaps).map(|(weight, gap)| weight * gap).sum();
        (((self.nearest(row, None) + hidden) / self.usual - 1.0) / (WHOLLY_NOVEL - 1.0)).clamp(0.0, 1.0)
    }

    fn nearest(&self, row: &[f64], but: Option<usize>) -> f64 {
        let distance =
            |other: &[f64]| row.iter().zip(other).zip(&self.weights).map(|((a, b), w)| w * (a - b).abs()).sum();
        let others = self.rows.iter().enumerate().filter(|&(instance, _)| Some(instance) != but);
        others.map(|(_, other)| distance(other)).fold(f64::INFINITY, f64::min)
    }
}
