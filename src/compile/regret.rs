//! What each candidate loses at each probe, against the plan that the probe should get.

use smallvec::SmallVec;

use super::{
    probes::Kind,
    table::{RESOLUTION, Table},
};
use crate::sampler::ROUNDING;

/// The regret, as a share of a miss, of a plan that costs no more than another but is less wanted.
const TIE_REGRET: f64 = 1e-9;
/// Sums of regrets stay finite, even where a domain costs a bad plan at `f64::MAX`.
const MAX_REGRET: f64 = 1e200;
/// Failing a required point counts as this many misses, which outweighs all else in a box.
const REQUIRED: f64 = 1e12;

/// What a probe should get.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) column: usize,
    /// The weighted regret of having no feasible plan.
    pub(super) miss: f64,
}

/// All regrets are weighted by their probes.
pub(super) struct Regrets {
    /// `None` where no plan is feasible.
    pub(super) targets: Vec<Option<Target>>,
    /// By column, and then by probe. An infeasible plan has the regret of a miss.
    values: Vec<f64>,
}

impl Regrets {
    pub(super) fn new(table: &Table<'_>) -> Self {
        let (job, columns, rows) = (table.job, &table.columns, table.rows().len());
        let (mut values, mut targets) = (vec![0.0; columns.len() * rows], Vec::with_capacity(rows));
        for (row, probe) in table.probes.list.iter().enumerate() {
            let cost = |index: usize| columns[index].entries[row].cost;
            let chosen = table.choices[row].and_then(|plan| table.column(plan)).filter(|&it| cost(it).is_finite());
            let (own, is_required) = match probe.kind {
                Kind::Solved { plan, is_required, .. } => (table.column(plan), is_required),
                _ => (None, false),
            };
            let wanted = chosen.or_else(|| table.winner(row)).into_iter().chain(own);
            let wanted = wanted.reduce(|best, next| if cost(next) < cost(best) { next } else { best });
            let Some(column) = wanted.filter(|&it| probe.weight > 0.0 && cost(it).is_finite()) else {
                targets.push(None);
                continue;
            };
            let (target, is_real) = (cost(column), columns[column].entries[row].is_real);
            let weight = if is_required { REQUIRED } else { probe.weight };
            let miss = target.abs().max(job.typical_cost).min(MAX_REGRET) * weight;
            let rounding = if own.is_some() { 0.0 } else { ROUNDING * target.abs() };
            let mut is_wanted_anywhere = false;
            let is_wanted = |index: usize| match job.preferred {
                Some(_) => job.is_preferred(columns[index].candidate.plan),
                None => job.listing.is_none() || index == column,
            };
            for index in 0..columns.len() {
                let entry = columns[index].entries[row];
                let floor = if is_real && entry.is_real { rounding } else { RESOLUTION * job.typical_cost };
                let excess = job.excess(entry.cost, target);
                let falls_short = is_required && own.is_some_and(|own| entry.cost > cost(own));
                values[index * rows + row] = match excess > floor {
                    _ if !entry.cost.is_finite() || falls_short => miss,
                    true => excess.min(MAX_REGRET) * probe.weight,
                    false => 0.0,
                };
                is_wanted_anywhere |= values[index * rows + row] == 0.0 && is_wanted(index);
            }
            if is_wanted_anywhere && !is_required && (job.preferred.is_some() || job.listing.is_some()) {
                for index in (0..columns.len()).filter(|&index| !is_wanted(index)) {
                    values[index * rows + row] = values[index * rows + row].max(TIE_REGRET * miss);
                }
            }
            targets.push(Some(Target { column, miss }));
        }
        Self { targets, values }
    }

    /// At each probe, of answering with this column.
    pub(super) fn of(&self, column: usize) -> &[f64] {
        &self.values[column * self.targets.len()..][..self.targets.len()]
    }

    /// At each probe, of an answer or of a miss.
    pub(super) fn of_answer(&self, answer: Option<usize>) -> Vec<f64> {
        let misses = || self.targets.iter().map(|target| target.map_or(0.0, |target| target.miss)).collect();
        answer.map_or_else(misses, |column| self.of(column).into())
    }

    /// Picks, one at a time, the columns that take most off `left` where they are `usable`, and takes it off.
    pub(super) fn greedy_list(
        &self,
        left: &mut [f64],
        count: usize,
        usable: impl Fn(usize, usize) -> bool,
    ) -> SmallVec<[usize; 4]> {
        let mut picked = SmallVec::new();
        let gain = |column: usize, row: usize, left: f64| match left - self.of(column)[row] {
            gain if gain > 0.0 && usable(column, row) => gain,
            _ => 0.0,
        };
        while picked.len() < count {
            let rows: Vec<usize> = (0..left.len()).filter(|&row| left[row] > 0.0).collect();
            let total = |column| (rows.iter().map(|&row| gain(column, row, left[row])).sum::<f64>(), column);
            let totals = (0..self.values.len() / left.len()).rev().map(total).filter(|&(total, _)| total > 0.0);
            let Some((_, best)) = totals.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            for row in rows {
                if gain(best, row, left[row]) > 0.0 {
                    left[row] = self.of(best)[row];
                }
            }
            picked.push(best);
        }
        picked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_takes_the_plan_that_adds_most_and_not_the_next_best() {
        let values = [[0.0, 0.0, 5.0], [0.1, 0.1, 5.0], [9.0, 9.0, 0.0], [0.0, 0.0, 0.0]].concat();
        let regrets = Regrets { targets: vec![Some(Target { column: 3, miss: 10.0 }); 3], values };
        let mut left = regrets.of_answer(None);
        assert_eq!(regrets.greedy_list(&mut left, 3, |column, _| column != 3).as_slice(), [0, 2]);
        assert_eq!(left, [0.0; 3]);
    }
}
