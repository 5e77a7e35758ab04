//! The regions that borders enclose, and the plan of each.

use smallvec::SmallVec;

use super::tiles::{Tile, Tiles, step};
use crate::{PlanId, Policy, Pool, Sampler};

/// For each tile and axis, whether a border parts it from the next tile.
pub(super) type Walls = Vec<[bool; 2]>;

pub(super) struct Regions {
    tiles: Tiles,
    plan_of_tile: Vec<Option<PlanId>>,
}

impl Regions {
    /// Gives each region the plan that is cheapest at its representative.
    pub(super) fn settle(tiles: Tiles, walls: &Walls, sampler: &Sampler<'_>) -> Self {
        let mut region_of_tile = vec![None; tiles.len()];
        let (mut representatives, mut members) = (Vec::new(), Vec::new());
        for start in tiles.all() {
            if region_of_tile[tiles.index(start)].is_none() {
                let region = representatives.len();
                flood(&tiles, walls, start, &mut members, |index| {
                    let slot = &mut region_of_tile[index];
                    slot.is_none() && slot.replace(region).is_none()
                });
                representatives.push(most_central(&members));
            }
        }
        let pool = sampler.pool();
        let plans = sampler.map(&representatives, |&tile| pool.cheapest(&tiles.centre(tile)));
        Self { tiles, plan_of_tile: region_of_tile.into_iter().map(|region| plans[region?]).collect() }
    }
}

impl Policy for Regions {
    fn choose(&self, point: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
        let [x, y] = self.tiles.holding(point);
        let plan_at = |place| self.plan_of_tile[self.tiles.index(self.tiles.at(place)?)];
        if self.tiles.exact {
            return plan_at([x, y]);
        }
        let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
        let mut plans: SmallVec<[PlanId; 9]> = around.filter_map(plan_at).collect();
        plans.sort_unstable();
        plans.dedup();
        match plans[..] {
            [only] => Some(only),
            _ => pool.cheapest_among(&plans, point).map(|(plan, _)| plan),
        }
    }
}

/// Lists the tiles that can be reached from `start`. `claim` marks a tile, and says whether it was free.
fn flood(tiles: &Tiles, walls: &Walls, start: Tile, members: &mut Vec<Tile>, mut claim: impl FnMut(usize) -> bool) {
    members.clear();
    members.push(start);
    claim(tiles.index(start));
    let mut done = 0;
    while let Some(&tile) = members.get(done) {
        done += 1;
        for (axis, steps) in [(0, -1), (0, 1), (1, -1), (1, 1)] {
            let Some(next) = tiles.at(step(tile, axis, steps)) else { continue };
            let before_wall = if steps > 0 { tile } else { next };
            if !walls[tiles.index(before_wall)][axis] && claim(tiles.index(next)) {
                members.push(next);
            }
        }
    }
}

fn most_central(members: &[Tile]) -> Tile {
    let mean = [0, 1].map(|axis| members.iter().map(|tile| i64::from(tile[axis])).sum::<i64>() / members.len() as i64);
    let off_centre = |tile: &&Tile| (0..2).map(|axis| (i64::from(tile[axis]) - mean[axis]).pow(2)).sum::<i64>();
    *members.iter().min_by_key(off_centre).expect("a region has a tile")
}
