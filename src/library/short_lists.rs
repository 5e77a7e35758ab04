//! What each region knows: its answer and the other plans worth trying.

use alloc::vec::Vec;

use super::{LoadError, Miss, PlanId};
use crate::limits::MAX_SHORT_LIST;

/// A list's first number when it has no answer. Plan ids follow on from these.
const NO_PLAN_KNOWN: u32 = 0;
const NOT_SHOWN_FEASIBLE: u32 = 1;
const FIRST_PLAN: u32 = 2;

/// The groups of plans beside a region's answer, in stored order.
#[derive(Clone, Copy)]
pub(crate) enum Group {
    /// Shown feasible throughout the region, and nearly as good as its answer.
    Steady,
    /// Cheapest, or nearly so, in part of the region.
    RunnersUp,
    /// Chosen for being unlike the others.
    Unlike,
}

const GROUPS: usize = 3;

/// Where a list starts within [`ShortLists`].
pub(crate) type ListOffset = u32;

/// The distinct short lists, end to end, as they are in the blob.
///
/// A list is its answer, one byte for the length of each [`Group`], and the groups' plans. Every plan number takes
/// the same few bytes, little-endian.
#[derive(Clone, Debug)]
pub(crate) struct ShortLists {
    bytes: Vec<u8>,
    id_bytes: usize,
    id_mask: u32,
}

impl ShortLists {
    pub(crate) fn new(bytes: Vec<u8>, plan_count: usize) -> Self {
        let id_bytes = (plan_count + FIRST_PLAN as usize - 1).ilog2() as usize / 8 + 1;
        Self { bytes, id_bytes, id_mask: u32::MAX >> (32 - 8 * id_bytes) }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Appends a list.
    #[cfg(feature = "builder")]
    pub(crate) fn push(&mut self, answer: Option<PlanId>, groups: [&[PlanId]; GROUPS]) {
        let no_answer = if groups.iter().all(|group| group.is_empty()) { NO_PLAN_KNOWN } else { NOT_SHOWN_FEASIBLE };
        let first = answer.map_or(no_answer, |plan| plan.0 + FIRST_PLAN);
        self.bytes.extend(&first.to_le_bytes()[..self.id_bytes]);
        self.bytes.extend(groups.map(|group| group.len() as u8));
        for plan in groups.into_iter().flatten() {
            self.bytes.extend(&plan.0.to_le_bytes()[..self.id_bytes]);
        }
    }

    /// Where each list starts, once it is checked to be whole and to name only plans that exist.
    pub(super) fn offsets(&self, plan_count: usize) -> Result<Vec<ListOffset>, LoadError> {
        let mut offsets = Vec::new();
        let mut offset = 0;
        while (offset as usize) < self.bytes.len() {
            let (lengths, _) = self.groups(offset).ok_or_else(|| LoadError::corrupt("a short list is cut short"))?;
            let len: usize = lengths.iter().sum();
            let known = self.answer(offset).into_iter().chain(self.up_to(offset, Group::Unlike));
            if len > MAX_SHORT_LIST || known.max().is_some_and(|plan| plan.index() >= plan_count) {
                return Err(LoadError::corrupt("a short list is too long, or names a plan that does not exist"));
            }
            offsets.push(offset);
            offset += (GROUPS + (1 + len) * self.id_bytes) as u32;
        }
        Ok(offsets)
    }

    /// The answer's index, or a number past every plan if there is none, so that one bounds check serves for both.
    #[inline(always)]
    pub(super) fn answer_index(&self, offset: ListOffset) -> u32 {
        // The group lengths follow the answer, so four bytes are always there.
        let word = self.bytes.get(offset as usize..offset as usize + 4).and_then(|word| word.try_into().ok());
        (word.map_or(NO_PLAN_KNOWN, u32::from_le_bytes) & self.id_mask).wrapping_sub(FIRST_PLAN)
    }

    #[inline(always)]
    pub(super) fn answer(&self, offset: ListOffset) -> Result<PlanId, Miss> {
        let index = self.answer_index(offset);
        if index.checked_add(FIRST_PLAN).is_some() { Ok(PlanId(index)) } else { Err(Self::miss(index)) }
    }

    /// The miss behind an [`answer_index`](Self::answer_index) that names no plan.
    #[inline(always)]
    pub(super) fn miss(index: u32) -> Miss {
        if index.wrapping_add(FIRST_PLAN) == NOT_SHOWN_FEASIBLE { Miss::NotShownFeasible } else { Miss::NoPlanKnown }
    }

    /// The plans beside the answer, from the first group to the end of `last`.
    #[inline]
    pub(super) fn up_to(&self, offset: ListOffset, last: Group) -> impl ExactSizeIterator<Item = PlanId> + '_ {
        let (lengths, ids) = self.groups(offset).unwrap_or_default();
        let len = lengths[..=last as usize].iter().sum();
        let width = self.id_bytes;
        (0..len).map(move |nth| {
            let id = ids.get(nth * width..(nth + 1) * width).unwrap_or_default();
            PlanId(id.iter().rfold(0, |id, &byte| id << 8 | u32::from(byte)))
        })
    }

    #[inline]
    fn groups(&self, offset: ListOffset) -> Option<([usize; GROUPS], &[u8])> {
        let (lengths, rest) = self.bytes.get(offset as usize + self.id_bytes..)?.split_first_chunk::<GROUPS>()?;
        let lengths = lengths.map(usize::from);
        Some((lengths, rest.get(..lengths.iter().sum::<usize>() * self.id_bytes)?))
    }
}
