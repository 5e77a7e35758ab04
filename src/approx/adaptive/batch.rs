//! Picks the calls of a batch, one by one, where most loss would go.

use rand::RngExt;
use std::{array::from_fn, cmp::Reverse, collections::BinaryHeap};
use wide::f32x8;

use super::{
    calibration::Calibration,
    evidence::{NEAREST, Prospect, Signs},
    incumbents::Incumbents,
    sites::{LANES, Site, Sites, in_lanes},
};
use crate::{Sampler, sampler::Tally};

/// Sites that are tried for a batch, and for each call in it.
const CANDIDATES_PER_BATCH: usize = 64;
const CANDIDATES_PER_CALL: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Reason {
    Miss,
    Landmark,
    /// Signs of regret lie between solved points, so they never lead to a plan that is feasible only at an extreme.
    Corner,
    /// With what each sign promised.
    Regret(Signs),
}

/// The next batch, which is empty only when nothing is left to hope for at any site. A batch that the budget cuts short
/// is the start of the whole one, so that a larger budget makes the same calls first.
pub(super) fn pick(
    sites: &Sites<'_>,
    prospects: &[Prospect],
    calibration: &Calibration,
    incumbents: &Incumbents,
    sampler: &mut Sampler<'_>,
) -> Vec<(Site, Reason)> {
    let (size, calls) = (sampler.batch_size().min(sampler.remaining()), sampler.samples().len());
    // With more axes few sites lie near any call, so it must count for farther ones, unless a cliff may lie between.
    let fewer = if incumbents.has_hidden_cliffs(sampler.pool()) { 0 } else { sites.space.axes().len().ilog2() };
    let (reach, squarings) = (in_lanes(prospects.iter().map(|it| it.reach)), 4u32.saturating_sub(fewer).max(1));
    let mut batch = Batch { sites, reach, squarings, picks: Vec::new(), size };
    let stakes =
        |stake: &dyn Fn(&Prospect) -> f32| in_lanes(prospects.iter().map(|it| stake(it) / it.reach.max(NEAREST)));
    let (hopes, regrets) = (stakes(&|it| it.hope), stakes(&|it| calibration.regret(&it.signs)));
    let signs: [_; 4] = from_fn(|sign| stakes(&|it| it.signs[sign]));

    // Calls at misses are taken to be barren three times as often as all calls have been.
    let barren = 3.0 * (Tally::of_samples(sampler.samples()).unsolvable + 1) as f32 / (calls + 1) as f32;
    let misses = batch.candidates(&hopes, sampler);
    batch.extend(&misses, &hopes, calibration.misses.tries / barren.min(1.0), sampler, |_, _| Reason::Miss);
    let landmarks = calibration.landmarks.tries.min(sampler.batch_size() as f32 / 2.0);
    batch.extend(&sites.landmarks, &regrets, landmarks, sampler, |_, _| Reason::Landmark);
    let corner =
        Vec::from_iter(sites.corners.iter().copied().find(|&site| incumbents.has_cliffs && batch.is_open(site)));
    batch.extend(&corner, &regrets, calibration.corners.tries, sampler, |_, _| Reason::Corner);
    let promise = |batch: &Batch<'_>, site| Reason::Regret(signs.each_ref().map(|stakes| batch.gain(site, stakes)));
    batch.extend(&batch.candidates(&regrets, sampler), &regrets, f32::MAX, sampler, promise);
    batch.extend(&misses, &hopes, f32::MAX, sampler, |_, _| Reason::Miss);
    batch.picks
}

/// What is at stake at a site is given for each unit of its reach, and so shrinks as calls are picked near it.
struct Batch<'a> {
    sites: &'a Sites<'a>,
    reach: Vec<f32x8>,
    squarings: u32,
    picks: Vec<(Site, Reason)>,
    size: usize,
}

impl Batch<'_> {
    fn is_open(&self, site: Site) -> bool {
        self.reach[site / LANES].to_array()[site % LANES] > 0.0
    }

    /// Picks up to `count` more by lazy greedy search: a pick only lowers the other candidates' gains, so only the
    /// leader's needs to be taken again.
    fn extend(
        &mut self,
        candidates: &[Site],
        stakes: &[f32x8],
        count: f32,
        sampler: &Sampler<'_>,
        reason: impl Fn(&Self, Site) -> Reason,
    ) {
        let size = self.size.min(self.picks.len().saturating_add(count.ceil() as usize));
        if self.picks.len() == size {
            return;
        }
        // Gains are not negative, so their bits order as they do.
        let entry = |batch: &Self, site| (batch.gain(site, stakes).to_bits(), Reverse(site), batch.picks.len());
        let mut queue = BinaryHeap::from(sampler.map(candidates, |&site| entry(self, site)));
        while self.picks.len() < size
            && let Some((_, Reverse(site), as_of)) = queue.pop()
        {
            if as_of < self.picks.len() {
                queue.push(entry(self, site));
            } else if self.is_open(site) {
                self.picks.push((site, reason(self, site)));
                let distances = self.sites.distances_in_lanes(&self.sites.points[site]);
                self.reach.iter_mut().zip(distances).for_each(|(reach, to)| *reach = reach.fast_min(to));
            }
        }
    }

    /// Sites drawn in proportion to what is at stake, by systematic sampling.
    fn candidates(&self, stakes: &[f32x8], sampler: &mut Sampler<'_>) -> Vec<Site> {
        let stakes = stakes.iter().zip(&self.reach).flat_map(|(&stake, &reach)| (stake * reach).to_array());
        let count = CANDIDATES_PER_BATCH + CANDIDATES_PER_CALL * sampler.batch_size().min(self.sites.points.len());
        let step = stakes.clone().map(f64::from).sum::<f64>() / count as f64;
        let mut to_next = step * sampler.rng().random::<f64>();
        let is_drawn = |&(_, stake): &(Site, f32)| {
            let left = to_next - f64::from(stake);
            to_next = left.rem_euclid(step);
            left < 0.0
        };
        stakes.enumerate().filter(is_drawn).map(|(site, _)| site).collect()
    }

    /// How much of all the stakes a call at the site would take: of each, (1 - distance / reach) to some power.
    fn gain(&self, site: Site, stakes: &[f32x8]) -> f32 {
        let mut sum = f32x8::ZERO;
        let distances = self.sites.distances_in_lanes(&self.sites.points[site]);
        for ((distance, &stake), &reach) in distances.zip(stakes).zip(&self.reach) {
            if distance.simd_lt(reach).any() {
                let nearness = (reach - distance).fast_max(f32x8::ZERO) / reach.fast_max(f32x8::splat(NEAREST));
                sum += stake * reach * (0..self.squarings).fold(nearness, |power, _| power * power);
            }
        }
        sum.to_array().iter().sum()
    }
}
