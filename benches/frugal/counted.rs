//! A domain that counts the calls made of it.

use planlib::{Domain, Region, Space, WorldId};
use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread::sleep,
    time::Duration,
};

pub struct Counted<'a, D> {
    domain: &'a D,
    repairs: bool,
    calls: AtomicU64,
    delay: Duration,
}

impl<'a, D> Counted<'a, D> {
    /// Unless `repairs`, the domain's `repair` is hidden.
    pub fn new(domain: &'a D, repairs: bool) -> Self {
        Self { domain, repairs, calls: AtomicU64::new(0), delay: Duration::ZERO }
    }

    /// Makes each counted call this much slower.
    pub fn sleeping(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Of `cost`, `holds_over` and `clearance` together.
    pub fn calls(&self) -> u64 {
        self.calls.load(Relaxed)
    }

    fn called(&self) -> &D {
        self.calls.fetch_add(1, Relaxed);
        sleep(self.delay);
        self.domain
    }
}

impl<D: Domain> Domain for Counted<'_, D> {
    type Instance = D::Instance;
    type Plan = D::Plan;

    fn world(&self) -> WorldId {
        self.domain.world()
    }

    fn space(&self) -> Space {
        self.domain.space()
    }

    fn instance(&self, point: &[f64]) -> D::Instance {
        self.domain.instance(point)
    }

    fn cost(&self, plan: &D::Plan, instance: &D::Instance) -> Option<f64> {
        self.called().cost(plan, instance)
    }

    fn holds_over(&self, plan: &D::Plan, region: &Region) -> bool {
        self.called().holds_over(plan, region)
    }

    fn clearance(&self, plan: &D::Plan, instance: &D::Instance) -> Option<f64> {
        self.called().clearance(plan, instance)
    }

    fn clearance_slopes(&self) -> Vec<f64> {
        self.domain.clearance_slopes()
    }

    fn normalize(&self, plan: D::Plan) -> D::Plan {
        self.domain.normalize(plan)
    }

    fn repair(&self, plan: &D::Plan, instance: &D::Instance) -> Option<D::Plan> {
        self.repairs.then(|| self.domain.repair(plan, instance)).flatten()
    }

    fn similarity(&self, a: &D::Plan, b: &D::Plan) -> Option<f64> {
        self.domain.similarity(a, b)
    }

    fn landmarks(&self) -> Vec<Vec<f64>> {
        self.domain.landmarks()
    }
}
