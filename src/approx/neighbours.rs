//! Finds the points that lie within a radius, by [`Space::distance_squared`].

use rstar::{RTree, primitives::GeomWithData};
use smallvec::SmallVec;

use crate::{Point, Space};

/// Axes that the tree indexes. More would only make it degenerate.
const TREE_AXES: usize = 4;
/// Distances and votes that differ by less than this share are equal but for rounding.
pub(super) const SLACK: f64 = 1e-9;

/// A point's place in the tree. Two shadows are never farther apart than their points.
type Shadow = [f64; TREE_AXES];

/// A set of points, each with a tag.
pub(super) struct Neighbours<T> {
    space: Space,
    members: Vec<(Point, T)>,
    tree: RTree<GeomWithData<Shadow, usize>>,
}

/// A member's tag, and its squared distance from the centre of a search.
pub(super) type Neighbour<T> = (T, f64);

impl<T: Copy> Neighbours<T> {
    pub(super) fn new(space: &Space, members: impl IntoIterator<Item = (Point, T)>) -> Self {
        let members: Vec<_> = members.into_iter().collect();
        let shadows = members.iter().enumerate().map(|(at, (point, _))| GeomWithData::new(shadow(space, point), at));
        Self { space: space.clone(), tree: RTree::bulk_load(shadows.collect()), members }
    }

    pub(super) fn insert(&mut self, point: Point, tag: T) {
        self.tree.insert(GeomWithData::new(shadow(&self.space, &point), self.members.len()));
        self.members.push((point, tag));
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn within(&self, centre: &[f64], radius: f64) -> SmallVec<[Neighbour<T>; 32]> {
        self.widening(centre)(radius)
    }

    /// A search that can be asked for one radius after another, and measures each member at most once.
    pub(super) fn widening(&self, centre: &[f64]) -> impl FnMut(f64) -> SmallVec<[Neighbour<T>; 32]> {
        let mut by_shadow = self.tree.nearest_neighbor_iter_with_distance_2(shadow(&self.space, centre)).peekable();
        let mut measured = SmallVec::<[Neighbour<T>; 128]>::new();
        move |radius| {
            let reach = radius * radius * (1.0 + SLACK);
            while let Some((next, _)) = by_shadow.next_if(|&(_, at_least)| at_least <= reach) {
                let (point, tag) = &self.members[next.data];
                measured.push((*tag, self.space.distance_squared(centre, point)));
            }
            measured.iter().copied().filter(|&(_, squared)| squared <= reach).collect()
        }
    }
}

/// The distance from an axis's first value serves as a coordinate on every kind of axis, by the triangle inequality.
/// A space with few axes repeats them, shortened to match, as a flat coordinate would waste the tree's splits.
fn shadow(space: &Space, point: &[f64]) -> Shadow {
    let axes = space.axes();
    std::array::from_fn(|slot| {
        let index = slot % axes.len();
        let copies = (TREE_AXES - index).div_ceil(axes.len());
        axes[index].distance(*axes[index].range().start(), point[index]) / (copies as f64).sqrt()
    })
}
