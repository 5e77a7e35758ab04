//! Writes what src/bin/check.rs embeds: readings with the host's answers, and forged blobs.

use planlib::{
    PlanLibrary,
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
    rand_chacha::ChaCha8Rng,
};
use std::{fs, io, path::Path};

use crate::{
    answers::answers,
    fields::{Field, Kind, fields},
    parts::{Parts, encoded, sealed},
    robot::Route,
};

const READINGS: usize = 10_000;

/// Lengths within the heap, past it, at the limit on bytes, and past 32 bits.
const FORGED_LENGTHS: [u64; 9] = [250, 900, 5000, 30_000, 65_535, 1 << 20, 1 << 27, u32::MAX as u64, (1 << 32) + 3];

pub fn write(library: &PlanLibrary<Route>, blob: &[u8], out: &Path) -> io::Result<()> {
    assert!(library.map().region_count() >= 1000, "the library is too small to show what 1,000 regions need");
    let readings = readings(library);
    let mut current = None;
    let lines: Vec<_> = readings.iter().map(|reading| answers(library, reading, &mut current)).collect();
    fs::write(out.join("answers.txt"), lines.join("\n"))?;
    let bytes: Vec<_> = readings.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    fs::write(out.join("readings.bin"), bytes)?;
    let framed = forgeries(blob).into_iter().flat_map(|blob| (blob.len() as u32).to_le_bytes().into_iter().chain(blob));
    fs::write(out.join("forgeries.bin"), framed.collect::<Vec<_>>())
}

/// Readings in each region in turn. Most values are on one of its borders, or the next float beyond.
fn readings(library: &PlanLibrary<Route>) -> Vec<[f64; 4]> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let regions: Vec<_> = library.map().regions().map(|(region, _)| region).collect();
    let readings = regions.iter().cycle().take(READINGS).map(|region| {
        std::array::from_fn(|index| {
            let (axis, min, max) = (&library.space().axes()[index], region.min()[index], region.max()[index]);
            let anywhere = axis.at_fraction(rng.random());
            let odd = [f64::NAN, f64::INFINITY, -0.0, 1e300, min + 0.5, min - 360.0, max + 720.0];
            let beyond =
                if axis.value_count().is_some() { [min - 1.0, max + 1.0] } else { [min.next_down(), max.next_up()] };
            let choices = match rng.random_range(0..20) {
                0 => &odd[..],
                1..=4 => &[anywhere],
                5..=9 => &beyond,
                _ => &[min, max],
            };
            *choices.choose(&mut rng).unwrap()
        })
    });
    readings.collect()
}

/// Every length in the body, and the first two within the plans: their number, and the first one's waypoints.
fn forgeries(blob: &[u8]) -> Vec<Vec<u8>> {
    let parts = Parts::of(blob);
    let plans = parts.plans.expanded().unwrap();
    let (routes, _) = Field::integer_at("routes", Kind::Length, &plans, 0).unwrap();
    let (waypoints, _) = Field::integer_at("waypoints", Kind::Length, &plans, routes.place.end).unwrap();
    let lengths: Vec<_> = fields(blob).into_iter().filter(|field| field.kind == Kind::Length).collect();
    let mut forgeries = Vec::new();
    for length in FORGED_LENGTHS.map(encoded) {
        forgeries.extend(lengths.iter().map(|field| sealed(field.replaced(blob, &length))));
        forgeries
            .extend([&routes, &waypoints].map(|field| parts.with_plans(&field.replaced(&plans, &length)).to_blob()));
    }
    forgeries
}
