//! A search confined to the cells around an obstacle. They are few, so it keeps them in a plain array.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Cell, Map,
    obstacle::Footprint,
    run::{Run, octile_units},
    straighten::AMPLE_CLEARANCE,
};

/// A way's rank is its length, and in this many bits below that, how close it comes to the obstacle.
const CLOSENESS_BITS: u32 = 16;
const CLOSEST: u64 = (1 << CLOSENESS_BITS) - 1;

pub(super) struct Window<'a> {
    map: &'a Map,
    footprint: &'a Footprint,
    origin: Cell,
    size: [u16; 2],
}

impl<'a> Window<'a> {
    /// The map's cells up to `pad` beyond the footprint.
    pub fn around(map: &'a Map, footprint: &'a Footprint, pad: f64) -> Self {
        let [min, max] = footprint.bounds(pad);
        let origin = min.map(|at| at.ceil() as u16);
        let size = [0, 1].map(|axis| ((max[axis] + 1.0) as u16).min(map.size()[axis]).saturating_sub(origin[axis]));
        Self { map, footprint, origin, size }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (0..2).all(|axis| cell[axis].wrapping_sub(self.origin[axis]) < self.size[axis])
    }

    #[inline]
    pub fn overlaps(&self, [min, max]: [Cell; 2]) -> bool {
        self.contains([0, 1].map(|axis| self.origin[axis].clamp(min[axis], max[axis])))
    }

    #[inline]
    fn index(&self, [x, y]: Cell) -> usize {
        usize::from(y - self.origin[1]) * usize::from(self.size[0]) + usize::from(x - self.origin[0])
    }

    /// The cells of the shortest way between two of the window's cells, if it is shorter than `units_to_beat`.
    /// Of equally short ways, it is one that stays farthest from the obstacle.
    pub fn search(&self, start: Cell, goal: Cell, units_to_beat: u64) -> Option<Vec<Cell>> {
        if octile_units(start, goal) >= units_to_beat {
            return None;
        }
        let ample = self.footprint.radius() + AMPLE_CLEARANCE;
        let (closeness_per_area, out_of_reach) = (CLOSEST as f64 / (ample * ample), (ample + 1.5).powi(2));
        let cell_count = usize::from(self.size[0]) * usize::from(self.size[1]);
        let (mut ranks, mut parents) = (vec![u64::MAX; cell_count], vec![start; cell_count]);
        let estimate = |cell| octile_units(cell, goal) << CLOSENESS_BITS;
        let mut open = BinaryHeap::with_capacity(128);
        open.push((Reverse(estimate(start)), start));
        ranks[self.index(start)] = 0;
        while let Some((Reverse(promise), from)) = open.pop() {
            if from == goal {
                let back = |&cell: &Cell| (cell != start).then(|| parents[self.index(cell)]);
                let mut way: Vec<_> = std::iter::successors(Some(goal), back).collect();
                way.reverse();
                return Some(way);
            }
            let rank = ranks[self.index(from)];
            if promise > rank + estimate(from) {
                continue;
            }
            let near = self.footprint.squared_gap_to_box([from; 2]) <= out_of_reach;
            for (heading, to) in self.map.steps_from(from).filter(|&(_, to)| self.contains(to)) {
                let (step, known) = (Run { from, to }, &mut ranks[self.index(to)]);
                let mut next = rank + (heading.units() << CLOSENESS_BITS);
                if near && next < *known {
                    if !self.footprint.misses(step) {
                        continue;
                    }
                    let closeness = CLOSEST as f64 - self.footprint.squared_distance(step) * closeness_per_area;
                    next = next.max(next & !CLOSEST | u64::from(closeness as u16));
                }
                if next < *known && (next + estimate(to)) >> CLOSENESS_BITS < units_to_beat {
                    (*known, parents[self.index(to)]) = (next, from);
                    open.push((Reverse(next + estimate(to)), to));
                }
            }
        }
        None
    }
}
