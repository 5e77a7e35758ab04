//! Tests on public data sets. Run them with `PLANLIB_DATA=FOLDER cargo test --test main data:: -- --ignored`.

#[cfg(feature = "portfolio")]
mod aslib;
mod elevators;
mod movingai;
mod one_path;
mod pisinger;
#[cfg(feature = "network")]
mod traffic;
mod tsplib;

use std::path::PathBuf;

/// A path under the data folder.
fn data_path(relative: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PLANLIB_DATA").expect("set PLANLIB_DATA to the data folder")).join(relative)
}
