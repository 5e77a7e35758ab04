//! Finds the axes among the names of a table's columns.

use super::column::{Column, folded};
use crate::{
    domains::sheet::{Row, Separator, Splitter, inside_brackets},
    text::quoted,
};

/// What may stand alone in a row of units. Any short word would let a row of `n/a` vanish.
const UNITS: [&str; 22] = [
    "", "-", "%", "°", "deg", "rad", "mm", "cm", "m", "km", "in", "ft", "cells", "g", "kg", "t", "lb", "ms", "s", "h",
    "m/s", "km/h",
];

#[derive(Clone)]
pub(super) struct Header {
    /// The cell that holds each axis.
    pub places: Vec<usize>,
    pub width: usize,
    pub is_comment: bool,
    /// It only hints at the axes, and not in their order. Neither that nor their own order is safe to read by.
    pub is_guess: bool,
}

impl Header {
    /// The header that this text is under the first separator that makes it one.
    pub fn find(text: &str, columns: &[Column<'_>], splitter: &mut Splitter) -> Option<(Separator, Self)> {
        // Or else a remark on x and y in one cell would be a header.
        let fits =
            |&it: &Separator| it.may_part(text) && (it != Separator::Space || !text.trim().contains([',', ';', '\t']));
        Separator::ALL.into_iter().filter(fits).find_map(|separator| {
            let header = Self::of(&splitter.split(text, separator), columns).ok()?;
            // The cells of a single column may hold spaces and commas.
            Some((if header.width == 1 { Separator::Tab } else { separator }, header))
        })
    }

    /// A header names every axis once, in any order, and may have other columns.
    pub fn of(row: &Row<'_>, columns: &[Column<'_>]) -> Result<Self, String> {
        let is_unit = |cell: &str| row.separator == Separator::Space && inside_brackets(cell).is_some();
        let names: Vec<&str> = row.cells.iter().map(AsRef::as_ref).filter(|cell| !is_unit(cell)).collect();
        let mut places = Vec::new();
        for axis in columns.iter().map(|column| column.axis.name()) {
            // The closest spelling wins.
            let spellings: [fn(&str) -> String; 4] =
                [str::to_owned, folded, |name| folded(name.trim_start_matches('#')), |name| folded(without_unit(name))];
            let found = spellings.iter().enumerate().find_map(|(rank, spell)| {
                let wanted = if rank == 0 { axis.into() } else { folded(axis) };
                let found = Vec::from_iter((0..names.len()).filter(|&place| spell(names[place]) == wanted));
                (!found.is_empty()).then_some(found)
            });
            match found.as_deref() {
                Some(&[place]) if !places.contains(&place) && !row.is_open => places.push(place),
                Some([_, _, ..]) => return Err(format!("the header has two columns for {}", quoted(axis))),
                _ => return Err(format!("the header has no column for {}", quoted(axis))),
            }
        }
        Ok(Self { places, width: names.len(), is_comment: false, is_guess: false })
    }

    /// A comment such as `# pos_y,pos_x`, with one short name for each axis, in another order than theirs.
    pub fn guess(text: &str, columns: &[Column<'_>], splitter: &mut Splitter) -> Option<Self> {
        let row = splitter.split(text, Separator::ALL.into_iter().find(|it| it.may_part(text))?);
        let names = Vec::from_iter(row.cells.iter().map(|cell| folded(without_unit(cell))));
        let place_of = |column: &Column<'_>| {
            let axis = folded(column.axis.name());
            let mut places = (0..names.len()).filter(|&place| speaks_of(&names[place], &axis));
            places.next().filter(|_| places.next().is_none())
        };
        let places: Vec<_> = columns.iter().map(place_of).collect::<Option<_>>()?;
        let are_names = names.len() == columns.len() && names.iter().all(|name| name.split(' ').count() <= 2);
        (are_names && !places.is_sorted()).then_some(Self {
            places,
            width: names.len(),
            is_comment: true,
            is_guess: true,
        })
    }

    /// The fewest cells that hold every axis.
    pub fn least_width(&self) -> usize {
        self.places.iter().max().map_or(0, |last| last + 1)
    }

    /// A row may stop short of the last columns. But white space does not show which cell is empty, so there a short row
    /// must hold no number beside the axes'.
    pub fn fits(&self, row: &Row<'_>) -> bool {
        let is_spare = |place: usize| !self.places.contains(&place) && row.cells[place].parse::<f64>().is_ok();
        let is_short = row.separator == Separator::Space && row.cells.len() < self.width;
        row.filled() <= self.width
            && row.cells.len() >= self.least_width()
            && !(is_short && (0..row.cells.len()).any(is_spare))
    }

    pub fn has_units_in(&self, row: &Row<'_>) -> bool {
        let is_unit = |cell: &str| {
            UNITS.contains(&cell) || inside_brackets(cell).is_some_and(|unit| unit.parse::<f64>().is_err())
        };
        let cells = || self.places.iter().map(|&place| row.cells.get(place).map_or("", AsRef::as_ref));
        cells().all(is_unit) && !cells().all(str::is_empty)
    }
}

/// Whether a row that is no header was meant as one: it speaks of an axis, and holds no value.
pub(super) fn is_attempted(row: &Row<'_>, columns: &[Column<'_>]) -> bool {
    let pairs = || row.cells.iter().flat_map(|cell| columns.iter().map(move |column| (cell, column)));
    pairs().any(|(cell, column)| speaks_of(&folded(cell), &folded(column.axis.name())))
        && pairs().all(|(cell, column)| column.read(cell, row.separator).is_none())
}

fn speaks_of(cell: &str, axis: &str) -> bool {
    cell == axis || cell.split(|it: char| !it.is_alphanumeric()).any(|word| word == axis)
        // As "longitude" does of "lon".
        || axis.len() > 2 && cell.starts_with(axis)
}

/// `x` from `x (m)`, `x[m]`, `x_m`, `x / m`, `x in m` or `#x`.
fn without_unit(name: &str) -> &str {
    let bracketed = name.rfind(['(', '[']).filter(|&start| inside_brackets(name[start..].trim_end()).is_some());
    let before = |unit: &&str| {
        let rest = name.strip_suffix(unit)?.strip_suffix(['_', '/', ' '])?.trim_end_matches(['/', ' ']);
        Some(rest.strip_suffix(" in").unwrap_or(rest))
    };
    // The shortest, so that `m/s` is not taken for `s`.
    let bare = || UNITS.iter().filter_map(before).min_by_key(|rest| rest.len());
    bracketed.map(|start| &name[..start]).or_else(bare).unwrap_or(name).trim_start_matches('#')
}
