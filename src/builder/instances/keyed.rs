//! A domain whose points are keys of recorded instances, so that budgets, checks and the journal serve as they are.
//!
//! A key is an instance's place in the list, and a digest by which a journal tells it from another list's.

use std::{
    collections::HashMap,
    ops::Deref,
    sync::{PoisonError, RwLock},
};

use super::Instances;
use crate::{
    Axis, Call, Domain, Point, Solver, SolverError, Space, WorldId,
    limits::MAX_INTEGER,
    sampler::{History, random::seed_at},
};

pub(super) struct Keyed<'a, D: Domain> {
    domain: &'a D,
    instances: &'a Instances<'a, D>,
    /// The places of each blend's instances, by its digest.
    blends: RwLock<HashMap<u64, Vec<usize>>>,
}

pub(super) enum Instance<'a, I> {
    Recorded(&'a I),
    Blend(I),
}

impl<I> Deref for Instance<'_, I> {
    type Target = I;

    fn deref(&self) -> &I {
        match self {
            Self::Recorded(instance) => instance,
            Self::Blend(instance) => instance,
        }
    }
}

pub(super) fn key(place: usize, contents: &[f64]) -> Point {
    Point::from_slice(&[place as f64, (seed_at(0, contents) % MAX_INTEGER as u64) as f64])
}

impl<'a, D: Domain> Keyed<'a, D> {
    pub(super) fn new(domain: &'a D, instances: &'a Instances<'a, D>) -> Self {
        Self { domain, instances, blends: RwLock::default() }
    }

    /// The key of a blend of two or more rows, if the domain has one.
    pub(super) fn key_of_blend(&self, history: &History, rows: &[usize]) -> Option<Point> {
        let keys = rows.iter().map(|&row| &history.rows[row].key);
        let places: Vec<usize> = keys.clone().map(|key| key[0] as usize).collect();
        (places.len() > 1).then(|| self.blend_of(&places))??;
        let key = key(places[0], &Vec::from_iter(keys.flatten().copied()));
        self.blends.write().unwrap_or_else(PoisonError::into_inner).insert(key[1] as u64, places);
        Some(key)
    }

    fn blend_of(&self, places: &[usize]) -> Option<D::Instance> {
        self.domain.blend(&Vec::from_iter(places.iter().map(|&place| self.instances.at(place))))
    }
}

impl<'a, D: Domain> Domain for Keyed<'a, D> {
    type Instance = Instance<'a, D::Instance>;
    type Plan = D::Plan;

    fn world(&self) -> WorldId {
        self.domain.world()
    }

    fn space(&self) -> Space {
        let last = self.instances.count() as i64 - 1;
        Space::new([Axis::int("recorded instance", 0..=last), Axis::int("digest", 0..=MAX_INTEGER)])
    }

    fn instance(&self, key: &[f64]) -> Self::Instance {
        let blends = self.blends.read().unwrap_or_else(PoisonError::into_inner);
        let blend = blends.get(&(key[1] as u64)).and_then(|places| self.blend_of(places));
        blend.map_or_else(|| Instance::Recorded(self.instances.at(key[0] as usize)), Instance::Blend)
    }

    fn cost(&self, plan: &D::Plan, instance: &Self::Instance) -> Option<f64> {
        self.domain.cost(plan, instance)
    }

    fn normalize(&self, plan: D::Plan) -> D::Plan {
        self.domain.normalize(plan)
    }

    fn repair(&self, plan: &D::Plan, instance: &Self::Instance) -> Option<D::Plan> {
        self.domain.repair(plan, instance)
    }
}

pub(super) struct KeyedSolver<'a, D: Domain>(pub(super) &'a dyn Solver<D>);

impl<D: Domain> Solver<Keyed<'_, D>> for KeyedSolver<'_, D> {
    fn solve(&self, instance: &Instance<'_, D::Instance>, call: &Call) -> Result<Option<D::Plan>, SolverError> {
        self.0.solve(instance, call)
    }

    fn name(&self) -> Option<String> {
        self.0.name()
    }
}
