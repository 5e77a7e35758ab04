//! Lookups whose check is handed the box that the truth lies in.

use super::PlanLibrary;
use crate::runtime::{Features, Miss, PlanId, limits::MAX_AXES, lookup::short_lists::Checked};

impl<P> PlanLibrary<P> {
    /// [`lookup_best`](Self::lookup_best) for a space with margins, with the whole short list to choose from.
    ///
    /// `cost_over(plan, min, max)` gives a cost only if the plan is feasible throughout the box from `min` to `max`,
    /// which is the reading with each axis's margin around it. A box across the seam of a periodic axis comes in
    /// pieces, as it does for [`holds_over`](crate::Domain::holds_over), and the dearest piece counts.
    ///
    /// ```
    /// # #[cfg(feature = "domains")] {
    /// use planlib::{Builder, Domain, Region, domains::grid::Grid};
    ///
    /// let grid = Grid::depot().with_margin(0.05)?;
    /// let library = Builder::new(&grid, |seen| grid.solve(seen)).solver_calls(20).max_regions(100).build()?.library;
    /// let id = library.lookup_best_over(&[58.0, 3.0, 1.0], |path, min, max| {
    ///     grid.holds_over(path, &Region::new(min, max)).then(|| path.length())
    /// })?;
    /// assert!(library[id].length() > 0.0);
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`lookup_best`](Self::lookup_best).
    pub fn lookup_best_over(
        &self,
        instance: &(impl Features + ?Sized),
        cost_over: impl FnMut(&P, &[f64], &[f64]) -> Option<f64>,
    ) -> Result<PlanId, Miss> {
        let list = self.map.locate(instance)?;
        self.map.lists.best(list, Checked::OverMargins, self.by_id(self.over_margins(instance, cost_over)))
    }

    /// [`lookup_any`](Self::lookup_any) for a space with margins, with every plan to choose from. `cost_over` is as
    /// for [`lookup_best_over`](Self::lookup_best_over).
    ///
    /// # Errors
    /// As for [`lookup_any`](Self::lookup_any).
    pub fn lookup_any_over(
        &self,
        instance: &(impl Features + ?Sized),
        cost_over: impl FnMut(&P, &[f64], &[f64]) -> Option<f64>,
    ) -> Result<PlanId, Miss> {
        let list = self.map.locate(instance)?;
        self.map.lists.any(list, Checked::OverMargins, self.by_id(self.over_margins(instance, cost_over)))
    }

    /// A plan's cost over the margins around an instance that the space accepts.
    pub(super) fn over_margins(
        &self,
        instance: &(impl Features + ?Sized),
        mut cost_over: impl FnMut(&P, &[f64], &[f64]) -> Option<f64>,
    ) -> impl FnMut(&P) -> Option<f64> {
        let (space, mut min) = (self.space(), [0.0; MAX_AXES]);
        for (index, (value, axis)) in min.iter_mut().zip(space.axes()).enumerate() {
            *value = axis.wrap(instance.feature(index));
        }
        let (mut max, count) = (min, space.axes().len());
        move |plan| {
            let mut dearest = f64::NEG_INFINITY;
            let feasible = space.all_widened(0, &mut min[..count], &mut max[..count], &mut |min, max| {
                cost_over(plan, min, max)
                    .filter(|cost| !cost.is_nan())
                    .map(|cost| dearest = dearest.max(cost))
                    .is_some()
            });
            feasible.then_some(dearest)
        }
    }
}
