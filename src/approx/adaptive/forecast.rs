//! Picks the calls of a batch, one by one, where most regret would go.

use rand::RngExt;
use std::{cmp::Reverse, collections::BinaryHeap};
use wide::f32x8;

use super::{
    calibration::{Calibration, Promise},
    field::{Field, Site},
    metric::Lanes,
    signs::{SIGN_COUNT, SignReader, Signs},
    vicinity::{Surroundings, Vicinity},
};
use crate::{Pool, Sampler};

/// Sites that are tried for a batch, and for each call in it.
const CANDIDATES_PER_BATCH: usize = 80;
const CANDIDATES_PER_CALL: usize = 8;
/// A call is expected to take (1 - distance / reach) to the power 2^this off a point's regret.
const FALLOFF_SQUARINGS: usize = 4;
const LEAST_REACH: f32 = 1e-20;

pub(super) struct Pick {
    pub(super) site: Site,
    pub(super) reason: Reason,
}

#[derive(Clone, Copy)]
pub(super) enum Reason {
    Miss,
    /// Signs of regret lie between solved points, so they never lead to a plan that is feasible only at an extreme.
    Corner,
    Regret(Promise),
}

/// What is left to gain at each site, given the calls made and those picked so far.
pub(super) struct Forecast<'a> {
    field: &'a Field,
    signs: Vec<Signs>,
    unit: f64,
    /// At a site without a plan, how much a call may be hoped to bring.
    hopes: Vec<f32>,
    /// A call helps a site only from nearer than this, where an earlier call has not told as much already.
    reach: Vec<f32>,
    /// Those not yet called, if the domain has cliffs.
    corners: Vec<Site>,
}

impl<'a> Forecast<'a> {
    pub(super) fn new(field: &'a Field, vicinity: &mut Vicinity, pool: Pool<'_>) -> Self {
        let around = || field.sites().zip(&vicinity.around);
        let reach = around().map(|(_, here)| here.to_fitting.min(here.to_barren).max(LEAST_REACH)).collect();
        let hopes = around().map(|(site, here)| hope(field, site, here)).collect();
        let mut corners = field.corners.clone();
        corners.retain(|&site| vicinity.has_cliffs && !vicinity.around[site].called);
        let mut reader = SignReader::new(field, vicinity, pool);
        let (mut signs, unit): (Vec<Signs>, f64) =
            (field.sites().map(|site| reader.read(site)).collect(), reader.typical_cost);
        signs.iter_mut().zip(&vicinity.around).filter(|(_, here)| here.called).for_each(|(signs, _)| signs.fill(0.0));
        Self { field, signs, unit, hopes, reach, corners }
    }

    /// The next batch, which is empty only when nothing is left to hope for at any site. A batch that the budget cuts
    /// short is the start of the whole one, so that a larger budget makes the same calls first.
    pub(super) fn pick(mut self, calibration: &Calibration, sampler: &mut Sampler<'_>) -> Vec<Pick> {
        let (size, calls) = (sampler.batch_size().min(sampler.remaining()), sampler.samples().len());
        let mut picks = Vec::new();
        let hope = |forecast: &Self, site: Site| forecast.hopes[site];
        let regret = |forecast: &Self, site: Site| calibration.regret(&forecast.signs[site]);
        self.pick_by(hope, size.min(calibration.misses.allowance(calls)), &mut picks, sampler);
        let corner_is_due = picks.len() < size && calibration.corners.allowance(calls) > 0;
        let unpicked = |site: &Site| corner_is_due && picks.iter().all(|pick| pick.site != *site);
        if let Some(site) = self.corners.iter().copied().find(unpicked) {
            self.take(site);
            picks.push(Pick { site, reason: Reason::Corner });
        }
        self.pick_by(regret, size, &mut picks, sampler);
        self.pick_by(hope, size, &mut picks, sampler);
        picks
    }

    /// Adds picks until there are `size`, or no candidate has any `stake` left.
    fn pick_by(
        &mut self,
        stake: impl Fn(&Self, Site) -> f32,
        size: usize,
        picks: &mut Vec<Pick>,
        sampler: &mut Sampler<'_>,
    ) {
        if picks.len() >= size {
            return;
        }
        let stakes: Vec<f32> = self.field.sites().map(|site| stake(self, site)).collect();
        let candidates = candidates(self.field, &stakes, sampler);
        let (mut stakes, mut reach) = (Lanes::new(&stakes), Lanes::new(&self.reach));
        let field = self.field;
        let gains = sampler.map(&candidates, |&site| gain(field, site, &stakes, &reach));
        // Gains are not negative, so their bits order as they do. A pick only lowers the others' gains, so only the
        // leader's needs to be taken again.
        let mut queue: BinaryHeap<_> = gains
            .into_iter()
            .zip(candidates)
            .map(|(gain, site)| (gain.to_bits(), Reverse(site), picks.len()))
            .collect();
        while picks.len() < size {
            let Some((_, Reverse(site), as_of)) = queue.pop() else { return };
            if stake(self, site) == 0.0 {
                continue;
            }
            if as_of < picks.len() {
                queue.push((gain(field, site, &stakes, &reach).to_bits(), Reverse(site), picks.len()));
                continue;
            }
            let (pick, changed) = self.take(site);
            picks.push(pick);
            for site in changed {
                stakes.set(site, stake(self, site));
                reach.set(site, self.reach[site]);
            }
        }
    }

    /// Counts a call at the site as made, and returns it with the sites that it affects.
    fn take(&mut self, site: Site) -> (Pick, Vec<Site>) {
        let distances = self.field.metric.distances(site);
        let changed: Vec<Site> = self.field.sites().filter(|&it| distances[it] < self.reach[it]).collect();
        let mut by_sign = [0.0; SIGN_COUNT];
        for &it in &changed {
            let left = distances[it] / self.reach[it];
            let taken = falloff(1.0 - left);
            for (promise, sign) in by_sign.iter_mut().zip(&mut self.signs[it]) {
                *promise += f64::from(*sign * taken);
                *sign *= left;
            }
            self.hopes[it] *= left;
            self.reach[it] = distances[it].max(LEAST_REACH);
        }
        let reason =
            self.field.best[site].map_or(Reason::Miss, |_| Reason::Regret(Promise { by_sign, unit: self.unit }));
        (Pick { site, reason }, changed)
    }
}

/// A miss is worth more where calls nearby have found plans, and not found that none exists.
fn hope(field: &Field, site: Site, here: &Surroundings) -> f32 {
    if here.called || field.best[site].is_some() {
        return 0.0;
    }
    let to_solved = here.neighbours.first().map_or(field.metric.diameter(), |nearest| nearest.distance);
    let solvable = here.to_barren / (here.to_barren + to_solved).max(LEAST_REACH);
    field.weights[site] * solvable * solvable * here.to_barren.min(to_solved).sqrt()
}

/// The site with the highest stake for its weight, and sites drawn in proportion to their stakes.
fn candidates(field: &Field, stakes: &[f32], sampler: &mut Sampler<'_>) -> Vec<Site> {
    let staked = field.sites().filter(|&site| stakes[site] > 0.0);
    let density = |site: &Site| stakes[*site] / field.weights[*site];
    let mut candidates = Vec::from_iter(staked.clone().max_by(|a, b| density(a).total_cmp(&density(b))));
    let count = CANDIDATES_PER_BATCH.saturating_add(sampler.batch_size().saturating_mul(CANDIDATES_PER_CALL));
    let step = stakes.iter().copied().map(f64::from).sum::<f64>() / count as f64;
    let mut to_next = step * sampler.rng().random::<f64>();
    for site in staked {
        to_next -= f64::from(stakes[site]);
        if to_next < 0.0 {
            candidates.push(site);
            to_next = to_next.rem_euclid(step);
        }
    }
    candidates
}

/// How much of all the stakes a call at the site would take.
fn gain(field: &Field, site: Site, stakes: &Lanes, reach: &Lanes) -> f32 {
    let mut sum = f32x8::ZERO;
    for ((distance, &stake), &reach) in field.metric.in_lanes(site).zip(&stakes.0).zip(&reach.0) {
        let within = reach - distance;
        if within.simd_gt(f32x8::ZERO).any() {
            sum += stake * falloff(within.fast_max(f32x8::ZERO) / reach.fast_max(f32x8::splat(LEAST_REACH)));
        }
    }
    sum.to_array().iter().sum()
}

fn falloff<T: Copy + std::ops::Mul<Output = T>>(nearness: T) -> T {
    (0..FALLOFF_SQUARINGS).fold(nearness, |power, _| power * power)
}
