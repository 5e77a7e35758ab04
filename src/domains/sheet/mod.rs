//! Rows, cells and numbers as spreadsheets save them, for every reader of a table.
//!
//! `cells` splits a row at its separator, `number` reads a cell under either decimal mark, and `record` joins the two
//! for the readers of problem files.

mod cells;
mod number;
mod record;

pub(super) use cells::{Row, Separator, Splitter, inside_brackets};
pub(super) use number::{Marks, Number};
pub(super) use record::{Record, entry, rows};

pub(super) fn is_blank(text: &str) -> bool {
    text.split(|it: char| it == ',' || it == ';' || it.is_whitespace()).all(|cell| matches!(cell, "" | "\"\""))
}

/// The mark must stand alone, or a row that starts with a spreadsheet's `#N/A` would vanish.
pub(super) fn is_comment(text: &str) -> bool {
    text.trim_start().strip_prefix('#').is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

/// A Markdown fence or table rule, or the line that tells Excel the separator.
pub(super) fn is_markup(text: &str) -> bool {
    let fence = text.trim().strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphabetic));
    let rule = text.contains("--") && text.contains('|') && text.chars().all(|it| "|-: ".contains(it));
    fence || rule || text.trim_matches('"').strip_prefix("sep=").is_some_and(|separator| separator.len() <= 1)
}
