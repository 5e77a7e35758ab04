//! Any blob is refused, or gives a library on which lookups are safe and agree with its regions.
//!
//! Plain mutations seldom survive the checksum, LZ4 or the tree's bit stream, so the mutator helps with all three.
#![no_main]

#[path = "../../tests/blob/exercise.rs"]
mod exercise;
#[path = "../../tests/blob/parts.rs"]
mod parts;
#[path = "../../tests/blob/route.rs"]
mod route;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use parts::{Parts, Section, sealed};
use planlib::{
    Axis, FORMAT_VERSION, PlanMap, Space,
    limits::MAX_AXES,
    rand::{RngExt, SeedableRng},
    rand_chacha::ChaCha8Rng,
};

fuzz_target!(|blob: &[u8]| {
    let _ = planlib_fuzz::within_memory_cap(|| exercise::load_and_use(&sealed(blob.to_vec())));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match mutated_inside(&sealed(data[..size].to_vec()), &mut ChaCha8Rng::seed_from_u64(seed.into())) {
        Some(blob) if blob.len() <= max_size => {
            data[..blob.len()].copy_from_slice(&blob);
            blob.len()
        }
        _ => fuzzer_mutate(data, size, max_size),
    }
});

fn mutated_inside(blob: &[u8], rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let mutation = rng.random_range(0..10);
    if mutation >= 6 || PlanMap::from_bytes(blob).is_err() || u32::from(blob[8]) != FORMAT_VERSION {
        return None;
    }
    let mut parts = Parts::of(blob);
    match mutation {
        0 => parts = parts.with_short_lists(&mutated(&parts.short_lists)?),
        1..=3 => parts = parts.with_plans(&mutated(&parts.plans)?),
        4 => regrow(&mut parts, rng),
        _ => {
            let axes = (0..rng.random_range(1..=MAX_AXES))
                .map(|axis| Axis::int(axis.to_string(), 0..=i64::from(rng.random::<u16>()) >> rng.random_range(0..16)));
            parts.space = Space::new(axes);
            parts.solved_cells.clear();
            regrow(&mut parts, rng);
        }
    }
    Some(parts.to_blob())
}

fn mutated(section: &Section) -> Option<Vec<u8>> {
    let mut bytes = section.expanded()?;
    let (len, room) = (bytes.len(), bytes.len() + 64);
    bytes.resize(room, 0);
    let len = fuzzer_mutate(&mut bytes, len, room);
    bytes.truncate(len);
    Some(bytes)
}

/// Replaces the regions with a valid tree of any shape, from a chain to a bush, under any grid that is allowed.
fn regrow(parts: &mut Parts, rng: &mut ChaCha8Rng) {
    let whole: Vec<_> = parts.space.axes().iter().map(|axis| (0, axis.cells() - 1)).collect();
    // A tree may not have fewer regions than there are lists, so a small one needs them cut down.
    if rng.random() {
        let lists: Vec<_> = (0..rng.random_range(1..=3)).flat_map(|answer| [answer, 0, 0, 0]).collect();
        (parts.plan_count, parts.short_lists) = (parts.plan_count.min(250), Section::of(&lists));
    }
    let (lists, lopsided) = (parts.list_heads().len(), rng.random::<f64>());
    let mut bits = Vec::new();
    let mut write = |is_split: bool, number: usize, count: usize| {
        bits.push(is_split);
        bits.extend((0..count.next_power_of_two().ilog2()).map(|bit| number >> bit & 1 == 1));
    };
    parts.region_count = 0;
    // Each box comes with the number of splits that it may use.
    let mut pending = vec![(whole.clone(), rng.random_range(0..600u32) >> rng.random_range(0..6))];
    while let Some((cells, splits)) = pending.pop() {
        let wide: Vec<_> = (0..cells.len()).filter(|&axis| cells[axis].0 < cells[axis].1).collect();
        if splits == 0 || wide.is_empty() {
            write(false, rng.random_range(0..lists), lists);
            parts.region_count += 1;
            continue;
        }
        let axis = wide[rng.random_range(0..wide.len())];
        write(true, axis, cells.len());
        let bit = (cells[axis].0 ^ cells[axis].1).ilog2();
        let cut = cells[axis].1 >> bit << bit;
        let (mut lower, mut upper) = (cells.clone(), cells);
        (lower[axis].1, upper[axis].0) = (cut - 1, cut);
        let below = if rng.random_bool(lopsided) {
            rng.random_range(0..=1) * (splits - 1)
        } else {
            rng.random_range(0..splits)
        };
        pending.extend([(upper, splits - 1 - below), (lower, below)]);
    }
    let bytes = bits.chunks(8).map(|byte| byte.iter().rfold(0, |high, &low| high << 1 | u8::from(low)));
    parts.regions = bytes.chain([0; 3]).collect();

    let mut room = 4 * parts.region_count;
    let shifts = whole.iter().map(|&(_, last)| {
        let shift = (rng.random_range(0..24).min(16)..=16).find(|shift| last >> shift < room).unwrap();
        room /= (last >> shift) + 1;
        shift as u8
    });
    parts.grid_shifts = shifts.collect();
}
