//! The plan: for each demand, a few paths and the share that each carries.

use alloc::vec::Vec;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::domains::byte_string;

/// One direction of a link: twice its index, and one more from its second end to its first.
pub(super) type Arc = u16;
pub(super) type Arcs = SmallVec<[Arc; 8]>;
/// A demand's paths, each with its share.
pub(super) type Split = SmallVec<[(Arcs, f64); 1]>;

/// Marks on the first hop of a path, and of a demand.
const STARTS_PATH: u16 = 1 << 14;
const STARTS_DEMAND: u16 = 1 << 15;
/// Shares are whole numbers of this, so that as `f32` they add up to exactly 1.
const GRAIN: f64 = 1.0 / (1 << 24) as f64;

/// How the traffic between every two nodes is split over paths.
#[derive(Clone, Debug, PartialEq)]
pub struct Routing {
    /// That of its network. On any other, its hops would be no paths.
    wiring: u32,
    nodes: u16,
    /// The paths end to end, source by source and target by target.
    hops: Vec<u16>,
    shares: Vec<f32>,
    /// The links that any path takes, in order.
    used: Vec<u16>,
    #[cfg(feature = "network")]
    pub(super) loads: super::loads::Loads,
}

/// One path of a [`Routing`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Path<'a> {
    /// The node where it starts.
    pub source: usize,
    /// The node where it ends.
    pub target: usize,
    /// Its part of that demand, above 0. The shares of one demand add up to 1.
    pub share: f64,
    #[serde(rename = "links", serialize_with = "as_links")]
    hops: &'a [u16],
}

/// No share is NaN.
impl Eq for Path<'_> {}

fn as_links<S: Serializer>(hops: &&[u16], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(hops.iter().map(|hop| hop % STARTS_PATH / 2))
}

impl<'a> Path<'a> {
    /// Its links, in order from the source.
    pub fn links(&self) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.arcs().map(|arc| usize::from(arc / 2))
    }

    pub(super) fn arcs(&self) -> impl ExactSizeIterator<Item = Arc> + use<'a> {
        self.hops.iter().map(|hop| hop % STARTS_PATH)
    }
}

/// The source and target of each demand, in order.
pub(super) fn pairs(nodes: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..nodes).flat_map(move |source| (0..nodes).filter(move |&it| it != source).map(move |target| (source, target)))
}

impl Routing {
    /// Each demand's shares are scaled to add up to 1.
    pub(super) fn new(wiring: u32, nodes: usize, splits: &[Split]) -> Self {
        let (mut hops, mut shares) = (Vec::new(), Vec::new());
        for split in splits {
            let total: f64 = split.iter().map(|(_, share)| share).sum();
            let (mut so_far, mut given, mut marks) = (0.0, 0.0, STARTS_DEMAND | STARTS_PATH);
            for (arcs, share) in split {
                so_far += share;
                let due = f64::from((so_far / total / GRAIN + 0.5) as u32) * GRAIN;
                if due > given {
                    shares.push((due - given) as f32);
                    hops.extend(arcs.iter().map(|arc| arc | core::mem::take(&mut marks)));
                    (given, marks) = (due, STARTS_PATH);
                }
            }
        }
        Self::of_parts(wiring, nodes as u16, hops, shares)
    }

    fn of_parts(wiring: u32, nodes: u16, hops: Vec<u16>, shares: Vec<f32>) -> Self {
        let mut used: Vec<u16> = hops.iter().map(|hop| hop % STARTS_PATH / 2).collect();
        used.sort_unstable();
        used.dedup();
        used.shrink_to_fit();
        Self {
            #[cfg(feature = "network")]
            loads: {
                let numbered = hops.iter().scan((0, 0), |(demands, paths), &hop| {
                    *demands += usize::from(hop >= STARTS_DEMAND);
                    *paths += usize::from(hop & STARTS_PATH != 0);
                    Some((hop % STARTS_PATH, (*demands - 1) as u16, shares[*paths - 1]))
                });
                super::loads::Loads::new(numbered.collect())
            },
            wiring,
            nodes,
            hops,
            shares,
            used,
        }
    }

    /// Every path, source by source and target by target.
    pub fn paths(&self) -> impl Iterator<Item = Path<'_>> {
        let (mut pairs, mut pair) = (pairs(self.nodes.into()), (0, 0));
        self.hops.chunk_by(|_, next| next & STARTS_PATH == 0).zip(&self.shares).map(move |(hops, &share)| {
            if hops[0] & STARTS_DEMAND != 0 {
                pair = pairs.next().unwrap_or(pair);
            }
            Path { source: pair.0, target: pair.1, share: share.into(), hops }
        })
    }

    /// Whether any path takes the link.
    pub fn uses(&self, link: usize) -> bool {
        self.used.binary_search_by_key(&link, |&used| used.into()).is_ok()
    }

    pub(super) fn fits(&self, wiring: u32, nodes: usize, links: usize) -> bool {
        let has_its_links = self.used.last().is_some_and(|&last| usize::from(last) < links);
        self.wiring == wiring && usize::from(self.nodes) == nodes && has_its_links
    }

    pub(super) fn splits(&self) -> Vec<Split> {
        let mut splits: Vec<Split> = Vec::new();
        for path in self.paths() {
            let part = (path.arcs().collect(), path.share);
            match splits.last_mut().filter(|_| path.hops[0] & STARTS_DEMAND == 0) {
                Some(split) => split.push(part),
                None => splits.push([part].into()),
            }
        }
        splits
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (&wiring, rest) = bytes.split_first_chunk()?;
        let (&nodes, rest) = rest.split_first_chunk()?;
        let (&paths, rest) = rest.split_first_chunk()?;
        let (nodes, paths) = (u16::from_le_bytes(nodes), u32::from_le_bytes(paths) as usize);
        let (shares, hops) = rest.split_at_checked(paths.checked_mul(4)?)?;
        let (hops, []) = hops.as_chunks() else { return None };
        let hops: Vec<_> = hops.iter().map(|&hop| u16::from_le_bytes(hop)).collect();
        let shares: Vec<_> = shares.as_chunks().0.iter().map(|&share| f32::from_le_bytes(share)).collect();
        let count = |marks: u16| hops.iter().filter(|&&hop| hop & marks == marks).count();
        let demands = usize::from(nodes) * usize::from(nodes.checked_sub(1)?);
        let is_whole = *hops.first()? >= STARTS_DEMAND
            && [count(STARTS_DEMAND), count(STARTS_DEMAND | STARTS_PATH), count(STARTS_PATH)]
                == [demands, demands, paths]
            && shares.iter().all(|&share| share > 0.0 && share <= 1.0);
        is_whole.then(|| Self::of_parts(u32::from_le_bytes(wiring), nodes, hops, shares))
    }
}

impl Serialize for Routing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::from(self.wiring.to_le_bytes());
        bytes.extend(self.nodes.to_le_bytes());
        bytes.extend((self.shares.len() as u32).to_le_bytes());
        bytes.extend(self.shares.iter().flat_map(|share| share.to_le_bytes()));
        bytes.extend(self.hops.iter().flat_map(|hop| hop.to_le_bytes()));
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de> Deserialize<'de> for Routing {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        byte_string::deserialize(deserializer, "a routing with a path for each demand", Self::decode)
    }
}
