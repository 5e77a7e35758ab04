//! Some rows of the table, as what each plan saves over a miss. An infeasible plan saves nothing, so sums stay sparse.

use std::collections::BTreeSet;

use crate::PlanId;

pub(crate) struct Savings {
    /// The plan of each column: all that are feasible at some row.
    pub(crate) plans: Vec<PlanId>,
    /// For each row, its feasible columns and their savings.
    pub(crate) rows: Vec<Vec<(usize, f64)>>,
    /// The sum of each row's least cost, without its sign.
    pub(crate) scale: f64,
}

impl Savings {
    pub(super) fn new<'a>(rows: impl Iterator<Item = &'a [(PlanId, f64)]> + Clone, typical_cost: f64) -> Self {
        let (mut plans, mut scale) = (BTreeSet::new(), 0.0);
        plans.extend(rows.clone().flatten().map(|entry| entry.0));
        let plans = Vec::from_iter(plans);
        let savings = |entries: &[(PlanId, f64)]| {
            let costs = || entries.iter().map(|entry| entry.1);
            let least = costs().reduce(f64::min).unwrap_or(0.0).abs();
            // An answer always outranks a miss.
            let miss = costs().fold(f64::MIN, f64::max) + least.max(typical_cost);
            scale += least;
            entries.iter().map(|(plan, cost)| (plans.partition_point(|other| other < plan), miss - cost)).collect()
        };
        Self { rows: rows.map(savings).collect(), plans, scale }
    }

    pub(crate) fn at(&self, row: usize, column: usize) -> f64 {
        self.rows[row].iter().find(|entry| entry.0 == column).map_or(0.0, |entry| entry.1)
    }

    /// What each column would save over all rows, beyond what each row has `saved` already.
    pub(crate) fn totals(&self, saved: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut totals = vec![0.0; self.plans.len()];
        for (row, entries) in self.rows.iter().enumerate() {
            entries.iter().for_each(|&(column, saving)| totals[column] += (saving - saved(row)).max(0.0));
        }
        totals
    }

    /// A greedy cover: up to `count` columns, each the one that saves most beyond those before it.
    pub(crate) fn cover(&self, count: usize) -> Vec<usize> {
        let (mut picked, mut saved) = (Vec::new(), vec![0.0; self.rows.len()]);
        while picked.len() < count {
            let (column, gain) = Self::greatest(self.totals(|row| saved[row]));
            if gain <= 0.0 {
                break;
            }
            saved.iter_mut().enumerate().for_each(|(row, saved)| *saved = self.at(row, column).max(*saved));
            picked.push(column);
        }
        picked
    }

    /// The first of the greatest totals, with its place.
    pub(crate) fn greatest(totals: impl IntoIterator<Item = f64>) -> (usize, f64) {
        totals.into_iter().enumerate().fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
    }
}
