//! The grid and the nodes of an image. Equal subtrees are stored once, and a split between equal halves not at all.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec,
    vec::Vec,
};
use core::ops::Range;

use super::{
    ImageContents,
    axes::{Cell, workable_shift},
};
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

pub(super) struct Tree {
    pub(super) shifts: Vec<u8>,
    /// The first cell of the upper half, for each cut that a node names.
    pub(super) cuts: Vec<Cell>,
    pub(super) grid: Vec<u32>,
    pub(super) nodes: Vec<Node>,
    pub(super) lists: Vec<u8>,
}

impl Tree {
    pub(super) fn of(map: &PlanMap, contents: ImageContents) -> Self {
        let (whole, (stream, offsets)) = (CellBox::whole(map.space()), map.stored_tree());
        let stream = || stream.clone().into_iter().flatten();
        let mut offsets = [offsets.clone(), offsets.iter().map(|&list| map.lists.past_ends(list)).collect()];
        // An image of answers alone is meant to be small, so it gets the coarser grid.
        let (lists, entries) = match contents {
            ImageContents::ShortLists => (map.lists.bytes.clone(), 2 * map.region_count()),
            ImageContents::AnswersOnly => (answers_alone(&map.lists, offsets.iter_mut().flatten()), map.region_count()),
        };
        let shifts = choose_shifts(&whole, stream(), Budget { entries, bytes: 0 });
        let shifts = map.space().axes().iter().zip(shifts).map(|(axis, shift)| workable_shift(axis, shift));
        let (shifts, mut all): (Vec<_>, _) = (shifts.collect(), Interner::default());
        let [mut root, past_ends] =
            offsets.map(|offsets| all.read(&mut stream(), &offsets, &mut whole.clone()).unwrap_or(LIST));
        // A reading that `f32` has rounded past an end has a tree of its own. Mostly the two are one.
        for (index, axis) in map.space().axes().iter().enumerate() {
            let quantizer = axis.quantizer();
            if quantizer.least < quantizer.min {
                root = all.link(Split { cut: (index, 0), lower: past_ends, upper: root });
            }
            if quantizer.greatest > quantizer.max {
                root = all.link(Split { cut: (index, axis.cells()), lower: root, upper: past_ends });
            }
        }

        let mut kept = Interner::default();
        let steps: Vec<_> = whole.last.iter().zip(&shifts).map(|(&last, &shift)| steps(last, shift)).collect();
        let mut unsettled = vec![0..0; steps.len()];
        let grid = (0..steps.iter().product()).map(|mut entry: usize| {
            for ((cuts, &steps), shift) in unsettled.iter_mut().zip(&steps).zip(&shifts) {
                let step = (entry % steps) as u32;
                let end = if step + 1 == steps as u32 { u32::MAX } else { (step + 1) << shift };
                *cuts = (step << shift) + u32::from(step > 0)..end;
                entry /= steps;
            }
            kept.within_entry(&all.splits, root, &unsettled)
        });
        let mut grid: Vec<_> = grid.collect();

        // Padding would read as a node, so their number is even.
        let mut splits = kept.splits;
        splits.extend(splits.last().copied().filter(|_| splits.len() % 2 == 1));
        let cuts: Vec<_> = splits.iter().map(|split| split.cut).collect::<BTreeSet<_>>().into_iter().collect();
        let link = |link: u32| link.checked_sub(LIST).map_or(link, |list| splits.len() as u32 + list);
        let nodes = splits.iter().map(|split| Node {
            cut: cuts.partition_point(|cut| *cut < split.cut) as u32,
            lower: link(split.lower),
            upper: link(split.upper),
        });
        grid.iter_mut().for_each(|entry| *entry = link(*entry));
        Self { shifts, grid, nodes: nodes.collect(), cuts, lists }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Split {
    cut: Cell,
    lower: u32,
    upper: u32,
}

/// Splits, each after its halves.
#[derive(Default)]
struct Interner {
    splits: Vec<Split>,
    links: BTreeMap<Split, u32>,
}

impl Interner {
    fn link(&mut self, split: Split) -> u32 {
        let Split { cut, lower, upper } = split;
        // Halving takes several splits to reach a border, and the last of them alone decides.
        let along_axis = |link: u32| self.splits.get(link as usize).filter(|half| half.cut.0 == cut.0);
        if lower == upper || along_axis(lower).is_some_and(|half| half.cut < cut && half.upper == upper) {
            return lower;
        } else if along_axis(upper).is_some_and(|half| half.cut > cut && half.lower == lower) {
            return upper;
        }
        *self.links.entry(split).or_insert_with(|| {
            self.splits.push(split);
            self.splits.len() as u32 - 1
        })
    }

    /// Reads the subtree of a box.
    fn read(
        &mut self,
        stream: &mut impl Iterator<Item = splits::Node>,
        offsets: &[ListOffset],
        cells: &mut CellBox,
    ) -> Option<u32> {
        let axis = match stream.next()? {
            splits::Node::Region(list) => return Some(LIST + offsets[list]),
            splits::Node::Split(axis) => axis,
        };
        let (first, last) = (cells.first[axis], cells.last[axis]);
        let cut = CellBox::cut_between(first, last)?;
        let [lower, upper] = [(first, cut - 1), (cut, last)].map(|half| {
            (cells.first[axis], cells.last[axis]) = half;
            self.read(stream, offsets, cells)
        });
        cells.first[axis] = first;
        Some(self.link(Split { cut: (axis, cut.into()), lower: lower?, upper: upper? }))
    }

    /// A subtree of `all`, less the splits that the grid has settled for an entry: all but these cuts on each axis.
    fn within_entry(&mut self, all: &[Split], link: u32, unsettled: &[Range<u32>]) -> u32 {
        let Some(&Split { cut: (axis, cut), lower, upper }) = all.get(link as usize) else { return link };
        let mut half = |link| self.within_entry(all, link, unsettled);
        if !unsettled[axis].contains(&cut) {
            return half(if cut < unsettled[axis].start { upper } else { lower });
        }
        let (lower, upper) = (half(lower), half(upper));
        self.link(Split { cut: (axis, cut), lower, upper })
    }
}

/// Lists that hold only an answer. It moves each offset to its new list.
fn answers_alone<'a>(lists: &ShortLists<Vec<u8>>, offsets: impl Iterator<Item = &'a mut ListOffset>) -> Vec<u8> {
    let (mut bare, mut known) = (ShortLists::new(Vec::new(), lists.plan_count as usize), BTreeMap::new());
    for list in offsets {
        *list = *known.entry(lists.answer_index(*list)).or_insert_with(|| {
            let offset = bare.bytes.len() as ListOffset;
            bare.push_one(lists.answer(*list), [&[]; 3], false);
            offset
        });
    }
    bare.bytes
}
