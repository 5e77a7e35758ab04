//! Nodes and links, and the paths that are left when some links are down.

use pathfinding::prelude::{bfs_reach, dijkstra_all};
use serde::Serialize;
use std::iter::successors;

use super::routing::{Arc, Arcs, Split};

/// A link between two nodes. It has its whole capacity in each direction.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Link {
    /// Its label on a library's axes.
    pub name: String,
    /// The indices of its nodes.
    pub ends: [usize; 2],
    /// In the unit of the traffic, or in any fixed multiple of it.
    pub capacity: f64,
    /// Its length, for shortest paths.
    pub weight: f64,
}

/// The links that are up.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    /// For each node, the arcs that leave it, each with the node that it leads to.
    exits: Vec<Vec<(Arc, usize)>>,
    /// For each arc, whether up or not, the load that one unit of traffic puts on it.
    pub(super) narrowness: Vec<f64>,
    pub(super) weights: Vec<f64>,
    /// A checksum of the nodes that each link joins, whether up or not.
    pub(super) wiring: u32,
}

impl Graph {
    pub(super) fn new(nodes: usize, links: &[Link], is_down: impl Fn(usize) -> bool) -> Self {
        let mut exits = vec![Vec::new(); nodes];
        for (index, &Link { ends: [from, to], .. }) in links.iter().enumerate().filter(|(index, _)| !is_down(*index)) {
            exits[from].push((2 * index as Arc, to));
            exits[to].push((2 * index as Arc + 1, from));
        }
        let by_arc = |of: fn(&Link) -> f64| links.iter().flat_map(|link| [of(link); 2]).collect();
        let ends: Vec<u8> = links.iter().flat_map(|link| link.ends.map(|node| node as u8)).collect();
        let (narrowness, weights) = (by_arc(|link| 1.0 / link.capacity), by_arc(|link| link.weight));
        Self { exits, narrowness, weights, wiring: crc32fast::hash(&ends) }
    }

    /// A node that no path joins to the first.
    pub(super) fn stranded_node(&self) -> Option<usize> {
        let mut is_reached = vec![false; self.exits.len()];
        bfs_reach(0, |&node| self.exits[node].iter().map(|exit| exit.1)).for_each(|node| is_reached[node] = true);
        is_reached.iter().position(|is_reached| !is_reached)
    }

    pub(super) fn nodes(&self) -> usize {
        self.exits.len()
    }

    /// Each demand on its shortest path.
    pub(super) fn shortest_paths(&self) -> Vec<Split> {
        self.cheapest_paths(&self.weights).map(|path| [(path, 1.0)].into()).collect()
    }

    /// A path for each demand.
    pub(super) fn cheapest_paths(&self, prices: &[f64]) -> impl Iterator<Item = Arcs> {
        (0..self.nodes()).flat_map(|source| self.cheapest_paths_from(source, prices))
    }

    /// A path to each other node. Of those with equal prices, it takes the fewest hops. The graph must be connected.
    pub(super) fn cheapest_paths_from(&self, source: usize, prices: &[f64]) -> Vec<Arcs> {
        /// The search needs whole numbers. The dearest arc costs this many.
        const UNITS: f64 = (1u64 << 48) as f64;
        let scale = UNITS / prices.iter().fold(f64::MIN_POSITIVE * UNITS, |most, &price| most.max(price));
        let price = |arc: Arc| (prices[usize::from(arc)] * scale) as u64 + 1;
        let parents = dijkstra_all(&source, |&node| self.exits[node].iter().map(|&(arc, next)| (next, price(arc))));
        let last_hop = |node: usize| {
            let &(parent, _) = parents.get(&node)?;
            let parallel = self.exits[parent].iter().filter(|exit| exit.1 == node).map(|exit| exit.0);
            Some((parallel.min_by_key(|&arc| price(arc))?, parent))
        };
        let last_hops: Vec<_> = (0..self.nodes()).map(last_hop).collect();
        let path = |target: usize| {
            let mut arcs: Arcs = successors(last_hops[target], |hop| last_hops[hop.1]).map(|hop| hop.0).collect();
            arcs.reverse();
            arcs
        };
        (0..self.nodes()).filter(|&target| target != source).map(path).collect()
    }
}
