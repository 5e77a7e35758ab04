//! Any journal is refused and left as it was, or resumes a build whose answers are feasible and are paid for once.
//!
//! The input's first byte is how much of a valid header the file has. Pieces follow, each after a byte with its length.
//! A piece becomes a record with valid checksums, or goes in as it is if that byte has its top bit set.
#![no_main]

use planlib::{Axis, BuildError, Builder, Built, Domain, Space, WorldId, approx::Sss};
use std::{fs, path::Path, sync::LazyLock};
use tempfile::NamedTempFile;

const HEADER_BYTES: usize = 48;
const SIZES: [u8; 3] = [0, 1, 2];

/// A parcel fits any box of its size or more.
struct Boxes;

impl Domain for Boxes {
    type Instance = u8;
    type Plan = u8;

    fn world(&self) -> WorldId {
        WorldId::new("planlib.fuzz/1", &())
    }

    fn space(&self) -> Space {
        Space::new([Axis::int("size", 0..=2)])
    }

    fn instance(&self, point: &[f64]) -> u8 {
        point[0] as u8
    }

    fn cost(&self, &plan: &u8, &size: &u8) -> Option<f64> {
        (plan >= size).then_some(plan.into())
    }
}

fn build(journal: &Path) -> Result<Built<u8>, BuildError> {
    let builder = Builder::new(&Boxes, |&size| Some(size)).approximator(Sss::default());
    builder.solver_calls(SIZES.len()).threads(1).journal(journal).build()
}

static HEADER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let journal = NamedTempFile::new().unwrap();
    build(journal.path()).unwrap();
    fs::read(journal.path()).unwrap()[..HEADER_BYTES].into()
});

fn journal_from(mut input: &[u8]) -> Vec<u8> {
    let header_len = input.split_off_first().map_or(0, |&len| usize::from(len).min(HEADER_BYTES));
    let mut file = HEADER[..header_len].to_vec();
    while let Some(&lead) = input.split_off_first() {
        let piece;
        (piece, input) = input.split_at(input.len().min(usize::from(lead & 0x7F)));
        if lead < 0x80 {
            let length = u32::from(piece.len() as u8).to_le_bytes();
            file.extend(
                [length, crc32fast::hash(&length).to_le_bytes(), crc32fast::hash(piece).to_le_bytes()].concat(),
            );
        }
        file.extend(piece);
    }
    file
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (journal, bytes) = (NamedTempFile::new().unwrap(), journal_from(input));
    fs::write(journal.path(), &bytes).unwrap();
    match planlib_fuzz::within_memory_cap(|| build(journal.path())) {
        Ok(Built { library, .. }) => {
            assert!(SIZES.iter().all(|&size| library.lookup(&[size]).ok().is_none_or(|&plan| plan >= size)));
            let written = fs::read(journal.path()).unwrap();
            assert_eq!(build(journal.path()).unwrap().library.to_bytes(), library.to_bytes());
            assert_eq!(fs::read(journal.path()).unwrap(), written, "a call was made again");
        }
        Err(BuildError::Journal { .. }) => assert_eq!(fs::read(journal.path()).unwrap(), bytes),
        Err(BuildError::NoPlans { .. } | BuildError::SolverKeepsFailing { .. } | BuildError::TooLittleShown { .. }) => {
        }
        Err(other) => panic!("{other}"),
    }
});
