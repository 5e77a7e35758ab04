//! The domain and its solver, which the board never needs.

use planlib::{Axis, Domain, Region, Space, WorldId};

use crate::robot::{AXES, METRES_PER_PCT, cost, metres_from};

/// Where the chargers stand, in metres.
const CHARGERS: [[i16; 2]; 3] = [[2, 3], [77, 10], [35, 48]];

pub type Route = Vec<[i16; 2]>;

pub struct Charging;

impl Domain for Charging {
    type Instance = [f64; 4];
    type Plan = Route;

    fn world(&self) -> WorldId {
        WorldId::new("example.charging/1", &(CHARGERS, METRES_PER_PCT))
    }

    fn space(&self) -> Space {
        let [x, y, heading, battery] = AXES;
        Space::new([
            Axis::real(x, 0.0..=80.3, 200).with_margin(0.1),
            Axis::real(y, -0.1..=50.0, 128).with_margin(0.1),
            Axis::periodic(heading, 0.0..=360.0, 12),
            Axis::int(battery, 0..=100),
        ])
    }

    fn instance(&self, point: &[f64]) -> [f64; 4] {
        std::array::from_fn(|axis| point[axis])
    }

    fn cost(&self, route: &Route, reading: &[f64; 4]) -> Option<f64> {
        cost(route, reading)
    }

    /// The way is longest from one of the region's corners.
    fn holds_over(&self, route: &Route, region: &Region) -> bool {
        let (min, max) = (region.min(), region.max());
        let corners = [(min[0], min[1]), (min[0], max[1]), (max[0], min[1]), (max[0], max[1])];
        corners.iter().all(|&(x, y)| metres_from(route, x, y).is_some_and(|metres| metres <= min[3] * METRES_PER_PCT))
    }
}

/// Tries the way from each crossing of the aisles to each charger.
pub fn solve(reading: &[f64; 4]) -> Option<Route> {
    let crossings = (5..80).step_by(10).flat_map(|x| (5..50).step_by(10).map(move |y| [x, y]));
    let routes = crossings.flat_map(|[x, y]| CHARGERS.map(|[to_x, to_y]| vec![[x, y], [to_x, y], [to_x, to_y]]));
    let feasible = routes.filter_map(|route| Some((cost(&route, reading)?, route)));
    feasible.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, route)| route)
}
