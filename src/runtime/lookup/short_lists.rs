//! What each region knows, its answer and the other plans worth trying, and how each kind of lookup chooses from that.

use core::ops::Range;

use super::{Miss, PlanId};

/// A list's first number when it has no answer. Plan indices follow on from these.
pub(crate) const NO_PLAN_KNOWN: u32 = 0;
pub(crate) const NOT_SHOWN_FEASIBLE: u32 = 1;
pub(crate) const FIRST_PLAN: u32 = 2;

/// Set in a list's first group length if its proofs stop at the axes' ends. The next list then serves the `f32`
/// readings that round past an end.
pub(crate) const STOPS_AT_ENDS: u8 = 0x80;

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

pub(crate) const GROUPS: usize = 3;

/// Where a caller's check looks at a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checked {
    AtReading,
    /// Throughout the margins around the reading.
    OverMargins,
}

/// Where a list starts within [`ShortLists`].
pub(crate) type ListOffset = u32;

/// The distinct short lists, end to end, as a blob and an image store them.
///
/// A list is its answer, one byte for the length of each [`Group`], and the groups' plans. Every plan number takes
/// the same few bytes, little-endian. No bytes make a method panic, or give a plan that does not exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShortLists<B> {
    pub(in crate::runtime) bytes: B,
    pub(in crate::runtime) id_bytes: usize,
    id_mask: u32,
    pub(in crate::runtime) plan_count: u32,
    /// What the library's ids carry.
    pub(in crate::runtime) tag: u32,
    pub(in crate::runtime) has_margin: bool,
}

impl<B: AsRef<[u8]>> ShortLists<B> {
    /// `plan_count` is from 1 to `MAX_PLANS`.
    pub(crate) fn new(bytes: B, plan_count: usize) -> Self {
        let plan_count = plan_count as u32;
        let unused_bits = (plan_count + FIRST_PLAN - 1).leading_zeros() & 24;
        let id_bytes = 4 - unused_bits as usize / 8;
        Self { bytes, id_bytes, id_mask: u32::MAX >> unused_bits, plan_count, tag: 0, has_margin: false }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    /// The id of the plan with this index, if there is one.
    #[inline(always)]
    pub(in crate::runtime) fn id(&self, index: usize) -> Option<PlanId> {
        (index < self.plan_count as usize).then_some(PlanId { index: index as u32, tag: self.tag })
    }

    /// The index of a plan, unless the id is another library's.
    #[inline(always)]
    pub(in crate::runtime) fn index(&self, id: PlanId) -> Option<usize> {
        (id.tag == self.tag).then_some(id.index())
    }

    /// The answer's index, or a number past every plan if there is none, so that one bounds check serves for both.
    #[inline(always)]
    pub(in crate::runtime) fn answer_index(&self, list: ListOffset) -> u32 {
        // The group lengths follow the answer, so four bytes are always there.
        let word = self.bytes().get(list as usize..list as usize + 4).and_then(|word| word.try_into().ok());
        (word.map_or(NO_PLAN_KNOWN, u32::from_le_bytes) & self.id_mask).wrapping_sub(FIRST_PLAN)
    }

    #[inline(always)]
    pub(in crate::runtime) fn answer(&self, list: ListOffset) -> Result<PlanId, Miss> {
        let index = self.answer_index(list);
        self.id(index as usize).ok_or_else(|| miss(index))
    }

    /// The current plan if the list has it as steady, or else the answer.
    #[inline]
    pub(in crate::runtime) fn keeping(&self, list: ListOffset, current: Option<PlanId>) -> Result<PlanId, Miss> {
        let answer = self.answer(list)?;
        let keeps = |&plan: &PlanId| plan == answer || self.group(list, Group::Steady).any(|steady| steady == plan);
        Ok(current.filter(keeps).unwrap_or(answer))
    }

    /// The cheapest feasible plan of the list. Unlike plans are costed only if no other is feasible.
    #[inline]
    pub(in crate::runtime) fn best<C: PartialOrd>(
        &self,
        list: ListOffset,
        checked: Checked,
        mut cost: impl FnMut(PlanId) -> Option<C>,
    ) -> Result<PlanId, Miss> {
        let proven_only = self.needs_proof(checked);
        cheapest(self.up_to(list, if proven_only { Group::Steady } else { Group::RunnersUp }), &mut cost)
            .or_else(|| if proven_only { None } else { cheapest(self.group(list, Group::Unlike), &mut cost) })
            .ok_or_else(|| self.none_passed(list))
    }

    /// The cheapest feasible plan of the library.
    pub(in crate::runtime) fn any<C: PartialOrd>(
        &self,
        list: ListOffset,
        checked: Checked,
        cost: impl FnMut(PlanId) -> Option<C>,
    ) -> Result<PlanId, Miss> {
        if self.needs_proof(checked) {
            return self.best(list, checked, cost);
        }
        cheapest((0..).map_while(|index| self.id(index)), cost).ok_or(Miss::NoPlanKnown)
    }

    /// A check at the reading alone says nothing of the margins, so then only a proof will do.
    #[inline(always)]
    pub(in crate::runtime) fn needs_proof(&self, checked: Checked) -> bool {
        self.has_margin && checked == Checked::AtReading
    }

    /// The miss when no plan of the list passes the caller's check. Another plan may, unless the build saw none work.
    pub(in crate::runtime) fn none_passed(&self, list: ListOffset) -> Miss {
        self.answer(list).err().unwrap_or(Miss::NotShownFeasible)
    }

    /// The list for a reading that `f32` has rounded past an end of its axis.
    pub(in crate::runtime) fn past_ends(&self, list: ListOffset) -> ListOffset {
        if self.lengths(list)[0] & STOPS_AT_ENDS == 0 { list } else { self.ids(list, 0..GROUPS).end as ListOffset }
    }

    /// The answer if there is one, and then the groups from the first to `last`.
    #[inline]
    pub(in crate::runtime) fn up_to(&self, list: ListOffset, last: Group) -> impl Iterator<Item = PlanId> {
        self.answer(list).into_iter().chain(self.plans(self.ids(list, 0..last as usize + 1)))
    }

    #[inline]
    fn group(&self, list: ListOffset, group: Group) -> impl Iterator<Item = PlanId> {
        self.plans(self.ids(list, group as usize..group as usize + 1))
    }

    #[inline(always)]
    fn lengths(&self, list: ListOffset) -> [u8; GROUPS] {
        let rest = self.bytes().get(list as usize + self.id_bytes..);
        rest.and_then(<[u8]>::first_chunk).copied().unwrap_or_default()
    }

    /// The bytes that hold these groups' plans. They end past the last list if this one is cut short.
    #[inline(always)]
    pub(in crate::runtime) fn ids(&self, list: ListOffset, groups: Range<usize>) -> Range<usize> {
        let mut lengths = self.lengths(list);
        lengths[0] &= !STOPS_AT_ENDS;
        let after = |groups: usize| {
            let plans: usize = lengths.iter().take(groups).map(|&len| usize::from(len)).sum();
            list as usize + GROUPS + (1 + plans) * self.id_bytes
        };
        after(groups.start)..after(groups.end)
    }

    /// The plans in these bytes, up to the first that does not exist.
    #[inline(always)]
    pub(in crate::runtime) fn plans(&self, ids: Range<usize>) -> impl Iterator<Item = PlanId> {
        // The group lengths come before the ids, so each id is the top of a four-byte word, whatever its width.
        let mut rest = self.bytes().get(ids.start + self.id_bytes - 4..ids.end).unwrap_or_default();
        core::iter::from_fn(move || {
            let word = u32::from_le_bytes(*rest.first_chunk()?);
            rest = rest.get(self.id_bytes..)?;
            self.id((word >> (32 - 8 * self.id_bytes)) as usize)
        })
    }
}

/// The miss behind an [`answer_index`](ShortLists::answer_index) that names no plan.
#[inline(always)]
pub(in crate::runtime) fn miss(index: u32) -> Miss {
    if index.wrapping_add(FIRST_PLAN) == NOT_SHOWN_FEASIBLE { Miss::NotShownFeasible } else { Miss::NoPlanKnown }
}

/// The first of the cheapest feasible plans. A cost of NaN counts as infeasible.
#[inline]
fn cheapest<C: PartialOrd>(
    plans: impl Iterator<Item = PlanId>,
    mut cost: impl FnMut(PlanId) -> Option<C>,
) -> Option<PlanId> {
    let feasible = plans.filter_map(|plan| Some((plan, cost(plan).filter(|cost| cost.partial_cmp(cost).is_some())?)));
    feasible.reduce(|best, next| if next.1 < best.1 { next } else { best }).map(|(plan, _)| plan)
}
