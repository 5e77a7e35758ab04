//! The domain of the golden files: every kind of axis, and places with no plan or with none that is shown feasible.

use planlib::{Axis, Domain, Point, Region, Space, WorldId};

use super::route::{Route, Step};

pub const AXES: [&str; 5] = ["floor", "odometer_m", "x_m", "heading_deg", "load"];
pub const ROUTES: u32 = 8;

pub struct Rover;

pub fn route(number: u32) -> Route {
    let steps = [
        Step::Drive { metres: 0.1 + f64::from(number), beacon: 1 << (8 * number) },
        Step::Turn(-45 * number as i16),
        Step::Wait,
        Step::Signal(number > 3, [number as u8, 255]),
    ];
    Route {
        number,
        name: format!("allée {number}"),
        steps: steps.into_iter().take(number as usize % 5).collect(),
        speed_limits: ['↑', 'a'].into_iter().zip([0.5, 1.25]).take(number as usize % 3).collect(),
        fallback: (number == 5).then(|| route(1).into()),
    }
}

/// No route reaches the far end of the x axis.
fn reach_m(route: &Route) -> f64 {
    3.0 + 0.7 * f64::from(route.number)
}

impl Rover {
    pub fn solve(&self, point: &Point) -> Option<Route> {
        let feasible = (0..ROUTES).map(route).filter_map(|route| Some((self.cost(&route, point)?, route)));
        feasible.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, route)| route)
    }
}

impl Domain for Rover {
    type Instance = Point;
    type Plan = Route;

    fn world(&self) -> WorldId {
        WorldId::new("planlib.golden/1", &(0..ROUTES).map(route).collect::<Vec<_>>())
    }

    fn space(&self) -> Space {
        Space::new([
            Axis::int(AXES[0], -2..=4),
            Axis::int(AXES[1], 0..=1_000_000),
            Axis::real(AXES[2], 0.1..=10.1, 20).with_margin(0.05),
            Axis::periodic(AXES[3], -180.0..=180.0, 12),
            Axis::choice(AXES[4], ["empty", "crates", "people"]),
        ])
    }

    fn instance(&self, point: &[f64]) -> Point {
        point.into()
    }

    /// Each axis favours the routes that have one bit set, or clear.
    fn cost(&self, route: &Route, point: &Point) -> Option<f64> {
        let leanings = [point[0] / 3.0 - 0.3, point[1] / 5e5 - 1.0, point[3] / 180.0, point[4] - 1.2];
        let penalties = leanings.iter().enumerate().filter(|(bit, _)| route.number >> (bit % 3) & 1 == 1);
        (point[2] <= reach_m(route)).then(|| 20.0 + penalties.map(|(_, leaning)| leaning).sum::<f64>())
    }

    fn holds_over(&self, route: &Route, region: &Region) -> bool {
        region.max()[2] <= reach_m(route)
    }

    fn similarity(&self, a: &Route, b: &Route) -> Option<f64> {
        Some(1.0 - f64::from((a.number ^ b.number).count_ones()) / 3.0)
    }
}
