//! A library's contents as a blob: its body, and the compression. docs/format.md describes it.

use alloc::{format, vec::Vec};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{LoadError, PlanMap, SaveError, plan_map::Contents, short_lists::MAX_BYTES_PER_REGION};
use crate::runtime::{
    WorldId,
    encoding::{ArrayLayout, decode, decode_into, encode, message, shape_digest, stated_len},
    frame::{Frame, FrameError},
    limits::MAX_DECODED_BYTES,
};

/// The version of the blob's format that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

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
    plans: Section<'a>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Section<'a> {
    expanded_len: u32,
    lz4_block: &'a [u8],
}

/// What follows the body from format 2 on, so that a blob can be exported without its plan type.
#[derive(Serialize, Deserialize)]
pub(super) struct Outline<'a> {
    /// The list of each plan's length, left encoded because a load does not need it.
    lengths: &'a [u8],
    layout: Option<ArrayLayout>,
}

pub(super) struct EncodedPlans {
    /// The list of plans: their count, and then each of them.
    pub(super) bytes: Vec<u8>,
    lengths: Vec<usize>,
    pub(super) layout: Option<ArrayLayout>,
}

impl EncodedPlans {
    pub(super) fn of(plans: &[impl Serialize]) -> Result<Self, SaveError> {
        let (mut bytes, mut lengths) = (encode(&plans.len())?, Vec::new());
        for plan in plans {
            let mut encoded = encode(plan)?;
            lengths.push(encoded.len());
            bytes.append(&mut encoded);
        }
        Ok(Self { bytes, lengths, layout: ArrayLayout::of(plans) })
    }

    /// `None` unless the outline divides the bytes into this many plans.
    pub(super) fn outlined(bytes: Vec<u8>, outline: Outline<'_>, count: usize) -> Option<Self> {
        let lengths: Vec<usize> = decode(outline.lengths).ok()?;
        let total = lengths.iter().try_fold(encode(&count).ok()?.len(), |total, &len| total.checked_add(len))?;
        (lengths.len() == count && total == bytes.len()).then_some(Self { bytes, lengths, layout: outline.layout })
    }

    pub(super) fn each(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.bytes[self.bytes.len() - self.lengths.iter().sum::<usize>()..];
        self.lengths.iter().map_while(move |&len| rest.split_off(..len))
    }
}

pub(super) fn write(
    world: WorldId,
    contents: Contents<'_>,
    lists: &[u8],
    plans: &[impl Serialize],
) -> Result<Vec<u8>, SaveError> {
    let plan_shape = shape_digest(plans)?;
    let EncodedPlans { bytes, lengths, layout } = EncodedPlans::of(plans)?;
    let plans = &bytes[..];
    if let Some(section) = [lists, plans].into_iter().find(|section| section.len() > MAX_DECODED_BYTES) {
        return Err(SaveError::TooLarge(section.len()));
    }
    let [lists_block, plans_block] = [lists, plans].map(lz4_flex::block::compress);
    let body = Body {
        world_name: world.name(),
        world_digest: world.digest().to_le_bytes(),
        plan_shape: plan_shape.to_le_bytes(),
        contents,
        short_lists: Section { expanded_len: lists.len() as u32, lz4_block: &lists_block },
        plans: Section { expanded_len: plans.len() as u32, lz4_block: &plans_block },
    };
    Ok(FRAME.wrap(&encode(&(body, Outline { lengths: &encode(&lengths)?, layout }))?))
}

pub(super) fn read(bytes: &[u8]) -> Result<(Body<'_>, Option<Outline<'_>>), LoadError> {
    let (version, body) = FRAME.open(bytes).map_err(|error| match error {
        FrameError::OtherMagic => LoadError::NotALibrary,
        FrameError::NewerFormat { found } => LoadError::NewerFormat { found, supported: FORMAT_VERSION },
        FrameError::CutShort { expected, found } => LoadError::CutShort { expected, found },
        FrameError::Corrupt(cause) => LoadError::corrupt(cause),
    })?;
    match version {
        1 => decode(body).map(|body| (body, None)),
        _ => decode(body).map(|(body, outline)| (body, Some(outline))),
    }
    .map_err(LoadError::corrupt)
}

impl Body<'_> {
    pub(super) fn world(&self) -> WorldId {
        WorldId::from_digest(self.world_name, u128::from_le_bytes(self.world_digest))
    }

    /// The map, and the encoded list of its plans.
    pub(super) fn into_map(self) -> Result<(PlanMap, Vec<u8>), LoadError> {
        // Each list belongs to a region, and each region takes a bit at least.
        let most_lists = (self.contents.region_count as usize).min(self.contents.regions.len().saturating_mul(8));
        let short_lists = self.short_lists.expand(most_lists.saturating_mul(MAX_BYTES_PER_REGION))?;
        let mut map = PlanMap::new(self.world(), self.contents, short_lists)?;
        let plans = self.plans.expand(MAX_DECODED_BYTES)?;
        map.tag_ids(&plans);
        Ok((map, plans))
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

pub(super) fn decode_plans<P: DeserializeOwned>(bytes: &[u8], count: usize) -> Result<Vec<P>, LoadError> {
    // No two plans have the same bytes, so at most one has none.
    if stated_len(bytes) != Some(count as u64) || count > bytes.len() {
        return Err(LoadError::corrupt("the number of plans does not match the map"));
    }
    if count.saturating_mul(size_of::<P>()) > MAX_DECODED_BYTES {
        return Err(LoadError::OtherPlanType(format!("{count} of this type are past the limit on bytes")));
    }
    let mut room = Vec::new();
    reserve(&mut room, count)?;
    decode_into(room, bytes).map_err(|cause| LoadError::OtherPlanType(message(cause)))
}

impl Section<'_> {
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
