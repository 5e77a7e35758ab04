//! A journal's bytes, as docs/format.md describes them.

use serde::{Deserialize, Serialize};
use std::io;

use super::JournalError;
use crate::{
    SolverError,
    limits::MAX_JOURNAL_RECORD_BYTES,
    runtime::encoding::{decode, encode},
};

const MAGIC: &[u8] = b"PLANJRNL";
pub(super) const VERSION: u32 = 1;
pub(super) const HEADER_BYTES: usize = 48;
/// A record's length, the checksum of that length, and the checksum of its body.
const FRAME_BYTES: usize = 12;
/// How many times over a file may be summed in vain. Only frames that overlap on purpose come near it.
const MAX_FRUITLESS_PASSES: usize = 8;

#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    Call {
        point: Vec<f64>,
        /// The call's seed, if the solver asked for it.
        seed: Option<u64>,
        answer: Result<Option<EncodedPlan>, SolverError>,
    },
    /// The failures before this record no longer count.
    ForgetFailures,
}

#[derive(Serialize, Deserialize)]
pub(super) struct EncodedPlan {
    pub(super) shape: u64,
    pub(super) bytes: Vec<u8>,
}

pub(super) fn header(world: u128, space: u128) -> Vec<u8> {
    let mut header = [MAGIC, &VERSION.to_le_bytes(), &world.to_le_bytes(), &space.to_le_bytes()].concat();
    header.extend(crc32fast::hash(&header).to_le_bytes());
    header
}

/// Passes the expected header, and any start of it, which is what a crash leaves of a new journal.
pub(super) fn check_header(found: &[u8], expected: &[u8]) -> Result<(), JournalError> {
    Err(match (word(found, 8), word(found, 44)) {
        _ if expected.starts_with(found) => return Ok(()),
        _ if !found.starts_with(MAGIC) => JournalError::NotAJournal,
        (Some(version), _) if version != VERSION => JournalError::OtherVersion(version),
        (_, checksum) if checksum.is_none_or(|sum| sum != crc32fast::hash(&found[..44])) => JournalError::Corrupt(0),
        _ if found[12..28] != expected[12..28] => JournalError::OtherWorld,
        _ => JournalError::OtherSpace,
    })
}

pub(super) fn framed(record: &Record) -> Result<Vec<u8>, JournalError> {
    let body = encode(record).map_err(io::Error::other)?;
    if body.len() > MAX_JOURNAL_RECORD_BYTES {
        return Err(JournalError::RecordTooLarge(body.len()));
    }
    let length = (body.len() as u32).to_le_bytes();
    let [of_length, of_body] = [&length[..], &body].map(|bytes| crc32fast::hash(bytes).to_le_bytes());
    Ok([&length[..], &of_length, &of_body, &body].concat())
}

/// What [`scan`] found.
pub(super) struct Extent {
    /// Where the last whole record ends.
    pub(super) end: usize,
    /// Bytes that belong to no whole record.
    pub(super) damaged: usize,
}

/// Visits each whole record of a file. Damage is stepped over, so that it costs only the records that it touches.
pub(super) fn scan(
    file: &[u8],
    mut visit: impl FnMut(Record) -> Result<(), JournalError>,
) -> Result<Extent, JournalError> {
    let mut extent = Extent { end: HEADER_BYTES, damaged: file.len().saturating_sub(HEADER_BYTES) };
    let (mut at, mut fruitless) = (HEADER_BYTES, 0);
    while at < file.len() {
        match body_at(file, at) {
            Some(body) if word(file, at + 8) == Some(crc32fast::hash(body)) => {
                visit(decode(body).map_err(|_| JournalError::Corrupt(at))?)?;
                let size = FRAME_BYTES + body.len();
                at += size;
                extent = Extent { end: at, damaged: extent.damaged - size };
            }
            // A broken record may have lost bytes, so even its length does not say where the next one starts.
            broken => {
                fruitless += broken.map_or(0, <[u8]>::len);
                if fruitless / MAX_FRUITLESS_PASSES > file.len() {
                    return Err(JournalError::Corrupt(at));
                }
                at += 1;
            }
        }
    }
    Ok(extent)
}

/// The bytes that a frame at this place claims, if there is a frame and the file has them.
fn body_at(file: &[u8], at: usize) -> Option<&[u8]> {
    let length = word(file, at).filter(|&length| (1..=MAX_JOURNAL_RECORD_BYTES).contains(&(length as usize)))?;
    let body = file.get(at + FRAME_BYTES..)?.get(..length as usize)?;
    (word(file, at + 4)? == crc32fast::hash(&length.to_le_bytes())).then_some(body)
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}
