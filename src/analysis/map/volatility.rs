use serde::Serialize;

use super::{
    cells::Shares,
    tree::{Answer, Node, Tree, each_half},
};
use crate::{PlanMap, runtime::space::CellBox};

/// How often the answer changes as one feature sweeps its whole axis, on average over all values of the others.
///
/// A periodic axis is swept once round, and a choice axis in the order of its labels.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, analysis::Volatility, domains::tsp::Tsp};
///
/// let town = Tsp::random(8, 1)?;
/// let library = Builder::new(&town, |stop| town.solve(stop)).solver_calls(20).build()?.library;
/// for (axis, along) in library.space().names().iter().zip(Volatility::of(library.map())) {
///     println!("the tour changes {:.1} times along {axis}", along.plan_changes);
/// }
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Volatility {
    /// Steps from one plan straight to another.
    pub plan_changes: f64,
    /// Steps from a plan to a miss, or back.
    pub miss_borders: f64,
}

impl Volatility {
    /// The exact figures for each axis, in feature order.
    pub fn of(map: &PlanMap) -> Vec<Self> {
        Self::in_tree(map, &Tree::of(map))
    }

    /// Two cells that touch lie on either side of exactly one cut, or at the two ends of a periodic axis. So the mean
    /// over all sweeps is the area of those faces over which the answers differ.
    pub(super) fn in_tree(map: &PlanMap, tree: &Tree) -> Vec<Self> {
        let (axes, shares) = (map.space().axes(), &Shares::new(map.space()));
        let mut faces: Vec<_> =
            (0..axes.len()).map(|axis| Faces { tree, shares, axis, sum: Self::default() }).collect();
        for faces in faces.iter_mut().filter(|faces| axes[faces.axis].is_periodic()) {
            faces.add(0, 0, &tree.whole);
        }
        tree.each_node(0, &mut tree.whole.clone(), &mut |place, cells| {
            if let Node::Split { axis, upper, .. } = tree.nodes[place] {
                faces[usize::from(axis)].add(place + 1, upper as usize, cells);
            }
        });
        faces.iter().map(|faces| faces.sum).collect()
    }
}

/// Adds up the faces across one axis.
struct Faces<'a> {
    tree: &'a Tree,
    shares: &'a Shares,
    axis: usize,
    sum: Volatility,
}

impl Faces<'_> {
    /// Adds the face where the top of the node `below` meets the bottom of the node `above`.
    fn add(&mut self, below: usize, above: usize, cells: &CellBox) {
        let others = (0..cells.first.len()).filter(|&axis| axis != self.axis);
        let area = others.map(|axis| self.shares.of_side(axis, cells.first[axis], cells.last[axis])).product();
        self.add_part([below, above], &mut cells.clone(), area);
    }

    fn add_part(&mut self, [below, above]: [usize; 2], face: &mut CellBox, area: f64) {
        let places = [(below, u16::MAX), (above, 0)].map(|(place, end)| {
            let side = |axis| if axis == self.axis { (end, end) } else { (face.first[axis], face.last[axis]) };
            self.tree.descend(place, side)
        });
        match places.map(|place| self.tree.nodes[place]) {
            [Node::Leaf(below), Node::Leaf(above)] => match [below, above] {
                [Answer::Plan(a), Answer::Plan(b)] if a == b => {}
                [Answer::Plan(_), Answer::Plan(_)] => self.sum.plan_changes += area,
                [Answer::Plan(_), _] | [_, Answer::Plan(_)] => self.sum.miss_borders += area,
                _ => {}
            },
            [Node::Split { axis, cut, .. }, _] | [_, Node::Split { axis, cut, .. }] => {
                let (axis, shares) = (usize::from(axis), self.shares);
                let side = |face: &CellBox| shares.of_side(axis, face.first[axis], face.last[axis]);
                let other_sides = area / side(face);
                each_half(face, axis, cut, |_, half| self.add_part(places, half, other_sides * side(half)));
            }
        }
    }
}
