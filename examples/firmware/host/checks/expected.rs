//! Writes what src/bin/check.rs embeds: readings with the host's answers, and forged blobs.

use planlib::PlanLibrary;
use std::{error::Error, fs, path::Path};

use super::{
    answers::code,
    fields::{Field, Kind, fields},
    parts::{Parts, encoded, sealed},
    readings,
};
use crate::{domain::Route, robot::cost};

/// Lengths within the heap, past it, at the limit on bytes, and past 32 bits.
const FORGED_LENGTHS: [u64; 9] = [250, 900, 5000, 30_000, 65_535, 1 << 20, 1 << 27, u32::MAX as u64, (1 << 32) + 3];

pub fn write(library: &PlanLibrary<Route>, out: &Path) -> Result<(), Box<dyn Error>> {
    let (readings, mut current) = (readings::at_borders(library.map()), None);
    let answers = readings.as_chunks::<4>().0.iter().flat_map(|reading| {
        let (single, whole) = (reading.map(|value| value as f32), reading.map(|value| value as i32));
        let kept = library.lookup_keeping(&single, current);
        current = kept.ok().or(current);
        let best = library.lookup_best_id(reading, |route| cost(route, reading));
        [library.lookup_id(reading), library.lookup_id(&single), library.lookup_id(&whole), kept, best].map(code)
    });
    fs::write(out.join("answers.bin"), bytemuck::cast_slice(&answers.collect::<Vec<_>>()))?;
    fs::write(out.join("readings.bin"), bytemuck::cast_slice(&readings))?;

    let blob = library.to_bytes()?;
    let framed =
        forgeries(&blob).into_iter().flat_map(|blob| (blob.len() as u32).to_le_bytes().into_iter().chain(blob));
    fs::write(out.join("forgeries.bin"), framed.collect::<Vec<_>>())?;
    Ok(fs::write(out.join("routes.plans"), blob)?)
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
