//! The portfolio: its models, its file, the ASlib reader, and live runs.

mod aslib;
mod default;
mod evaluation;
mod file;
mod live;
mod paper;
mod runs;

use planlib::portfolio::{Runs, Slot};

/// Sizes 0 to 59 with a cutoff of 100 s. Each of three solvers solves one third, in 60 s, so only one fits.
fn thirds() -> Runs {
    let mut runs = Runs::new(100.0);
    for size in 0..60 {
        runs.push(&[f64::from(size)], &[0, 1, 2].map(|solver| (size / 20 == solver).then_some(60.0)));
    }
    runs
}

/// The seconds that a solver gets in all.
fn total(schedule: &[Slot], solver: usize) -> f64 {
    schedule.iter().filter(|slot| slot.solver == solver).map(|slot| slot.seconds).sum()
}
