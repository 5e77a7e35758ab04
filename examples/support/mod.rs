//! What the examples share.

#[path = "../../src/bin/planlib/progress.rs"]
mod progress;

use std::{error::Error, process::ExitCode};

pub use progress::progress_bar;

/// Prints an error as one line, where returning it from `main` would print its `Debug` form.
pub fn exit_code(outcome: Result<(), Box<dyn Error>>) -> ExitCode {
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
