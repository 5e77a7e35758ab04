//! A sound domain, which can be broken in one way and in one place.

use planlib::{Axis, Domain, Features, Region, Space, WorldId};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Each road's length, and the weight that its bridge carries.
const ROADS: [(f64, f64); 3] = [(12.0, 7.5), (15.0, 18.03), (31.0, 50.0)];
/// The second road is shut in a wind from within this many degrees of north.
const NORTH: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    InfiniteCost,
    WaveringCost,
    PanickingCost,
    WrongFeature,
    NormalizeChangesCost,
    NormalizeLosesFeasibility,
    NormalizeNeverSettles,
    InfeasibleRepair,
    InfeasibleSolver,
    /// The last road is shut, and `holds_over` does not know.
    HiddenClosure,
    /// `holds_over` allows this many tonnes too many.
    Overload(f64),
    /// `holds_over` sees the wind only on one side of the seam.
    HalfAnArc,
    /// The last road is shut, and `holds_over` tries only the region's two far corners.
    CornersOnly,
}

pub type Place = fn(&[f64]) -> bool;

pub struct Truck {
    fault: Fault,
    place: Place,
    calls: AtomicU32,
}

pub struct Load {
    pub at: [f64; 3],
    misread: bool,
}

/// The lane makes no difference, and lane 0 is the normal one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub road: usize,
    pub lane: u32,
}

impl Truck {
    pub fn broken(fault: Fault, place: Place) -> Self {
        Self { fault, place, calls: AtomicU32::new(0) }
    }

    pub fn sound() -> Self {
        Self::broken(Fault::None, |_| false)
    }

    fn has(&self, fault: Fault, at: &[f64]) -> bool {
        self.fault == fault && (self.place)(at)
    }

    pub fn solve(&self, load: &Load) -> Option<Route> {
        self.first_open_road(load, Fault::InfeasibleSolver)
    }

    fn first_open_road(&self, load: &Load, fault: Fault) -> Option<Route> {
        let road =
            if self.has(fault, &load.at) { Some(ROADS.len()) } else { (0..3).find(|&it| self.is_open(it, &load.at)) };
        Some(Route { road: road?, lane: 1 })
    }

    fn is_open(&self, road: usize, at: &[f64]) -> bool {
        ROADS.get(road).is_some_and(|&(_, limit)| at[0] <= limit)
            && (road != 1 || (NORTH..=360.0 - NORTH).contains(&at[1]))
            && (road != 2 || !(self.has(Fault::HiddenClosure, at) || self.has(Fault::CornersOnly, at)))
    }
}

impl Features for Load {
    fn feature_count(&self) -> usize {
        3
    }

    fn feature(&self, axis: usize) -> f64 {
        self.at[axis] - if self.misread && axis == 0 { 0.001 } else { 0.0 }
    }
}

impl Domain for Truck {
    type Instance = Load;
    type Plan = Route;

    fn world(&self) -> WorldId {
        WorldId::new("truck/1", &ROADS)
    }

    fn space(&self) -> Space {
        let tonnes = Axis::real("tonnes", 0.0..=40.0, 300).with_margin(0.25);
        Space::new([tonnes, Axis::periodic("wind", 0.0..=360.0, 72).with_margin(2.0), Axis::int("hour", 0..=23)])
    }

    fn instance(&self, point: &[f64]) -> Load {
        Load { at: point.try_into().unwrap(), misread: self.has(Fault::WrongFeature, point) }
    }

    fn cost(&self, route: &Route, Load { at, .. }: &Load) -> Option<f64> {
        assert!(!self.has(Fault::PanickingCost, at), "no such table row");
        let extra = match self.fault {
            Fault::InfiniteCost if (self.place)(at) => f64::INFINITY,
            Fault::WaveringCost if (self.place)(at) => f64::from(self.calls.fetch_add(1, Relaxed)) * 1e-13,
            Fault::NormalizeChangesCost if route.lane == 0 && (self.place)(at) => 1e-4,
            Fault::NormalizeLosesFeasibility if route.lane == 0 && (self.place)(at) => return None,
            _ => 0.0,
        };
        self.is_open(route.road, at).then(|| ROADS[route.road].0 + extra)
    }

    fn holds_over(&self, route: &Route, region: &Region) -> bool {
        let (min, max) = (region.min(), region.max());
        let allowance = if let Fault::Overload(tonnes) = self.fault { tonnes } else { 0.0 };
        let calm = min[1] >= NORTH && (max[1] <= 360.0 - NORTH || self.fault == Fault::HalfAnArc);
        match self.fault {
            Fault::CornersOnly => [min, max].iter().all(|at| self.is_open(route.road, at)),
            Fault::NormalizeLosesFeasibility => false,
            _ => max[0] <= ROADS[route.road].1 + allowance && (route.road != 1 || calm),
        }
    }

    fn normalize(&self, route: Route) -> Route {
        let restless = self.fault == Fault::NormalizeNeverSettles && route.road == 1;
        Route { lane: if restless { route.lane + 1 } else { 0 }, ..route }
    }

    fn repair(&self, _: &Route, load: &Load) -> Option<Route> {
        self.first_open_road(load, Fault::InfeasibleRepair)
    }
}
