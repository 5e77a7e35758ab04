//! Holte's OneR: a table over the one feature that predicts best. Neither smartcore nor linfa has it.

/// Holte's smallest interval.
const SMALLEST_INTERVAL: usize = 6;
/// With more intervals, the best of many features would be the one that fits the noise.
const MOST_INTERVALS: usize = 8;

pub(super) struct OneRule {
    column: usize,
    /// Each interval's upper end and its mean target, in rising order. The last end is infinite.
    intervals: Vec<(f64, f64)>,
}

impl OneRule {
    /// There must be a row and a column.
    pub(super) fn fit(rows: &[&[f64]], targets: &[f64]) -> Self {
        let scored = |column| {
            let rule = Self::on_column(column, rows, targets);
            (rows.iter().zip(targets).map(|(row, target)| (rule.predict(row) - target).powi(2)).sum::<f64>(), rule)
        };
        (1..rows[0].len()).map(scored).fold(scored(0), |best, next| if next.0 < best.0 { next } else { best }).1
    }

    pub(super) fn predict(&self, row: &[f64]) -> f64 {
        self.intervals[self.intervals.partition_point(|&(end, _)| end < row[self.column])].1
    }

    fn on_column(column: usize, rows: &[&[f64]], targets: &[f64]) -> Self {
        let mut pairs: Vec<(f64, f64)> = rows.iter().map(|row| row[column]).zip(targets.iter().copied()).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let smallest = SMALLEST_INTERVAL.max(pairs.len() / MOST_INTERVALS);
        let (mut intervals, mut rest) = (Vec::new(), &pairs[..]);
        while !rest.is_empty() {
            // An interval goes on while the feature or the target stays the same.
            let can_end = |&at: &usize| rest[at - 1].0 < rest[at].0 && rest[at - 1].1 != rest[at].1;
            let length = (smallest..=rest.len().saturating_sub(smallest)).find(can_end).unwrap_or(rest.len());
            let end = rest.get(length).map_or(f64::INFINITY, |next| next.0.midpoint(rest[length - 1].0));
            intervals.push((end, rest[..length].iter().map(|pair| pair.1).sum::<f64>() / length as f64));
            rest = &rest[length..];
        }
        Self { column, intervals }
    }
}
