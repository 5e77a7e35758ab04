//! The settings that shape the library: its size, its short lists and its proofs.

use super::Builder;
use crate::Domain;

impl<D: Domain> Builder<'_, D> {
    /// A hard cap on the calls of [`cost`](Domain::cost), [`holds_over`](Domain::holds_over) and
    /// [`clearance`](Domain::clearance) together, the audit's and the spot checks' included. The library is the best
    /// that the cap allows, and always feasible. By default there is no cap.
    pub fn cost_calls(self, calls: u64) -> Self {
        self.with(|it| it.compile.cost_calls = Some(calls))
    }

    /// The most regions in the library. The default is 65,536, and anything above
    /// [`MAX_REGIONS`](crate::limits::MAX_REGIONS) means that.
    pub fn max_regions(self, regions: usize) -> Self {
        self.with(|it| it.compile.max_regions = regions)
    }

    /// The most bytes in the blob. By default there is no such limit.
    pub fn max_bytes(self, bytes: usize) -> Self {
        self.with(|it| it.compile.max_bytes = Some(bytes))
    }

    /// The loss, as a fraction of the approximator's choice at a point, that is not worth a region or a plan to
    /// avoid. The library keeps the fewest plans that a greedy cover finds to stay within it. The default is 0.
    pub fn tolerance(self, loss: f64) -> Self {
        self.with(|it| it.compile.tolerance = loss)
    }

    /// How much dearer than a region's answer a plan may be for
    /// [`lookup_keeping`](crate::PlanLibrary::lookup_keeping) to keep it, as a fraction of the answer's cost or of
    /// the median solved cost, whichever is more. The default is 0.05; 0 keeps nothing and makes the blob smaller.
    pub fn hysteresis(self, loss: f64) -> Self {
        self.with(|it| it.compile.hysteresis = loss)
    }

    /// The most plans, 1 to 16, that a region lists for [`lookup_best`](crate::PlanLibrary::lookup_best) as best
    /// somewhere within it. The default is 4.
    pub fn short_list(self, plans: usize) -> Self {
        self.with(|it| it.compile.short_list = plans)
    }

    /// The most plans, 0 to 16, that a region lists for being unlike its answer, if the domain has a
    /// [`similarity`](Domain::similarity). The default is 4; 0 makes the blob smaller.
    pub fn unlike_plans(self, plans: usize) -> Self {
        self.with(|it| it.compile.unlike_plans = plans)
    }

    /// How many points of a finite space may be costed to prove plans where `holds_over` does not. The default is
    /// 2^27. A larger space gets such proofs only in regions of up to `points / (4 * max_regions)` points.
    pub fn proof_budget(self, points: u64) -> Self {
        self.with(|it| it.compile.proof_budget = points)
    }

    /// The build fails unless `lookup` answers this share, 0 to 1, of the instances that its plans could serve.
    /// The default is a half. A library that answers nothing always fails.
    pub fn min_coverage(self, share: f64) -> Self {
        self.with(|it| it.min_coverage = Some(share))
    }

    /// Builds without proofs, for [`lookup_best`](crate::PlanLibrary::lookup_best) alone. `lookup` then always misses.
    pub fn checked_at_run_time(self) -> Self {
        self.with(|it| it.compile.proves = false)
    }
}
