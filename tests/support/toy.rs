//! A domain made of closures, with a solver that tries every plan.

use planlib::{Axis, Builder, Domain, Point, Region, Space, WorldId};
use serde::{Serialize, de::DeserializeOwned};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub trait Plan: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}
impl<P: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Plan for P {}

type Cost<P> = dyn Fn(&P, &[f64]) -> Option<f64> + Sync;
type Proof<P> = dyn Fn(&P, &Region) -> bool + Sync;

/// An instance is the point itself.
pub struct Toy<P> {
    pub space: Space,
    pub world: WorldId,
    pub plans: Vec<P>,
    pub normalize: fn(P) -> P,
    pub repair: fn(&[f64]) -> Option<P>,
    pub landmarks: Vec<Vec<f64>>,
    pub slopes: Vec<f64>,
    /// Of `cost`, `holds_over` and `clearance`, as a build makes them.
    pub calls: AtomicU64,
    clearance: Box<Cost<P>>,
    cost: Box<Cost<P>>,
    holds_over: Box<Proof<P>>,
}

impl<P: Plan> Toy<P> {
    /// A domain without `holds_over`.
    pub fn new(
        axes: impl IntoIterator<Item = Axis>,
        plans: impl IntoIterator<Item = P>,
        cost: impl Fn(&P, &[f64]) -> Option<f64> + Sync + 'static,
    ) -> Self {
        Self {
            space: Space::new(axes),
            world: WorldId::new("toy/1", &()),
            plans: plans.into_iter().collect(),
            normalize: |plan| plan,
            repair: |_| None,
            landmarks: Vec::new(),
            slopes: Vec::new(),
            calls: 0.into(),
            clearance: Box::new(|_, _| None),
            cost: Box::new(cost),
            holds_over: Box::new(|_, _| false),
        }
    }

    pub fn holding(self, holds_over: impl Fn(&P, &Region) -> bool + Sync + 'static) -> Self {
        Self { holds_over: Box::new(holds_over), ..self }
    }

    pub fn clearing(self, slopes: &[f64], clearance: impl Fn(&P, &[f64]) -> f64 + Sync + 'static) -> Self {
        Self { slopes: slopes.into(), clearance: Box::new(move |plan, at| Some(clearance(plan, at))), ..self }
    }

    /// The calls since this was last asked.
    pub fn take_calls(&self) -> u64 {
        self.calls.swap(0, Relaxed)
    }

    pub fn cost_at(&self, plan: &P, point: &[f64]) -> Option<f64> {
        (self.cost)(plan, point)
    }

    /// The first of the cheapest feasible plans, with its cost.
    pub fn cheapest<'p>(&self, plans: &'p [P], point: &[f64]) -> Option<(&'p P, f64)> {
        let feasible = plans.iter().filter_map(|plan| Some((plan, self.cost_at(plan, point)?)));
        feasible.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn solve(&self, point: &[f64]) -> Option<P> {
        self.cheapest(&self.plans, point).map(|(plan, _)| plan.clone())
    }

    pub fn builder(&self) -> Builder<'_, Self> {
        Builder::new(self, |point| self.solve(point))
    }
}

impl<P: Plan> Domain for Toy<P> {
    type Instance = Point;
    type Plan = P;

    fn world(&self) -> WorldId {
        self.world
    }

    fn space(&self) -> Space {
        self.space.clone()
    }

    fn instance(&self, point: &[f64]) -> Point {
        point.into()
    }

    fn cost(&self, plan: &P, point: &Point) -> Option<f64> {
        self.calls.fetch_add(1, Relaxed);
        self.cost_at(plan, point)
    }

    fn clearance(&self, plan: &P, point: &Point) -> Option<f64> {
        self.calls.fetch_add(1, Relaxed);
        (self.clearance)(plan, point)
    }

    fn clearance_slopes(&self) -> Vec<f64> {
        self.slopes.clone()
    }

    fn holds_over(&self, plan: &P, region: &Region) -> bool {
        self.calls.fetch_add(1, Relaxed);
        (self.holds_over)(plan, region)
    }

    fn repair(&self, _: &P, point: &Point) -> Option<P> {
        (self.repair)(point)
    }

    fn landmarks(&self) -> Vec<Vec<f64>> {
        self.landmarks.clone()
    }

    fn normalize(&self, plan: P) -> P {
        (self.normalize)(plan)
    }
}
