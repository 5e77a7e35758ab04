use alloc::{boxed::Box, vec::Vec};
use serde::{Deserialize, Serialize};

use super::{
    Audit, LoadError, SaveError, blob,
    index::Index,
    short_lists::{Group, ListOffset, ShortLists},
    splits::{Nodes, Widths},
};
use crate::runtime::{
    Features, Miss, PlanId, Point, Region, Space, WorldId,
    frame::crc32,
    limits::{MAX_AXES, MAX_PLANS},
    space::CellBox,
};

/// A library without its plans: which [`PlanId`] each instance gets. It opens any blob, whatever its plan type.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// # let town = planlib::domains::tsp::Tsp::random(8, 1)?;
/// # let blob = planlib::Builder::new(&town, |stop| town.solve(stop)).solver_calls(10).build()?.library.to_bytes()?;
/// let map = planlib::PlanMap::from_bytes(&blob)?;
/// assert_eq!((map.world().name(), map.space().names()), ("planlib.tsp/1", vec!["x", "y"]));
/// assert!(map.lookup(&[12, 40])?.index() < map.plan_count());
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PlanMap {
    index: Index,
    pub(super) lists: ShortLists<Vec<u8>>,
    world: WorldId,
    space: Space,
    /// The regions as the blob stores them, to list them and to save them again.
    regions: Box<[u8]>,
    region_count: usize,
    plan_count: usize,
    solved_cells: Box<[u16]>,
    pub(crate) audit: Option<Audit>,
}

/// The map as a blob stores it, beside its short lists.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents<'a> {
    pub(super) space: Space,
    pub(super) plan_count: u32,
    pub(super) region_count: u32,
    pub(super) regions: &'a [u8],
    pub(super) grid_shifts: &'a [u8],
    /// The cell on each axis of each point where the solver was called.
    pub(super) solved_cells: Vec<u16>,
    pub(super) audit: Option<Audit>,
}

impl PlanMap {
    /// Opens a blob for any world and axes, without decoding its plans.
    ///
    /// # Errors
    /// If the blob is damaged or of a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Ok(blob::read(bytes)?.0.into_map()?.0)
    }

    /// The one way to make a map, so a built library and a loaded one cannot differ.
    pub(super) fn new(world: WorldId, contents: Contents<'_>, short_lists: Vec<u8>) -> Result<Self, LoadError> {
        let Contents { space, regions, grid_shifts, solved_cells, audit, .. } = contents;
        space.validate().map_err(LoadError::corrupt)?;
        let (plan_count, region_count) = (contents.plan_count as usize, contents.region_count as usize);
        if !world.is_valid() || !(1..=MAX_PLANS).contains(&plan_count) {
            return Err(LoadError::corrupt("it has no world, no plans, or more plans than the limit"));
        }
        let last_cells = CellBox::whole(&space).last;
        if solved_cells.len() % last_cells.len() != 0
            || solved_cells.iter().zip(last_cells.iter().cycle()).any(|(cell, last)| cell > last)
        {
            return Err(LoadError::corrupt("a solved point lies outside the space"));
        }
        let mut lists = ShortLists::new(short_lists, plan_count);
        lists.has_margin = space.has_margin();
        let offsets = lists.offsets(region_count)?;
        let stream = Nodes::open(regions, Widths::new(last_cells.len(), offsets.len()), region_count)?;
        let index = Index::new(&space, stream, region_count, grid_shifts, &offsets)?;
        let (regions, solved_cells) = (regions.into(), solved_cells.into());
        Ok(Self { index, lists, world, space, regions, region_count, plan_count, solved_cells, audit })
    }

    /// Gives the ids a tag from the map and its encoded plans, which no format or compression changes.
    pub(super) fn tag_ids(&mut self, plans: &[u8]) {
        let parts = [&self.world.digest().to_le_bytes(), &*self.regions, self.lists.bytes(), plans];
        self.lists.tag = crc32(parts.map(|part| crc32(part).to_le_bytes()).as_flattened()).max(1);
    }

    /// The blob of this map and these plans.
    pub(crate) fn write(&self, plans: &[impl Serialize]) -> Result<Vec<u8>, SaveError> {
        let contents = Contents {
            space: self.space.clone(),
            plan_count: self.plan_count as u32,
            region_count: self.region_count as u32,
            regions: &self.regions,
            grid_shifts: &self.index.grid_shifts(),
            solved_cells: self.solved_cells.to_vec(),
            audit: self.audit,
        };
        blob::write(self.world, contents, self.lists.bytes(), plans)
    }

    /// The id of the plan that [`PlanLibrary::lookup`](crate::PlanLibrary::lookup) returns.
    ///
    /// # Errors
    /// The [`Miss`] that the library gives.
    #[inline(always)]
    pub fn lookup(&self, instance: &(impl Features + ?Sized)) -> Result<PlanId, Miss> {
        self.lists.answer(self.locate(instance)?)
    }

    /// [`lookup`](Self::lookup) for each row of a table, quicker than one by one. `numbers` holds the rows end to end,
    /// and `answer` gets the result of each in turn.
    pub fn lookup_rows(&self, numbers: &[f64], mut answer: impl FnMut(Result<PlanId, Miss>)) {
        let axes = self.space.axes().len();
        let mut found = |row: &[f64], list| {
            answer(match list {
                Some(list) => self.lists.answer(list),
                None => {
                    self.locate_or_explain(axes, &|axis| row.feature(axis)).and_then(|list| self.lists.answer(list))
                }
            })
        };
        // The search is quicker where the compiler knows the number of axes.
        match axes {
            1 => self.index.find_rows(1, numbers, &mut found),
            2 => self.index.find_rows(2, numbers, &mut found),
            3 => self.index.find_rows(3, numbers, &mut found),
            4 => self.index.find_rows(4, numbers, &mut found),
            _ => self.index.find_rows(axes, numbers, &mut found),
        }
        if let found @ 1.. = numbers.len() % axes {
            answer(Err(Miss::WrongFeatureCount { expected: axes, found }));
        }
    }

    /// Every plan that the instance's region lists: its answer, if it has one, and then the others. Check those
    /// yourself, throughout the axes' margins: only the answer is known to be feasible.
    ///
    /// # Errors
    /// A [`Miss`] only if the features are not a point of the space.
    pub fn short_list(&self, instance: &(impl Features + ?Sized)) -> Result<impl Iterator<Item = PlanId>, Miss> {
        Ok(self.lists.up_to(self.locate(instance)?, Group::Unlike))
    }

    #[inline(always)]
    pub(super) fn locate(&self, instance: &(impl Features + ?Sized)) -> Result<ListOffset, Miss> {
        // On a microcontroller, each inlined copy of the search would take over a kilobyte of flash.
        if cfg!(all(target_os = "none", target_pointer_width = "32")) {
            return self.locate_or_explain(instance.feature_count(), &|axis| instance.feature(axis));
        }
        match self.index.find(instance.feature_count(), |axis| instance.feature(axis)) {
            Some(list) => Ok(list),
            None => self.locate_or_explain(instance.feature_count(), &|axis| instance.feature(axis)),
        }
    }

    /// Wraps periodic values, takes in ends that `f32` has rounded, and tries again, or names the fault.
    #[cold]
    #[inline(never)]
    fn locate_or_explain(&self, found: usize, feature: &dyn Fn(usize) -> f64) -> Result<ListOffset, Miss> {
        let axes = self.space.axes();
        if found != axes.len() {
            return Err(Miss::WrongFeatureCount { expected: axes.len(), found });
        }
        let (mut values, mut past_ends) = ([0.0; MAX_AXES], false);
        for (axis, (value, quantizer)) in values.iter_mut().zip(self.index.quantizers()).enumerate() {
            *value = quantizer.admit(axis, feature(axis), &mut past_ends)?;
        }
        let list = self.index.find_among(found, |axis| values.feature(axis)).ok_or(Miss::NoPlanKnown)?;
        Ok(if past_ends { self.lists.past_ends(list) } else { list })
    }

    /// Every region with its answer or its miss. The regions cover the space and share no point.
    pub fn regions(&self) -> impl Iterator<Item = (Region, Result<PlanId, Miss>)> {
        let (stream, offsets) = self.stored_tree();
        let regions = stream.into_iter().flat_map(|stream| stream.regions(CellBox::whole(&self.space)));
        regions.map(move |(cells, list)| (self.space.region(&cells), self.lists.answer(offsets[list])))
    }

    /// The splits, and the offset of each short list. Neither step fails: both passed when the map was made.
    pub(super) fn stored_tree(&self) -> (Option<Nodes<'_>>, Vec<ListOffset>) {
        let offsets = self.lists.offsets(self.region_count).unwrap_or_default();
        let stream = Nodes::open(&self.regions, Widths::new(self.space.axes().len(), offsets.len()), self.region_count);
        (stream.ok(), offsets)
    }

    /// The tree of splits in preorder: each node as the axis that it halves, or else as a region's answer.
    pub(crate) fn preorder<T>(
        &self,
        split: impl Fn(usize) -> T,
        region: impl Fn(Result<PlanId, Miss>) -> T,
    ) -> impl Iterator<Item = T> {
        use super::splits::Node;
        let (stream, offsets) = self.stored_tree();
        stream.into_iter().flatten().map(move |node| match node {
            Node::Split(axis) => split(axis),
            Node::Region(list) => region(self.lists.answer(offsets[list])),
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

    /// The id of the plan with this index, if there is one.
    pub fn plan_id(&self, index: usize) -> Option<PlanId> {
        self.lists.id(index)
    }

    /// The number of regions, with or without an answer.
    pub fn region_count(&self) -> usize {
        self.region_count
    }

    /// The build's audit, or `None` if it was not audited.
    pub fn audit(&self) -> Option<&Audit> {
        self.audit.as_ref()
    }

    /// Heap bytes that the regions and their index take, beside plans and short lists.
    pub fn index_bytes(&self) -> usize {
        self.index.heap_bytes() + self.regions.len() + size_of_val(&*self.solved_cells)
    }

    /// Heap bytes that the short lists take.
    pub fn short_list_bytes(&self) -> usize {
        self.lists.bytes().len()
    }
}
