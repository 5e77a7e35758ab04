//! The grid and the nodes of an image. Equal subtrees are stored once, and a split between equal halves not at all.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{ImageContents, axes::first_key};
use crate::runtime::{
    PlanMap,
    image::layout::Node,
    library::{
        index::{Budget, choose_shifts, steps},
        short_lists::{ListOffset, ShortLists},
        splits,
    },
    space::CellBox,
};

/// Marks a link to a list, until the number of nodes is known.
const LIST: u32 = 1 << 31;

/// An image of answers alone is meant to be small, so it gets a grid entry for this many regions.
const REGIONS_PER_ENTRY: usize = 4;

pub(super) struct Tree {
    pub(super) shifts: Vec<u8>,
    pub(super) grid: Vec<u32>,
    pub(super) nodes: Vec<Node>,
    pub(super) lists: Vec<u8>,
}

impl Tree {
    pub(super) fn of(map: &PlanMap, contents: ImageContents) -> Self {
        let (whole, (stream, offsets)) = (CellBox::whole(map.space()), map.stored_tree());
        let stream = || stream.clone().into_iter().flatten();
        let (lists, offsets, entries) = match contents {
            ImageContents::ShortLists => (map.lists.bytes.clone(), offsets, map.region_count()),
            ImageContents::AnswersOnly => {
                let (lists, offsets) = answers_alone(&map.lists, &offsets);
                (lists, offsets, map.region_count().div_ceil(REGIONS_PER_ENTRY))
            }
        };
        let shifts = choose_shifts(&whole, stream(), Budget { entries, bytes: 0 });
        let mut all = Interner::default();
        let root = all.read(map, &mut stream(), &offsets, &mut whole.clone(), &mut BTreeMap::new()).unwrap_or(LIST);

        let mut kept = Interner::default();
        let steps: Vec<_> = whole.last.iter().zip(&shifts).map(|(&last, &shift)| steps(last, shift)).collect();
        let mut corner = whole.first;
        let grid = (0..steps.iter().product()).map(|mut entry: usize| {
            for ((cell, steps), shift) in corner.iter_mut().zip(&steps).zip(&shifts) {
                *cell = ((entry % steps) << shift) as u16;
                entry /= steps;
            }
            kept.within_entry(&all.nodes, root, &corner, &shifts)
        });
        let mut grid: Vec<_> = grid.collect();
        let (count, mut nodes) = (kept.nodes.len() as u32, kept.nodes);
        for link in nodes.iter_mut().flat_map(|node| [&mut node.lower, &mut node.upper]).chain(&mut grid) {
            *link = link.checked_sub(LIST).map_or(*link, |list| count + list);
        }
        Self { shifts, grid, nodes, lists }
    }
}

/// Nodes, each after its halves.
#[derive(Default)]
struct Interner {
    nodes: Vec<Node>,
    links: BTreeMap<Node, u32>,
}

impl Interner {
    fn link(&mut self, node: Node) -> u32 {
        if node.lower == node.upper {
            return node.lower;
        }
        *self.links.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        })
    }

    /// Reads the subtree of a box. `keys` remembers the key of each axis and cut.
    fn read(
        &mut self,
        map: &PlanMap,
        stream: &mut impl Iterator<Item = splits::Node>,
        offsets: &[ListOffset],
        cells: &mut CellBox,
        keys: &mut BTreeMap<(usize, u16), i32>,
    ) -> Option<u32> {
        let axis = match stream.next()? {
            splits::Node::Region(list) => return Some(LIST + offsets[list]),
            splits::Node::Split(axis) => axis,
        };
        let (first, last) = (cells.first[axis], cells.last[axis]);
        let cut = CellBox::cut_between(first, last)?;
        let [lower, upper] = [(first, cut - 1), (cut, last)].map(|half| {
            (cells.first[axis], cells.last[axis]) = half;
            self.read(map, stream, offsets, cells, keys)
        });
        cells.first[axis] = first;
        let key = *keys.entry((axis, cut)).or_insert_with(|| first_key(&map.space().axes()[axis], cut));
        Some(self.link(Node { key, axis: axis as u32, bit: cut.trailing_zeros(), lower: lower?, upper: upper? }))
    }

    /// A subtree of `all`, less the splits that the grid has settled for the entry with this lower corner.
    fn within_entry(&mut self, all: &[Node], link: u32, corner: &[u16], shifts: &[u8]) -> u32 {
        let Some(&node) = all.get(link as usize) else { return link };
        let mut half = |link| self.within_entry(all, link, corner, shifts);
        let axis = node.axis as usize;
        if node.bit >= shifts[axis].into() {
            return half(if corner[axis] >> node.bit & 1 == 1 { node.upper } else { node.lower });
        }
        let (lower, upper) = (half(node.lower), half(node.upper));
        self.link(Node { lower, upper, ..node })
    }
}

/// Lists that hold only an answer, and the new offset of each old list.
fn answers_alone(lists: &ShortLists<Vec<u8>>, offsets: &[ListOffset]) -> (Vec<u8>, Vec<ListOffset>) {
    let (mut bare, mut known) = (ShortLists::new(Vec::new(), lists.plan_count as usize), BTreeMap::new());
    let offsets = offsets.iter().map(|&list| {
        let past_ends = lists.past_ends(list);
        let answers = [list, past_ends].map(|list| lists.answer_index(list));
        *known.entry(answers).or_insert_with(|| {
            let (offset, differ) = (bare.bytes.len() as ListOffset, answers[0] != answers[1]);
            bare.push_one(lists.answer(list), [&[]; 3], differ);
            if differ {
                bare.push_one(lists.answer(past_ends), [&[]; 3], false);
            }
            offset
        })
    });
    let offsets = offsets.collect();
    (bare.bytes, offsets)
}
