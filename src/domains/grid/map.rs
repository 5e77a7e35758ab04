use std::fmt;

use super::{
    Cell, GridError, MAX_SIDE,
    run::{Heading, Run},
};

/// Free cells and walls.
///
/// ```
/// use planlib::domains::grid::Map;
///
/// let map = Map::parse("type octile\nheight 2\nwidth 3\nmap\n..@\n...\n")?;
/// assert!(map.is_free([1, 0]) && !map.is_free([2, 0]));
/// assert_eq!(map, Map::from_fn(3, 2, |cell| cell != [2, 0])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Map {
    size: [u16; 2],
    pub(super) free: Vec<bool>,
    /// For each cell and heading, how many legal steps follow, up to 255. A run is checked without walking it.
    open_steps: Vec<[u8; 8]>,
}

impl Map {
    /// A map whose free cells are those that `is_free` accepts.
    ///
    /// # Errors
    /// If a side is 0, or past [`MAX_SIDE`].
    pub fn from_fn(width: usize, height: usize, is_free: impl FnMut(Cell) -> bool) -> Result<Self, GridError> {
        let size = checked_size(width, height)?;
        Ok(Self::from_cells(size, cells(size).map(is_free).collect()))
    }

    /// `free` has one entry for each cell, row by row.
    pub(super) fn from_cells(size: [u16; 2], free: Vec<bool>) -> Self {
        let mut map = Self { size, open_steps: vec![[0; 8]; free.len()], free };
        // Each count builds on that of the next cell, so that one must come first.
        let (onwards, backwards) = Heading::ALL.split_at(4);
        cells(size).rev().for_each(|cell| map.count_open_steps(cell, onwards));
        cells(size).for_each(|cell| map.count_open_steps(cell, backwards));
        map
    }

    fn count_open_steps(&mut self, from: Cell, headings: &[Heading]) {
        for &heading in headings {
            let to = heading.advance(from, 1);
            if [from, to, [from[0], to[1]], [to[0], from[1]]].into_iter().all(|cell| self.is_free(cell)) {
                let (here, next) = (self.index(from), self.index(to));
                self.open_steps[here][heading.index()] = self.open_steps[next][heading.index()].saturating_add(1);
            }
        }
    }

    /// The number of columns.
    pub fn width(&self) -> u16 {
        self.size[0]
    }

    /// The number of rows.
    pub fn height(&self) -> u16 {
        self.size[1]
    }

    /// Whether the cell is on the map and not a wall.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        cell[0] < self.size[0] && cell[1] < self.size[1] && self.free[self.index(cell)]
    }

    pub(super) fn size(&self) -> [u16; 2] {
        self.size
    }

    /// The legal steps from a cell of the map, and where each leads.
    #[inline]
    pub(super) fn steps_from(&self, from: Cell) -> impl Iterator<Item = (Heading, Cell)> + use<> {
        let open = self.open_steps[self.index(from)];
        let legal = Heading::ALL.into_iter().filter(move |heading| open[heading.index()] > 0);
        legal.map(move |heading| (heading, heading.advance(from, 1)))
    }

    /// Whether each step is legal, of a run that starts on the map.
    #[inline]
    pub(super) fn allows(&self, run: Run) -> bool {
        let (heading, mut from, mut left) = (run.heading(), run.from, run.steps());
        loop {
            match u16::from(self.open_steps[self.index(from)][heading.index()]) {
                open if open >= left => return true,
                open if open < u8::MAX.into() => return false,
                open => (from, left) = (heading.advance(from, open), left - open),
            }
        }
    }

    #[inline]
    fn index(&self, [x, y]: Cell) -> usize {
        usize::from(y) * usize::from(self.size[0]) + usize::from(x)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map").field("width", &self.width()).field("height", &self.height()).finish_non_exhaustive()
    }
}

pub(super) fn checked_size(width: usize, height: usize) -> Result<[u16; 2], GridError> {
    let fits = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    if fits { Ok([width as u16, height as u16]) } else { Err(GridError::MapSize(width, height)) }
}

fn cells([width, height]: [u16; 2]) -> impl DoubleEndedIterator<Item = Cell> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}
