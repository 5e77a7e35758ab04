//! The instance: what the nodes send each other, and the links that are down.

use smallvec::SmallVec;
use std::{iter::zip, sync::Arc};

use super::MAX_FAILURES;
use crate::{Features, limits::MAX_AXES};

/// Each group of nodes takes two axes.
const MAX_GROUPS: usize = (MAX_AXES - MAX_FAILURES) / 2;
/// With demands and capacities within this factor of 1, no load overflows.
pub(super) const MAX_SIZE: f64 = 1e100;

/// The traffic from each node to each other. Clones share their numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix(Arc<Numbers>);

#[derive(Debug, PartialEq)]
struct Numbers {
    nodes: usize,
    /// Source by source, without the diagonal.
    demands: Vec<f64>,
    /// For each group of nodes, the shares of all traffic that it sends and receives.
    shares: [[f64; 2]; MAX_GROUPS],
}

/// A matrix, and the links that are down.
///
/// Its features are the dead links, each counted from 1, in order and padded with 0; and then, for each node, the shares
/// of all traffic that it sends and receives. More than 15 nodes are taken in groups.
#[derive(Clone, Debug, PartialEq)]
pub struct Traffic {
    /// More than one in a [blend](crate::Domain::blend).
    pub(super) matrices: SmallVec<[Matrix; 1]>,
    /// The features of the dead links.
    pub(super) labels: SmallVec<[u16; MAX_FAILURES]>,
}

/// How many nodes in a row share their features.
pub(super) fn group_size(nodes: usize) -> usize {
    nodes.div_ceil(MAX_GROUPS)
}

impl Matrix {
    /// Takes `nodes` rows of as many numbers, or else names the source and target of one that is no demand.
    pub(super) fn new(nodes: usize, numbers: &[f64]) -> Result<Self, [usize; 2]> {
        let (mut demands, mut shares) = (Vec::with_capacity(numbers.len()), [[0.0; 2]; MAX_GROUPS]);
        let mut received = SmallVec::<[f64; 64]>::from_elem(0.0, nodes);
        for (source, row) in numbers.chunks_exact(nodes).enumerate() {
            let (start, diagonal) = (demands.len(), received[source]);
            demands.extend_from_slice(&row[..source]);
            demands.extend_from_slice(&row[source + 1..]);
            zip(&mut received, row).for_each(|(sum, size)| *sum += size);
            received[source] = diagonal;
            shares[source / group_size(nodes)][0] += demands[start..].iter().sum::<f64>();
        }
        let is_demand = |size: &f64| (0.0..=MAX_SIZE).contains(size);
        // A fold has no branch, so it is vectorised.
        if !demands.iter().fold(true, |all, size| all & is_demand(size)) {
            let faulty = zip(super::routing::pairs(nodes), &demands).find(|(_, size)| !is_demand(size));
            return Err(faulty.map_or([0; 2], |(pair, _)| pair.into()));
        }
        let scale = 1.0 / received.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (shares, group) in zip(&mut shares, received.chunks(group_size(nodes))) {
            *shares = [shares[0] * scale, group.iter().sum::<f64>() * scale];
        }
        Ok(Self(Arc::new(Numbers { nodes, demands, shares })))
    }

    /// The traffic from one node to another, or 0 to itself.
    ///
    /// # Panics
    /// If either is no node.
    pub fn demand(&self, source: usize, target: usize) -> f64 {
        let nodes = self.nodes();
        assert!(source.max(target) < nodes, "the matrix has {nodes} nodes");
        if source == target {
            0.0
        } else {
            self.0.demands[source * (nodes - 1) + target - usize::from(target > source)]
        }
    }

    /// Whether nothing is sent at all.
    pub fn is_empty(&self) -> bool {
        self.demands().iter().all(|&size| size == 0.0)
    }

    pub(super) fn nodes(&self) -> usize {
        self.0.nodes
    }

    pub(super) fn demands(&self) -> &[f64] {
        &self.0.demands
    }
}

impl Traffic {
    /// The links that are down.
    pub fn down(&self) -> impl Iterator<Item = usize> + Clone {
        self.labels.iter().filter_map(|label| usize::from(*label).checked_sub(1))
    }
}

impl Features for Traffic {
    #[inline]
    fn feature_count(&self) -> usize {
        let nodes = self.matrices[0].nodes();
        self.labels.len() + 2 * nodes.div_ceil(group_size(nodes))
    }

    #[inline]
    fn feature(&self, axis: usize) -> f64 {
        match axis.checked_sub(self.labels.len()) {
            None => self.labels[axis].into(),
            Some(share) => self.matrices[0].0.shares.as_flattened().feature(share),
        }
    }
}
