//! What the host and the board share: the world, the plans and their cost. A robot picks a route to its charger.

use alloc::vec::Vec;
use planlib::WorldId;
use serde::{Deserialize, Serialize};

pub const AXES: [&str; 4] = ["x_m", "y_m", "heading_deg", "battery_pct"];

/// Where the chargers stand, in metres.
pub const CHARGERS: [[i16; 2]; 3] = [[2, 3], [77, 10], [35, 48]];

/// How far one per cent of the battery takes the robot.
pub const METRES_PER_PCT: f64 = 1.5;

pub fn world() -> WorldId {
    WorldId::new("example.charging/1", &(CHARGERS, METRES_PER_PCT))
}

/// The robot drives to the first waypoint from wherever it is. The last one is a charger.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Route {
    pub waypoints: Vec<[i16; 2]>,
    pub metres: f32,
}

impl Route {
    /// The whole way from a place, along aisles that run with the axes.
    pub fn metres_from(&self, x: f64, y: f64) -> Option<f64> {
        let [first_x, first_y] = self.waypoints.first()?.map(f64::from);
        Some((x - first_x).abs() + (y - first_y).abs() + f64::from(self.metres))
    }

    /// Seconds to the charger, or `None` if the battery does not last.
    pub fn cost(&self, &[x, y, heading, battery]: &[f64; 4]) -> Option<f64> {
        let metres = self.metres_from(x, y).filter(|&metres| metres <= battery * METRES_PER_PCT)?;
        let whole_turns = f64::from((heading / 360.0) as i32);
        let degrees_from_west = ((heading - 360.0 * whole_turns).abs() - 180.0).abs();
        let turn = if f64::from(self.waypoints[0][0]) < x { degrees_from_west } else { 180.0 - degrees_from_west };
        Some(metres + turn / 45.0)
    }
}
