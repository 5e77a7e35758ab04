//! One line of text with all that a library says of a reading, the same on the host and on the board.

use alloc::{format, string::String};
use planlib::{PlanId, PlanLibrary};

use crate::robot::Route;

/// `current` carries the plan that `lookup_keeping` last gave.
pub fn answers(library: &PlanLibrary<Route>, reading: &[f64; 4], current: &mut Option<PlanId>) -> String {
    let best = library.lookup_best(reading, |route| route.cost(reading)).map(|route| (&route.waypoints, route.metres));
    let kept = library.lookup_keeping(reading, *current);
    *current = kept.ok().or(*current);
    let (exact, rounded) = (library.lookup(reading), library.lookup_id(&reading.map(|value| value as f32)));
    format!("{:?} {rounded:?} {kept:?} {best:?}", exact.map(|route| (&route.waypoints, route.metres)))
}
