//! A decision tree whose splits lower the cost of the best single plan on each side.
//!
//! A split is chosen on most of the instances, and kept only if it clearly helps those that were held back.

use std::{collections::BTreeMap, iter::zip};

use super::Evidence;
use crate::{
    PlanId,
    runtime::space::CellBox,
    sampler::{ROUNDING, Savings},
};

/// The cuts that are tried on an axis, and the rows that place them.
const CUTS: usize = 16;
const SAMPLED_ROWS: usize = 256;
/// The standard errors by which a split must help the rows that were held back.
const CONFIDENCE: f64 = 2.0;
const RANKED_PLANS: usize = 8;

pub(super) struct Tree {
    /// The root is the first.
    pub(super) nodes: Vec<Node>,
    /// For each row of the table, its cell on each axis.
    pub(super) cells: Vec<Vec<u16>>,
}

pub(super) struct Node {
    /// The best plans for all its rows at once, in order.
    pub(super) ranking: Vec<PlanId>,
    /// The plans that together serve its rows best, in order.
    pub(super) cover: Vec<PlanId>,
    /// Those within the hysteresis of the best.
    pub(super) nearly_best: Vec<PlanId>,
    /// With the number of its lower half, which the upper follows.
    pub(super) split: Option<(Cut, usize)>,
}

#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) axis: usize,
    /// The first cell of the upper half.
    cell: u16,
}

/// A cut, the best column on each side, and what they save together.
type Choice = (Cut, [usize; 2], f64);

impl Tree {
    pub(super) fn grow(evidence: &Evidence<'_>, is_late: &(dyn Fn() -> bool + Sync)) -> Self {
        let Evidence { history, table, threads, .. } = evidence;
        let quantizers: Vec<_> = history.space.axes().iter().map(|axis| axis.quantizer()).collect();
        let cells = history.rows[..table.len()].iter().map(|row| zip(&quantizers, &row.features));
        let cells = cells.map(|values| values.map(|(axis, &value)| axis.cell(value)).collect()).collect();
        let (mut tree, mut level) = (Self { nodes: Vec::new(), cells }, vec![Vec::from_iter(0..table.len())]);
        while !level.is_empty() {
            let (first_child, mut next) = (tree.nodes.len() + level.len(), Vec::new());
            for (rows, (node, cut)) in zip(&level, threads.map(&level, |rows| tree.node(evidence, rows, is_late))) {
                tree.nodes.push(Node { split: cut.map(|cut| (cut, first_child + next.len())), ..node });
                let halves = cut.map(|cut| rows.iter().partition(|&&row| tree.side(row, cut) == 0));
                next.extend(halves.into_iter().flat_map(<[Vec<usize>; 2]>::from));
            }
            level = next;
        }
        tree
    }

    /// The last node, from this one down, that holds the whole box.
    pub(super) fn descend(&self, mut node: usize, cells: &CellBox) -> usize {
        while let Some((Cut { axis, cell }, lower)) = self.nodes[node].split {
            if cells.first[axis] < cell && cell <= cells.last[axis] {
                break;
            }
            node = lower + usize::from(cells.first[axis] >= cell);
        }
        node
    }

    fn side(&self, row: usize, cut: Cut) -> usize {
        usize::from(self.cells[row][cut.axis] >= cut.cell)
    }

    fn node(&self, evidence: &Evidence<'_>, rows: &[usize], is_late: &dyn Fn() -> bool) -> (Node, Option<Cut>) {
        let (savings, settings) = (evidence.table.savings(rows), evidence.settings);
        let totals = savings.totals(|_| 0.0);
        let mut ranking = Vec::from_iter(0..totals.len());
        ranking.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        ranking.truncate(RANKED_PLANS.max(settings.short_list));
        let is_near = |&column: &usize| totals[ranking[0]] - totals[column] < settings.hysteresis * savings.scale;
        let plan = |column: usize| savings.plans[column];
        let node = Node {
            ranking: ranking.iter().copied().map(plan).collect(),
            cover: savings.cover(settings.short_list).into_iter().map(plan).collect(),
            nearly_best: ranking.iter().copied().filter(is_near).map(plan).collect(),
            split: None,
        };
        let cut = node.ranking.first().and_then(|&best| {
            self.cut_between_classes(evidence, rows, best)
                .or_else(|| if is_late() { None } else { self.cut_that_helps(evidence, rows, &savings) })
        });
        (node, cut)
    }

    /// A class for which the best plan never works, and another always, is set apart however rare it is.
    fn cut_between_classes(&self, evidence: &Evidence<'_>, rows: &[usize], best: PlanId) -> Option<Cut> {
        let (Evidence { history, table, .. }, mut classes) = (evidence, BTreeMap::<_, Vec<usize>>::new());
        rows.iter().for_each(|&row| classes.entry(history.rows[row].class).or_default().push(row));
        let left_out = classes.values().find(|rows| {
            let serves_all = |&(plan, _): &(PlanId, f64)| rows.iter().all(|&row| table.serves(plan, row));
            !rows.iter().any(|&row| table.serves(best, row)) && table.costs(rows[0]).iter().any(serves_all)
        });
        let (left_out, served) = (left_out?[0], *rows.iter().find(|&&row| table.serves(best, row))?);
        let axis = history.choice_axes().find(|&axis| self.cells[left_out][axis] != self.cells[served][axis])?;
        let cells = || rows.iter().map(|&row| self.cells[row][axis]);
        Some(Cut { axis, cell: CellBox::cut_between(cells().min()?, cells().max()?)? })
    }

    fn cut_that_helps(&self, evidence: &Evidence<'_>, rows: &[usize], savings: &Savings) -> Option<Cut> {
        let is_held_back = |place: &usize| evidence.history.rows[rows[*place]].is_held_back;
        let (held_back, free): (Vec<usize>, Vec<usize>) = (0..rows.len()).partition(is_held_back);
        if held_back.is_empty() {
            return None;
        }
        let totals = savings.totals(|place| if is_held_back(&place) { f64::INFINITY } else { 0.0 });
        let choices = (0..self.cells[0].len()).filter_map(|axis| self.best_cut(axis, rows, &free, savings, &totals));
        let (cut, columns, _) = choices.reduce(|best, next| if next.2 > best.2 { next } else { best })?;

        let unsplit = Savings::greatest(totals).0;
        let gain =
            |&place: &usize| savings.at(place, columns[self.side(rows[place], cut)]) - savings.at(place, unsplit);
        let (sum, squares) = held_back.iter().map(gain).fold((0.0, 0.0), |sums, it| (sums.0 + it, sums.1 + it * it));
        let tolerated = evidence.settings.tolerance.max(ROUNDING) * savings.scale * held_back.len() as f64;
        (sum > CONFIDENCE * f64::sqrt(squares) && sum * rows.len() as f64 > tolerated).then_some(cut)
    }

    /// The best cut on an axis for the rows at these `places`, whose savings add up to `totals`.
    fn best_cut(
        &self,
        axis: usize,
        rows: &[usize],
        places: &[usize],
        savings: &Savings,
        totals: &[f64],
    ) -> Option<Choice> {
        let cell = |&place: &usize| self.cells[rows[place]][axis];
        let mut sample: Vec<u16> = places.iter().take(SAMPLED_ROWS).map(cell).collect();
        sample.sort_unstable();
        let quantile = |step: usize| sample.get(sample.len().saturating_sub(1) * step / CUTS).copied();
        // The roundest cut between two quantiles takes the fewest regions.
        let cuts: Vec<u16> =
            (0..CUTS).filter_map(|step| CellBox::cut_between(quantile(step)?, quantile(step + 1)?)).collect();
        let mut bins = vec![vec![0.0; totals.len()]; cuts.len() + 1];
        for place in places {
            let bin = &mut bins[cuts.partition_point(|&cut| cut <= cell(place))];
            savings.rows[*place].iter().for_each(|&(column, saving)| bin[column] += saving);
        }
        let mut below = vec![0.0; totals.len()];
        let choices = zip(cuts, bins).map(|(cell, bin)| {
            zip(&mut below, bin).for_each(|(sum, saving)| *sum += saving);
            let lower = Savings::greatest(below.iter().copied());
            let upper = Savings::greatest(zip(totals, &below).map(|(total, below)| total - below));
            (Cut { axis, cell }, [lower.0, upper.0], lower.1 + upper.1)
        });
        choices.reduce(|best, next| if next.2 > best.2 { next } else { best })
    }
}
