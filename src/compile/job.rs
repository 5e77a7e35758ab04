//! The problem that a compile solves: what each point should get, and what is worth paying to find that out.

use std::sync::Arc;

use super::{CompileEnd, Settings, listing::Listing, reduce, settings::DEFAULT_MAX_REGIONS};
use crate::{
    PlanId, Point, Policy, Pool, Region, Sample, Space, WorldId,
    approx::Aim,
    limits::MAX_REGIONS,
    sampler::{
        Focus, Log, Meter, Threads,
        oracle::USUAL_CALLS,
        random::{Stream, stream},
        surrogate::Basis,
        typical_cost,
    },
};

/// Solved points at which the pool's own loss is estimated, and at which the domain's habits are tried.
const TRIALS: usize = 32;
/// Work on many items is cut into this many rounds, so that little is lost with the one in which calls run out.
const ROUNDS: usize = 32;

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
}

/// A plan and the point that it was made for. A box that holds the point tries the plan.
pub(super) struct Anchor<'a> {
    pub(super) plan: PlanId,
    pub(super) point: &'a [f64],
    /// Its cost there, if the solver made it and not `repair`.
    pub(super) solved: Option<f64>,
    pub(super) is_required: bool,
}

pub(super) struct Job<'a> {
    pub(super) world: WorldId,
    pub(super) space: &'a Space,
    pub(super) focus: &'a Focus<'a>,
    pub(super) policy: &'a dyn Policy,
    pub(super) settings: Settings,
    pub(super) seed: u64,
    pub(super) samples: &'a [Sample],
    pub(super) progress: &'a (dyn Fn(f64) + Sync),
    pub(super) threads: &'a Threads,
    pub(super) meter: Arc<Meter>,
    pub(super) basis: Basis,
    /// The required ones first, and then the other solved ones.
    pub(super) anchors: Vec<Anchor<'a>>,
    /// A plan that holds everywhere, for a compile that is stopped before its first box is done.
    pub(super) fallback: Option<PlanId>,
    pub(super) listing: Option<Listing>,
    /// With a tolerance, the few plans that serve nearly every point within it. They are in order of id.
    pub(super) preferred: Option<Vec<PlanId>>,
    /// The calls that the search means to spend.
    pub(super) pace: f64,
    /// A miss has at least this regret, so that it counts even where plans cost nothing.
    pub(super) typical_cost: f64,
    /// About what the pool's best plan loses to the solver's. No split wins that back.
    pub(super) pool_loss: f64,
    /// Whether `repair` has helped, and so is worth trying again.
    pub(super) repair_has_helped: bool,
    /// Each new plan needs a surrogate, unless costs are fixed. With few calls, more regions gain more.
    can_afford_repair: bool,
    /// Whether `holds_over` has been seen to say yes.
    pub(super) has_holds_over: bool,
    /// Whether clearances stand in for calls at a box's probes.
    pub(super) gauges: bool,
}

impl<'a> Job<'a> {
    pub(super) fn new(inputs: &Inputs<'a>, pool: Pool<'_>, threads: &'a Threads) -> Self {
        let &Inputs { world, space, focus, policy, settings, seed, log, required, progress } = inputs;
        let solved = log.samples.iter().filter_map(|Sample { point, outcome }| {
            let (plan, cost) = outcome.priced()?;
            Some(Anchor { plan, point, solved: Some(cost), is_required: required.contains(point) })
        });
        let repaired =
            log.repaired.iter().map(|(plan, point)| Anchor { plan: *plan, point, solved: None, is_required: false });
        let mut anchors: Vec<Anchor<'_>> = solved.chain(repaired).collect();
        anchors.sort_by_key(|anchor| !anchor.is_required);
        let max_regions = settings.max_regions.min(MAX_REGIONS);
        let usual_calls = USUAL_CALLS * max_regions.div_ceil(DEFAULT_MAX_REGIONS) as u64;
        let meter = Arc::clone(&pool.oracle().meter);
        meter.release(1.0);
        let calls_left = meter.calls_left();
        let mut job = Self {
            world,
            space,
            focus,
            policy,
            settings: Settings { max_regions, ..settings.clone() },
            seed,
            samples: &log.samples,
            progress,
            threads,
            basis: Basis::new(space),
            typical_cost: typical_cost(anchors.iter().filter_map(|anchor| anchor.solved)),
            anchors,
            fallback: None,
            listing: None,
            preferred: None,
            pace: calls_left.min(usual_calls) as f64,
            meter,
            pool_loss: 0.0,
            repair_has_helped: policy.aim() == Aim::CheapestWithRepair && !log.repaired.is_empty(),
            can_afford_repair: calls_left >= USUAL_CALLS / 2 || pool.has_fixed_costs(),
            has_holds_over: false,
            gauges: false,
        };
        job.meter.release(0.5);
        let first = job.anchors.first().filter(|_| settings.proves).map(|anchor| anchor.plan);
        job.fallback = first.filter(|&plan| pool.holds_everywhere(plan));
        job.listing = Listing::new(&job, pool);
        job.meter.release(0.25);
        job.try_domain(pool);
        if job.repairs(pool) {
            // The pool goes on improving, and each new plan needs a surrogate.
            job.pace = calls_left.min(4 * usual_calls) as f64;
        }
        job.pool_loss = if job.is_exact() || job.repairs(pool) { 0.0 } else { job.estimate_pool_loss(pool) };
        job.preferred = (settings.tolerance > 0.0).then(|| reduce::cover(&job, pool));
        job
    }

    /// Lets the oracle see whether costs depend on the instance, and whether `holds_over` adds to a clearance.
    fn try_domain(&mut self, pool: Pool<'_>) {
        let (mut rng, anchors) = (stream(self.seed, Stream::Trials), self.anchors.iter().take(TRIALS));
        let is_accepted = |it: &Anchor<'_>| pool.holds_over(it.plan, &Region::new(it.point, it.point));
        self.has_holds_over = anchors.clone().any(is_accepted);
        if pool.oracle().slopes().is_some() && !self.has_holds_over {
            pool.oracle().give_up_on_holds_over();
            self.gauges = self.settings.proves && !self.is_exact();
        }
        let mut feasible = Vec::from_iter(anchors.clone().map(|it| (it.plan, Point::from(it.point))));
        for &Anchor { plan, .. } in anchors.cycle().take(4 * TRIALS) {
            let point = self.focus.draw(self.space, &mut rng);
            feasible.extend(pool.cost(plan, &point).map(|_| (plan, point)));
        }
        let has_cliffs = feasible.len() < self.anchors.len().min(TRIALS) + 4 * TRIALS;
        if self.has_holds_over && has_cliffs && !self.is_exact() {
            pool.oracle().find_cost_only_axes(pool.0, &feasible);
        }
    }

    /// The median of what the latest solved points would lose had they not been solved. The mean would flatter the
    /// solver, which an approximator aims at the worst points.
    fn estimate_pool_loss(&self, pool: Pool<'_>) -> f64 {
        let solved: Vec<_> = self.anchors.iter().filter_map(|it| Some((it, it.solved?))).collect();
        let affordable = (self.pace / 64.0) as usize / pool.len().max(1);
        let latest = &solved[solved.len().saturating_sub(TRIALS.min(affordable))..];
        let mut losses = self.in_rounds(pool, latest, |&(anchor, cost)| {
            let was_found_twice = solved.iter().filter(|(other, _)| other.plan == anchor.plan).count() > 1;
            let others: Vec<PlanId> = pool.ids().filter(|&plan| plan != anchor.plan).collect();
            let next_best = (!was_found_twice).then(|| pool.cheapest_among(&others, anchor.point)).flatten();
            next_best.map_or(0.0, |(_, next_best)| (next_best - cost).clamp(0.0, self.typical_cost))
        });
        losses.sort_by(f64::total_cmp);
        losses.get(losses.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
    }

    /// Why work has been refused.
    pub(super) fn limit_reached(&self) -> CompileEnd {
        if self.meter.is_late() { CompileEnd::Stopped } else { CompileEnd::CallLimit }
    }

    /// Does `work` for as many of the items, from the first on, as the calls and the time allow.
    pub(super) fn in_rounds<T: Sync, R: Send>(
        &self,
        pool: Pool<'_>,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let rounds = items.chunks(items.len().div_ceil(ROUNDS).max(2)).take_while(|_| !self.meter.is_late());
        rounds.map_while(|round| pool.round(self.threads, round, &work)).flatten().collect()
    }

    /// Whether boxes get repaired plans. Sampling has already tried repair all over a space with few points.
    pub(super) fn repairs(&self, pool: Pool<'_>) -> bool {
        let is_small =
            self.space.point_count().is_some_and(|count| count.saturating_mul(pool.len() as u128) <= 1 << 27);
        self.repair_has_helped && self.can_afford_repair && !self.is_exact() && !is_small
    }

    /// Whether every cost is asked for. Surrogates can tell which plan is cheapest, but not which one a policy wants.
    pub(super) fn is_exact(&self) -> bool {
        self.listing.is_some() || self.policy.aim() == Aim::OwnChoice
    }

    /// The plan that a point should get, or `None` if that is whichever candidate is cheapest.
    pub(super) fn choice(&self, pool: Pool<'_>, point: &[f64]) -> Option<PlanId> {
        match &self.listing {
            Some(listing) => listing.at(point),
            None if self.policy.aim() != Aim::OwnChoice => None,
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
