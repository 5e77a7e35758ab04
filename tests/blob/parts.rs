//! Takes a blob apart and puts it together again as docs/format.md says, so that a forgery passes the checksum.

use bincode::config::standard;
use planlib::{Audit, Space};
use serde::{Deserialize, Serialize};

pub const HEADER_BYTES: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Parts {
    header: [u8; HEADER_BYTES],
    world_name: String,
    world_digest: [u8; 16],
    plan_shape: [u8; 8],
    pub space: Space,
    pub plan_count: u32,
    pub region_count: u32,
    pub regions: Vec<u8>,
    pub grid_shifts: Vec<u8>,
    pub solved_cells: Vec<u16>,
    audit: Option<Audit>,
    pub short_lists: Section,
    pub plans: Section,
    plan_lengths: Vec<u8>,
    array_layout: Option<[u8; 2]>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Section {
    pub expanded_len: u32,
    pub lz4_block: Vec<u8>,
}

impl Section {
    pub fn of(bytes: &[u8]) -> Self {
        Self { expanded_len: bytes.len() as u32, lz4_block: lz4_flex::block::compress(bytes) }
    }

    pub fn expanded(&self) -> Option<Vec<u8>> {
        let len = self.expanded_len as usize;
        (len <= 255 * self.lz4_block.len()).then(|| lz4_flex::block::decompress(&self.lz4_block, len).ok())?
    }
}

impl Parts {
    /// The parts of a blob of the newest format that `PlanMap` opens.
    pub fn of(blob: &[u8]) -> Self {
        bincode::serde::decode_from_slice(blob, standard()).unwrap().0
    }

    pub fn with_short_lists(&self, expanded: &[u8]) -> Self {
        Self { short_lists: Section::of(expanded), ..self.clone() }
    }

    pub fn with_plans(&self, expanded: &[u8]) -> Self {
        Self { plans: Section::of(expanded), ..self.clone() }
    }

    pub fn to_blob(&self) -> Vec<u8> {
        sealed(encoded(self))
    }

    /// The answer of each short list as it is stored, and the lengths of its three groups.
    pub fn list_heads(&self) -> Vec<(u32, [u8; 3])> {
        let id_bytes = (self.plan_count + 1).ilog2() as usize / 8 + 1;
        let bytes = self.short_lists.expanded().unwrap();
        let mut rest = &bytes[..];
        let heads = std::iter::from_fn(|| {
            let answer = rest.split_off(..id_bytes)?.iter().rfold(0, |high, &low| high << 8 | u32::from(low));
            let lengths: [u8; 3] = rest.split_off(..3)?.try_into().ok()?;
            rest.split_off(..id_bytes * usize::from(lengths.iter().sum::<u8>()))?;
            Some((answer, lengths))
        });
        heads.collect()
    }
}

pub fn encoded(value: impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, standard()).unwrap()
}

/// Writes the true length and checksum into the header, if there is one.
pub fn sealed(mut blob: Vec<u8>) -> Vec<u8> {
    if let Some(body) = blob.get(HEADER_BYTES..) {
        let fields = [blob.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
        blob[12..HEADER_BYTES].copy_from_slice(fields.as_flattened());
    }
    blob
}
