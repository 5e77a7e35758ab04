//! A map's splits as a tree that can be entered anywhere.

use std::mem;

use crate::{Miss, PlanId, PlanMap, runtime::space::CellBox};

/// What a lookup gives within the space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    Plan(PlanId),
    NoPlanKnown,
    NotShownFeasible,
}

impl Answer {
    fn of(lookup: Result<PlanId, Miss>) -> Self {
        match lookup {
            Ok(plan) => Self::Plan(plan),
            Err(Miss::NotShownFeasible) => Self::NotShownFeasible,
            Err(_) => Self::NoPlanKnown,
        }
    }

    pub(crate) fn plan(self) -> Result<PlanId, Miss> {
        match self {
            Self::Plan(plan) => Ok(plan),
            Self::NoPlanKnown => Err(Miss::NoPlanKnown),
            Self::NotShownFeasible => Err(Miss::NotShownFeasible),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Node {
    Leaf(Answer),
    /// The lower half is the next node. The upper half starts at the cell `cut`.
    Split {
        axis: u8,
        cut: u16,
        upper: u32,
    },
}

/// Halves that differ only in their short lists are one leaf here.
pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(crate) whole: CellBox,
}

impl Tree {
    pub(crate) fn of(map: &PlanMap) -> Self {
        let mut stream = map.preorder(Err, |lookup| Ok(Answer::of(lookup)));
        let mut tree = Self { nodes: Vec::new(), whole: CellBox::whole(map.space()) };
        tree.grow(&mut stream, &mut tree.whole.clone());
        tree
    }

    fn grow(&mut self, stream: &mut impl Iterator<Item = Result<Answer, usize>>, cells: &mut CellBox) {
        const CHECKED: &str = "a map's splits are checked when it is made";
        let (place, next) = (self.nodes.len(), stream.next().expect(CHECKED));
        self.nodes.push(Node::Leaf(next.unwrap_or(Answer::NoPlanKnown)));
        let Err(axis) = next else { return };
        let (cut, mut upper) = (CellBox::cut_between(cells.first[axis], cells.last[axis]).expect(CHECKED), 0);
        each_half(cells, axis, cut, |_, half| {
            upper = self.nodes.len() as u32;
            self.grow(stream, half);
        });
        self.nodes[place] = Node::Split { axis: axis as u8, cut, upper };
        if let [low @ Node::Leaf(_), high] = self.nodes[place + 1..]
            && low == high
        {
            self.nodes.truncate(place);
            self.nodes.push(low);
        }
    }

    /// Visits each node that meets the box, parents first, with the part of the box that it covers.
    pub(super) fn each_node(&self, place: usize, cells: &mut CellBox, visit: &mut impl FnMut(usize, &CellBox)) {
        let place = self.smallest_around(place, cells);
        visit(place, cells);
        if let Node::Split { axis, cut, upper } = self.nodes[place] {
            each_half(cells, axis.into(), cut, |is_upper, half| {
                self.each_node(if is_upper { upper as usize } else { place + 1 }, half, visit);
            });
        }
    }

    /// Visits boxes that each have one answer, and that together fill `within`.
    pub(crate) fn each_leaf(&self, within: &CellBox, mut visit: impl FnMut(&CellBox, Answer)) {
        self.each_node(0, &mut within.clone(), &mut |place, cells| {
            if let Node::Leaf(answer) = self.nodes[place] {
                visit(cells, answer);
            }
        });
    }

    /// The deepest node, from `place` down, that holds the whole box.
    pub(super) fn smallest_around(&self, place: usize, cells: &CellBox) -> usize {
        self.descend(place, |axis| (cells.first[axis], cells.last[axis]))
    }

    /// The same for the box with these first and last cells on each axis.
    pub(super) fn descend(&self, mut place: usize, side: impl Fn(usize) -> (u16, u16)) -> usize {
        while let Node::Split { axis, cut, upper } = self.nodes[place] {
            place = match side(axis.into()) {
                (_, last) if last < cut => place + 1,
                (first, _) if first >= cut => upper as usize,
                _ => break,
            };
        }
        place
    }
}

/// Narrows the box to its part below `cut` and then to the rest, telling `visit` which is the upper one.
pub(super) fn each_half(cells: &mut CellBox, axis: usize, cut: u16, mut visit: impl FnMut(bool, &mut CellBox)) {
    let last = mem::replace(&mut cells.last[axis], cut - 1);
    visit(false, cells);
    cells.last[axis] = last;
    let first = mem::replace(&mut cells.first[axis], cut);
    visit(true, cells);
    cells.first[axis] = first;
}
