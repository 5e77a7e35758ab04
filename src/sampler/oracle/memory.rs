//! What the domain has said so far, and whether it agrees with itself.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{
    diamonds::{Diamond, Diamonds, Slopes},
    stabbing::stab,
};
use crate::{
    PlanId, Point, ProofError, Region,
    sampler::{
        ROUNDING,
        random::{PointKey, point_key},
    },
};

/// Costs are cached until they take about this much memory.
pub(super) const CACHE_BYTES: usize = 1 << 27;
/// Costs count as fixed once they have been seen to repeat this often, and never to change.
const REPEATS_OF_FIXED_COSTS: usize = 64;

/// Infinity stands for infeasible.
pub(super) type Costs = SmallVec<[(PlanId, f64); 2]>;

pub(super) enum Fact {
    Costs(Point, Costs),
    Clearance(PlanId, Diamond),
    /// `holds_over` said yes.
    Holds(PlanId, Box<Region>),
    /// Whether a proof covers the whole space.
    Everywhere(PlanId, bool),
    /// What `holds_over` said of a region that spans the cost-only axes, by its two corners.
    Stretched(PlanId, Box<PointKey>, bool),
    /// Feasibility depends on an axis that was taken to be cost-only.
    NotCostOnly,
    /// `cost` said no, and that is kept even if the cache is full.
    Fails(PlanId, Point),
}

impl Fact {
    pub(super) fn cache_bytes(&self) -> usize {
        match self {
            Self::Costs(_, costs) => size_of::<Self>() + size_of_val(costs.as_slice()),
            _ => 0,
        }
    }
}

/// What is known of one plan.
#[derive(Default)]
struct Record {
    /// The point that it was made for.
    home: Point,
    least_cost: f64,
    greatest_cost: f64,
    diamonds: Diamonds,
    holds_everywhere: Option<bool>,
    /// The two corners of each region that `holds_over` accepted, end to end.
    accepted: Vec<f64>,
    failures: Vec<Point>,
    stretched: HashMap<PointKey, bool>,
}

#[derive(Default)]
pub(super) struct Memory {
    /// In order of plan.
    cache: HashMap<PointKey, Costs>,
    pub(super) cache_bytes: usize,
    records: Vec<Record>,
    repeats: usize,
    costs_vary: bool,
    /// The axes, as bits, that have been seen to change what plans cost and never whether they are feasible.
    pub(super) cost_only: u32,
    pub(super) fault: Option<ProofError>,
}

impl Memory {
    /// Takes note of a plan as it enters the pool, or enters it again.
    pub(super) fn admit(&mut self, plan: PlanId, point: &[f64], cost: f64) {
        if plan.index() == self.records.len() {
            self.records.push(Record {
                home: point.into(),
                least_cost: cost,
                greatest_cost: cost,
                ..Record::default()
            });
        } else {
            self.note_cost(plan, cost);
        }
    }

    pub(super) fn learn(&mut self, fact: Fact, slopes: Option<&Slopes>) {
        self.cache_bytes += fact.cache_bytes();
        match fact {
            Fact::Costs(point, costs) => {
                costs.iter().for_each(|&(plan, cost)| self.note_cost(plan, cost));
                let row = self.cache.entry(point_key(&point)).or_default();
                row.extend(costs);
                row.sort_by_key(|&(plan, _)| plan);
            }
            Fact::Clearance(plan, diamond) => {
                let Some(slopes) = slopes else { return };
                if diamond.clearance.is_nan() {
                    self.fault.get_or_insert(ProofError::ClearanceNotANumber { point: diamond.point.to_vec() });
                } else if let Some(other) = self.records[plan.index()].diamonds.insert(slopes, diamond.clone()) {
                    self.fault.get_or_insert(ProofError::SlopesTooSmall {
                        allowed: slopes.between(&other.point, &diamond.point),
                        clearances: [other.clearance, diamond.clearance],
                        points: [other.point.to_vec(), diamond.point.to_vec()],
                    });
                }
            }
            Fact::Holds(plan, region) => {
                self.records[plan.index()].accepted.extend(region.min.iter().chain(&region.max))
            }
            Fact::Everywhere(plan, holds) => self.records[plan.index()].holds_everywhere = Some(holds),
            Fact::Stretched(plan, key, holds) => drop(self.records[plan.index()].stretched.insert(*key, holds)),
            Fact::NotCostOnly => self.cost_only = 0,
            Fact::Fails(plan, point) => self.records[plan.index()].failures.push(point),
        }
    }

    fn note_cost(&mut self, plan: PlanId, cost: f64) {
        let Record { least_cost: least, greatest_cost: greatest, .. } = &mut self.records[plan.index()];
        if cost.is_finite() {
            (*least, *greatest) = (least.min(cost), greatest.max(cost));
            self.costs_vary |= *greatest - *least > ROUNDING * least.abs();
            self.repeats += 1;
        }
    }

    /// Writes each plan's cost, or NaN where it is not cached.
    pub(super) fn recall(&self, plans: &[PlanId], point: &[f64], costs: &mut [f64]) {
        let row = self.cache.get(&point_key(point)).map_or(&[][..], Costs::as_slice);
        for (plan, cost) in plans.iter().zip(costs) {
            *cost = row.binary_search_by_key(plan, |&(plan, _)| plan).map_or(f64::NAN, |place| row[place].1);
        }
    }

    pub(super) fn fixed_cost(&self, plan: PlanId) -> Option<f64> {
        (!self.costs_vary && self.repeats >= REPEATS_OF_FIXED_COSTS).then(|| self.records[plan.index()].least_cost)
    }

    pub(super) fn holds_everywhere(&self, plan: PlanId) -> Option<bool> {
        self.records[plan.index()].holds_everywhere
    }

    pub(super) fn stretched(&self, plan: PlanId, key: &PointKey) -> Option<bool> {
        self.records[plan.index()].stretched.get(key).copied()
    }

    /// Visits each cached point that has a feasible plan, with the cheapest such plan, and each positive clearance.
    pub(super) fn for_each_success(&self, visit: &mut dyn FnMut(&[f64], PlanId)) {
        for (key, costs) in &self.cache {
            let cheapest = costs.iter().filter(|it| it.1.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1));
            cheapest
                .into_iter()
                .for_each(|&(plan, _)| visit(&Point::from_iter(key.iter().copied().map(f64::from_bits)), plan));
        }
        for (index, record) in self.records.iter().enumerate() {
            let clear = record.diamonds.iter().filter(|diamond| diamond.clearance > 0.0);
            clear.for_each(|diamond| visit(&diamond.point, PlanId::in_pool(index as u32)));
        }
    }

    pub(super) fn has_proofs(&self, plan: PlanId) -> bool {
        let Record { accepted, diamonds, .. } = &self.records[plan.index()];
        !accepted.is_empty() || diamonds.iter().next().is_some()
    }

    pub(super) fn diamonds(&self, plan: PlanId) -> &Diamonds {
        &self.records[plan.index()].diamonds
    }

    /// A point where `cost` found a plan infeasible, though a proof covers it.
    pub(super) fn contradiction(&self, slopes: Option<&Slopes>) -> Option<ProofError> {
        let mut failures: Vec<Vec<Point>> = self.records.iter().map(|record| record.failures.clone()).collect();
        for (key, costs) in &self.cache {
            for (plan, _) in costs.iter().filter(|&&(plan, cost)| cost.is_infinite() && self.has_proofs(plan)) {
                failures[plan.index()].push(key.iter().copied().map(f64::from_bits).collect());
            }
        }
        self.records.iter().zip(failures).enumerate().find_map(|(index, (record, failures))| {
            let (plan, found_for) = (PlanId::in_pool(index as u32), record.home.to_vec());
            let in_diamonds = failures.iter().filter_map(|point| {
                let diamond = record.diamonds.around(slopes?, &Region::new(point, point))?;
                (diamond.clearance > 0.0).then(|| (point.to_vec(), diamond))
            });
            // The least, since the cache has no order.
            let in_diamond = in_diamonds.reduce(|a, b| if b.0 < a.0 { b } else { a });
            if let Some((region, point)) = record.accepted_failure(failures) {
                return Some(ProofError::HoldsOver { plan, found_for, region: region.into(), point: point.to_vec() });
            }
            let (point, diamond) = in_diamond?;
            let (clearance, measured_at) = (diamond.clearance, diamond.point.to_vec());
            Some(ProofError::Clearance { plan, found_for, clearance, measured_at, point })
        })
    }
}

impl Record {
    fn accepted_failure(&self, mut failures: Vec<Point>) -> Option<(Region, Point)> {
        let axes = self.home.len();
        let (point, corners) = stab(&mut failures, &Vec::from_iter(self.accepted.chunks(2 * axes)))?;
        Some((Region::new(&corners[..axes], &corners[axes..]), point))
    }
}
