use smallvec::SmallVec;

use super::PlanLibrary;
use crate::runtime::{
    Features, Miss,
    diversity::greedy::{Candidate, pick},
    lookup::short_lists::{Checked, Group, ListOffset},
};

/// A build lists up to 16 likely plans, 6 steady ones and 16 unlike ones. This is the next size that smallvec has.
const INLINE_LIST: usize = 64;

/// What [`PlanLibrary::alternatives`] returns. It reads as a slice, and holds up to 8 plans without allocating.
pub type Alternatives<'a, P> = SmallVec<[&'a P; 8]>;

impl<P> PlanLibrary<P> {
    /// Up to `k` distinct plans that are feasible at this instance: the cheapest of the region's short list, and
    /// then each time the one most unlike those before it, by its least distance to them times its mean distance. A
    /// tie goes to the cheaper.
    ///
    /// `cost` is as for [`lookup_best`](Self::lookup_best), and so are margins. `similarity` returns an `f64` from
    /// 0 to 1, or an `Option` of one as [`Domain::similarity`](crate::Domain::similarity) does; `None` and NaN count
    /// as 1. The work depends on the short list alone, not on the size of the library.
    ///
    /// Fewer than `k` come back where fewer on the list are feasible. For `k` above 4, build with more
    /// `Builder::unlike_plans`.
    ///
    /// ```
    /// # #[cfg(feature = "domains")] {
    /// use planlib::{Builder, Domain, domains::grid::{Grid, Obstacle}};
    ///
    /// let grid = Grid::depot();
    /// let library = Builder::new(&grid, |seen| grid.solve(seen)).solver_calls(50).max_regions(200).build()?.library;
    /// let seen = Obstacle { x: 58.0, y: 3.0, radius: 1.0 };
    /// let paths = library.alternatives(&seen, 3, |path| grid.cost(path, &seen), |a, b| grid.similarity(a, b))?;
    /// assert_eq!(paths.len(), 3);
    /// assert!(paths[0].length() <= paths[1].length());
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`lookup_best`](Self::lookup_best).
    pub fn alternatives<S: Into<Option<f64>>>(
        &self,
        instance: &(impl Features + ?Sized),
        k: usize,
        cost: impl FnMut(&P) -> Option<f64>,
        similarity: impl FnMut(&P, &P) -> S,
    ) -> Result<Alternatives<'_, P>, Miss> {
        self.most_unlike(self.map.locate(instance)?, Checked::AtReading, k, cost, similarity)
    }

    /// [`alternatives`](Self::alternatives) for a space with margins, with the whole short list to choose from.
    /// `cost_over` is as for [`lookup_best_over`](Self::lookup_best_over).
    ///
    /// # Errors
    /// As for [`lookup_best`](Self::lookup_best).
    pub fn alternatives_over<S: Into<Option<f64>>>(
        &self,
        instance: &(impl Features + ?Sized),
        k: usize,
        cost_over: impl FnMut(&P, &[f64], &[f64]) -> Option<f64>,
        similarity: impl FnMut(&P, &P) -> S,
    ) -> Result<Alternatives<'_, P>, Miss> {
        let list = self.map.locate(instance)?;
        self.most_unlike(list, Checked::OverMargins, k, self.over_margins(instance, cost_over), similarity)
    }

    fn most_unlike<S: Into<Option<f64>>>(
        &self,
        list: ListOffset,
        checked: Checked,
        k: usize,
        mut cost: impl FnMut(&P) -> Option<f64>,
        mut similarity: impl FnMut(&P, &P) -> S,
    ) -> Result<Alternatives<'_, P>, Miss> {
        let lists = &self.map.lists;
        let listed = lists.up_to(list, if lists.needs_proof(checked) { Group::Steady } else { Group::Unlike });
        let mut feasible = SmallVec::<[Candidate<(&P, f64)>; INLINE_LIST]>::new();
        for plan in listed.filter_map(|id| self.plan(id)) {
            let Some(cost) = cost(plan).filter(|cost| !cost.is_nan()) else { continue };
            feasible.insert(feasible.partition_point(|earlier| earlier.item.1 <= cost), Candidate::new((plan, cost)));
        }
        if feasible.is_empty() {
            return Err(lists.none_passed(list));
        }
        let picked = pick(&mut feasible, k, |a, b| similarity(a.0, b.0).into().unwrap_or(1.0), Candidate::novelty);
        Ok(picked.iter().map(|picked| picked.item.0).collect())
    }
}
