//! What each plan costs at each recorded instance. Only feasible entries are kept.

use std::collections::{BTreeSet, HashMap};

use super::{History, Savings};
use crate::{
    PlanId, Pool,
    sampler::{Log, Threads, typical_cost},
};

/// Rows are left out once the table has this many entries.
const MAX_ENTRIES: usize = 1 << 22;
/// The rows that are costed side by side.
const BATCH: usize = 256;

#[derive(Default)]
pub(crate) struct Table {
    rows: Vec<Costs>,
    /// The first rows, which know every plan.
    filled: usize,
    typical_cost: f64,
}

#[derive(Default)]
struct Costs {
    feasible: Vec<(PlanId, f64)>,
    /// The plans before this one have been tried.
    known: usize,
}

impl Table {
    /// Costs the plans that are new, row by row. `false` if the stage's calls or time ran out.
    ///
    /// Past its probes, a class gets only the plans that were made for it or that suit a probe.
    pub(crate) fn fill(&mut self, history: &History, pool: Pool<'_>, log: &Log, threads: &Threads) -> bool {
        self.typical_cost = typical_cost(log.samples.iter().filter_map(|it| Some(it.outcome.priced()?.1)));
        self.rows.resize_with(history.rows.len(), Costs::default);
        let (mut offers, mut entries) = (made_for_classes(history, log), 0);
        self.filled = 0;
        while self.filled < self.rows.len() && entries < MAX_ENTRIES {
            let are_probes = self.filled < history.probes;
            let batch = (self.filled..if are_probes { history.probes } else { self.rows.len() }).take(BATCH);
            let untried = |row: usize| -> Vec<PlanId> {
                let first = PlanId::in_pool(self.rows[row].known as u32);
                match are_probes {
                    true => pool.ids().skip(first.index()).collect(),
                    false => offers[history.rows[row].class].range(first.index()..).map(id).collect(),
                }
            };
            let mut calls_left = Some(pool.calls_left());
            let jobs = batch.map(|row| (row, untried(row))).take_while(|(_, plans)| {
                calls_left = calls_left.and_then(|calls| calls.checked_sub(plans.len() as u64));
                calls_left.is_some()
            });
            let found = threads.map(&Vec::from_iter(jobs), |(row, plans)| {
                let mut costs = vec![f64::NAN; plans.len()];
                pool.0.costs(plans, &history.rows[*row].key, &mut costs);
                let feasible = plans.iter().copied().zip(costs).filter(|(_, cost)| cost.is_finite());
                (!pool.is_spent()).then(|| Vec::from_iter(feasible))
            });
            if found.is_empty() {
                return false;
            }
            for feasible in found {
                let Some(feasible) = feasible else { return false };
                let (costs, class) = (&mut self.rows[self.filled], history.rows[self.filled].class);
                costs.feasible.extend(feasible);
                costs.known = pool.len();
                if are_probes {
                    offers[class].extend(costs.feasible.iter().map(|(plan, _)| plan.index()));
                }
                (self.filled, entries) = (self.filled + 1, entries + costs.feasible.len());
            }
        }
        self.rows.truncate(self.filled);
        true
    }

    /// The number of rows, from the first, that know every plan.
    pub(crate) fn len(&self) -> usize {
        self.filled
    }

    /// The plans that were found feasible at a row, with their costs.
    pub(crate) fn costs(&self, row: usize) -> &[(PlanId, f64)] {
        self.rows.get(row).map_or(&[], |costs| &costs.feasible)
    }

    pub(crate) fn serves(&self, plan: PlanId, row: usize) -> bool {
        self.costs(row).iter().any(|entry| entry.0 == plan)
    }

    pub(crate) fn cheapest(&self, row: usize) -> Option<(PlanId, f64)> {
        self.costs(row).iter().copied().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(crate) fn savings(&self, rows: &[usize]) -> Savings {
        Savings::new(rows.iter().map(|&row| self.costs(row)), self.typical_cost)
    }
}

fn id(index: &usize) -> PlanId {
    PlanId::in_pool(*index as u32)
}

/// For each class, the indices of the plans that were solved or repaired for it.
fn made_for_classes(history: &History, log: &Log) -> Vec<BTreeSet<usize>> {
    let solved = log.samples.iter().filter_map(|sample| Some((sample.outcome.plan()?, &sample.point)));
    let mut by_place = HashMap::<u64, Vec<usize>>::new();
    for (plan, key) in solved.chain(log.repaired.iter().map(|(plan, key)| (*plan, key))) {
        by_place.entry(key[0] as u64).or_default().push(plan.index());
    }
    let mut plans = vec![BTreeSet::new(); history.classes.len()];
    for row in &history.rows {
        plans[row.class].extend(by_place.get(&(row.key[0] as u64)).into_iter().flatten());
    }
    plans
}
