//! What a bad cable or a full disk does to a blob is always noticed.

use planlib::{FORMAT_VERSION, LoadError, PlanMap};

use super::golden::{blob, load};

#[track_caller]
fn refusal(blob: &[u8]) -> LoadError {
    let error = load(blob).map(drop).unwrap_err();
    assert_eq!(PlanMap::from_bytes(blob).map(drop), Err(error.clone()));
    error
}

#[test]
fn every_truncation_is_refused_as_cut_short() {
    let blob = blob(FORMAT_VERSION);
    for len in 0..blob.len() {
        let expected = if len < 20 { 20 } else { blob.len() };
        assert_eq!(refusal(&blob[..len]), LoadError::CutShort { expected, found: len });
    }
}

#[test]
fn every_flipped_bit_is_refused_with_a_cause_that_fits_its_place() {
    let blob = blob(FORMAT_VERSION);
    for (byte, bit) in (0..blob.len()).flat_map(|byte| (0..8).map(move |bit| (byte, bit))) {
        let mut damaged = blob.clone();
        damaged[byte] ^= 1 << bit;
        match (byte, refusal(&damaged)) {
            (0..8, LoadError::NotALibrary)
            | (8..12, LoadError::NewerFormat { .. })
            | (12..16, LoadError::CutShort { .. })
            | (8.., LoadError::Corrupt(_)) => {}
            (_, error) => panic!("bit {bit} of byte {byte}: {error}"),
        }
    }
}

#[test]
fn a_tail_of_erased_or_zeroed_flash_is_refused() {
    let blob = blob(FORMAT_VERSION);
    for (start, fill) in (0..blob.len()).flat_map(|start| [(start, 0), (start, 0xFF)]) {
        let mut damaged = blob.clone();
        damaged[start..].fill(fill);
        assert_eq!(load(&damaged).is_ok(), damaged == blob, "{fill} from byte {start}");
    }
}
