//! The map and scenario files of the MovingAI pathfinding benchmarks.

use rayon::prelude::*;
use std::{f64::consts::SQRT_2, path::Path};

use super::{Cell, Map, map::checked_size, obstacle::Footprint, run::octile_steps, solver::shortest_path};
use crate::domains::{
    ParseError, ReadError,
    sheet::{Marks, Record, Splitter, entry, rows},
    text::{Line, last_line, lines, read_file},
};

impl Map {
    /// Reads a MovingAI `.map` file. See [`parse`](Self::parse).
    ///
    /// # Errors
    /// If the file cannot be read, is past [`MAX_FILE_BYTES`](crate::domains::MAX_FILE_BYTES), or does not parse.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        read_file(path.as_ref(), Self::parse)
    }

    /// Parses the text of a MovingAI `.map` file. Ground (`.`, `G`) and swamp (`S`) are free. Out of bounds
    /// (`@`, `O`), trees (`T`) and water (`W`) are walls.
    ///
    /// # Errors
    /// With the line at fault, if the text is not such a map, is cut short, or is past a limit.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut lines = lines(text);
        let size = parse_header(&mut lines, text)?;
        let [width, height] = size.map(usize::from);
        let mut free = Vec::new();
        for row in 0..height {
            let cut_short = || last_line(text).error(format!("the map ends after {row} of its {height} rows"));
            let line = lines.next().ok_or_else(cut_short)?;
            let found = line.text.chars().count();
            if found != width {
                return Err(line.error(format!("expected a row of {width} cells, found {found}")));
            }
            for symbol in line.text.chars() {
                free.push(match symbol.to_ascii_uppercase() {
                    '.' | 'G' | 'S' => true,
                    '@' | 'O' | 'T' | 'W' => false,
                    _ => return Err(line.error(format!("expected a cell, one of .GS@OTW, found {symbol:?}"))),
                });
            }
        }
        match lines.next() {
            Some(line) => Err(line.error(format!("the map has more rows than its height of {height}"))),
            None => Ok(Self::from_cells(size, free)),
        }
    }
}

/// Takes the lines up to `map`, and returns the width and height.
fn parse_header<'a>(lines: &mut impl Iterator<Item = Line<'a>>, text: &str) -> Result<[u16; 2], ParseError> {
    const EXPECTED: &str = "`type octile`, `height N`, `width N` or `map`";
    let (mut width, mut height) = (None, None);
    for line in lines {
        if line.text.eq_ignore_ascii_case("map") {
            let (width, height) = width.zip(height).ok_or_else(|| line.error("the width or the height is missing"))?;
            return checked_size(width, height).map_err(|error| line.error(error.to_string()));
        }
        let [key, value] = line.words(EXPECTED)?;
        let side = match key.to_ascii_lowercase().as_str() {
            "type" if value.eq_ignore_ascii_case("octile") => continue,
            "width" => &mut width,
            "height" => &mut height,
            _ => return Err(line.unexpected(EXPECTED)),
        };
        if side.replace(line.parse(value, "a number of cells")?).is_some() {
            return Err(line.error(format!("the {key} is given twice")));
        }
    }
    Err(last_line(text).error("the file ends before the line `map`"))
}

/// One line of a [`Scenario`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trip {
    /// The width and height of the map that it is meant for.
    pub map_size: [u16; 2],
    /// Where it starts.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// The length of a shortest path, as the file states it. Many files state 0 throughout.
    pub length: f64,
}

/// The trips of a MovingAI `.scen` file: at least one.
///
/// ```
/// use planlib::domains::grid::Scenario;
///
/// let scenario = Scenario::parse("version 1\n0 yard.map 9 5 0 2 8 2 8\n0 yard.map 9 5 0 0 1 1 1.41421\n")?;
/// assert_eq!(scenario.longest().goal, [8, 2]);
/// # Ok::<(), planlib::domains::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    trips: Vec<Trip>,
}

impl Scenario {
    /// Reads a MovingAI `.scen` file.
    ///
    /// # Errors
    /// If the file cannot be read, is past [`MAX_FILE_BYTES`](crate::domains::MAX_FILE_BYTES), or does not parse.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        read_file(path.as_ref(), Self::parse)
    }

    /// Parses the text of a MovingAI `.scen` file, of version 1.
    ///
    /// # Errors
    /// With the line at fault, if the text is not such a scenario, or has no trips.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let (mut lines, mut splitter, mut marks) = (rows(text), Splitter::new(), Marks::default());
        let header = lines.next().unwrap_or_else(|| last_line(text));
        if entry(header, "version").is_none_or(|version| version.parse() != Ok(1.0)) {
            return Err(header.unexpected("`version 1`"));
        }
        let trips = lines.map(|line| parse_trip(line, &mut splitter, &mut marks)).collect::<Result<Vec<_>, _>>()?;
        if trips.is_empty() { Err(header.error("the scenario has no trips")) } else { Ok(Self { trips }) }
    }

    /// The trips, in the file's order.
    pub fn trips(&self) -> &[Trip] {
        &self.trips
    }

    /// The first of the longest trips. One whose length is given as 0 is measured as if there were no walls;
    /// [`longest_on`](Self::longest_on) goes round them.
    pub fn longest(&self) -> &Trip {
        self.longest_by(|trip| {
            let [straight, diagonal] = octile_steps(trip.start, trip.goal).map(f64::from);
            Some(straight + diagonal * SQRT_2)
        })
    }

    /// The first of the longest trips. One whose length is given as 0 is measured by a search of the map, and passed
    /// over if it has no path.
    pub fn longest_on(&self, map: &Map) -> &Trip {
        self.longest_by(|&Trip { start, goal, .. }| {
            let is_on_map = map.is_free(start) && map.is_free(goal);
            Some(is_on_map.then(|| shortest_path(map, start, goal, &Footprint::NOWHERE))??.length())
        })
    }

    fn longest_by(&self, measure: impl Fn(&Trip) -> Option<f64> + Sync) -> &Trip {
        let length = |trip: &Trip| if trip.length > 0.0 { Some(trip.length) } else { measure(trip) };
        let lengths: Vec<_> = self.trips.par_iter().map(length).collect();
        &self.trips[(0..lengths.len()).fold(0, |best, trip| if lengths[trip] > lengths[best] { trip } else { best })]
    }
}

fn parse_trip(line: Line<'_>, splitter: &mut Splitter, marks: &mut Marks) -> Result<Trip, ParseError> {
    const EXPECTED: &str = "bucket, map, width, height, start x and y, goal x and y, and length";
    let cells = Record::split(line, splitter, |count| count >= 9).ok_or_else(|| line.unexpected(EXPECTED))?;
    // The map's name may hold spaces, so count from the end.
    let [size, start, goal, length] = [7, 5, 3, 1].map(|back| cells.len() - back);
    let pair = |x, expected| Ok::<Cell, ParseError>([cells.whole(x, expected)?, cells.whole(x + 1, expected)?]);
    let trip = Trip {
        map_size: pair(size, "a number of cells")?,
        start: pair(start, "a column or row")?,
        goal: pair(goal, "a column or row")?,
        length: cells.real(length, marks, "a length")?,
    };
    let [width, height] = trip.map_size;
    if let Some(cell) = [trip.start, trip.goal].iter().find(|[x, y]| *x >= width || *y >= height) {
        return Err(line.error(format!("{cell:?} is off the map of {width} by {height} cells")));
    }
    if !(0.0..f64::INFINITY).contains(&trip.length) {
        return Err(cells.unexpected(length, "a length"));
    }
    Ok(trip)
}
