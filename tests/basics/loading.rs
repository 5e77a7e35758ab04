//! A blob loads whole and right, or is refused with the cause.

use planlib::{Axis, FORMAT_VERSION, LoadError, PlanId, PlanLibrary, PlanMap, Space, WorldId};

use crate::support::{assert_mentions, reloaded, toy::Toy, toys};

type Depots = PlanLibrary<(i64, i64)>;

fn blob(domain: &Toy<(i64, i64)>) -> Vec<u8> {
    domain.builder().solver_calls(20).build().unwrap().library.to_bytes().unwrap()
}

fn depots() -> (Vec<u8>, WorldId) {
    let domain = toys::depots(12);
    (blob(&domain), domain.world)
}

#[track_caller]
fn refused(bytes: &[u8], world: WorldId) -> LoadError {
    Depots::from_bytes(bytes, world, &["x", "y"]).map(drop).unwrap_err()
}

#[test]
fn a_blob_loads_from_any_alignment() {
    let (bytes, world) = depots();
    for offset in 0..8 {
        let shifted = [&vec![0; offset][..], &bytes].concat();
        assert_eq!(Depots::from_bytes(&shifted[offset..], world, &["x", "y"]).unwrap().to_bytes().unwrap(), bytes);
    }
}

#[test]
fn other_files_are_not_libraries() {
    for bytes in [&b"NAME: berlin52\nTYPE: TSP\nDIMENSION: 52\n"[..], b"\x89PNG\r\n\x1a\n", &[0; 4096], b"{}"] {
        assert_eq!(refused(bytes, WorldId::new("toy/1", &())), LoadError::NotALibrary);
    }
}

#[test]
fn a_newer_format_gives_both_versions() {
    let (mut bytes, world) = depots();
    bytes[8..12].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    assert_eq!(refused(&bytes, world), LoadError::NewerFormat { found: FORMAT_VERSION + 1, supported: FORMAT_VERSION });
}

#[test]
fn every_prefix_is_cut_short() {
    let (bytes, world) = depots();
    for len in 0..bytes.len() {
        let error = refused(&bytes[..len], world);
        assert!(matches!(error, LoadError::CutShort { expected, found } if found == len && expected > len), "{error}");
    }
}

#[test]
fn a_changed_or_added_byte_is_corruption() {
    let (bytes, world) = depots();
    for index in [16, 24, bytes.len() / 2, bytes.len() - 1] {
        let mut damaged = bytes.clone();
        damaged[index] ^= 4;
        assert_mentions(refused(&damaged, world), &["corrupt", "checksum"]);
    }
    assert!(matches!(refused(&[&bytes[..], b"\n"].concat(), world), LoadError::Corrupt(_)));
}

#[test]
fn another_world_is_refused_with_both_ids() {
    let (bytes, world) = depots();
    for other in [WorldId::new("toy/2", &()), WorldId::new("toy/1", &[1])] {
        let error = refused(&bytes, other);
        assert_eq!(error, LoadError::OtherWorld { expected: other.into(), found: world.into() });
        assert_mentions(error, &[&other.to_string(), &world.to_string()]);
    }
}

#[test]
fn a_rebuild_with_x_and_y_swapped_is_refused() {
    let mut domain = toys::depots(12);
    domain.space = Space::new([Axis::int("y", 0..=11), Axis::int("x", 0..=11)]);
    let [expected, found] = [["x", "y"], ["y", "x"]].map(|names| names.map(String::from).to_vec());
    assert_eq!(refused(&blob(&domain), domain.world), LoadError::OtherAxes { expected, found });
}

#[test]
fn missing_extra_and_misspelt_axes_are_refused() {
    let (bytes, world) = depots();
    for axes in [&[][..], &["x"], &["x", "y", "z"], &["x", "Y"], &["xy", ""]] {
        assert!(matches!(Depots::from_bytes(&bytes, world, axes), Err(LoadError::OtherAxes { .. })), "{axes:?}");
    }
}

#[test]
fn a_load_with_the_space_refuses_any_change_to_it() {
    let axes = [Axis::choice("load", ["empty", "full"]), Axis::real("t", 0.0..=40.0, 80), Axis::int("n", 0..=3)];
    let toy = Toy::new(axes.clone(), [1u8], |_, _| Some(1.0)).holding(|_, _| true);
    let bytes = toy.builder().build().unwrap().library.to_bytes().unwrap();
    let load = |space: &Space| PlanLibrary::<u8>::load(&bytes, toy.world, space).map(drop);
    assert_eq!(load(&toy.space), Ok(()));
    for (index, axis, words) in [
        (0, Axis::choice("load", ["full", "empty"]), r#""load" has "empty" as label 0, not "full""#),
        (0, Axis::choice("load", ["empty", "full", "over"]), "has 2 labels, not 3"),
        (1, Axis::real("t", 0.0..=44.0, 80), "max: 44.0"),
        (1, Axis::real("t", 0.0..=40.0, 81), "cells: 81"),
        (1, Axis::periodic("t", 0.0..=40.0, 80), "not Periodic"),
        (1, axes[1].clone().with_margin(0.5), "a margin of 0, not 0.5"),
        (2, Axis::int("n", 1..=4), "min: 1"),
        (2, Axis::int("m", 0..=3), "other axes"),
    ] {
        let mut changed = axes.clone();
        changed[index] = axis;
        assert_mentions(load(&Space::new(changed)).unwrap_err(), &[words]);
    }
}

#[test]
fn an_id_survives_saving_and_names_no_plan_of_another_library() {
    let build = |plans: Vec<u32>| toys::one_plan_a_point(plans).builder().hysteresis(2.0).build().unwrap().library;
    let old = build(vec![10, 11, 12]);
    let ids = [0, 1, 2].map(|x| old.lookup_id(&[x]).unwrap());
    let loaded = reloaded(&old);
    assert_eq!(ids.map(|id| loaded.plan(PlanId::from_bits(id.to_bits()))), [Some(&10), Some(&11), Some(&12)]);
    assert_eq!(loaded.lookup_keeping(&[0], Some(ids[1])), Ok(ids[1]));
    assert_eq!(PlanMap::from_bytes(&old.to_bytes().unwrap()).unwrap().lookup(&[2]), Ok(ids[2]));
    for new in [build(vec![20, 21, 22]), build(vec![12, 11, 10]), build(vec![10])] {
        for id in ids {
            assert_eq!(new.plan(id), None);
            assert_eq!(new.lookup_keeping(&[0], Some(id)), new.lookup_id(&[0]));
        }
    }
}

#[test]
fn a_library_is_shared_between_threads() {
    fn owned_and_shared<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let domain = toys::depots(12);
    let library = owned_and_shared(domain.builder().build().unwrap().library);
    let elsewhere = std::thread::scope(|scope| scope.spawn(|| library.lookup(&[3, 4])).join().unwrap());
    assert_eq!(elsewhere.ok().copied(), domain.solve(&[3.0, 4.0]));
}
