//! What the host and the board share: the axes, the plans and their cost. A robot picks a route to its charger.

pub const AXES: [&str; 4] = ["x_m", "y_m", "heading_deg", "battery_pct"];

/// How far one per cent of the battery takes the robot.
pub const METRES_PER_PCT: f64 = 1.5;

/// Waypoints in metres. The robot drives to the first from wherever it is, and the last is a charger.
pub type Route = [[i16; 2]];

/// The whole way from a place, parallel to the axes. A metre of aisle between waypoints counts as 0.7 of open floor.
pub fn metres_from(route: &Route, x: f64, y: f64) -> Option<f64> {
    let [first_x, first_y] = route.first()?.map(f64::from);
    let aisles: u16 = route.windows(2).map(|leg| leg[0][0].abs_diff(leg[1][0]) + leg[0][1].abs_diff(leg[1][1])).sum();
    Some((x - first_x).abs() + (y - first_y).abs() + f64::from(0.7 * f32::from(aisles)))
}

/// Seconds to the charger, or `None` if the battery does not last.
pub fn cost(route: &Route, &[x, y, heading, battery]: &[f64; 4]) -> Option<f64> {
    let metres = metres_from(route, x, y).filter(|&metres| metres <= battery * METRES_PER_PCT)?;
    let whole_turns = f64::from((heading / 360.0) as i32);
    let degrees_from_west = ((heading - 360.0 * whole_turns).abs() - 180.0).abs();
    let turn = if f64::from(route[0][0]) < x { degrees_from_west } else { 180.0 - degrees_from_west };
    Some(metres + turn / 45.0)
}
