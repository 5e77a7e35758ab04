//! Times each feature, through the library and through the command, on a small input and on one ten times larger.
//! It prints the table of docs/timing.md.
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
