//! Reads TSPLIB files that give their cities' coordinates.

use std::path::Path;

use super::{
    MAX_COORDINATE, Metric, Town,
    town::{check_city_count, in_reach},
};
use crate::domains::text::{Line, ParseError, ReadError, last_line, lines, quoted, read_file};

impl Town {
    /// Reads a TSPLIB file. See [`parse_tsplib`](Self::parse_tsplib).
    ///
    /// # Errors
    /// If the file cannot be read, is past [`MAX_FILE_BYTES`](crate::domains::MAX_FILE_BYTES), or does not parse.
    pub fn read_tsplib(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        read_file(path.as_ref(), Self::parse_tsplib)
    }

    /// Parses a TSPLIB problem whose `EDGE_WEIGHT_TYPE` is `EUC_2D`, `CEIL_2D`, `ATT` or `GEO`. The file's node 1
    /// is city 0, and `GEO` coordinates become latitude and longitude in decimal degrees. A table of distances
    /// (`EXPLICIT`) is refused, since it has none to a new city.
    ///
    /// ```
    /// use planlib::domains::tsp::Town;
    ///
    /// let town = Town::parse_tsplib("DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\nEOF")?;
    /// assert_eq!(town.cities(), [[0.0, 0.0], [3.0, 4.0]]);
    /// # Ok::<(), planlib::domains::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// With the line at fault, if the text is not such a problem, is cut short, or is past a limit.
    pub fn parse_tsplib(text: &str) -> Result<Self, ParseError> {
        let (mut dimension, mut metric, mut cities) = (None, None, None);
        let mut lines = lines(text).peekable();
        while let Some(line) = lines.next() {
            let (keyword, value) = split_entry(line.text);
            match keyword.to_ascii_uppercase().as_str() {
                "NAME" | "COMMENT" | "EDGE_WEIGHT_FORMAT" | "NODE_COORD_TYPE" | "DISPLAY_DATA_TYPE" => {}
                "TYPE" => check_type(line, value)?,
                "DIMENSION" => set_once(&mut dimension, parse_dimension(line, value)?, line)?,
                "EDGE_WEIGHT_TYPE" if value.eq_ignore_ascii_case("EXPLICIT") => {
                    return Err(line.error(unpriced(text, "its distances are a table between its own cities")));
                }
                "EDGE_WEIGHT_TYPE" => set_once(&mut metric, parse_metric(line, value)?, line)?,
                "NODE_COORD_SECTION" => {
                    let count = dimension.ok_or_else(|| line.error("DIMENSION must come before the coordinates"))?;
                    let rows = std::iter::from_fn(|| lines.next_if(is_row));
                    set_once(&mut cities, parse_cities(line, rows, count)?, line)?;
                }
                "DISPLAY_DATA_SECTION" => while lines.next_if(is_row).is_some() {},
                "FIXED_EDGES_SECTION" => return Err(line.error("fixed edges are not supported")),
                "EOF" => break,
                _ => return Err(line.error(format!("expected a TSPLIB keyword, found {}", quoted(line.text)))),
            }
        }
        let missing = |what: &str| last_line(text).error(what);
        let mut cities = cities.ok_or_else(|| missing(&unpriced(text, "it lacks a NODE_COORD_SECTION")))?;
        let metric = metric.ok_or_else(|| missing("the file has no EDGE_WEIGHT_TYPE"))?;
        if metric == Metric::Geo {
            cities.iter_mut().for_each(|city| *city = city.map(decimal_degrees));
        }
        Self::new(cities, metric).map_err(|error| missing(&error.to_string()))
    }
}

fn unpriced(text: &str, cause: &str) -> String {
    let is_drawn = lines(text).any(|line| split_entry(line.text).0.eq_ignore_ascii_case("DISPLAY_DATA_SECTION"));
    let places = if is_drawn { ", and the places in its DISPLAY_DATA_SECTION are only for drawing" } else { "" };
    format!("no new stop can be priced, as the file has no coordinates to measure from: {cause}{places}")
}

/// Splits `KEYWORD : value`. Files differ in their spaces, and some leave out the colon.
fn split_entry(text: &str) -> (&str, &str) {
    let is_separator = |c: char| c == ':' || c.is_whitespace();
    let (keyword, value) = text.split_once(is_separator).unwrap_or((text, ""));
    (keyword, value.trim_start_matches(is_separator))
}

fn is_row(line: &Line<'_>) -> bool {
    !line.text.starts_with(char::is_alphabetic)
}

fn set_once<T>(slot: &mut Option<T>, value: T, line: Line<'_>) -> Result<(), ParseError> {
    match slot.replace(value) {
        Some(_) => Err(line.error(format!("{} appears twice", split_entry(line.text).0))),
        None => Ok(()),
    }
}

fn check_type(line: Line<'_>, value: &str) -> Result<(), ParseError> {
    // A remark may follow the type.
    if split_entry(value).0.eq_ignore_ascii_case("TSP") {
        return Ok(());
    }
    Err(line.error(format!("expected TYPE TSP, found {}", quoted(value))))
}

fn parse_dimension(line: Line<'_>, value: &str) -> Result<usize, ParseError> {
    let count = line.parse(value, "a number of cities")?;
    check_city_count(count).map_err(|error| line.error(error.to_string()))?;
    Ok(count)
}

fn parse_metric(line: Line<'_>, value: &str) -> Result<Metric, ParseError> {
    match value.to_ascii_uppercase().as_str() {
        "EUC_2D" => Ok(Metric::Rounded),
        "CEIL_2D" => Ok(Metric::Ceiling),
        "ATT" => Ok(Metric::Att),
        "GEO" => Ok(Metric::Geo),
        _ => Err(line.error(format!("expected EUC_2D, CEIL_2D, ATT or GEO, found {}", quoted(value)))),
    }
}

fn parse_cities<'a>(
    heading: Line<'a>,
    rows: impl Iterator<Item = Line<'a>>,
    count: usize,
) -> Result<Vec<[f64; 2]>, ParseError> {
    let mut cities = vec![None; count];
    let mut last = heading;
    for row in rows {
        let [node, x, y] = row.words("a node number and two coordinates")?;
        let node: usize = row.parse(node, "a node number")?;
        let place = [row.parse(x, "a coordinate")?, row.parse(y, "a coordinate")?];
        if !in_reach(&place) {
            return Err(row.error(format!("a coordinate is NaN or beyond ±{MAX_COORDINATE:e}")));
        }
        let slot = (cities.get_mut(node.wrapping_sub(1)))
            .ok_or_else(|| row.error(format!("node {node} is outside 1 to {count}, the file's DIMENSION")))?;
        if slot.replace(place).is_some() {
            return Err(row.error(format!("node {node} appears twice")));
        }
        last = row;
    }
    let found: Vec<_> = cities.into_iter().flatten().collect();
    if found.len() < count {
        return Err(last.error(format!("the coordinates end after {} cities, but DIMENSION is {count}", found.len())));
    }
    Ok(found)
}

/// Converts DDD.MM. The published optima need the degrees truncated, not rounded.
fn decimal_degrees(degrees_and_minutes: f64) -> f64 {
    degrees_and_minutes.trunc() + 5.0 * degrees_and_minutes.fract() / 3.0
}
