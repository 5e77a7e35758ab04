use alloc::{boxed::Box, vec::Vec};
use serde::{Deserialize, Serialize};

use super::{
    Audit, LoadError, Miss, PlanId, SaveError, blob,
    index::Index,
    short_lists::{Group, ListOffset, ShortLists},
    splits::region_boxes,
};
use crate::{
    Features, Point, Region, Space, WorldId,
    encoding::{decode, encode},
    limits::{MAX_AXES, MAX_PLANS},
    space::CellBox,
};

/// A library without its plans: which [`PlanId`] each instance gets. It opens any blob, whatever its plan type.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let map = planlib::PlanMap::from_bytes(&std::fs::read("delivery.plans")?)?;
/// println!("{} has {} regions", map.world(), map.region_count());
/// println!("plan {}", map.lookup(&[12, 40])?);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct PlanMap {
    index: Index,
    pub(super) lists: ShortLists,
    world: WorldId,
    space: Space,
    splits: Box<[u8]>,
    plan_count: usize,
    solved_cells: Box<[u16]>,
    pub(crate) audit: Option<Audit>,
}

/// The map as a blob stores it.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredMap<'a> {
    pub(crate) space: Space,
    pub(crate) plan_count: u32,
    pub(crate) splits: &'a [u8],
    pub(crate) short_lists: &'a [u8],
    /// For each region: 0 for the next list not yet used, or how many lists back from that one its list is.
    pub(crate) region_lists: Vec<u32>,
    /// The cell on each axis of each point where the solver was called.
    pub(crate) solved_cells: Vec<u16>,
    pub(crate) audit: Option<Audit>,
}

/// Turns each region's list number, where lists are numbered in order of first use, into its stored form.
pub(crate) fn list_distances(numbers: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut unused = 0;
    let distances = numbers.map(|number| {
        let distance = unused - number;
        unused += usize::from(distance == 0);
        distance as u32
    });
    distances.collect()
}

impl PlanMap {
    /// Opens a blob for any world and axes, without decoding its plans.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::from_body(&blob::read(bytes)?)
    }

    pub(super) fn from_body(body: &blob::Body<'_>) -> Result<Self, LoadError> {
        Self::from_stored(body.world(), decode(&body.map.expand()?).map_err(LoadError::corrupt)?)
    }

    /// The one way to make a map, so a built library and a loaded one cannot differ.
    pub(crate) fn from_stored(world: WorldId, stored: StoredMap<'_>) -> Result<Self, LoadError> {
        let StoredMap { space, splits, mut region_lists, solved_cells, audit, .. } = stored;
        space.validate().map_err(LoadError::corrupt)?;
        let plan_count = stored.plan_count as usize;
        if !world.is_valid() || !(1..=MAX_PLANS).contains(&plan_count) {
            return Err(LoadError::corrupt("it has no world, no plans, or more plans than the limit"));
        }
        let last_cells = CellBox::whole(&space).last;
        if solved_cells.len() % last_cells.len() != 0
            || solved_cells.iter().zip(last_cells.iter().cycle()).any(|(cell, last)| cell > last)
        {
            return Err(LoadError::corrupt("a solved point lies outside the space"));
        }
        let lists = ShortLists::new(stored.short_lists.to_vec(), plan_count);
        resolve_lists(&mut region_lists, lists.offsets(plan_count)?)
            .ok_or_else(|| LoadError::corrupt("the regions and the short lists do not match"))?;
        let index = Index::new(&space, splits, region_lists)?;
        Ok(Self {
            index,
            lists,
            world,
            space,
            splits: splits.into(),
            plan_count,
            solved_cells: solved_cells.into(),
            audit,
        })
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>, SaveError> {
        let offsets = self.lists.offsets(self.plan_count).unwrap_or_default();
        let numbers = self.region_lists().map(|(_, list)| offsets.partition_point(|&offset| offset < list));
        Ok(encode(&StoredMap {
            space: self.space.clone(),
            plan_count: self.plan_count as u32,
            splits: &self.splits,
            short_lists: self.lists.bytes(),
            region_lists: list_distances(numbers),
            solved_cells: self.solved_cells.to_vec(),
            audit: self.audit,
        })?)
    }

    /// The id of the plan that [`PlanLibrary::lookup`](crate::PlanLibrary::lookup) returns.
    #[inline(always)]
    pub fn lookup(&self, instance: &(impl Features + ?Sized)) -> Result<PlanId, Miss> {
        self.lists.answer(self.locate(instance)?)
    }

    /// Every plan that the instance's region lists: its answer, if it has one, and then the others. Only the
    /// answer is known to be feasible.
    pub fn short_list(&self, instance: &(impl Features + ?Sized)) -> Result<impl Iterator<Item = PlanId>, Miss> {
        let list = self.locate(instance)?;
        Ok(self.lists.answer(list).into_iter().chain(self.lists.up_to(list, Group::Unlike)))
    }

    #[inline(always)]
    pub(super) fn locate(&self, instance: &(impl Features + ?Sized)) -> Result<ListOffset, Miss> {
        match self.index.find(instance.feature_count(), |axis| instance.feature(axis)) {
            Some(list) => Ok(list),
            None => self.locate_or_explain(instance.feature_count(), &|axis| instance.feature(axis)),
        }
    }

    /// Wraps periodic values and tries again, or names the fault.
    #[cold]
    #[inline(never)]
    fn locate_or_explain(&self, found: usize, feature: &dyn Fn(usize) -> f64) -> Result<ListOffset, Miss> {
        let axes = self.space.axes();
        if found != axes.len() {
            return Err(Miss::WrongFeatureCount { expected: axes.len(), found });
        }
        let mut values = [0.0; MAX_AXES];
        for (axis, (value, described)) in values.iter_mut().zip(axes).enumerate() {
            *value = described.wrap(feature(axis));
            match self.index.quantizer(axis) {
                Some(quantizer) if quantizer.accepts(*value) => {}
                Some(quantizer) if quantizer.spans(*value) => return Err(Miss::BetweenValues { axis }),
                _ if value.is_nan() => return Err(Miss::NotANumber { axis }),
                _ => return Err(Miss::OutsideAxis { axis }),
            }
        }
        self.index.find(found, |axis| values.feature(axis)).ok_or(Miss::NoPlanKnown)
    }

    /// Every region with its answer or its miss. The regions cover the space and share no point.
    pub fn regions(&self) -> impl Iterator<Item = (Region, Result<PlanId, Miss>)> {
        self.region_lists().map(|(region, list)| (region, self.lists.answer(list)))
    }

    /// The index is the only record of which list a region has, which saves four bytes a region.
    fn region_lists(&self) -> impl Iterator<Item = (Region, ListOffset)> {
        region_boxes(&self.space, &self.splits).filter_map(|cells| {
            let region = self.space.region(&cells);
            let list = self.locate(region.min()).ok()?;
            Some((region, list))
        })
    }

    /// Where the build called the solver, as the centre of each point's cell.
    pub fn solved_points(&self) -> impl Iterator<Item = Point> {
        let axes = self.space.axes();
        self.solved_cells.chunks(axes.len()).map(move |cells| {
            let centres = axes.iter().zip(cells).map(|(axis, &cell)| {
                let (min, max) = axis.bounds_of_cells(cell, cell);
                if axis.value_count().is_some() { min + ((max - min) as u64 / 2) as f64 } else { min.midpoint(max) }
            });
            centres.collect()
        })
    }

    /// The world that the plans rely on.
    pub fn world(&self) -> WorldId {
        self.world
    }

    /// The space that the regions cover.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The number of plans. Every [`PlanId`] that the map gives out is below it.
    pub fn plan_count(&self) -> usize {
        self.plan_count
    }

    /// The number of regions, with or without an answer.
    pub fn region_count(&self) -> usize {
        self.splits.len().div_ceil(2)
    }

    /// The build's audit, or `None` if it was not audited.
    pub fn audit(&self) -> Option<&Audit> {
        self.audit.as_ref()
    }

    /// Heap bytes that the regions and their index take, beside plans and short lists.
    pub fn index_bytes(&self) -> usize {
        self.index.heap_bytes() + self.splits.len() + size_of_val(&*self.solved_cells)
    }

    /// Heap bytes that the short lists take.
    pub fn short_list_bytes(&self) -> usize {
        self.lists.bytes().len()
    }
}

/// Replaces each region's stored distance with the offset of its list. Every list must be used.
fn resolve_lists(region_lists: &mut [u32], offsets: Vec<ListOffset>) -> Option<()> {
    let mut unused = 0usize;
    for list in region_lists {
        let distance = *list as usize;
        *list = *offsets.get(unused.checked_sub(distance)?)?;
        unused += usize::from(distance == 0);
    }
    (unused == offsets.len()).then_some(())
}
