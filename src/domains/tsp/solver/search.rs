//! Iterated local search: sequential 2-opt and 3-opt moves, which include Or-opt's, and double-bridge kicks.
//!
//! The names are Lin and Kernighan's: a move cuts `t1-t2`, `t3-t4` and `t5-t6`, and joins `t2-t3`, `t4-t5`
//! and `t6-t1`.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{graph::Graph, ring::Ring};

/// A move must save this share of what it adds, so that rounding cannot send the search round in circles.
const LEAST_SAVING: f64 = 1e-12;
/// The steps between two cuts of a kick, on a random walk over the neighbour lists.
const KICK_WALK_STEPS: usize = 15;
/// How much longer than the best a tour may be and still be kicked further, in mean edge lengths.
const SLACK_IN_EDGES: f64 = 1.0;

pub(super) struct Search<'a> {
    graph: &'a Graph<'a>,
    ring: Ring,
    /// The stops that a move may yet start from, and a flag for each stop that is among them.
    awake: Vec<u16>,
    is_awake: Vec<bool>,
}

/// The lengths of the edges that a move has cut and joined so far.
#[derive(Clone, Copy)]
struct Balance {
    cut: f64,
    joined: f64,
}

impl Balance {
    #[inline]
    fn plus(self, cut: f64, joined: f64) -> Self {
        Self { cut: self.cut + cut, joined: self.joined + joined }
    }

    #[inline]
    fn saving(self) -> Option<f64> {
        (self.cut > self.joined * (1.0 + LEAST_SAVING)).then_some(self.cut - self.joined)
    }
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a Graph<'a>, order: &[u16]) -> Self {
        let cycle = [order, graph.path_end.as_slice()].concat();
        Self { graph, awake: Vec::with_capacity(32), is_awake: vec![false; cycle.len()], ring: Ring::new(cycle) }
    }

    pub fn into_order(self) -> Vec<u16> {
        let mut order = self.ring.into_order();
        if let Some(path_end) = self.graph.path_end {
            if order[1] == path_end {
                order[1..].reverse();
            }
            order.pop();
        }
        order
    }

    /// Improves the tour from these stops and those beside them, for as long as the changes spread.
    pub fn descend_around(&mut self, stops: impl IntoIterator<Item = u16>) {
        for stop in stops {
            self.wake(&[self.ring.step(stop, false), self.ring.step(stop, true), stop]);
        }
        self.descend();
        self.ring.commit();
    }

    /// Kicks and descends, and ends on the shortest tour seen. Kicks land near the new cities, if there are any.
    ///
    /// A result a little longer than that tour is kept too, so that a series of kicks can cross a ridge.
    pub fn kick_repeatedly(&mut self, kicks: usize, rng: &mut ChaCha8Rng) {
        let (all, new) = (0..self.graph.stops.count() as u16, self.graph.stops.new_stops());
        let edges = all.clone().map(|stop| self.graph.distance(stop, self.ring.step(stop, true)).max(0.0));
        let slack = SLACK_IN_EDGES * edges.sum::<f64>() / all.len() as f64;
        let (mut shortest, mut excess) = (self.ring.clone(), 0.0);
        for _ in 0..kicks {
            let origin = rng.random_range(if new.is_empty() { all.clone() } else { new.clone() });
            let Some(added) = self.double_bridge(origin, rng) else { continue };
            let change = added - self.descend();
            if change > 0.0 && excess + change > slack * rng.random::<f64>() {
                self.ring.roll_back();
                continue;
            }
            self.ring.commit();
            excess += change;
            if excess < -LEAST_SAVING * slack {
                (shortest, excess) = (self.ring.clone(), 0.0);
            }
        }
        self.ring = shortest;
    }

    /// Cuts four edges near `origin` and swaps the pieces, which no single move undoes. Returns the length added.
    fn double_bridge(&mut self, origin: u16, rng: &mut ChaCha8Rng) -> Option<f64> {
        let mut cuts = [origin; 4];
        let mut walker = origin;
        for index in 0..cuts.len() {
            for _ in 0..KICK_WALK_STEPS {
                let listed = self.graph.neighbours(walker).filter(|&near| Some(near) != self.graph.path_end);
                walker = listed.clone().nth(rng.random_range(0..listed.count().max(1) as u32) as usize)?;
            }
            cuts[index] = walker;
            while cuts[..index].contains(&cuts[index]) {
                cuts[index] = self.ring.step(cuts[index], true);
            }
        }
        // A new city can make it best to end an open path somewhere else, however far away it ends now.
        if let Some(path_end) = self.graph.path_end.filter(|_| rng.random()) {
            let free_end = if self.ring.step(path_end, true) == 0 { self.ring.step(path_end, false) } else { path_end };
            if !cuts.contains(&free_end) {
                cuts[3] = free_end;
            }
        }
        cuts.sort_unstable_by_key(|&stop| self.ring.place(stop));
        let [a1, a2, a3, a4] = cuts;
        let [b1, b2, b3, b4] = cuts.map(|stop| self.ring.step(stop, true));
        let length = |edges: [[u16; 2]; 4]| edges.iter().map(|&[a, b]| self.graph.distance(a, b)).sum::<f64>();
        let added = length([[a1, b3], [a4, b2], [a3, b1], [a2, b4]]) - length([[a1, b1], [a2, b2], [a3, b3], [a4, b4]]);
        added.is_finite().then(|| {
            self.rewire(&[[a1, b1, a4, b4], [a1, a4, b3, a3], [a4, a3, b2, a2], [a3, a2, b1, b4]]);
            added
        })
    }

    /// Returns the length saved.
    fn descend(&mut self) -> f64 {
        let mut saved = 0.0;
        while let Some(t2) = self.awake.pop() {
            self.is_awake[usize::from(t2)] = false;
            saved += self.improve(t2, true).or_else(|| self.improve(t2, false)).unwrap_or(0.0);
        }
        saved
    }

    /// Makes the first move found that cuts the edge into `t2`, and returns its saving.
    #[inline(always)]
    fn improve(&mut self, t2: u16, forward: bool) -> Option<f64> {
        let graph = self.graph;
        let (t1, after_t2) = (self.ring.step(t2, !forward), self.ring.step(t2, forward));
        let cut = graph.distance(t1, t2);
        for t3 in graph.neighbours(t2).filter(|&t3| t3 != t1 && t3 != after_t2) {
            let balance = Balance { cut, joined: graph.distance(t2, t3) };
            balance.saving()?;
            let t = [t1, t2, t3];
            let saving = self.cut_before_t3(t, balance, forward).or_else(|| self.cut_after_t3(t, balance, forward));
            if saving.is_some() {
                return saving;
            }
        }
        None
    }

    /// A 2-opt move, alone or followed by a second.
    #[inline(always)]
    fn cut_before_t3(&mut self, [t1, t2, t3]: [u16; 3], balance: Balance, forward: bool) -> Option<f64> {
        let graph = self.graph;
        let t4 = self.ring.step(t3, !forward);
        let balance = balance.plus(graph.distance(t3, t4), 0.0);
        if let Some(saving) = balance.plus(0.0, graph.distance(t4, t1)).saving() {
            self.rewire(&[[t1, t2, t4, t3]]);
            return Some(saving);
        }
        let before_t4 = self.ring.step(t4, !forward);
        for t5 in graph.neighbours(t4).filter(|&t5| t5 != t1 && t5 != t3 && t5 != before_t4) {
            let balance = balance.plus(0.0, graph.distance(t4, t5));
            balance.saving()?;
            let t6 = self.ring.step(t5, forward == self.ring.is_between(t2, t5, t4, forward));
            if let Some(saving) = balance.plus(graph.distance(t5, t6), graph.distance(t6, t1)).saving() {
                self.rewire(&[[t1, t2, t4, t3], [t1, t4, t6, t5]]);
                return Some(saving);
            }
        }
        None
    }

    /// Closes `t2..t3` into a loop, and opens that at another edge.
    #[inline(always)]
    fn cut_after_t3(&mut self, [t1, t2, t3]: [u16; 3], balance: Balance, forward: bool) -> Option<f64> {
        let graph = self.graph;
        let t4 = self.ring.step(t3, forward);
        let balance = balance.plus(graph.distance(t3, t4), 0.0);
        for t5 in graph.neighbours(t4).filter(|&t5| t5 != t3) {
            let balance = balance.plus(0.0, graph.distance(t4, t5));
            balance.saving()?;
            if !self.ring.is_between(t2, t5, t3, forward) {
                continue;
            }
            let saving_at = |t6| balance.plus(graph.distance(t5, t6), graph.distance(t6, t1)).saving();
            let t6 = self.ring.step(t5, forward);
            if let Some(saving) = saving_at(t6) {
                self.rewire(&[[t1, t2, t3, t4], [t1, t3, t6, t5], [t3, t5, t2, t4]]);
                return Some(saving);
            }
            let t6 = self.ring.step(t5, !forward);
            if let Some(saving) = saving_at(t6).filter(|_| t5 != t2) {
                self.rewire(&[[t1, t2, t6, t5], [t2, t5, t3, t4]]);
                return Some(saving);
            }
        }
        None
    }

    fn rewire(&mut self, exchanges: &[[u16; 4]]) {
        for &[a, b, c, d] in exchanges {
            self.ring.exchange([a, b], [c, d]);
        }
        self.wake(exchanges.as_flattened());
    }

    fn wake(&mut self, stops: &[u16]) {
        for &stop in stops {
            if !std::mem::replace(&mut self.is_awake[usize::from(stop)], true) {
                self.awake.push(stop);
            }
        }
    }
}
