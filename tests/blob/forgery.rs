//! With the checksum repaired, a changed blob is refused or gives a library on which lookups are safe.

use planlib::{
    Axis, FORMAT_VERSION, LoadError, Space,
    limits::{MAX_AXES, MAX_CELLS, MAX_DECODED_BYTES, MAX_PLANS, MAX_REGIONS},
};
use std::panic::catch_unwind;

use super::{
    exercise::load_and_use,
    fields::{Field, Kind, fields},
    golden::{blob, load},
    parts::{Parts, Section, encoded, sealed},
};

/// No forgery here may take more memory. The blob itself needs about a tenth of it.
const MEMORY_CAP: u64 = 256 << 10;

/// Whether the forgery loads.
fn survives(blob: &[u8], what: std::fmt::Arguments<'_>) -> bool {
    let mut outcome = None;
    let memory = allocation_counter::measure(|| outcome = catch_unwind(|| load_and_use(blob).is_ok()).ok());
    assert!(memory.bytes_max <= MEMORY_CAP, "{what} takes {} bytes", memory.bytes_max);
    outcome.unwrap_or_else(|| panic!("{what} panics"))
}

/// The bytes with this field at 0, one off, and at the greatest value of each type and limit that it may have.
fn forgeries(field: &Field, bytes: &[u8]) -> Vec<Vec<u8>> {
    let old = &bytes[field.place.clone()];
    let values: Vec<_> = match field.kind {
        Kind::Byte => [0, u8::MAX, old[0].wrapping_sub(1), old[0].wrapping_add(1)].map(encoded).into(),
        Kind::Float => {
            let old = f64::from_le_bytes(old.try_into().unwrap());
            let edges = [0.0, f64::MIN, f64::MAX, f64::MIN_POSITIVE, f64::INFINITY, f64::NAN];
            edges.into_iter().chain([old.next_down(), old.next_up(), old - 1.0, old + 1.0]).map(encoded).collect()
        }
        Kind::Length | Kind::Integer => {
            let (_, old) = Field::integer_at(field.name, field.kind, old, 0).unwrap();
            let greatest = [u16::MAX.into(), u32::MAX.into(), MAX_REGIONS as u64, MAX_DECODED_BYTES as u64, u64::MAX];
            // A signed integer is one off where its stored form is two off.
            let near = [-2, -1, 1, 2].map(|step| old.wrapping_add_signed(step));
            [0, u64::MAX - 1].into_iter().chain(greatest).chain(near).map(encoded).collect()
        }
    };
    values.iter().filter(|new| *new != old).map(|new| field.replaced(bytes, new)).collect()
}

#[test]
fn each_field_of_the_body_at_zero_at_its_maximum_and_one_off() {
    let (blob, mut loaded) = (blob(FORMAT_VERSION), 0);
    for field in fields(&blob) {
        for (index, forged) in forgeries(&field, &blob).into_iter().enumerate() {
            let loads = survives(&sealed(forged), format_args!("forgery {index} of {field:?}"));
            assert!(!loads || field.kind != Kind::Length, "forgery {index} of {field:?} loads");
            loaded += usize::from(loads);
        }
    }
    assert!(loaded > 100, "the forgeries do not get past the checksum");
}

#[test]
fn each_place_within_the_sections_at_zero_at_its_maximum_and_one_off() {
    let parts = Parts::of(&blob(FORMAT_VERSION));
    let [lists, plans] = [&parts.short_lists, &parts.plans].map(|section| section.expanded().unwrap());
    let mut loaded = [0, 0];
    for start in 0..lists.len() {
        let field = Field { name: "short lists", kind: Kind::Byte, place: start..start + 1 };
        for forged in forgeries(&field, &lists) {
            let blob = parts.with_short_lists(&forged).to_blob();
            loaded[0] += usize::from(survives(&blob, format_args!("{field:?}")));
        }
    }
    for (field, _) in (0..plans.len()).filter_map(|start| Field::integer_at("plans", Kind::Integer, &plans, start)) {
        for forged in forgeries(&field, &plans) {
            loaded[1] += usize::from(survives(&parts.with_plans(&forged).to_blob(), format_args!("{field:?}")));
        }
    }
    assert!(loaded.iter().all(|&count| count > 100), "the forgeries do not get past LZ4");
}

#[test]
fn each_run_of_bits_in_the_tree_at_zero_at_its_maximum_and_flipped() {
    let parts = Parts::of(&blob(FORMAT_VERSION));
    let number_bits =
        [parts.space.axes().len(), parts.list_heads().len()].map(|count| count.next_power_of_two().ilog2());
    let edits: [fn(u8, u8) -> u8; 3] = [|byte, bit| byte ^ bit, |byte, bit| byte & !bit, |byte, bit| byte | bit];
    let runs = number_bits.into_iter().flat_map(|bits| [(bits, edits[1]), (bits, edits[2])]).chain([(1, edits[0])]);
    let (end, mut loaded) = (8 * parts.regions.len(), 0);
    for (bits, edit) in runs {
        for start in 0..end {
            let mut forged = parts.clone();
            for bit in start..end.min(start + bits as usize) {
                forged.regions[bit / 8] = edit(forged.regions[bit / 8], 1 << (bit % 8));
            }
            loaded += usize::from(survives(&forged.to_blob(), format_args!("{bits} bits from bit {start}")));
        }
    }
    assert!(loaded > 100, "no forged tree loads");
}

#[track_caller]
fn refused_within(memory_cap: u64, parts: Parts) -> LoadError {
    let (blob, mut error) = (parts.to_blob(), None);
    let memory = allocation_counter::measure(|| error = load(&blob).err());
    assert!(memory.bytes_max <= memory_cap, "{error:?} takes {} bytes", memory.bytes_max);
    error.expect("the forgery loads")
}

/// The cause, for a blob that is past a limit. The load may take no memory for what is past it.
#[track_caller]
fn refused_at_once(parts: Parts) -> String {
    match refused_within(MEMORY_CAP, parts) {
        LoadError::Corrupt(cause) => cause,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_count_past_its_limit_is_refused_at_once_even_if_all_its_bytes_are_there() {
    let parts = Parts::of(&blob(FORMAT_VERSION));
    let changed = |change: &dyn Fn(&mut Parts)| {
        let mut parts = parts.clone();
        change(&mut parts);
        parts
    };
    let axes = |count: usize| Space::new((0..count).map(|axis| Axis::int(axis.to_string(), 0..=1)));
    assert!(refused_at_once(changed(&|parts| parts.space = axes(MAX_AXES + 1))).contains("axes"));
    assert!(refused_at_once(changed(&|parts| parts.space = axes(100_000))).contains("axes"));
    assert!(refused_at_once(changed(&|parts| parts.plan_count = MAX_PLANS as u32 + 1)).contains("limit"));
    assert!(refused_at_once(changed(&|parts| parts.region_count = MAX_REGIONS as u32 + 1)).contains("limit"));
    // LZ4 packs this many zeros into half a megabyte.
    let mut block = vec![0x1F, 0, 1, 0];
    block.resize(MAX_DECODED_BYTES / 250, 0xFF);
    let bomb = Section { expanded_len: MAX_DECODED_BYTES as u32 + 1, lz4_block: block };
    assert!(refused_at_once(changed(&|parts| parts.plans = bomb.clone())).contains("limit"));
}

#[test]
fn labels_past_the_limit_take_no_more_memory_than_those_within_it() {
    let mut parts = Parts::of(&blob(FORMAT_VERSION));
    parts.space = Space::new([Axis::choice("load", vec![""; 16 * MAX_CELLS as usize])]);
    let cap = 2 * u64::from(MAX_CELLS) * size_of::<String>() as u64;
    assert!(refused_within(cap, parts).to_string().contains("more labels than the limit"));
}

#[test]
fn a_list_longer_than_its_bytes_is_refused_at_its_first_element() {
    let parts = Parts::of(&blob(FORMAT_VERSION));
    // The first route has a number, an empty name and endless steps. Each zero after that reads as a `Step::Wait`.
    let plans = [encoded((parts.plan_count, 0u32, "", u32::MAX)), vec![0; 100_000]].concat();
    assert!(refused_within(MEMORY_CAP, parts.with_plans(&plans)).to_string().contains("more elements"));
}

#[test]
fn more_short_lists_than_the_regions_can_use_are_refused_at_once() {
    let parts = Parts::of(&blob(FORMAT_VERSION));
    assert!(refused_at_once(parts.with_short_lists(&vec![0; 1 << 22])).contains("limit"));
    let one_too_many = vec![0; 4 * (parts.region_count as usize + 1)];
    assert!(refused_at_once(parts.with_short_lists(&one_too_many)).contains("more short lists than regions"));
}

#[test]
fn more_plans_than_the_blob_states_are_refused_before_they_are_decoded() {
    let parts = Parts::of(&blob(FORMAT_VERSION));
    let plans = vec![super::rover::route(0); 10_000];
    assert!(refused_at_once(parts.with_plans(&encoded(plans))).contains("number of plans"));
}
