//! Saving and loading a model.

use planlib::portfolio::{Allocation, FORMAT_VERSION, FileError, Model, Ranking, Runs, Slot, Strategy};

use super::thirds;
use crate::support::assert_mentions;

/// A file of version 1, put together as the manual describes it.
fn by_hand(second_time: f64) -> Vec<u8> {
    let number = f64::to_le_bytes;
    let record = [&[1][..], &number(3.0), &[2, 0, 1], &number(second_time), &number(0.5)].concat();
    let body = [&[0][..], &number(10.0), &[1], &record, &[1, 1, 7, 1]].concat();
    let header = [1, 20 + body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
    [b"\x89PLANPFO", header.as_flattened(), &body].concat()
}

#[test]
fn the_format_is_the_documented_one() {
    let mut runs = Runs::new(10.0);
    runs.push_with_cost(&[3.0], &[None, Some(2.0)], 0.5);
    assert_eq!(Model::train_with(&runs, Strategy::SingleBest, 7).unwrap().to_bytes().unwrap(), by_hand(2.0));
    assert_eq!(Model::from_bytes(&by_hand(2.0)).unwrap().schedule(&[3.0]), [Slot { solver: 1, seconds: 10.0 }]);
}

#[test]
fn a_loaded_model_makes_the_same_schedules() {
    let mut runs = thirds();
    runs.push_with_cost(&[f64::NAN], &[Some(1.0), None, Some(2.0)], 3.0);
    for strategy in [Strategy::default(), Strategy::Paper(Ranking::SimonKadane, Allocation::RoundRobinRandom)] {
        let model = Model::train_with(&runs, strategy, 5).unwrap();
        let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        for size in [f64::NAN, 0.0, 19.5, 41.0, 99.0] {
            assert_eq!(loaded.schedule(&[size]), model.schedule(&[size]));
        }
    }
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let (bytes, refusal) = (by_hand(2.0), |bytes: &[u8]| Model::from_bytes(bytes).unwrap_err());
    for place in 0..bytes.len() {
        assert!(matches!(refusal(&bytes[..place]), FileError::CutShort { found, .. } if found == place));
        let mut changed = bytes.clone();
        changed[place] ^= 2;
        match (place, refusal(&changed)) {
            (0..8, FileError::NotAPortfolio) | (12..16, FileError::CutShort { .. }) | (12.., FileError::Corrupt(_)) => {
            }
            (8..12, FileError::NewerFormat { supported: FORMAT_VERSION, .. }) => {}
            other => panic!("{other:?}"),
        }
    }
    assert!(matches!(refusal(&[&bytes[..], b"\n"].concat()), FileError::Corrupt(_)));
    assert_mentions(refusal(&by_hand(-2.0)), &["corrupt", "solver 1", "-2"]);
}
