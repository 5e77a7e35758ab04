//! What each region knows: its answer and the other plans worth trying.

use alloc::vec::Vec;
use core::ops::Range;

use super::{LoadError, Miss, PlanId, blob::reserve};
use crate::runtime::limits::{MAX_REGIONS, MAX_SHORT_LIST};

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

/// A plan number takes three bytes at most.
pub(super) const MAX_LIST_BYTES: usize = GROUPS + 3 * (1 + MAX_SHORT_LIST);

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
    pub(super) fn offsets(&self, plan_count: usize, region_count: usize) -> Result<Vec<ListOffset>, LoadError> {
        let most_lists = region_count.min(MAX_REGIONS).min(self.bytes.len() / (self.id_bytes + GROUPS));
        let mut offsets = Vec::new();
        reserve(&mut offsets, most_lists)?;
        let (mut offset, mut plans_needed) = (0, 0);
        while (offset as usize) < self.bytes.len() {
            let ids = self.ids(offset, 0..GROUPS);
            if ids.end > self.bytes.len() || ids.len() > MAX_SHORT_LIST * self.id_bytes {
                return Err(LoadError::corrupt("a short list is cut short, or too long"));
            }
            if offsets.len() == most_lists {
                return Err(LoadError::corrupt("there are more short lists than regions"));
            }
            let needed_by_answer = self.answer(offset).map_or(0, |plan| plan.0 + 1);
            offsets.push(offset);
            offset = ids.end as ListOffset;
            plans_needed = self.plans(ids).fold(plans_needed.max(needed_by_answer), |most, plan| most.max(plan.0 + 1));
        }
        if plans_needed as usize > plan_count {
            return Err(LoadError::corrupt("a short list names a plan that does not exist"));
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
    pub(super) fn up_to(&self, offset: ListOffset, last: Group) -> impl Iterator<Item = PlanId> + '_ {
        self.plans(self.ids(offset, 0..last as usize + 1))
    }

    /// The plans of one group.
    #[inline]
    pub(super) fn group(&self, offset: ListOffset, group: Group) -> impl Iterator<Item = PlanId> + '_ {
        self.plans(self.ids(offset, group as usize..group as usize + 1))
    }

    /// The bytes that hold these groups' plans. They end past the last list if this one is cut short.
    #[inline(always)]
    fn ids(&self, offset: ListOffset, groups: Range<usize>) -> Range<usize> {
        let start = offset as usize + self.id_bytes + GROUPS;
        let lengths: [u8; GROUPS] =
            self.bytes.get(start - GROUPS..start).and_then(|bytes| bytes.try_into().ok()).unwrap_or_default();
        let after = |groups: usize| {
            start + lengths.iter().take(groups).map(|&len| usize::from(len)).sum::<usize>() * self.id_bytes
        };
        after(groups.start)..after(groups.end)
    }

    #[inline(always)]
    fn plans(&self, ids: Range<usize>) -> impl Iterator<Item = PlanId> + '_ {
        // The group lengths come before the ids, so each id is the top of a four-byte word, whatever its width.
        let mut rest = self.bytes.get(ids.start + self.id_bytes - 4..ids.end).unwrap_or_default();
        let width = self.id_bytes;
        core::iter::from_fn(move || {
            let word = u32::from_le_bytes(*rest.first_chunk()?);
            rest = rest.get(width..)?;
            Some(PlanId(word >> (32 - 8 * width)))
        })
    }
}
