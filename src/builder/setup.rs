//! What every stage of a build shares, made once the settings are checked.

use std::{collections::HashSet, time::Instant};

use super::{Budget, Builder};
use crate::{
    Axis, BuildError, Domain, Point, Space, WorldId,
    sampler::{Clock, Focus, Meter, Threads, check_plan_type, random::point_key, recorded_point},
};

pub(super) struct Setup<'a> {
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

impl<D: Domain> Builder<'_, D> {
    pub(super) fn set_up(&self, started: Instant) -> Result<Setup<'_>, BuildError> {
        let (space, world) = (self.domain.space(), self.domain.world());
        space.validate()?;
        if !world.is_valid() {
            return Err(BuildError::World);
        }
        self.check_settings()?;
        check_plan_type::<D::Plan>()?;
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
        let (focus, audit_points) = self.focus_and_audit_points(&space)?;
        let meter = Meter::new(self.compile.cost_calls, affordable, threads.computing());
        let audit_share = self.audit_calls as f64 / budget.min(payable) as f64;
        let clock = Clock::new(started, self.limits.clone(), audit_share, meter, threads.computing());
        Ok(Setup { world, space, focus, audit_points, required, budget, affordable, threads, clock })
    }

    fn required_points(&self, space: &Space) -> Result<Vec<Point>, BuildError> {
        let mut points: Vec<Point> =
            self.required.iter().map(|it| recorded_point(space, it)).collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        points.retain(|point| seen.insert(point_key(point)));
        Ok(points)
    }

    fn check_settings(&self) -> Result<(), BuildError> {
        let settings = &self.compile;
        BuildError::require(self.threads != Some(0), "threads", "at least 1")?;
        BuildError::require(self.batch_size != Some(0), "batch_size", "at least 1")?;
        BuildError::require(self.give_up_after > 0, "give_up_after", "at least 1")?;
        BuildError::require(settings.max_regions > 0, "max_regions", "at least 1")?;
        BuildError::require((1..=16).contains(&settings.short_list), "short_list", "from 1 to 16")?;
        BuildError::require(settings.unlike_plans <= 16, "unlike_plans", "from 0 to 16")?;
        let losses =
            [("tolerance", settings.tolerance), ("hysteresis", settings.hysteresis), ("audit_loss", self.audit_loss)];
        for (name, loss) in losses {
            BuildError::require((0.0..f64::INFINITY).contains(&loss), name, "finite and not negative")?;
        }
        BuildError::require((0.0..=1.0).contains(&self.required_coverage()), "min_coverage", "from 0 to 1")
    }
}

impl Budget {
    /// `size` is what a rate is a share of.
    pub(super) fn calls(self, size: f64) -> Result<usize, BuildError> {
        match self {
            Self::Calls(calls) => {
                BuildError::require(calls > 0, "solver_calls", "a budget of at least 1").map(|()| calls)
            }
            Self::SampleRate(rate) => {
                BuildError::require(rate > 0.0 && rate <= 1.0, "sample_rate", "above 0 and at most 1")?;
                Ok(((rate * size).round() as usize).max(1))
            }
        }
    }
}
