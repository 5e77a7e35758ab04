//! Finds and follows the borders between two plans.

use std::collections::HashSet;

use super::tiles::{Tile, Tiles, step};
use crate::{PlanId, Pool};

/// A piece of border, between a tile and the next one along an axis.
pub(super) type Wall = (Tile, usize);

pub(super) struct Tracer<'a> {
    tiles: &'a Tiles,
    pool: Pool<'a>,
    plans: [PlanId; 2],
    /// Squares of four tiles that a border has been followed through, each named by its first tile.
    visited: HashSet<Tile>,
    pub(super) walls: Vec<Wall>,
    pub(super) cost_calls: usize,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(tiles: &'a Tiles, pool: Pool<'a>, plans: [PlanId; 2]) -> Self {
        Self { tiles, pool, plans, visited: HashSet::new(), walls: Vec::new(), cost_calls: 0 }
    }

    /// Traces a border that lies between two tiles, if they favour different plans. It looks both ways round a
    /// periodic axis.
    pub(super) fn trace_between(&mut self, from: Tile, to: Tile) {
        let tiles = self.tiles;
        let other_ways = (0..2).filter(|&axis| tiles.wraps(axis));
        let other_ways = other_ways.map(|axis| step(to, axis, tiles.sides[axis] * (from[axis] - to[axis]).signum()));
        for to in other_ways.chain([to]) {
            if let Some(square) = self.search(from, to) {
                self.follow(square);
            }
        }
    }

    /// The better of the two plans at a place, or `None` inside if neither is feasible. `None` off the grid.
    fn side(&mut self, place: Tile) -> Option<Option<PlanId>> {
        let centre = self.tiles.centre(self.tiles.at(place)?);
        self.cost_calls += self.plans.len();
        Some(self.pool.cheapest_among(&self.plans, &centre).map(|(plan, _)| plan))
    }

    /// Binary search for a square that a border crosses.
    fn search(&mut self, mut from: Tile, mut to: Tile) -> Option<Tile> {
        let home = self.side(from);
        if self.side(to) == home {
            return None;
        }
        while (0..2).any(|axis| from[axis].abs_diff(to[axis]) > 1) {
            let middle = [0, 1].map(|axis| from[axis].midpoint(to[axis]));
            *(if self.side(middle) == home { &mut from } else { &mut to }) = middle;
        }
        Some([0, 1].map(|axis| from[axis].min(to[axis])))
    }

    /// Marching squares: a border leaves a square between each two of its tiles that differ.
    fn follow(&mut self, start: Tile) {
        let mut squares = vec![start];
        while let Some(square) = squares.pop() {
            let Some(square) = self.tiles.at(square).filter(|&square| self.visited.insert(square)) else { continue };
            let places = [square, step(square, 0, 1), step(square, 1, 1), square.map(|at| at + 1)];
            let sides = places.map(|place| self.side(place));
            for (first, second, axis, onwards) in [(0, 1, 0, -1), (2, 3, 0, 1), (0, 2, 1, -1), (1, 3, 1, 1)] {
                if sides[first].zip(sides[second]).is_some_and(|(first, second)| first != second) {
                    // Each wall is the near edge of exactly one square, which records it.
                    if onwards < 0 {
                        self.walls.push((square, axis));
                    }
                    squares.push(step(square, 1 - axis, onwards));
                }
            }
        }
    }
}
