//! Writes finished regions in the form that a blob stores, and opens that as a load would.

use smallvec::SmallVec;
use std::collections::HashMap;

use super::bound::Plans;
use crate::{
    LoadError, Miss, PlanId, PlanMap, Sample, Space, WorldId,
    runtime::library::{
        draft::Draft,
        short_lists::{Group, ShortLists},
    },
};

/// What a region stores.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ShortList {
    pub(super) answer: Option<PlanId>,
    /// One for each `Group` of a short list.
    pub(super) groups: [Plans; 3],
    /// The answer for readings that `f32` rounds past an end, if the region's own does not hold there.
    pub(super) past_ends: Option<Option<PlanId>>,
    /// Whether no plan was seen to work in it. It may still list its neighbours' plans.
    pub(super) is_barren: bool,
}

impl ShortList {
    /// The answer, and then the other plans.
    pub(super) fn plans(&self) -> impl Iterator<Item = PlanId> {
        self.answer.iter().chain(self.groups.iter().flatten()).copied()
    }

    /// The answer or, without one, the plan most likely to be best.
    pub(super) fn leader(&self) -> Option<PlanId> {
        self.plans().next().filter(|_| !self.is_barren)
    }
}

/// The map, and the pool's id of each plan that it uses.
pub(super) fn assemble(
    world: WorldId,
    space: &Space,
    samples: &[Sample],
    splits: &[u8],
    mut short_lists: Vec<ShortList>,
) -> Result<(PlanMap, Vec<PlanId>), LoadError> {
    // Plans are numbered as the regions first use them, so that like plans lie together and compress well.
    // Unlike plans come last, and so change no other plan's id.
    let mut kept = Vec::new();
    let mut new_ids = HashMap::new();
    let mut renumber = |plan: &mut PlanId| {
        *plan = *new_ids.entry(*plan).or_insert_with(|| {
            kept.push(*plan);
            PlanId::in_pool(kept.len() as u32 - 1)
        });
    };
    for ShortList { answer, groups: [steady, runners_up, _], past_ends, .. } in &mut short_lists {
        answer.iter_mut().chain(steady).chain(runners_up).chain(past_ends.iter_mut().flatten()).for_each(&mut renumber);
    }
    for ShortList { groups, .. } in &mut short_lists {
        groups[Group::Unlike as usize].iter_mut().for_each(&mut renumber);
        groups.iter_mut().for_each(|group| group.sort_unstable());
    }
    if kept.is_empty() {
        kept.push(PlanId::in_pool(0));
    }
    let mut lists = ShortLists::new(Vec::new(), kept.len());
    let mut numbers = HashMap::new();
    let region_lists = short_lists
        .iter()
        .map(|list| {
            let next = numbers.len() as u32;
            *numbers.entry(list).or_insert_with(|| {
                let answer = list.answer.ok_or(if list.is_barren { Miss::NoPlanKnown } else { Miss::NotShownFeasible });
                let past_ends = list.past_ends.map(|answer| answer.ok_or(Miss::NotShownFeasible));
                lists.push(answer, list.groups.each_ref().map(SmallVec::as_slice), past_ends);
                next
            })
        })
        .collect();
    let cells = samples.iter().flat_map(|sample| space.axes().iter().zip(&sample.point));
    let draft = Draft {
        space: space.clone(),
        plan_count: kept.len() as u32,
        splits,
        short_lists: lists.bytes(),
        region_lists,
        solved_cells: cells.map(|(axis, &value)| axis.quantizer().cell(value)).collect(),
        audit: None,
    };
    Ok((PlanMap::from_draft(world, draft)?, kept))
}
