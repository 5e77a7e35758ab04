use std::hash::{DefaultHasher, Hash, Hasher};

use super::{
    cells::Shares,
    tree::{Answer, Tree},
};
use crate::{Miss, PlanMap, Region, runtime::space::CellBox};

/// How much of the space each plan and each miss takes. Shares run from 0 to 1, and every value of an axis counts
/// the same.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, analysis::Coverage, domains::grid::Grid};
///
/// let grid = Grid::depot();
/// let library = Builder::new(&grid, |seen| grid.solve(seen)).solver_calls(20).max_regions(500).build()?.library;
/// let coverage = Coverage::of(library.map());
/// let widest = &coverage.gaps[0];
/// assert_eq!(library.lookup(widest.region.min()), Err(widest.miss));
/// assert!(widest.share + coverage.answered <= 1.0);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The share that [`lookup`](PlanMap::lookup) answers.
    pub answered: f64,
    /// The share that gives [`Miss::NoPlanKnown`].
    pub no_plan_known: f64,
    /// The share that gives [`Miss::NotShownFeasible`].
    pub not_shown_feasible: f64,
    /// The share that each plan answers, by [index](crate::PlanId::index). It is 0 for one that is only on short lists.
    pub plan_shares: Vec<f64>,
    /// Everywhere that the library has no answer, the largest box first. No two share a point.
    pub gaps: Vec<Gap>,
}

/// A box throughout which a lookup misses. Boxes that meet face to face are joined, but a round gap is still many.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// Where it is.
    pub region: Region,
    /// What a lookup says there.
    pub miss: Miss,
    /// Its share of the space.
    pub share: f64,
}

impl Coverage {
    /// The exact shares and gaps of a map.
    pub fn of(map: &PlanMap) -> Self {
        Self::in_tree(map, &Tree::of(map))
    }

    pub(super) fn in_tree(map: &PlanMap, tree: &Tree) -> Self {
        let shares = Shares::new(map.space());
        let mut coverage = Self { plan_shares: vec![0.0; map.plan_count()], ..Self::default() };
        let mut missed = Vec::new();
        tree.each_leaf(&tree.whole, |cells, answer| {
            *match answer {
                Answer::Plan(plan) => &mut coverage.plan_shares[plan.index()],
                Answer::NoPlanKnown => &mut coverage.no_plan_known,
                Answer::NotShownFeasible => &mut coverage.not_shown_feasible,
            } += shares.of_box(cells);
            missed.extend(answer.plan().err().map(|miss| (miss, cells.clone())));
        });
        // Taken from the misses, a full map reads exactly 1 whatever the rounding.
        let answers_any = coverage.plan_shares.iter().any(|&share| share > 0.0);
        if answers_any {
            coverage.answered = (1.0 - coverage.no_plan_known - coverage.not_shown_feasible).max(0.0);
        }

        (0..map.space().axes().len()).for_each(|axis| join_along(axis, &mut missed));
        let mut sized: Vec<_> = missed.iter().map(|gap| (shares.of_box(&gap.1), gap)).collect();
        sized.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.1.first.cmp(&b.1.1.first)));
        let gaps =
            sized.iter().map(|&(share, (miss, cells))| Gap { region: map.space().region(cells), miss: *miss, share });
        Self { gaps: gaps.collect(), ..coverage }
    }
}

/// Joins boxes that have the same miss and that meet face to face across this axis.
fn join_along(axis: usize, boxes: &mut Vec<(Miss, CellBox)>) {
    fn cross_section(cells: &CellBox, axis: usize) -> [&[u16]; 4] {
        [&cells.first[..axis], &cells.first[axis + 1..], &cells.last[..axis], &cells.last[axis + 1..]]
    }
    // Any order will do that puts equal cross-sections together.
    boxes.sort_by_cached_key(|(_, cells)| {
        let mut hasher = DefaultHasher::new();
        cross_section(cells, axis).hash(&mut hasher);
        (hasher.finish(), cells.first[axis])
    });
    boxes.dedup_by(|(miss, next), (kept_miss, kept)| {
        let meets = next.first[axis].checked_sub(1) == Some(kept.last[axis]);
        let joins = meets && miss == kept_miss && cross_section(next, axis) == cross_section(kept, axis);
        if joins {
            kept.last[axis] = next.last[axis];
        }
        joins
    });
}
