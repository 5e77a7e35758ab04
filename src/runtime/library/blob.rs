//! A library's contents as a blob: its body, and the compression. docs/format.md describes it.

use alloc::{format, vec::Vec};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    LoadError, PlanMap, SaveError,
    frame::{Frame, FrameError},
    plan_map::Contents,
    short_lists::MAX_LIST_BYTES,
};
use crate::runtime::{
    WorldId,
    encoding::{decode, decode_into, encode, message, stated_len},
    limits::MAX_DECODED_BYTES,
};

/// The version of the blob's format that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

const FRAME: Frame = Frame { magic: *b"\x89PLANLIB", version: FORMAT_VERSION };

/// No LZ4 block expands by more than this.
const MAX_EXPANSION: usize = 255;

#[derive(Serialize, Deserialize)]
pub(super) struct Body<'a> {
    world_name: &'a str,
    world_digest: [u8; 16],
    pub(super) plan_shape: [u8; 8],
    #[serde(borrow)]
    contents: Contents<'a>,
    #[serde(borrow)]
    short_lists: Section<'a>,
    #[serde(borrow)]
    pub(super) plans: Section<'a>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Section<'a> {
    expanded_len: u32,
    lz4_block: &'a [u8],
}

pub(super) fn write(
    world: WorldId,
    plan_shape: u64,
    contents: Contents<'_>,
    lists: &[u8],
    plans: &[u8],
) -> Result<Vec<u8>, SaveError> {
    if let Some(section) = [lists, plans].into_iter().find(|section| section.len() > MAX_DECODED_BYTES) {
        return Err(SaveError::TooLarge(section.len()));
    }
    let [lists_block, plans_block] = [lists, plans].map(lz4_flex::block::compress);
    let body = encode(&Body {
        world_name: world.name(),
        world_digest: world.digest().to_le_bytes(),
        plan_shape: plan_shape.to_le_bytes(),
        contents,
        short_lists: Section { expanded_len: lists.len() as u32, lz4_block: &lists_block },
        plans: Section { expanded_len: plans.len() as u32, lz4_block: &plans_block },
    })?;
    Ok(FRAME.wrap(&body))
}

pub(super) fn read(bytes: &[u8]) -> Result<Body<'_>, LoadError> {
    let body = FRAME.open(bytes).map_err(|error| match error {
        FrameError::OtherMagic => LoadError::NotALibrary,
        FrameError::NewerFormat { found } => LoadError::NewerFormat { found, supported: FORMAT_VERSION },
        FrameError::CutShort { expected, found } => LoadError::CutShort { expected, found },
        FrameError::Corrupt(cause) => LoadError::Corrupt(cause),
    })?;
    decode(body).map_err(LoadError::corrupt)
}

impl Body<'_> {
    pub(super) fn world(&self) -> WorldId {
        WorldId::from_digest(self.world_name, u128::from_le_bytes(self.world_digest))
    }

    pub(super) fn into_map(self) -> Result<PlanMap, LoadError> {
        // Each list belongs to a region, and each region takes a bit at least.
        let most_lists = (self.contents.region_count as usize).min(self.contents.regions.len().saturating_mul(8));
        let short_lists = self.short_lists.expand(most_lists.saturating_mul(MAX_LIST_BYTES))?;
        PlanMap::new(self.world(), self.contents, short_lists)
    }
}

/// Makes room for this many more values, or fails if the heap is too small for the library.
pub(super) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<(), LoadError> {
    let bytes = values.len().saturating_add(more).saturating_mul(size_of::<T>());
    values.try_reserve_exact(more).map_err(|_| LoadError::OutOfMemory(bytes))
}

/// Zeroed memory, or an error if the heap is too small for the library.
pub(super) fn filled<T: Clone + Default>(len: usize) -> Result<Vec<T>, LoadError> {
    let mut values = Vec::new();
    reserve(&mut values, len)?;
    values.resize(len, T::default());
    Ok(values)
}

impl Section<'_> {
    pub(super) fn decode_plans<P: DeserializeOwned>(self, count: usize) -> Result<Vec<P>, LoadError> {
        let bytes = self.expand(MAX_DECODED_BYTES)?;
        // No two plans have the same bytes, so at most one has none.
        if stated_len(&bytes) != Some(count as u64) || count > bytes.len() {
            return Err(LoadError::corrupt("the number of plans does not match the map"));
        }
        if count.saturating_mul(size_of::<P>()) > MAX_DECODED_BYTES {
            return Err(LoadError::OtherPlanType(format!("{count} of this type are past the limit on bytes")));
        }
        let mut room = Vec::new();
        reserve(&mut room, count)?;
        decode_into(room, &bytes).map_err(|cause| LoadError::OtherPlanType(message(cause)))
    }

    fn expand(self, limit: usize) -> Result<Vec<u8>, LoadError> {
        let len = self.expanded_len as usize;
        if len > limit.min(MAX_DECODED_BYTES) || len > self.lz4_block.len().saturating_mul(MAX_EXPANSION) {
            return Err(LoadError::corrupt(format_args!("a section claims {len} bytes, past the limit")));
        }
        let mut bytes = filled(len)?;
        match lz4_flex::block::decompress_into(self.lz4_block, &mut bytes) {
            Ok(written) if written == len => Ok(bytes),
            _ => Err(LoadError::corrupt("a section does not expand to its stated length")),
        }
    }
}
