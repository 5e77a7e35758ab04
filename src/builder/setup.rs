//! What every stage of a build shares, made once the settings are checked.

use std::time::Instant;

use super::Settings;
use crate::{
    Axis, BuildError, Point, Space, WorldId,
    sampler::{Clock, Focus, Meter, Threads},
};

pub(super) struct Setup<'a> {
    pub(super) settings: &'a Settings<'a>,
    pub(super) world: WorldId,
    pub(super) space: Space,
    pub(super) focus: Focus<'a>,
    pub(super) audit_points: Vec<Point>,
    /// The distinct points of `solve_at`.
    pub(super) required: Vec<Point>,
    /// The most solver calls, the audit's included.
    pub(super) budget: usize,
    /// Those of them that the space has points for, and whose plans `cost_calls` can pay to check.
    pub(super) affordable: usize,
    pub(super) threads: Threads,
    pub(super) clock: Clock,
}

impl Settings<'_> {
    pub(super) fn set_up(
        &self,
        world: WorldId,
        space: Space,
        landmarks: &dyn Fn() -> Vec<Vec<f64>>,
        started: Instant,
    ) -> Result<Setup<'_>, BuildError> {
        space.validate()?;
        if !world.is_valid() {
            return Err(BuildError::World);
        }
        self.check()?;
        let needs_instances = space.axes().iter().any(Axis::is_open) || self.audit_latest.is_some();
        BuildError::require(!needs_instances, "instances", "given for an open axis, and for audit_latest")?;
        let budget = self.budget.calls(space.point_count().map_or(space.cell_count(), |count| count as f64))?;
        BuildError::require(self.audit_calls < budget, "audit", &format!("fewer calls than the budget of {budget}"))?;
        let required = self.required_points(&space)?;
        let needed = required.len().max(1) + self.audit_calls;
        let enough = format!("at least {needed}, for the points of solve_at and the audit");
        BuildError::require(needed <= budget, "solver_calls", &enough)?;
        let payable = self.compile.cost_calls.map_or(usize::MAX, Meter::solver_calls_within);
        BuildError::require(
            needed <= payable,
            "cost_calls",
            &format!("more, to check the plans of {needed} solver calls"),
        )?;
        let points = space.point_count().and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX);
        let affordable = budget.min(payable).min(points.saturating_add(self.audit_calls));

        let threads = Threads::hosted(self.threads, self.interpreter.as_deref())?;
        let (focus, audit_points) = self.focus_and_audit_points(&space, landmarks)?;
        let meter = Meter::new(self.compile.cost_calls, affordable, threads.computing());
        let audit_share = self.audit_calls as f64 / budget.min(payable) as f64;
        let clock = Clock::new(started, self.limits.clone(), audit_share, meter, threads.computing());
        Ok(Setup { settings: self, world, space, focus, audit_points, required, budget, affordable, threads, clock })
    }
}
