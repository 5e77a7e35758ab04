//! The default approximator: it calls the solver where the pool is probably worst.

mod batch;
mod calibration;
mod evidence;
mod growth;
mod incumbents;
mod sites;

use std::collections::HashMap;

use super::{Aim, Approximator, Policy};
use crate::{BuildError, Outcome, PlanId, Pool, Sampler};
use calibration::{Calibration, Gain};
use evidence::Evidence;
use growth::Growth;
use incumbents::Incumbents;
use sites::Sites;

const MAX_SITES: usize = 8192;
const MIN_SITES: usize = 64;
/// About how often a search calls `cost` for each site.
const CALLS_PER_SITE: u64 = 24;
/// Until the first plan, for each call in a batch.
const SITES_PER_FIRST_CALL: usize = 128;
/// Each of the solver's plans is tried at one site in this many, wherever they are.
const SITES_PER_FAR_SEED: usize = 128;

/// Gives each point the cheapest plan of the pool, and spends solver calls where that pool is probably worst.
///
/// It watches some thousands of points that stand for the space, so its work does not grow with the space. It costs a
/// plan only in and around the patches where that plan wins, and watches fewer points if calls of `cost` are limited.
///
/// 1. Points where no plan is feasible come first. About one call in seven may find that no plan exists, and more only
///    while such points pay far better than others.
/// 2. A few calls go to the domain's [`landmarks`](crate::Domain::landmarks) and, if plans can be infeasible, to corners
///    of the space.
/// 3. Elsewhere it estimates each point's regret from the solved points nearby, and calls where most regret would go.
///    How far each sign of regret can be trusted on this domain is learnt from what earlier calls gained.
/// 4. Between batches, [`Domain::repair`](crate::Domain::repair) grows the pool at no cost in solver calls. If that ever
///    helps, compile goes on repairing in the regions that it makes.
///
/// It learns between batches, which start small. To keep many threads busy, set
/// [`Builder::batch_size`](crate::Builder::batch_size).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Adaptive {}

impl Approximator for Adaptive {
    fn name(&self) -> &str {
        "Adaptive"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        // Under a time limit, the calls that are left are known only once a plan has been costed.
        let mut search = Search::new(sampler.batch_size().saturating_mul(SITES_PER_FIRST_CALL), sampler);
        while sampler.pool().is_empty() && search.step(sampler)? {}
        let affordable = sampler.pool().calls_left() / CALLS_PER_SITE;
        let mut search = Search::new(affordable.try_into().unwrap_or(usize::MAX), sampler);
        while search.step(sampler)? {}
        sampler.solve_random(sampler.remaining())?;
        Ok(Box::new(CheapestWithRepair))
    }
}

/// A call that the search asked for.
struct Call {
    reason: batch::Reason,
    outcome: Outcome,
    /// What its point cost until then.
    cost_before: f64,
}

struct Search<'a> {
    sites: Sites<'a>,
    incumbents: Incumbents,
    evidence: Evidence,
    calibration: Calibration,
    growth: Growth,
    last_batch: Vec<Call>,
    samples_seen: usize,
}

impl<'a> Search<'a> {
    fn new(sites: usize, sampler: &mut Sampler<'a>) -> Self {
        let sites = Sites::new(sites.clamp(MIN_SITES, MAX_SITES), sampler);
        let (incumbents, evidence) = (Incumbents::new(&sites, sampler.rng()), Evidence::new(&sites));
        let (calibration, growth) = (Calibration::new(sites.landmarks.len()), Growth::new(&sites, sampler));
        Self { sites, incumbents, evidence, calibration, growth, last_batch: Vec::new(), samples_seen: 0 }
    }

    /// Learns from the last batch and solves the next. `false` once the budget is spent or no site is worth a call.
    fn step(&mut self, sampler: &mut Sampler<'_>) -> Result<bool, BuildError> {
        if sampler.is_stopped() {
            return Ok(false);
        }
        let gains = self.learn(sampler);
        self.calibrate(gains);
        let Self { sites, incumbents, evidence, calibration, growth, .. } = self;
        growth.repair(sites, incumbents, evidence, sampler)?;
        if sampler.remaining() == 0 {
            return Ok(false);
        }
        evidence.price(incumbents, sampler);
        let prospects = evidence.prospects(sites, incumbents);
        let picks = batch::pick(sites, &prospects, calibration, incumbents.has_cliffs, sampler);
        let outcomes = sampler.solve(&Vec::from_iter(picks.iter().map(|&(site, _)| &sites.points[site])))?;
        let call = |((site, reason), outcome)| Call { reason, outcome, cost_before: incumbents.cost(site) };
        self.last_batch = picks.into_iter().zip(outcomes).map(call).collect();
        Ok(sampler.samples().len() > self.samples_seen)
    }

    /// Takes in all new samples, whoever asked for them, and returns the loss that each of their plans took away.
    fn learn(&mut self, sampler: &Sampler<'_>) -> HashMap<PlanId, f64> {
        let Self { sites, incumbents, evidence, .. } = self;
        let nearest = |distances: &[f32]| sites.all().min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        let (mut seeds, far) = (Vec::new(), sites.points.len().div_ceil(SITES_PER_FAR_SEED));
        if incumbents.best.iter().all(Option::is_none) {
            seeds.extend(sampler.pool().ids().take(1).flat_map(|first| sites.all().map(move |site| (first, site))));
            // So far these can only be a warm start's plans.
            for (plan, home) in &sampler.log.repaired {
                let near = nearest(&sites.distances(home));
                seeds.extend(near.into_iter().flat_map(|near| incumbents.seeds((*plan, f64::MIN), near, 1)));
            }
        }
        for sample in &sampler.samples()[self.samples_seen..] {
            let distances = sites.distances(&sample.point);
            evidence.add(sample, &distances);
            if let Some((priced, near)) = sample.outcome.priced().zip(nearest(&distances)) {
                seeds.extend(incumbents.seeds(priced, near, far));
            }
        }
        self.samples_seen = sampler.samples().len();
        incumbents.flood(seeds, sites, sampler)
    }

    fn calibrate(&mut self, mut gains: HashMap<PlanId, f64>) {
        let unit = self.evidence.typical_cost();
        for Call { reason, outcome, cost_before } in
            self.last_batch.drain(..).filter(|it| it.outcome != Outcome::NotCalled)
        {
            let gain = |(plan, cost)| Gain::new(gains.remove(&plan).unwrap_or(0.0), cost_before - cost, unit);
            self.calibration.record(reason, outcome.priced().map(gain));
        }
        self.calibration.refit();
    }
}

struct CheapestWithRepair;

impl Policy for CheapestWithRepair {
    fn choose(&self, point: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
        pool.cheapest(point)
    }

    fn aim(&self) -> Aim {
        Aim::CheapestWithRepair
    }
}
