use pathfinding::prelude::astar;

use super::{
    Cell, Map, Path,
    obstacle::Footprint,
    run::{Run, octile_units},
    straighten::straighten,
};

/// A shortest path between two free cells, by A* with the octile distance.
pub(super) fn shortest_path(map: &Map, start: Cell, goal: Cell, footprint: &Footprint) -> Option<Path> {
    // Otherwise a covered goal is found out only by searching the whole map.
    if footprint.covers(start) || footprint.covers(goal) {
        return None;
    }
    // One word hashes faster than two halves.
    let pack = |[x, y]: Cell| u32::from(y) << 16 | u32::from(x);
    let unpack = |node: u32| [node as u16, (node >> 16) as u16];
    let within_a_step = (footprint.radius() + 2.0).powi(2);
    let successors = |&node: &u32| {
        let from = unpack(node);
        let far = footprint.squared_gap_to_box([from; 2]) > within_a_step;
        let clear = map.steps_from(from).filter(move |&(_, to)| far || footprint.misses(Run { from, to }));
        clear.map(move |(heading, to)| (pack(to), heading.units()))
    };
    let (nodes, _) =
        astar(&pack(start), successors, |&node| octile_units(unpack(node), goal), |&node| node == pack(goal))?;
    Some(straighten(map, nodes.into_iter().map(unpack).collect(), footprint))
}
