//! The default approximator: it calls the solver where the pool is probably worst.

mod batch;
mod calibration;
mod census;
mod evidence;
mod growth;
mod incumbents;
mod sites;

use super::{Aim, Approximator, Policy};
use crate::{BuildError, Outcome, PlanId, Pool, Sampler};
use batch::Reason;
use calibration::Calibration;
use evidence::{Evidence, bounded};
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
/// It watches some thousands of points that stand for the space, and fewer if calls of `cost` are limited. It costs a
/// plan only in and around the patches where that plan wins. Each batch of calls goes, in this order, to:
///
/// 1. points where no plan is feasible, while few such calls find that none exists or the rest pay very well;
/// 2. a few of the domain's [`landmarks`](crate::Domain::landmarks) and, if plans can be infeasible, of the corners;
/// 3. the points where most regret would go, as estimated from the solved points nearby.
///
/// On a small finite space whose plans have fixed costs, it looks at every point once those calls find nothing new.
///
/// Between batches, [`Domain::repair`](crate::Domain::repair) grows the pool at no cost in solver calls.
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
        while sampler.pool().is_empty() && search.learn_and_call(sampler)? {}
        let affordable = sampler.pool().calls_left() / CALLS_PER_SITE;
        let mut search = Search::new(affordable.try_into().unwrap_or(usize::MAX), sampler);
        let (mut awaits_census, mut goes_on) = (true, true);
        while goes_on {
            goes_on = search.learn_and_call(sampler)?;
            if awaits_census && search.incumbents.has_cliffs && census::is_due(sampler, goes_on) {
                awaits_census = false;
                census::finish(sampler)?;
            }
        }
        sampler.solve_random(sampler.remaining())?;
        Ok(Box::new(CheapestWithRepair))
    }
}

struct Search<'a> {
    sites: Sites<'a>,
    incumbents: Incumbents,
    evidence: Evidence,
    calibration: Calibration,
    growth: Growth,
    last_batch: Vec<(Reason, Outcome)>,
    samples_seen: usize,
}

impl<'a> Search<'a> {
    fn new(sites: usize, sampler: &mut Sampler<'a>) -> Self {
        let sites = Sites::new(sites.clamp(MIN_SITES, MAX_SITES), sampler);
        let (incumbents, evidence) = (Incumbents::new(&sites, sampler.rng()), Evidence::new(&sites));
        let (calibration, growth) = (Calibration::new(sites.landmarks.len()), Growth::new(&sites, sampler));
        Self { sites, incumbents, evidence, calibration, growth, last_batch: Vec::new(), samples_seen: 0 }
    }

    /// `false` once the budget is spent or no site is worth a call.
    fn learn_and_call(&mut self, sampler: &mut Sampler<'_>) -> Result<bool, BuildError> {
        self.learn(sampler)?;
        if sampler.remaining() > 0 {
            let prospects = self.evidence.prospects(&self.sites, &self.incumbents, sampler);
            let picks = batch::pick(&self.sites, &prospects, &self.calibration, &self.incumbents, sampler);
            let outcomes = sampler.solve(&Vec::from_iter(picks.iter().map(|&(site, _)| &self.sites.points[site])))?;
            self.last_batch = picks.into_iter().map(|(_, reason)| reason).zip(outcomes).collect();
        }
        Ok(sampler.samples().len() > self.samples_seen && !sampler.is_stopped())
    }

    /// Takes in all new samples, whoever asked for them.
    fn learn(&mut self, sampler: &mut Sampler<'_>) -> Result<(), BuildError> {
        let Self { sites, incumbents, evidence, calibration, growth, .. } = self;
        let nearest = |distances: &[f32]| sites.all().min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        let per_seed = if incumbents.asks_everywhere(sampler.pool()) { 1 } else { SITES_PER_FAR_SEED };
        let (mut seeds, far) = (Vec::new(), sites.points.len().div_ceil(per_seed));
        if incumbents.best.iter().all(Option::is_none) {
            seeds.extend(sampler.pool().ids().take(1).flat_map(|first| sites.all().map(move |site| (first, site))));
            // So far these can only be a warm start's plans.
            for (plan, home) in &sampler.log.repaired {
                let near = nearest(&sites.distances(home));
                seeds.extend(near.into_iter().flat_map(|near| incumbents.seeds((*plan, f64::MIN), near, 0)));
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
        let (mut gains, unit) = (incumbents.flood(seeds, sites, sampler), evidence.typical_cost());
        for (reason, outcome) in self.last_batch.drain(..).filter(|(_, outcome)| *outcome != Outcome::NotCalled) {
            calibration.record(reason, outcome.plan().map(|plan| bounded(gains.remove(&plan).unwrap_or(0.0) / unit)));
        }
        calibration.refit();
        growth.repair(sites, incumbents, evidence, sampler)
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
