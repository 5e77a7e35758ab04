//! Mends the borders at which neither side's answer may be kept on the other.
//!
//! A *bridge* is a plan that may be kept on both sides of such a border, close to it. A region takes one as its answer
//! if that steadies enough border for what it loses. A region that is too large for that is halved.

use std::collections::{BTreeMap, BTreeSet};

use super::{Borders, Modelled, Reach, Tract, finder::Finder};
use crate::{BuildError, Pool, approx::Aim, sampler::Plans};

/// The share of the search's calls that bridges may take on top.
const CALL_SHARE: f64 = 0.125;
/// All bridges together may lose this share of the hysteresis, over all instances.
const LOSS_SHARE: f64 = 1.0 / 1024.0;
/// Whole numbers flicker less than real readings do.
const FINITE_LOSS_SHARE: f64 = LOSS_SHARE / 8.0;
/// Bridges may add as many regions as there are, and these.
const EXTRA_REGIONS: usize = 256;
/// A region is left whole if this many of its longest unsteady borders have no bridge.
const BORDERS_TRIED: usize = 2;

/// A neighbour, and the contact with it.
type Border = (usize, f64);

struct Bridging<'a, 'b> {
    borders: &'a mut Borders<'b>,
    plans: &'a mut dyn Plans,
    /// `None` if no answer may change: the policy makes its own choice, or the space is compiled exactly.
    finder: Option<Finder>,
    touching: Reach,
    loss_left: f64,
    last_call: u64,
}

pub(super) fn bridge(borders: &mut Borders<'_>, plans: &mut dyn Plans, most_regions: usize) -> Result<(), BuildError> {
    let (job, searched, regions) = (borders.job, borders.job.meter.searched(), borders.leaves.len());
    let calls = (CALL_SHARE * job.pace.max(searched as f64)) as u64;
    let mut spare_regions = most_regions.saturating_sub(regions).min(regions + EXTRA_REGIONS);
    let mut changed: Vec<usize> = (0..borders.tracts.len()).collect();
    let mut bridging = Bridging {
        finder: (job.policy.aim() == Aim::CheapestWithRepair && !job.is_exact()).then(Finder::default),
        touching: borders.mesh.touching(),
        loss_left: if job.space.is_finite() { FINITE_LOSS_SHARE } else { LOSS_SHARE } * job.settings.hysteresis,
        last_call: searched + calls.min(job.meter.calls_left() / 2),
        borders,
        plans,
    };
    let mut unsteady = BTreeMap::new();
    loop {
        // Small regions lose least by a bridge, and then spare their large neighbours the need.
        changed.sort_by_cached_key(|&region| bridging.borders.mesh.volume(region).to_bits());
        for region in changed {
            match bridging.choose_answer(region)? {
                Some(weight) => unsteady.insert(region, weight),
                None => unsteady.remove(&region),
            };
        }
        let mut heaviest: Vec<usize> = unsteady.keys().copied().collect();
        heaviest.sort_by(|a, b| unsteady[b].total_cmp(&unsteady[a]));
        heaviest.truncate(unsteady.len().div_ceil(2).min(spare_regions.min(spare_regions / 4 + 8)));
        if heaviest.is_empty() || bridging.is_spent() {
            return Ok(());
        }
        let mut touched = BTreeSet::new();
        for region in heaviest {
            unsteady.remove(&region);
            let affected = bridging.halve(region)?;
            spare_regions -= usize::from(!affected.is_empty());
            touched.extend(affected);
        }
        changed = touched.into_iter().collect();
    }
}

impl Bridging<'_, '_> {
    fn is_spent(&self) -> bool {
        let meter = &self.borders.job.meter;
        meter.searched() >= self.last_call || meter.has_refused() || meter.is_late()
    }

    fn keeps(&mut self, region: usize, rival: &Modelled) -> bool {
        let Borders { job, mesh, tracts, .. } = &mut *self.borders;
        tracts[region].as_mut().is_some_and(|it| it.keeps(job, Pool(self.plans), mesh.cells(region), rival))
    }

    /// The borders across which the region cannot keep the answer, so that its own must be kept beyond them.
    fn exposed(&mut self, region: usize) -> Vec<Border> {
        if self.borders.tracts[region].is_none() || self.is_spent() {
            return Vec::new();
        }
        let mut borders = self.borders.answered_neighbours(region, &self.touching);
        borders.retain(|&(other, _)| !self.keeps(region, &self.borders.tract(other).answer.clone()));
        borders
    }

    fn unsteady(&mut self, exposed: &[Border], answer: &Modelled) -> Vec<Border> {
        exposed.iter().copied().filter(|&(other, _)| !self.keeps(other, answer)).collect()
    }

    /// One of the two answers if it may be kept across the middle of their border, or else a third plan.
    fn find_bridge(&mut self, region: usize, other: usize) -> Result<Option<Modelled>, BuildError> {
        let crossing = self.borders.crossing(region, other);
        match (crossing.answers().into_iter().find(|it| crossing.keeps(Pool(self.plans), it)), &mut self.finder) {
            (None, Some(finder)) => finder.find(self.plans, &crossing),
            (answer, _) => Ok(answer.cloned()),
        }
    }

    /// Gives the region the answer that best trades loss for steadiness: a strip one cell thick may lose the whole
    /// hysteresis. Returns how likely an instance is to lie on a border that is still unsteady, if there is one.
    fn choose_answer(&mut self, region: usize) -> Result<Option<f64>, BuildError> {
        let exposed = self.exposed(region);
        if exposed.is_empty() {
            return Ok(None);
        }
        let (job, tract) = (self.borders.job, self.borders.tract(region).clone());
        let unsteady = self.unsteady(&exposed, &tract.answer);
        let Some(&(longest, _)) = unsteady.first() else { return Ok(None) };
        let (cells, volume) = (self.borders.mesh.cells(region).clone(), self.borders.mesh.volume(region));
        let contact = |borders: &[Border]| borders.iter().map(|it| it.1).sum::<f64>();
        let (mass, mut left, bounds) =
            (self.borders.mass(region, &tract), contact(&unsteady), job.space.region(&cells));
        let is_required = job.anchors.iter().take_while(|it| it.is_required).any(|it| bounds.contains(it.point));
        if self.finder.is_some() && !is_required {
            let neighbours = self.borders.answered_neighbours(region, &self.touching);
            let mut rivals: Vec<Modelled> = self.borders.answers(&neighbours).into_iter().cloned().collect();
            rivals.extend(self.find_bridge(region, longest)?);
            for rival in rivals.into_iter().filter(|it| job.is_preferred(it.plan)) {
                let tract = self.borders.tract(region);
                let [old, new] = [tract.answer.plan, rival.plan].map(|it| tract.gap(job, Pool(self.plans), &cells, it));
                let (price, loss) = ((new - old) / job.settings.hysteresis * volume, (new.max(0.0) - old) * mass);
                if price < left && loss <= self.loss_left && self.keeps(region, &rival) {
                    let still = contact(&self.unsteady(&exposed, &rival));
                    if still + price.max(0.0) < left {
                        (left, self.loss_left) = (still, self.loss_left - loss);
                        self.borders.tracts[region].iter_mut().for_each(|it| it.take(rival.clone(), new < 0.0));
                    }
                }
            }
        }
        Ok((left > 0.0).then_some(left * mass / volume))
    }

    /// Halves the region, if a bridge shows that this can help. Returns the regions whose borders have changed.
    fn halve(&mut self, region: usize) -> Result<Vec<usize>, BuildError> {
        let exposed = self.exposed(region);
        let unsteady = self.unsteady(&exposed, &self.borders.tract(region).answer.clone());
        for &(other, _) in unsteady.iter().take(BORDERS_TRIED) {
            let axis = self.find_bridge(region, other)?.and_then(|bridge| self.axis_for(region, other, &bridge));
            if let Some(halves) = axis.and_then(|axis| self.borders.mesh.halve(region, axis)) {
                let half = self.borders.tracts[region].take().map(Tract::into_half);
                self.borders.tracts.extend([half.clone(), half]);
                return Ok(unsteady.iter().map(|it| it.0).chain(halves).collect());
            }
        }
        Ok(Vec::new())
    }

    /// The axis across the border, if the bridge holds all along it, and else the longest.
    fn axis_for(&self, region: usize, other: usize, bridge: &Modelled) -> Option<usize> {
        let Borders { job, mesh, .. } = &*self.borders;
        let (cells, beyond, facing) = (mesh.cells(region), mesh.cells(other), mesh.facing(region, other));
        let axes = (0..cells.first.len()).filter(|&axis| cells.width(axis) > 1);
        let is_across = |&axis: &usize| beyond.last[axis] < cells.first[axis] || cells.last[axis] < beyond.first[axis];
        let across = axes.clone().filter(is_across).max_by_key(|&axis| cells.width(axis)).filter(|&axis| {
            let mut strip = cells.clone();
            (strip.first[axis], strip.last[axis]) = (facing.first[axis], facing.last[axis]);
            self.borders.tract(region).would_keep(job, Pool(self.plans), &strip, bridge)
        });
        across.or_else(|| axes.max_by_key(|&axis| cells.width(axis)))
    }
}
