//! Benchmarks that come in parts, and print Markdown tables.

// Each benchmark uses some of this.
#![allow(dead_code)]

use planlib::analysis::Estimate;
use std::{error::Error, ops::Range, time::Instant};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Part = (&'static str, fn() -> Outcome);

/// Runs the parts that the command line names, or all of them.
pub fn run_parts(parts: &[Part]) -> Outcome {
    let asked: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, part) in parts {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            let started = Instant::now();
            part()?;
            eprintln!("{name} took {:.0?}", started.elapsed());
        }
    }
    Ok(())
}

/// Ten seeds, or as many as `PLANLIB_BENCH_SEEDS` says.
pub fn seeds() -> Range<u64> {
    0..std::env::var("PLANLIB_BENCH_SEEDS").map_or(10, |count| count.parse().expect("a number of seeds"))
}

pub fn print_header(first: &str, columns: impl IntoIterator<Item = impl ToString>) {
    let columns: Vec<String> = columns.into_iter().map(|column| column.to_string()).collect();
    let rule = "---|".repeat(columns.len());
    print_line(first, columns);
    println!("|---|{rule}");
}

pub fn print_line(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

/// In per cent.
pub fn with_error(Estimate { mean, standard_error }: Estimate) -> String {
    let error = standard_error.map(|error| format!(" ± {:.3}", 100.0 * error));
    format!("{:.3}{}", 100.0 * mean, error.unwrap_or_default())
}
