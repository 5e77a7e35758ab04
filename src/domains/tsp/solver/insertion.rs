//! Greedy ways to grow an order of stops. A place is an index to insert at, and never 0.

use super::roads::{NO_STOP, Stops};
use crate::domains::tsp::Route;

/// The place at which `stop` adds least.
pub(super) fn cheapest_place(stops: &Stops<'_>, order: &[u16], stop: u16) -> usize {
    let (metric, at) = (stops.town.metric(), stops.town.place(stops.new, stop));
    let mut best = (order.len(), detour(stops, order, order.len(), stop));
    let mut from_previous = stops.distance(order[0], stop);
    for (leg, place) in order.windows(2).zip(1..) {
        let to_next = metric.distance(at, stops.town.place(stops.new, leg[1]));
        let added = from_previous + to_next - stops.distance(leg[0], leg[1]);
        if added < best.1 {
            best = (place, added);
        }
        from_previous = to_next;
    }
    best.0
}

/// The cheaper of the two places beside the stop nearest to `stop`.
pub(super) fn place_beside_nearest(stops: &Stops<'_>, order: &[u16], stop: u16) -> usize {
    let nearest = index_of_nearest(stops, order, stop);
    let before = match (nearest, stops.route) {
        (0, Route::Open) => return 1,
        (0, _) => order.len(),
        _ => nearest,
    };
    if detour(stops, order, before, stop) < detour(stops, order, nearest + 1, stop) { before } else { nearest + 1 }
}

/// The town's cities, each followed by the nearest that is left.
pub(super) fn nearest_neighbour_order(stops: &Stops<'_>) -> Vec<u16> {
    let mut left: Vec<u16> = (0..stops.count() as u16).collect();
    let mut visited = vec![false; left.len()];
    let mut order = vec![0];
    while order.len() < visited.len() {
        let last = order[order.len() - 1];
        visited[usize::from(last)] = true;
        let mut listed = stops.roads.neighbours[usize::from(last)].into_iter();
        order.push(listed.find(|&city| city != NO_STOP && !visited[usize::from(city)]).unwrap_or_else(|| {
            left.retain(|&city| !visited[usize::from(city)]);
            left[index_of_nearest(stops, &left, last)]
        }));
    }
    order
}

fn index_of_nearest(stops: &Stops<'_>, among: &[u16], stop: u16) -> usize {
    let distances = among.iter().map(|&other| stops.distance(stop, other)).enumerate();
    distances.fold((0, f64::INFINITY), |nearest, next| if next.1 < nearest.1 { next } else { nearest }).0
}

fn detour(stops: &Stops<'_>, order: &[u16], place: usize, stop: u16) -> f64 {
    let onward = |from| order.get(place).map_or_else(|| stops.way_home(from), |&next| stops.distance(from, next));
    stops.distance(order[place - 1], stop) + onward(stop) - onward(order[place - 1])
}
