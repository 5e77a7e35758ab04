//! One instance as the local search sees it: always a cycle, with a neighbour list for each stop.

use super::roads::{NO_NEIGHBOURS, NO_STOP, Neighbours, Stops};
use crate::domains::tsp::Route;

pub(super) struct Graph<'a> {
    pub stops: Stops<'a>,
    /// An extra stop that closes an open path. It is next to every stop, and tied to stop 0.
    pub path_end: Option<u16>,
    neighbours: Vec<Neighbours>,
}

impl<'a> Graph<'a> {
    pub fn new(stops: Stops<'a>) -> Self {
        let path_end = (stops.route == Route::Open).then_some(stops.count() as u16);
        let mut neighbours = Vec::with_capacity(stops.count() + 1);
        neighbours.extend_from_slice(&stops.roads.neighbours);
        neighbours.resize(stops.count(), NO_NEIGHBOURS);
        let mut graph = Self { stops, path_end, neighbours };
        stops.new_stops().for_each(|stop| graph.link(stop));
        if let Some(path_end) = path_end {
            graph.neighbours[1..].iter_mut().for_each(|list| insert(list, 0, path_end));
            graph.neighbours.push(NO_NEIGHBOURS);
        }
        graph
    }

    /// Lists a new stop's nearest among the stops before it, and enters it in their lists.
    fn link(&mut self, stop: u16) {
        let mut list = NO_NEIGHBOURS;
        let mut distances = list.map(|_| f64::INFINITY);
        for other in 0..stop {
            let distance = self.stops.distance(stop, other);
            if distance < distances[distances.len() - 1] {
                let rank = distances.iter().filter(|&&listed| listed <= distance).count();
                insert(&mut distances, rank, distance);
                insert(&mut list, rank, other);
            }
        }
        self.neighbours[usize::from(stop)] = list;
        for (other, distance) in self.neighbours(stop).zip(distances) {
            let rank = self.neighbours(other).take_while(|&near| self.stops.distance(other, near) <= distance).count();
            insert(&mut self.neighbours[usize::from(other)], rank, stop);
        }
    }

    #[inline]
    pub fn neighbours(&self, stop: u16) -> impl Iterator<Item = u16> + Clone + use<> {
        self.neighbours[usize::from(stop)].into_iter().take_while(|&near| near != NO_STOP)
    }

    /// The edge from the path's end to stop 0 has length -∞, so no move that cuts it gains.
    #[inline(always)]
    pub fn distance(&self, from: u16, to: u16) -> f64 {
        self.stops.tabled(from, to).unwrap_or_else(|| self.untabled_distance(from, to))
    }

    #[inline(never)]
    fn untabled_distance(&self, from: u16, to: u16) -> f64 {
        match (self.path_end == Some(from.max(to)), from.min(to)) {
            (false, _) => self.stops.town.distance(self.stops.new, from, to),
            (true, 0) => f64::NEG_INFINITY,
            (true, _) => 0.0,
        }
    }
}

/// Inserts into a full list, whose last entry falls off.
#[inline]
fn insert<T: Copy, const N: usize>(list: &mut [T; N], rank: usize, mut entry: T) {
    list[rank..].iter_mut().for_each(|slot| std::mem::swap(slot, &mut entry));
}
