//! What the examples share.

#[path = "../../src/bin/planlib/progress.rs"]
mod progress;

pub use progress::progress_bar;
