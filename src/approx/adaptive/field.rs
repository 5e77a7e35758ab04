//! A fixed set of points that stands for the space, with the pool's best plan at each.

use rand::{RngExt, seq::SliceRandom};
use std::collections::HashMap;

use super::metric::Metric;
use crate::{
    Axis, PlanId, Point, Sampler,
    sampler::random::{PointKey, corners, point_key},
};

/// A space with up to this many points is taken whole.
const MAX_WHOLE_SPACE: u128 = 12_000;
const DRAWN_POINTS: usize = 8192;
/// One drawn point in this many is pushed to the faces of the space, where plans that serve widely are often found.
const ONE_ON_A_FACE: usize = 16;
const WEIGHT_ON_A_FACE: f32 = 0.1;
const MAX_CORNERS: u32 = 32;
const POINTS_PER_JOB: usize = 256;

/// A point's place in the field.
pub(super) type Site = usize;

/// The points are in random order, so any run of them is a fair sample.
pub(super) struct Field {
    pub(super) points: Vec<Point>,
    /// How many instances each point stands for.
    pub(super) weights: Vec<f32>,
    /// The cheapest plan at each point, and its cost.
    pub(super) best: Vec<Option<(PlanId, f64)>>,
    pub(super) metric: Metric,
    /// Some corners of the space, unless the build says where changes happen.
    pub(super) corners: Vec<Site>,
    sites: HashMap<PointKey, Site>,
    /// How many plans of the pool `best` takes account of.
    plans_seen: usize,
}

impl Field {
    pub(super) fn new(sampler: &mut Sampler<'_>) -> Self {
        let mut weighted = weighted_points(sampler);
        let (axes, uniform) = (sampler.space().axes(), sampler.is_uniform());
        let end = |axis: usize, upper: bool| end_of(&axes[axis], upper);
        let corners: Vec<Point> = corners(axes.len(), MAX_CORNERS, sampler.rng(), end).filter(|_| uniform).collect();
        let solved = sampler.samples().iter().map(|sample| &sample.point);
        weighted.extend(corners.iter().chain(solved).map(|point| (point.clone(), 0.0)));
        let (mut points, mut weights, mut sites) = (Vec::new(), Vec::new(), HashMap::new());
        for (point, weight) in weighted {
            let site = *sites.entry(point_key(&point)).or_insert(points.len());
            if site == points.len() {
                points.push(point);
                weights.push(0.0);
            }
            weights[site] += weight;
        }
        let metric = Metric::new(sampler.space(), &points);
        let corners = corners.iter().map(|corner| sites[&point_key(corner)]).collect();
        let mut field = Self { best: vec![None; points.len()], points, weights, metric, corners, sites, plans_seen: 0 };
        field.catch_up(sampler);
        field
    }

    pub(super) fn sites(&self) -> std::ops::Range<Site> {
        0..self.points.len()
    }

    /// Where a point is, if it is one of the field's.
    pub(super) fn site(&self, point: &[f64]) -> Option<Site> {
        self.sites.get(&point_key(point)).copied()
    }

    /// Takes the pool's new plans into account, and returns the weighted cost that each took off points that had a plan.
    pub(super) fn catch_up(&mut self, sampler: &Sampler<'_>) -> HashMap<PlanId, f64> {
        let pool = sampler.pool();
        let plans: Vec<PlanId> = pool.ids().skip(self.plans_seen).collect();
        self.plans_seen = pool.len();
        if plans.is_empty() || sampler.is_stopped() {
            return HashMap::new();
        }
        let firsts: Vec<Site> = self.sites().step_by(POINTS_PER_JOB).collect();
        let improvements = sampler.map(&firsts, |&first| {
            let (mut costs, mut found) = (vec![0.0; plans.len()], Vec::new());
            for site in self.sites().skip(first).take(POINTS_PER_JOB) {
                pool.costs(&plans, &self.points[site], &mut costs);
                let mut least = self.best[site].map_or(f64::INFINITY, |(_, cost)| cost);
                for (column, &cost) in costs.iter().enumerate() {
                    if cost < least {
                        found.push((site, column, cost));
                        least = cost;
                    }
                }
            }
            found
        });
        let mut gains = vec![0.0; plans.len()];
        for (site, column, cost) in improvements.into_iter().flatten() {
            if let Some((_, before)) = self.best[site].replace((plans[column], cost)) {
                gains[column] += f64::from(self.weights[site]) * (before - cost);
            }
        }
        plans.into_iter().zip(gains).collect()
    }
}

/// The two ends of a periodic axis are one place, so half a turn stands in for the upper one.
fn end_of(axis: &Axis, upper: bool) -> f64 {
    let far = if axis.is_periodic() { 0.5 } else { 1.0 };
    axis.at_fraction(if upper { far } else { 0.0 })
}

fn weighted_points(sampler: &mut Sampler<'_>) -> Vec<(Point, f32)> {
    let (space, uniform) = (sampler.space(), sampler.is_uniform());
    if uniform && space.point_count().is_some_and(|count| count <= MAX_WHOLE_SPACE) {
        let mut points: Vec<_> = space.points().map(|point| (point, 1.0)).collect();
        points.shuffle(sampler.rng());
        return points;
    }
    let draw = |index: usize| {
        let mut point = sampler.random_point();
        if !uniform || !index.is_multiple_of(ONE_ON_A_FACE) {
            return (point, 1.0);
        }
        for (value, axis) in point.iter_mut().zip(space.axes()) {
            if sampler.rng().random() {
                *value = end_of(axis, sampler.rng().random());
            }
        }
        (point, WEIGHT_ON_A_FACE)
    };
    (0..DRAWN_POINTS).map(draw).collect()
}
