//! The build script. It runs on the host, and builds the library that the firmware embeds.

extern crate alloc;

#[path = "../src/answers.rs"]
mod answers;
mod checks;
mod domain;
#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../../tests/blob/fields.rs"]
mod fields;
#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../../tests/blob/parts.rs"]
mod parts;
#[path = "../src/robot.rs"]
mod robot;

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rustc-link-search={}", env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let library = planlib::Builder::new(&domain::Charging, domain::solve).max_regions(1050).build()?.library;
    let blob = library.to_bytes()?;
    fs::write(out.join("routes.plans"), &blob)?;
    Ok(checks::write(&library, &blob, &out)?)
}
