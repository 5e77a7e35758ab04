//! Pulls a path taut. It never grows longer; among equal lengths it gains clearance first, and then sheds turns.

use std::cmp::Reverse;

use super::{
    Cell, Map, Path,
    obstacle::Footprint,
    run::{Heading, Run, keep_corners, octile_steps, octile_units, walk_units},
};

/// The most runs that one shortcut replaces.
const LONGEST_STRETCH: usize = 6;
const MAX_PASSES: usize = 8;
/// Clearance beyond this many cells is not worth a turn.
pub(super) const AMPLE_CLEARANCE: f64 = 4.0;

/// `waypoints` must be a legal walk that keeps off the footprint.
pub(super) fn straighten(map: &Map, mut waypoints: Vec<Cell>, footprint: &Footprint) -> Path {
    keep_corners(&mut waypoints);
    for _ in 0..MAX_PASSES {
        let (mut first, mut changed) = (0, false);
        while first + 2 < waypoints.len() {
            if let Some((last, bend)) = shortcut(map, &waypoints, first, footprint) {
                waypoints.splice(first + 1..last, [bend]);
                keep_corners(&mut waypoints);
                changed = true;
            }
            while let Some(bulge) = waypoints.get(first..).and_then(|rest| flatter_bulge(map, rest, footprint)) {
                waypoints[first + 1..first + 3].copy_from_slice(&bulge);
                keep_corners(&mut waypoints);
                changed = true;
            }
            first += 1;
        }
        if !changed {
            break;
        }
    }
    Path::through(waypoints)
}

/// The best way to replace a stretch from the corner `first` by two runs: the stretch's last corner, and the bend.
fn shortcut(map: &Map, corners: &[Cell], first: usize, footprint: &Footprint) -> Option<(usize, Cell)> {
    let ample = (footprint.radius() + AMPLE_CLEARANCE).powi(2);
    // Floats that are not negative order as their bits do.
    let clearance =
        |way: &[Cell]| Run::along(way).map(|run| footprint.squared_distance(run)).fold(ample, f64::min).to_bits();
    let from = corners[first];
    let mut units = octile_units(from, corners[first + 1]);
    let mut best = None;
    for last in first + 2..corners.len().min(first + LONGEST_STRETCH + 1) {
        let (to, stretch) = (corners[last], &corners[first..=last]);
        units += octile_units(corners[last - 1], to);
        for bend in bends(from, to) {
            let way = [from, bend, to];
            if way == stretch || !is_open(map, &way, footprint) {
                continue;
            }
            let turns = |way| turns(&corners[first.saturating_sub(1)..first], way, corners.get(last + 1));
            let (saved_units, saved_turns) = (units - octile_units(from, to), turns(stretch) - turns(&way));
            let (before, after) = (clearance(stretch), clearance(&way));
            if (saved_units, after, saved_turns) > (0, before, 0) {
                best = best.max(Some((saved_units, after > before, saved_turns, after, Reverse(last), bend)));
            }
        }
    }
    best.map(|(.., Reverse(last), bend)| (last, bend))
}

/// If the first three runs bulge out further than they must, the ends of the middle one, moved a step inwards.
fn flatter_bulge(map: &Map, corners: &[Cell], footprint: &Footprint) -> Option<[Cell; 2]> {
    let &[from, out, back, to] = corners.first_chunk()?;
    let inner = [Heading::between(out, from).advance(out, 1), Heading::between(back, to).advance(back, 1)];
    let middle = Run { from: inner[0], to: inner[1] };
    let shorter = walk_units(&[from, inner[0], inner[1], to]) < walk_units(&corners[..4]);
    (shorter && middle.is_straight() && is_open(map, &inner, footprint)).then_some(inner)
}

fn is_open(map: &Map, way: &[Cell], footprint: &Footprint) -> bool {
    Run::along(way).all(|run| map.allows(run) && footprint.misses(run))
}

/// Where the two shortest ways with one turn bend: after the diagonal run, or before it.
fn bends(from: Cell, to: Cell) -> [Cell; 2] {
    let [_, diagonal] = octile_steps(from, to);
    [Heading::between(from, to).advance(from, diagonal), Heading::between(to, from).advance(to, diagonal)]
}

/// The runs of a way together with the corners on either side of it.
fn turns(before: &[Cell], way: &[Cell], after: Option<&Cell>) -> i32 {
    let cells = before.iter().chain(way).chain(after);
    let moves = cells.clone().zip(cells.skip(1)).filter(|(from, to)| from != to);
    let mut previous = None;
    moves.map(|(&from, &to)| Heading::between(from, to)).filter(|&next| previous.replace(next) != Some(next)).count()
        as i32
}
