//! Times each feature, through the library and through the command, on a small input and on one ten times larger.
//! Inputs are text files made from a seed. A time is processor time over all threads and child processes: the least of
//! up to nine runs. docs/figures.md has a part of its table.
//!
//! ```sh
//! cargo bench --all-features --bench timing [-- WORD...]   # only the jobs whose names hold one of the words
//! ```

mod answers;
mod builds;
mod inputs;
mod table;
mod tools;

fn main() {
    let table = &table::Table::start();
    builds::domains(table);
    builds::settings(table);
    builds::approximators(table);
    answers::lookups(table);
    answers::maps(table);
    tools::readers(table);
    tools::checks(table);
    tools::portfolio(table);
}
