//! A library's regions in rstar, with each kind of coordinate and node size that might suit it best.

use rstar::{
    RStarInsertionStrategy, RTree, RTreeNum, RTreeParams,
    primitives::{GeomWithData, Rectangle},
};
use serde::{Serialize, Serializer, ser::SerializeTuple};
use std::{hint::black_box, time::Duration};

use super::{
    case::Case,
    cells::Cells,
    timing::{ask_each, ask_in_chain, time},
};

/// One way to set rstar up. Whole batches go through the trait, so no query pays for dynamic dispatch.
pub trait Peer<const N: usize> {
    fn name(&self) -> String;
    fn ask_each(&self, queries: &[[f64; N]]) -> Duration;
    fn ask_in_chain(&self, queries: &[[f64; N]]) -> Duration;
    /// Bulk loads rectangles that are already in memory.
    fn bulk_load(&self) -> Duration;
    fn bincoded_bytes(&self) -> usize;
}

/// Every variant, each checked against the library.
pub fn rstar_variants<'a, P, const N: usize>(case: &'a Case<P, N>) -> Vec<Box<dyn Peer<N> + 'a>> {
    let cells = Cells::<N>::new(case.library.space());
    let mut variants = Vec::new();
    variants.extend(node_sizes(case, "f64", |point| *point));
    variants.extend(node_sizes(case, "f32", |point| point.map(|value| value as f32)));
    variants.extend(node_sizes(case, "i32 cells", move |point| cells.of(point).map(|cell| cell as i32)));
    variants
}

fn node_sizes<'a, P, T: RTreeNum + Serialize + 'a, const N: usize>(
    case: &'a Case<P, N>,
    coordinates: &'static str,
    convert: impl Fn(&[f64; N]) -> [T; N] + Copy + 'a,
) -> [Box<dyn Peer<N> + 'a>; 4] {
    [
        Box::new(Variant::<_, _, _, N, 4>::new(case, coordinates, convert)),
        Box::new(Variant::<_, _, _, N, 6>::new(case, coordinates, convert)),
        Box::new(Variant::<_, _, _, N, 12>::new(case, coordinates, convert)),
        Box::new(Variant::<_, _, _, N, 32>::new(case, coordinates, convert)),
    ]
}

struct NodeSize<const MAX: usize>;

impl<const MAX: usize> RTreeParams for NodeSize<MAX> {
    const MIN_SIZE: usize = MAX / 2;
    const MAX_SIZE: usize = MAX;
    const REINSERTION_COUNT: usize = 1;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// An array as a point, since serde has no impl for arrays of every length.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Corner<T, const N: usize>([T; N]);

impl<T: RTreeNum, const N: usize> rstar::Point for Corner<T, N> {
    type Scalar = T;
    const DIMENSIONS: usize = N;

    #[inline(always)]
    fn generate(generator: impl FnMut(usize) -> T) -> Self {
        Self(std::array::from_fn(generator))
    }

    #[inline(always)]
    fn nth(&self, index: usize) -> T {
        self.0[index]
    }

    #[inline(always)]
    fn nth_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index]
    }
}

impl<T: Serialize, const N: usize> Serialize for Corner<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(N)?;
        self.0.iter().try_for_each(|value| tuple.serialize_element(value))?;
        tuple.end()
    }
}

type Entry<T, const N: usize> = GeomWithData<Rectangle<Corner<T, N>>, u32>;

struct Variant<'a, P, T: RTreeNum, C, const N: usize, const MAX: usize> {
    case: &'a Case<P, N>,
    coordinates: &'static str,
    convert: C,
    tree: RTree<Entry<T, N>, NodeSize<MAX>>,
}

impl<'a, P, T: RTreeNum, C: Fn(&[f64; N]) -> [T; N], const N: usize, const MAX: usize> Variant<'a, P, T, C, N, MAX> {
    fn new(case: &'a Case<P, N>, coordinates: &'static str, convert: C) -> Self {
        let tree = RTree::bulk_load_with_params(entries(case, &convert));
        let variant = Self { case, coordinates, convert, tree };
        // `f32` may round a query over a border.
        assert!(case.agreement(|query| variant.find(query)) >= 0.999, "rstar with {coordinates} disagrees");
        variant
    }

    #[inline(always)]
    fn find(&self, query: &[f64; N]) -> Option<u32> {
        self.tree.locate_at_point_int(Corner((self.convert)(query))).map(|entry| entry.data)
    }
}

fn entries<P, T: RTreeNum, const N: usize>(
    case: &Case<P, N>,
    convert: impl Fn(&[f64; N]) -> [T; N],
) -> Vec<Entry<T, N>> {
    let entries = case.regions.iter().map(|(region, plan)| {
        let [min, max] = [region.min(), region.max()].map(|corner| Corner(convert(corner.try_into().unwrap())));
        Entry::new(Rectangle::from_corners(min, max), *plan)
    });
    entries.collect()
}

impl<P, T, C, const N: usize, const MAX: usize> Peer<N> for Variant<'_, P, T, C, N, MAX>
where
    T: RTreeNum + Serialize,
    C: Fn(&[f64; N]) -> [T; N],
{
    fn name(&self) -> String {
        format!("{}, {MAX}", self.coordinates)
    }

    fn ask_each(&self, queries: &[[f64; N]]) -> Duration {
        ask_each(queries, |query| self.case.plan(self.find(query)))
    }

    fn ask_in_chain(&self, queries: &[[f64; N]]) -> Duration {
        ask_in_chain(queries, |query| self.case.plan(self.find(query)))
    }

    fn bulk_load(&self) -> Duration {
        let entries = black_box(entries(self.case, &self.convert));
        time(|| RTree::<_, NodeSize<MAX>>::bulk_load_with_params(entries))
    }

    fn bincoded_bytes(&self) -> usize {
        bincode::serde::encode_to_vec(&self.tree, bincode::config::standard()).expect("a tree encodes").len()
    }
}
