//! A journal's bytes, as docs/format.md describes them.

use serde::{Deserialize, Serialize};
use std::{io, iter::zip, ops::Range};

use super::JournalError;
use crate::{
    SolverError,
    limits::MAX_JOURNAL_RECORD_BYTES,
    runtime::encoding::{decode, encode},
};

const MAGIC: &[u8] = b"PLANJRNL";
pub(super) const VERSION: u32 = 2;
pub(super) const HEADER_BYTES: usize = 48;
/// Where the header has its digests.
const WORLD: Range<usize> = 12..28;
const SPACE: Range<usize> = 28..44;
/// A record's length, the checksum of that length, and the checksum of its body.
const FRAME_BYTES: usize = 12;
/// How many times over a file may be summed in vain. Only frames that overlap on purpose come near it.
const MAX_FRUITLESS_PASSES: usize = 8;

/// Format 1 has the first two kinds.
#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    UnsignedCall(Solved),
    /// The failures before this record no longer count.
    ForgetFailures,
    Call {
        solver: Option<String>,
        axes: u128,
        call: Solved,
    },
    /// After the requests with this digest, a build turned to the points that were paid for before this record.
    Turn {
        requests: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Solved {
    pub(super) point: Vec<f64>,
    /// The call's seed, if the solver asked for it.
    pub(super) seed: Option<u64>,
    pub(super) answer: Result<Option<EncodedPlan>, SolverError>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct EncodedPlan {
    pub(super) shape: u64,
    pub(super) bytes: Vec<u8>,
}

pub(super) fn header(world: u128, space: u128) -> Vec<u8> {
    sealed(&[world.to_le_bytes(), space.to_le_bytes()].concat())
}

fn sealed(digests: &[u8]) -> Vec<u8> {
    let mut header = [MAGIC, &VERSION.to_le_bytes(), digests].concat();
    header.extend(crc32fast::hash(&header).to_le_bytes());
    header
}

/// The header to put in place of an older format's.
pub(super) fn upgraded(header: &[u8]) -> Option<Vec<u8>> {
    Some(sealed(&header[WORLD.start..SPACE.end])).filter(|new| new != header)
}

pub(super) fn space_of(file: &[u8]) -> Option<&[u8]> {
    file.get(SPACE)
}

/// Passes a header of the expected world, and any start of one, which is what a crash leaves of a new journal.
pub(super) fn check_header(found: &[u8], expected: &[u8]) -> Result<(), JournalError> {
    let agrees = |field: Range<usize>| zip(found, expected).take(field.end).skip(field.start).all(|(a, b)| a == b);
    Err(match (word(found, MAGIC.len()), word(found, SPACE.end)) {
        _ if !agrees(0..MAGIC.len()) => JournalError::NotAJournal,
        (Some(version), _) if !(1..=VERSION).contains(&version) => JournalError::OtherVersion(version),
        (_, Some(checksum)) if checksum != crc32fast::hash(&found[..SPACE.end]) => JournalError::Corrupt(0),
        _ if !agrees(WORLD) => JournalError::OtherWorld,
        _ => return Ok(()),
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
    /// Those of them before `end`.
    passed_over: usize,
    smallest_call: usize,
}

impl Extent {
    /// About the most records that the damage before `end` has taken.
    pub(super) fn lost_records(&self) -> usize {
        self.passed_over.div_ceil(self.smallest_call)
    }
}

/// Visits each whole record of a file. Damage is stepped over, so that it costs only the records that it touches.
pub(super) fn scan(
    file: &[u8],
    mut visit: impl FnMut(Record) -> Result<(), JournalError>,
) -> Result<Extent, JournalError> {
    let damaged = file.len().saturating_sub(HEADER_BYTES);
    let mut extent = Extent { end: HEADER_BYTES, damaged, passed_over: 0, smallest_call: usize::MAX };
    let (mut at, mut fruitless) = (HEADER_BYTES, 0);
    while at < file.len() {
        match body_at(file, at) {
            Some(body) if word(file, at + 8) == Some(crc32fast::hash(body)) => {
                let (record, size) = (decode(body).map_err(|_| JournalError::Corrupt(at))?, FRAME_BYTES + body.len());
                if matches!(record, Record::Call { .. } | Record::UnsignedCall(_)) {
                    extent.smallest_call = extent.smallest_call.min(size);
                }
                visit(record)?;
                extent.passed_over += at - extent.end;
                at += size;
                (extent.end, extent.damaged) = (at, extent.damaged - size);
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
