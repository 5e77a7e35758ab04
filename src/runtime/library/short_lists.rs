//! Writes short lists, and checks those of a blob.

use alloc::vec::Vec;

use super::{LoadError, blob::reserve};
pub(crate) use crate::runtime::lookup::short_lists::{Group, ListOffset, ShortLists};
use crate::runtime::{
    Miss, PlanId,
    limits::{MAX_REGIONS, MAX_SHORT_LIST},
    lookup::short_lists::{FIRST_PLAN, GROUPS, NO_PLAN_KNOWN, NOT_SHOWN_FEASIBLE, STOPS_AT_ENDS},
};

/// A region has two lists at most, and a plan number takes three bytes at most.
pub(super) const MAX_BYTES_PER_REGION: usize = 2 * (GROUPS + 3 * (1 + MAX_SHORT_LIST));

/// A region's answer, or else `NoPlanKnown` or `NotShownFeasible`.
pub(crate) type Answer = Result<PlanId, Miss>;

impl ShortLists<Vec<u8>> {
    /// Appends a region's list.
    ///
    /// `past_ends` is `None` if the answer and the steady plans also hold over
    /// [`Space::past_f32_ends`](crate::Space::past_f32_ends), or else the answer for readings out there.
    pub(crate) fn push(&mut self, answer: Answer, groups: [&[PlanId]; GROUPS], past_ends: Option<Answer>) {
        self.push_one(answer, groups, past_ends.is_some());
        if let Some(other) = past_ends {
            let unproven = answer.into_iter().chain(groups.into_iter().flatten().copied());
            let unproven: Vec<_> = unproven.filter(|&plan| Ok(plan) != other).take(MAX_SHORT_LIST).collect();
            self.push_one(other, [&[], &unproven, &[]], false);
        }
    }

    pub(super) fn push_one(&mut self, answer: Answer, groups: [&[PlanId]; GROUPS], stops_at_ends: bool) {
        let first = match answer {
            Ok(plan) => plan.index + FIRST_PLAN,
            Err(Miss::NoPlanKnown) => NO_PLAN_KNOWN,
            Err(_) => NOT_SHOWN_FEASIBLE,
        };
        let mut lengths = groups.map(|group| group.len() as u8);
        lengths[0] |= if stops_at_ends { STOPS_AT_ENDS } else { 0 };
        self.bytes.extend(&first.to_le_bytes()[..self.id_bytes]);
        self.bytes.extend(lengths);
        for plan in groups.into_iter().flatten() {
            self.bytes.extend(&plan.index.to_le_bytes()[..self.id_bytes]);
        }
    }

    /// Where each region's list starts, once all are checked to be whole and to name only plans that exist.
    pub(super) fn offsets(&self, region_count: usize) -> Result<Vec<ListOffset>, LoadError> {
        let most_lists = region_count.min(MAX_REGIONS).min(self.bytes.len() / (self.id_bytes + GROUPS));
        let mut offsets = Vec::new();
        reserve(&mut offsets, most_lists)?;
        let mut list = 0;
        while (list as usize) < self.bytes.len() {
            let (end, past_ends) = (self.checked_end(list)?, self.past_ends(list));
            if offsets.len() == most_lists {
                return Err(LoadError::corrupt("there are more short lists than regions"));
            }
            offsets.push(list);
            list = if past_ends == list { end } else { self.checked_end(past_ends)? };
        }
        Ok(offsets)
    }

    fn checked_end(&self, list: ListOffset) -> Result<ListOffset, LoadError> {
        let ids = self.ids(list, 0..GROUPS);
        if ids.end > self.bytes.len() || ids.len() > MAX_SHORT_LIST * self.id_bytes {
            return Err(LoadError::corrupt("a short list is cut short, or too long"));
        }
        let answer_exists = self.answer_index(list).wrapping_add(FIRST_PLAN) < self.plan_count + FIRST_PLAN;
        if !answer_exists || self.plans(ids.clone()).count() * self.id_bytes != ids.len() {
            return Err(LoadError::corrupt("a short list names a plan that does not exist"));
        }
        Ok(ids.end as ListOffset)
    }
}
