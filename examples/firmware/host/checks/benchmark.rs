//! Writes what src/bin/count embeds: three libraries, each with its readings and its nested `if`s.

use planlib::{
    Builder, ImageContents, PlanLibrary,
    domains::{
        knapsack::{Experiment, Knapsack},
        tsp::{Area, Tsp},
    },
};
use serde::Serialize;
use std::{error::Error, fs, path::Path, process::Command};

use super::{nested_ifs, readings};
use crate::{REGIONS, domain::Route};

pub fn write(routes: &PlanLibrary<Route>, out: &Path) -> Result<(), Box<dyn Error>> {
    assert!(routes.map().region_count() >= 1046, "the targets are for a library of at least 1,046 regions");
    let tsp = Tsp::random(20, 7)?.with_area(Area::Real { x: 0.0..=100.0, y: 0.0..=100.0, cells: 1024 })?;
    let tours = Builder::new(&tsp, |city| tsp.solve(city)).max_regions(REGIONS).build()?.library;
    let knapsack = Knapsack::thesis(Experiment::FourAxesWide);
    let packings = Builder::new(&knapsack, |items| knapsack.solve(items)).max_regions(REGIONS).build()?.library;
    let cases = [case("routes", routes, out)?, case("tours", &tours, out)?, case("packings", &packings, out)?];
    Ok(fs::write(out.join("cases.rs"), format!("({})", cases.join(", ")))?)
}

/// Writes a library's files, and returns the source of its `Case`.
fn case(name: &str, library: &PlanLibrary<impl Serialize>, out: &Path) -> Result<String, Box<dyn Error>> {
    let (map, axes, path) = (library.map(), library.space().axes(), |end: &str| out.join(format!("{name}-{end}")));
    let singles = |readings: Vec<f64>| readings.into_iter().map(|value| value as f32).collect::<Vec<_>>();
    let borders = singles(readings::at_borders(map));
    let (wrapping, borders): (Vec<_>, Vec<_>) = borders.chunks(axes.len()).partition(|reading| {
        axes.iter().zip(*reading).any(|(axis, &value)| !value.is_nan() && axis.wrap(value.into()) != value.into())
    });
    fs::write(path("uniform"), bytemuck::cast_slice(&singles(readings::uniform(map))))?;
    fs::write(path("borders"), bytemuck::cast_slice(&borders.concat()))?;
    fs::write(path("wrapping"), bytemuck::cast_slice(&wrapping.concat()))?;
    fs::write(path("lists"), library.to_image()?)?;
    fs::write(path("answers"), library.to_image_of(ImageContents::AnswersOnly)?)?;

    fs::write(path("ifs.c"), nested_ifs::function(&format!("{name}_ifs"), map))?;
    let flags = ["-O2", "-mcpu=cortex-m4", "-mfloat-abi=hard", "-c", "-o"];
    let compiled = Command::new("arm-none-eabi-gcc").args(flags).args([path("ifs.o"), path("ifs.c")]).status();
    assert!(compiled.expect("the benchmark needs arm-none-eabi-gcc").success());
    println!("cargo::rustc-link-arg-bin=count={}", path("ifs.o").display());

    let (regions, world, names) = (map.region_count(), map.world().digest(), library.space().names());
    Ok(format!("case!({name:?}, {name}_ifs, {regions}, {world}, [c\"{}\"])", names.join("\", c\"")))
}
