//! The build script. It runs on the host, and builds the library that the firmware embeds.

#[cfg(feature = "checks")]
#[path = "checks/mod.rs"]
mod checks;
mod domain;
#[path = "../src/robot.rs"]
mod robot;

use planlib::{Builder, ImageContents};
use std::{env, error::Error, fs, path::PathBuf};

/// A build ends within 2% of this limit.
const REGIONS: usize = 1070;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rustc-link-search={}", env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let library = Builder::new(&domain::Charging, domain::solve).max_regions(REGIONS).build()?.library;
    fs::write(out.join("routes.image"), library.to_image_of(ImageContents::AnswersOnly)?)?;
    let world = library.map().world();
    fs::write(out.join("world.rs"), format!("WorldId::from_digest({:?}, {:#x})", world.name(), world.digest()))?;

    #[cfg(feature = "checks")]
    checks::write(&library, &out)?;
    Ok(())
}
