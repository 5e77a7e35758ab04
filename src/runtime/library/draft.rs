//! A map as a build hands it over.

use alloc::vec::Vec;

use super::{
    Audit, LoadError, PlanMap,
    index::{Budget, choose_shifts},
    plan_map::Contents,
    splits::{Node, REGION, Widths},
};
use crate::runtime::{Space, WorldId, space::CellBox};

/// About what an axis takes in memory, whatever the number of regions.
const FIXED_BYTES_PER_AXIS: usize = 256;

/// The memory, beside plans and short lists, up to which a map buys speed with a finer grid.
fn bytes_per_region(axes: usize) -> usize {
    11 + 2 * axes
}

pub(crate) struct Draft<'a> {
    pub(crate) space: Space,
    pub(crate) plan_count: u32,
    /// The tree in preorder: [`REGION`], or the axis of a split.
    pub(crate) splits: &'a [u8],
    pub(crate) short_lists: &'a [u8],
    /// Each region's short list, where lists are numbered in order of first use.
    pub(crate) region_lists: Vec<u32>,
    /// The cell on each axis of each point where the solver was called.
    pub(crate) solved_cells: Vec<u16>,
    pub(crate) audit: Option<Audit>,
}

impl PlanMap {
    /// Encodes the regions, and opens them as a load would.
    pub(crate) fn from_draft(world: WorldId, draft: Draft<'_>) -> Result<Self, LoadError> {
        let Draft { space, plan_count, splits, short_lists, region_lists, solved_cells, audit } = draft;
        let nodes = || {
            let mut lists = region_lists.iter();
            splits.iter().map_while(move |&node| match node {
                REGION => lists.next().map(|&list| Node::Region(list as usize)),
                axis => Some(Node::Split(axis.into())),
            })
        };
        let list_count = region_lists.iter().max().map_or(0, |&last| last as usize + 1);
        let regions = Widths::new(space.axes().len(), list_count).write(region_lists.len(), nodes());
        let spent = regions.len() + size_of_val(&*solved_cells) + space.axes().len() * FIXED_BYTES_PER_AXIS;
        let bytes = (region_lists.len() * bytes_per_region(space.axes().len())).saturating_sub(spent);
        let contents = Contents {
            plan_count,
            region_count: region_lists.len() as u32,
            regions: &regions,
            grid_shifts: &choose_shifts(
                &CellBox::whole(&space),
                nodes(),
                Budget { entries: region_lists.len(), bytes },
            ),
            space,
            solved_cells,
            audit,
        };
        Self::new(world, contents, short_lists.to_vec())
    }
}
