//! Distances and near neighbours, worked out once for a town and shared by all its instances.

use rstar::{RTree, primitives::GeomWithData};
use std::{fmt, ops::Range};

use crate::domains::tsp::{Route, Town};

/// Towns up to this size keep a table of distances, of 8 MB at most.
const MAX_TABLED_CITIES: usize = 1024;
/// A list has the nearest cities, then the nearest in each direction that those leave out: without these, no
/// move would join two clusters.
const NEAREST_LISTED: usize = 6;
const SCANNED_FOR_DIRECTIONS: usize = 128;

/// The stops that a move may join to one stop, nearest first, padded with [`NO_STOP`].
pub(super) type Neighbours = [u16; 10];
pub(super) const NO_STOP: u16 = u16::MAX;
pub(super) const NO_NEIGHBOURS: Neighbours = [NO_STOP; _];

#[derive(Clone)]
pub(in crate::domains::tsp) struct Roads {
    /// The side of `table`: all the cities, or none.
    tabled: usize,
    table: Vec<f64>,
    pub(super) neighbours: Vec<Neighbours>,
}

impl Roads {
    pub(super) fn new(town: &Town) -> Self {
        let (cities, metric) = (town.cities(), town.metric());
        let tabled = if cities.len() <= MAX_TABLED_CITIES { cities } else { &[] };
        let table = tabled.iter().flat_map(|&from| tabled.iter().map(move |&to| metric.distance(from, to))).collect();
        let entries = cities.iter().zip(0u16..).map(|(&place, city)| GeomWithData::new(metric.embed(place), city));
        let tree = RTree::bulk_load(entries.collect());
        let neighbours = cities.iter().zip(0..).map(|(&place, city)| {
            let by_distance = tree.nearest_neighbor_iter(metric.embed(place)).map(|entry| entry.data);
            pick_neighbours(cities, place, by_distance.filter(|&other| other != city))
        });
        Self { tabled: tabled.len(), table, neighbours: neighbours.collect() }
    }
}

fn pick_neighbours(cities: &[[f64; 2]], [x, y]: [f64; 2], by_distance: impl Iterator<Item = u16>) -> Neighbours {
    let (mut list, mut listed) = (NO_NEIGHBOURS, 0);
    let mut quadrant_seen = [false; 4];
    for other in by_distance.take(SCANNED_FOR_DIRECTIONS) {
        let [other_x, other_y] = cities[usize::from(other)];
        let quadrant = 2 * usize::from(other_x > x) + usize::from(other_y > y);
        if !std::mem::replace(&mut quadrant_seen[quadrant], true) || listed < NEAREST_LISTED {
            list[listed] = other;
            listed += 1;
        }
        if listed >= NEAREST_LISTED && quadrant_seen == [true; 4] {
            break;
        }
    }
    list
}

impl fmt::Debug for Roads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Roads").finish_non_exhaustive()
    }
}

/// The stops of one instance: the town's cities, then the new ones.
#[derive(Clone, Copy)]
pub(super) struct Stops<'a> {
    pub town: &'a Town,
    pub roads: &'a Roads,
    pub route: Route,
    pub new: &'a [[f64; 2]],
}

impl Stops<'_> {
    #[inline]
    pub fn count(&self) -> usize {
        self.town.cities().len() + self.new.len()
    }

    pub fn new_stops(&self) -> Range<u16> {
        self.town.cities().len() as u16..self.count() as u16
    }

    #[inline(always)]
    pub fn tabled(&self, from: u16, to: u16) -> Option<f64> {
        let (from, to, side) = (usize::from(from), usize::from(to), self.roads.tabled);
        (from.max(to) < side).then(|| self.roads.table[from * side + to])
    }

    #[inline(always)]
    pub fn distance(&self, from: u16, to: u16) -> f64 {
        self.tabled(from, to).unwrap_or_else(|| self.town.distance(self.new, from, to))
    }

    /// What it costs to go home from the last stop.
    pub fn way_home(&self, last: u16) -> f64 {
        match self.route {
            Route::Closed => self.distance(last, 0),
            Route::Open => 0.0,
        }
    }

    pub fn length(&self, order: &[u16]) -> f64 {
        let outward: f64 = order.windows(2).map(|leg| self.distance(leg[0], leg[1])).sum();
        outward + self.way_home(order[order.len() - 1])
    }
}
