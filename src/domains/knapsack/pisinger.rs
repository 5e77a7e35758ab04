//! Reads David Pisinger's benchmark problems.

use std::path::Path;

use super::{Item, Stock, stock::check_item_count};
use crate::domains::{
    ParseError, ReadError,
    text::{Line, last_line, lines, read_file},
};

const WHOLE: &str = "a whole number from 0 to 4294967295";

impl Stock {
    /// Reads a file in the form that [`parse_pisinger`](Self::parse_pisinger) takes.
    pub fn read_pisinger(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        read_file(path.as_ref(), Self::parse_pisinger)
    }

    /// Parses one of Pisinger's problems as plain text: a line with the number of items and the capacity, then a
    /// line with the value and the weight of each item. A last line with a 0 or 1 for each item, which gives a
    /// solution, is passed over.
    ///
    /// ```
    /// use planlib::domains::knapsack::{Item, Stock};
    ///
    /// let stock = Stock::parse_pisinger("3 10\n50 4\n40 5\n45 6\n1 0 1\n")?;
    /// assert_eq!((stock.capacity(), stock.items()[0]), (10, Item { weight: 4, value: 50 }));
    /// # Ok::<(), planlib::domains::ParseError>(())
    /// ```
    pub fn parse_pisinger(text: &str) -> Result<Self, ParseError> {
        let mut lines = lines(text);
        let header = lines.next().unwrap_or_else(|| last_line(text));
        let [count, capacity] = header.words("the number of items and the capacity")?;
        let (count, capacity) = (header.parse(count, "the number of items")?, header.parse(capacity, WHOLE)?);
        check_item_count(count).map_err(|error| header.error(error.to_string()))?;

        let mut items = Vec::new();
        while items.len() < count {
            // Among two items, a row of 0s and 1s may as well be an item.
            let line = lines.next().filter(|line| count == 2 || !is_solution(line, count));
            let found = items.len();
            let line = line.ok_or_else(|| last_line(text).error(format!("expected {count} items, found {found}")))?;
            let [value, weight] = line.words("an item's value and weight")?;
            items.push(Item { value: line.parse(value, WHOLE)?, weight: line.parse(weight, WHOLE)? });
        }
        if let Some((_, extra)) = lines.enumerate().find(|(index, line)| *index > 0 || !is_solution(line, count)) {
            return Err(extra.error(format!("after the {count} items, only one line of {count} 0s and 1s may follow")));
        }
        Self::new(items, capacity).map_err(|error| header.error(error.to_string()))
    }
}

fn is_solution(line: &Line<'_>, items: usize) -> bool {
    let mut words = line.text.split_whitespace();
    words.clone().count() == items && words.all(|word| matches!(word, "0" | "1"))
}
