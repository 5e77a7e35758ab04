//! Smooth costs that no polynomial fits: each plan's is a rippled, rounded cone around a site of its own.

use planlib::{Axis, Domain, Point, Region, Space, WorldId};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PLANS: usize = 400;

pub struct Smooth {
    sites: Vec<Point>,
    /// For each plan, how fast its ripple runs along each axis.
    waves: Vec<Point>,
}

impl Smooth {
    pub fn new(axes: usize, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut draw = |min: f64, max: f64| -> Vec<Point> {
            (0..PLANS).map(|_| (0..axes).map(|_| rng.random_range(min..max)).collect()).collect()
        };
        Self { sites: draw(0.0, 1.0), waves: draw(-3.0, 3.0) }
    }

    pub fn solve(&self, at: &Point) -> Option<usize> {
        let costs = (0..PLANS).filter_map(|plan| Some((plan, self.cost(&plan, at)?)));
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(plan, _)| plan)
    }
}

impl Domain for Smooth {
    type Instance = Point;
    type Plan = usize;

    fn world(&self) -> WorldId {
        WorldId::new("bench.smooth/1", &())
    }

    fn space(&self) -> Space {
        Space::new((0..self.sites[0].len()).map(|axis| Axis::real(format!("x{axis}"), 0.0..=1.0, 256)))
    }

    fn instance(&self, point: &[f64]) -> Point {
        point.into()
    }

    fn cost(&self, &plan: &usize, at: &Point) -> Option<f64> {
        let squared: f64 = at.iter().zip(&self.sites[plan]).map(|(at, site)| (at - site).powi(2)).sum();
        let phase: f64 = at.iter().zip(&self.waves[plan]).map(|(at, wave)| at * wave).sum();
        Some((0.25 + squared).sqrt() + 0.5 + 0.02 * phase.sin())
    }

    fn holds_over(&self, _: &usize, _: &Region) -> bool {
        true
    }
}
