//! The default approximator beside `Sss` and online repair. docs/figures.md has the method and the figures.
//!
//! ```sh
//! PLANLIB_DATA=FOLDER cargo bench --bench adaptive [-- two-cities|tours|knapsacks|grids|repair|robot|scaling]
//! ```

mod cost_alone;
#[path = "../support/problems.rs"]
mod problems;
mod repair;
#[path = "../support/report.rs"]
mod report;
mod robot;
mod scaling;

use cpu_time::ProcessTime;

use report::{Outcome, run_parts, seeds};

fn main() -> Outcome {
    // The first part reports the process's peak memory, so nothing may run before it.
    run_parts(&[
        ("two-cities", repair::two_cities),
        ("tours", cost_alone::tours),
        ("knapsacks", cost_alone::knapsacks),
        ("grids", cost_alone::grids),
        ("repair", repair::one_city),
        ("robot", robot::robot),
        ("scaling", scaling::scaling),
    ])
}

/// What some work gives, and the processor time that it takes for each seed, over all threads. Unlike the time on the
/// clock, that hardly depends on the number of cores or on other programs.
fn per_seed<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<(T, f64)> {
    let started = ProcessTime::now();
    Ok((work()?, started.elapsed().as_secs_f64() / seeds().count() as f64))
}
