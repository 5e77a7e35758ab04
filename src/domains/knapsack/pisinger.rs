//! Reads David Pisinger's benchmark problems.

use std::path::Path;

use super::{Item, Stock, stock::check_item_count};
use crate::domains::{
    ParseError, ReadError,
    sheet::{Record, Splitter, entry, rows},
    text::{Line, last_line, read_file},
};

const COUNT: &str = "the number of items";
const WHOLE: &str = "a whole number from 0 to 4294967295";

impl Stock {
    /// Reads a file in the form that [`parse_pisinger`](Self::parse_pisinger) takes.
    ///
    /// # Errors
    /// If the file cannot be read, is past [`MAX_FILE_BYTES`](crate::domains::MAX_FILE_BYTES), or does not parse.
    pub fn read_pisinger(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        read_file(path.as_ref(), Self::parse_pisinger)
    }

    /// Parses one of Pisinger's problems as plain text: a line with the number of items and the capacity, then a
    /// line with the value and the weight of each item. A last line with a 0 or 1 for each item, which gives a
    /// solution, is passed over.
    ///
    /// It also takes his own CSV files, and gives the first of their problems. Each has a name, the lines `n`, `c`, `z`
    /// and `time`, and then each item's number, value, weight and 0 or 1.
    ///
    /// ```
    /// use planlib::domains::knapsack::{Item, Stock};
    ///
    /// let stock = Stock::parse_pisinger("3 10\n50 4\n40 5\n45 6\n1 0 1\n")?;
    /// assert_eq!((stock.capacity(), stock.items()[0]), (10, Item { weight: 4, value: 50 }));
    /// # Ok::<(), planlib::domains::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// With the line at fault, if the text is in neither form, is cut short, or is past a limit.
    pub fn parse_pisinger(text: &str) -> Result<Self, ParseError> {
        Self::parse_pisinger_nth(text, 0)
    }

    /// [`read_pisinger`](Self::read_pisinger), for the problem of a CSV file with this index, counted from 0.
    ///
    /// # Errors
    /// As for [`read_pisinger`](Self::read_pisinger), and if the file has no such problem.
    pub fn read_pisinger_nth(path: impl AsRef<Path>, index: usize) -> Result<Self, ReadError> {
        read_file(path.as_ref(), |text| Self::parse_pisinger_nth(text, index))
    }

    /// [`parse_pisinger`](Self::parse_pisinger), for the problem of a CSV file with this index, counted from 0.
    ///
    /// # Errors
    /// As for [`parse_pisinger`](Self::parse_pisinger), and if the text has no such problem.
    pub fn parse_pisinger_nth(text: &str, index: usize) -> Result<Self, ParseError> {
        let (mut rows, mut problems) = (rows(text), 0);
        while let Some(row) = rows.next() {
            if let Some(count) = entry(row, "n") {
                if problems == index {
                    return parse_csv(row, row.parse(count, COUNT)?, rows, text);
                }
                problems += 1;
            }
        }
        if index == 0 {
            return parse_plain(text);
        }
        Err(last_line(text).error(format!("the file ends after problem {}", problems.max(1))))
    }
}

fn parse_plain(text: &str) -> Result<Stock, ParseError> {
    let (mut lines, splitter) = (rows(text), &mut Splitter::new());
    let header = lines.next().unwrap_or_else(|| last_line(text));
    let sizes = record(header, splitter, 2, "the number of items and the capacity")?;
    let (count, capacity) = (sizes.whole(0, COUNT)?, sizes.whole(1, WHOLE)?);
    check_item_count(count).map_err(|error| header.error(error.to_string()))?;
    let mut items = Vec::new();
    while items.len() < count {
        // Among two items, a row of 0s and 1s may as well be an item.
        let line = lines.next().filter(|&line| count == 2 || !is_solution(line, splitter, count));
        let line = line.ok_or_else(|| last_line(text).error(too_few(count, &items)))?;
        items.push(item(&record(line, splitter, 2, "an item's value and weight")?, 0)?);
    }
    if let Some((_, extra)) = lines.enumerate().find(|&(index, line)| index > 0 || !is_solution(line, splitter, count))
    {
        return Err(extra.error(format!("after the {count} items, only one line of {count} 0s and 1s may follow")));
    }
    Stock::new(items, capacity).map_err(|error| header.error(error.to_string()))
}

/// The rest of a problem, after its `n` line.
fn parse_csv<'a>(
    header: Line<'a>,
    count: usize,
    lines: impl Iterator<Item = Line<'a>>,
    text: &str,
) -> Result<Stock, ParseError> {
    check_item_count(count).map_err(|error| header.error(error.to_string()))?;
    let (mut lines, splitter) = (lines.peekable(), &mut Splitter::new());
    let mut last = lines.next().unwrap_or_else(|| last_line(text));
    let capacity = last.parse(entry(last, "c").ok_or_else(|| last.unexpected("`c` and the capacity"))?, WHOLE)?;
    for key in ["z", "time"] {
        lines.next_if(|&line| entry(line, key).is_some());
    }
    let mut items = Vec::new();
    for line in lines.take_while(|line| !line.text.trim_start_matches('"').starts_with("--")) {
        if items.len() == count {
            return Err(line.unexpected(&format!("`-----` after the {count} items")));
        }
        let cells = record(line, splitter, 4, "an item's number, value, weight and 0 or 1")?;
        if cells.whole::<usize>(0, "an item's number")? != items.len() + 1 {
            return Err(line.unexpected(&format!("item {}", items.len() + 1)));
        }
        items.push(item(&cells, 1)?);
        last = line;
    }
    if items.len() < count {
        return Err(last.error(too_few(count, &items)));
    }
    Stock::new(items, capacity).map_err(|error| header.error(error.to_string()))
}

fn record<'a>(line: Line<'a>, splitter: &mut Splitter, cells: usize, expected: &str) -> Result<Record<'a>, ParseError> {
    Record::split(line, splitter, |found| found == cells).ok_or_else(|| line.unexpected(expected))
}

fn item(cells: &Record<'_>, first: usize) -> Result<Item, ParseError> {
    Ok(Item { value: cells.whole(first, WHOLE)?, weight: cells.whole(first + 1, WHOLE)? })
}

fn too_few(count: usize, items: &[Item]) -> String {
    format!("expected {count} items, found {}", items.len())
}

fn is_solution(line: Line<'_>, splitter: &mut Splitter, items: usize) -> bool {
    Record::split(line, splitter, |found| found == items)
        .is_some_and(|cells| (0..items).all(|place| matches!(cells.whole(place, ""), Ok(0u8 | 1))))
}
