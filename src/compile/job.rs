//! What every step of a compile shares.

use super::{choices::Choices, reduce};
use crate::{
    PlanId, Point, Policy, Pool, Region, Sample, Space, WorldId,
    approx::Aim,
    limits::MAX_REGIONS,
    runtime::space::CellBox,
    sampler::{Focus, Log, Threads, typical_cost},
};

pub(crate) const DEFAULT_MAX_REGIONS: usize = 1 << 16;

/// How many points to try the whole pool at, between looks at the clock.
pub(super) fn points_per_round(pool: Pool<'_>) -> usize {
    const COST_CALLS: usize = 1 << 16;
    COST_CALLS.div_ceil(pool.len().max(1))
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) cost_calls: Option<u64>,
    pub(crate) max_regions: usize,
    pub(crate) max_bytes: Option<usize>,
    pub(crate) tolerance: f64,
    pub(crate) hysteresis: f64,
    /// Plans that `lookup_best` costs in a region, its answer included.
    pub(crate) short_list: usize,
    /// Plans that a region lists for being unlike its answer.
    pub(crate) unlike_plans: usize,
    /// Points that may be costed to prove plans feasible.
    pub(crate) proof_budget: u64,
    /// `false` for a library that is checked at run time.
    pub(crate) proves: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cost_calls: None,
            max_regions: DEFAULT_MAX_REGIONS,
            max_bytes: None,
            tolerance: 0.0,
            hysteresis: 0.05,
            short_list: 4,
            unlike_plans: 4,
            proof_budget: 1 << 27,
            proves: true,
        }
    }
}

/// A plan and the point that it was made for. A box that holds the point always tries the plan.
pub(super) struct Anchor<'a> {
    pub(super) plan: PlanId,
    pub(super) point: &'a [f64],
    /// Whether the solver made it, and not `repair`.
    pub(super) solved: bool,
}

pub(super) struct Job<'a> {
    pub(super) world: WorldId,
    pub(super) space: &'a Space,
    pub(super) focus: &'a Focus<'a>,
    pub(super) policy: &'a dyn Policy,
    pub(super) settings: Settings,
    pub(super) seed: u64,
    pub(super) is_late: &'a (dyn Fn() -> bool + Sync),
    pub(super) samples: &'a [Sample],
    pub(super) anchors: Vec<Anchor<'a>>,
    pub(super) choices: Option<Choices>,
    /// With a tolerance, the few plans that serve nearly every point within it. They are in order of id.
    pub(super) preferred: Option<Vec<PlanId>>,
    pub(super) finite: bool,
    /// Infinite if an axis is real.
    pub(super) point_count: f64,
    /// A miss has at least this regret, so that it counts even where plans cost nothing.
    pub(super) typical_cost: f64,
}

/// What a build hands to compile, beside its plans.
pub(crate) struct Inputs<'a> {
    pub(crate) world: WorldId,
    pub(crate) space: &'a Space,
    pub(crate) focus: &'a Focus<'a>,
    pub(crate) policy: &'a dyn Policy,
    pub(crate) settings: &'a Settings,
    pub(crate) seed: u64,
    pub(crate) log: &'a Log,
    /// Solved points whose answers must be as good as the solver's.
    pub(crate) required: &'a [Point],
    /// Is told the share of compile that is done.
    pub(crate) progress: &'a (dyn Fn(f64) + Sync),
    /// Whether the time for compiling is up.
    pub(crate) is_late: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Job<'a> {
    pub(super) fn new(inputs: &Inputs<'a>, pool: Pool<'_>, threads: &Threads) -> Self {
        let &Inputs { world, space, focus, policy, settings, seed, log, is_late, .. } = inputs;
        let solved = log.samples.iter().filter_map(|sample| Some((sample.outcome.priced()?, &sample.point)));
        let mut job = Self {
            world,
            space,
            focus,
            policy,
            settings: Settings { max_regions: settings.max_regions.min(MAX_REGIONS), ..settings.clone() },
            seed,
            is_late,
            samples: &log.samples,
            anchors: Vec::new(),
            choices: None,
            preferred: None,
            finite: space.is_finite(),
            point_count: space.point_count().map_or(f64::INFINITY, |count| count as f64),
            typical_cost: typical_cost(solved.clone().map(|((_, cost), _)| cost)),
        };
        job.choices = Choices::list(&job, pool, threads);
        if job.choices.is_none() {
            let repaired = log.repaired.iter().map(|(plan, point)| Anchor { plan: *plan, point, solved: false });
            job.anchors =
                solved.map(|((plan, _), point)| Anchor { plan, point, solved: true }).chain(repaired).collect();
        }
        job.preferred = (settings.tolerance > 0.0).then(|| reduce::cover(&job, pool, threads));
        job
    }

    /// The part of a region within the axes' own ranges. Proofs reach on to the ends as `f32` rounds them, but a
    /// domain is never asked for an instance out there.
    pub(super) fn probed_part(&self, region: &Region) -> Region {
        let (min, max) = (self.space.axes().iter().zip(region.min()).zip(region.max()))
            .map(|((axis, min), max)| (min.max(*axis.range().start()), max.min(*axis.range().end())))
            .unzip();
        Region { min, max }
    }

    /// The point of the space that is nearest to a box's middle.
    pub(super) fn centre(&self, cells: &CellBox) -> Point {
        let Region { min, max } = self.probed_part(&self.space.region(cells));
        let middles = self.space.axes().iter().zip(min.iter().zip(max).map(|(min, max)| min.midpoint(max)));
        middles.map(|(axis, middle)| if axis.value_count().is_some() { middle.floor() } else { middle }).collect()
    }

    /// Whether boxes get repaired plans. A listed space has its choices already.
    pub(super) fn repairs(&self) -> bool {
        self.policy.aim() == Aim::CheapestWithRepair && self.choices.is_none()
    }

    pub(super) fn wants_cheapest(&self) -> bool {
        self.policy.aim() != Aim::OwnChoice
    }

    /// The plan that a point should get, or `None` if that is whichever candidate is cheapest.
    pub(super) fn choice(&self, pool: Pool<'_>, point: &[f64]) -> Option<PlanId> {
        match &self.choices {
            Some(choices) => choices.at(point),
            None if self.wants_cheapest() => None,
            None => self.policy.choose(point, &pool).filter(|plan| plan.index() < pool.len()),
        }
    }

    /// How far a cost is from the target's, beyond what the tolerance allows.
    pub(super) fn excess(&self, cost: f64, target_cost: f64) -> f64 {
        ((cost - target_cost).abs() - self.settings.tolerance * target_cost.abs()).max(0.0)
    }

    pub(super) fn is_preferred(&self, plan: PlanId) -> bool {
        self.preferred.as_ref().is_none_or(|preferred| preferred.binary_search(&plan).is_ok())
    }
}
