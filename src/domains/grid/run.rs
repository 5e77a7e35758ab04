//! Headings, straight runs and their lengths.

use alloc::vec::Vec;

use super::Cell;

/// Lengths in whole units, so that searches see ties as ties. The ratio is a convergent of √2, close enough to put
/// any two paths of up to 300,000 steps in their true order.
const STRAIGHT_UNITS: u64 = 470_832;
const DIAGONAL_UNITS: u64 = 665_857;

/// One of the eight directions, clockwise from east. Odd ones are diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Heading(u8);

impl Heading {
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    pub fn from_low_bits(bits: u8) -> Self {
        Self(bits % 8)
    }

    /// The heading with the signs of the way between two different cells.
    #[inline]
    pub fn between(from: Cell, to: Cell) -> Self {
        let [x, y] = [0, 1].map(|axis| (to[axis].cmp(&from[axis]) as isize + 1) as usize);
        Self([[5, 6, 7], [4, 0, 0], [3, 2, 1]][y][x])
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 % 8)
    }

    #[inline]
    pub fn offset(self) -> [i16; 2] {
        [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]][self.index()]
    }

    #[inline]
    pub fn is_diagonal(self) -> bool {
        self.0 % 2 == 1
    }

    /// The length of one step.
    #[inline]
    pub fn units(self) -> u64 {
        if self.is_diagonal() { DIAGONAL_UNITS } else { STRAIGHT_UNITS }
    }

    /// The cell so many steps on. Coordinates wrap, so one step before 0 is off every map.
    #[inline]
    pub fn advance(self, from: Cell, steps: u16) -> Cell {
        let offset = self.offset();
        [0, 1].map(|axis| from[axis].wrapping_add(steps.wrapping_mul(offset[axis] as u16)))
    }
}

/// The straight and the diagonal steps on a shortest way between two cells, if nothing is in the way.
#[inline]
pub(super) fn octile_steps(from: Cell, to: Cell) -> [u16; 2] {
    let [x, y] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]));
    [x.abs_diff(y), x.min(y)]
}

/// The length of that way.
#[inline]
pub(super) fn octile_units(from: Cell, to: Cell) -> u64 {
    let [straight, diagonal] = octile_steps(from, to).map(u64::from);
    straight * STRAIGHT_UNITS + diagonal * DIAGONAL_UNITS
}

/// The length of a walk through these waypoints.
#[inline]
pub(super) fn walk_units(waypoints: &[Cell]) -> u64 {
    Run::along(waypoints).map(|run| octile_units(run.from, run.to)).sum()
}

/// A stretch along one row, column or diagonal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub from: Cell,
    pub to: Cell,
}

impl Run {
    /// The runs between successive corners.
    pub fn along(corners: &[Cell]) -> impl Iterator<Item = Self> + Clone {
        corners.windows(2).map(|ends| Self { from: ends[0], to: ends[1] })
    }

    #[inline]
    pub fn heading(self) -> Heading {
        Heading::between(self.from, self.to)
    }

    #[inline]
    pub fn steps(self) -> u16 {
        octile_steps(self.from, self.to).into_iter().sum()
    }

    /// Whether the ends do share a row, column or diagonal.
    #[inline]
    pub fn is_straight(self) -> bool {
        octile_steps(self.from, self.to).contains(&0)
    }

    /// Its cells after the first.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let heading = self.heading();
        (0..self.steps()).map(move |step| heading.advance(self.from, step + 1))
    }

    /// The least and greatest corner of the box around it.
    #[inline]
    pub fn bounds(self) -> [Cell; 2] {
        [[0, 1].map(|axis| self.from[axis].min(self.to[axis])), [0, 1].map(|axis| self.from[axis].max(self.to[axis]))]
    }
}

/// Drops the waypoints at which a walk does not turn.
pub(super) fn keep_corners(waypoints: &mut Vec<Cell>) {
    waypoints.dedup();
    let mut kept = waypoints.len().min(2);
    for next in 2..waypoints.len() {
        let (before, last, next) = (waypoints[kept - 2], waypoints[kept - 1], waypoints[next]);
        kept += usize::from(Heading::between(before, last) != Heading::between(last, next));
        waypoints[kept - 1] = next;
    }
    waypoints.truncate(kept);
}
