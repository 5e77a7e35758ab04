//! The network as a domain.

use smallvec::{SmallVec, smallvec};
use std::{
    borrow::Cow,
    cell::LazyCell,
    collections::HashSet,
    iter::{once, zip},
    ops::Range,
};

use super::{
    Link, MAX_FAILURES, MAX_LINKS, MAX_NODES, Matrix, NetworkError, Routing, Traffic,
    descent::descend,
    graph::Graph,
    program::optimum,
    traffic::{MAX_SIZE, group_size},
};
use crate::{Axis, Domain, Miss, PlanLibrary, Region, Space, WorldId};

/// The label of an axis on which no link is down.
const NONE: &str = "(none)";
const CALLS_PER_LINK: usize = 10;
const MAX_RECORDED_PAIRS: usize = 1000;
const MATRICES_PER_PAIR: usize = 128;

/// Nodes and the links between them. A [`Routing`]'s cost is the load of its fullest link: traffic over capacity.
#[derive(Clone, Debug)]
pub struct Network {
    nodes: Vec<String>,
    links: Vec<Link>,
    failures: usize,
    /// With every link up.
    whole: Graph,
    /// Whether each link alone would cut the network. A build asks for every instance.
    is_bridge: Vec<bool>,
}

impl Network {
    /// A network in which one link may fail.
    ///
    /// # Errors
    /// If it is past a limit or not connected, or a name is repeated, or a link has bad ends, capacity or weight.
    pub fn new(
        nodes: impl IntoIterator<Item = impl Into<String>>,
        links: impl IntoIterator<Item = Link>,
    ) -> Result<Self, NetworkError> {
        let (nodes, links) = (Vec::from_iter(nodes.into_iter().map(Into::<String>::into)), Vec::from_iter(links));
        if !(2..=MAX_NODES).contains(&nodes.len()) {
            return Err(NetworkError::NodeCount(nodes.len()));
        } else if links.len() > MAX_LINKS {
            return Err(NetworkError::LinkCount(links.len()));
        } else if let Some(index) = (0..nodes.len()).find(|&index| nodes[..index].contains(&nodes[index])) {
            return Err(NetworkError::RepeatedNode { index, name: nodes[index].clone() });
        }
        let mut names = HashSet::from([NONE]);
        for (index, Link { name, ends: [from, to], capacity, weight }) in links.iter().enumerate() {
            let fault = match () {
                () if !names.insert(name) => "has a name that is taken",
                () if from == to || *from.max(to) >= nodes.len() => "must join two different nodes of the network",
                () if !(1.0 / MAX_SIZE..=MAX_SIZE).contains(capacity) => "needs a capacity from 1e-100 to 1e100",
                () if !(0.0..=MAX_SIZE).contains(weight) => "needs a weight from 0 to 1e100",
                () => continue,
            };
            return Err(NetworkError::Link { index, name: name.clone(), fault });
        }
        let whole = Graph::new(nodes.len(), &links, |_| false);
        if let Some(index) = whole.stranded_node() {
            return Err(NetworkError::StrandedNode { index, name: nodes[index].clone() });
        }
        let is_bridge = |link| Graph::new(nodes.len(), &links, |other| other == link).stranded_node().is_some();
        Ok(Self { is_bridge: (0..links.len()).map(is_bridge).collect(), nodes, links, failures: 1, whole })
    }

    /// Sets how many links may be down at once.
    ///
    /// # Errors
    /// If that is more than two.
    pub fn with_failures(self, failures: usize) -> Result<Self, NetworkError> {
        if failures <= MAX_FAILURES { Ok(Self { failures, ..self }) } else { Err(NetworkError::FailureCount(failures)) }
    }

    /// The nodes' names.
    pub fn nodes(&self) -> &[String] {
        &self.nodes
    }

    /// The links, in the order of their indices.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The matrix of n × n numbers, source by source. The diagonal is ignored.
    ///
    /// # Errors
    /// If the count is wrong, or a demand is negative, NaN or above 1e100.
    pub fn matrix(&self, numbers: &[f64]) -> Result<Matrix, NetworkError> {
        let nodes = self.require_size(numbers.len())?;
        Matrix::new(nodes, numbers).map_err(|ends @ [source, target]| {
            let [from, to] = ends.map(|node| self.nodes[node].clone());
            NetworkError::Demand { from, to, size: numbers[source * nodes + target] }
        })
    }

    /// The instance with this matrix and these links down, in any order.
    ///
    /// # Errors
    /// If the matrix is another network's, or a link is unknown, or more are down than may fail.
    pub fn traffic(&self, matrix: &Matrix, down: &[usize]) -> Result<Traffic, NetworkError> {
        self.require_size(matrix.nodes().pow(2))?;
        let label = |&link: &usize| if link < self.links.len() { Ok(link as u16 + 1) } else { Err(link) };
        let mut labels: SmallVec<_> =
            down.iter().map(label).collect::<Result<_, _>>().map_err(NetworkError::NoSuchLink)?;
        labels.sort_unstable();
        labels.dedup();
        if labels.len() > self.failures {
            return Err(NetworkError::TooManyDown { down: labels.len(), allowed: self.failures });
        }
        labels.resize(self.failures, 0);
        Ok(Traffic { matrices: smallvec![matrix.clone()], labels })
    }

    /// What to build from: each matrix in turn, with every link up and with each single failure that leaves the
    /// network whole. If there are up to 1,000 pairs of failures, each comes with some of the matrices too. Otherwise a
    /// build repairs its plans for them; add any that deserve a solver call.
    ///
    /// # Errors
    /// If a matrix is another network's.
    pub fn history(&self, matrices: &[Matrix]) -> Result<Vec<Traffic>, NetworkError> {
        let singles =
            (0..self.links.len()).map(|link| vec![link]).filter(|down| self.failures > 0 && self.survives(down));
        let (usual, pairs) = (Vec::from_iter(once(Vec::new()).chain(singles)), self.recorded_pairs());
        let stride = matrices.len().div_ceil(MATRICES_PER_PAIR);
        let instances = matrices.iter().enumerate().flat_map(|(step, matrix)| {
            usual.iter().chain(pairs.iter().filter(move |_| step % stride == 0)).map(|down| self.traffic(matrix, down))
        });
        instances.collect()
    }

    /// A budget that suits a [`history`](Self::history): ten calls for each link, and one for each of its pairs.
    pub fn solver_calls(&self) -> usize {
        CALLS_PER_LINK * self.links.len() + self.recorded_pairs().len()
    }

    fn records_pairs(&self) -> bool {
        self.failures == 2 && self.links.len() * (self.links.len() - 1) / 2 <= MAX_RECORDED_PAIRS
    }

    fn recorded_pairs(&self) -> Vec<Vec<usize>> {
        let links = if self.records_pairs() { self.links.len() } else { 0 };
        let pairs = (0..links).flat_map(|second| (0..second).map(move |first| vec![first, second]));
        pairs.filter(|down| self.survives(down)).collect()
    }

    /// Whether every node can still reach every other with these links down.
    pub fn survives(&self, down: &[usize]) -> bool {
        down.iter().all(|&link| self.is_bridge.get(link) != Some(&true))
            && (down.len() < 2 || self.without(|link| down.contains(&link)).is_some())
    }

    /// The best routing over all paths, to about one part in a million, or `None` if the network is cut. Of the best,
    /// the linear program takes one that spares the other links too. For a [blend](Domain::blend), gradient descent
    /// lowers the mean cost.
    pub fn solve(&self, traffic: &Traffic) -> Option<Routing> {
        let graph = self.left_by(traffic).filter(|_| self.fits(traffic))?;
        let matrices: Vec<_> = traffic.matrices.iter().map(Matrix::demands).collect();
        let spread = descend(&graph, &matrices, graph.shortest_paths());
        let splits = if let [demands] = matrices[..] { optimum(&graph, demands, spread) } else { spread };
        Some(Routing::new(self.whole.wiring, self.nodes.len(), &splits))
    }

    /// Each demand on its shortest live path, by the links' weights, or `None` if the network is cut.
    pub fn shortest_paths(&self, traffic: &Traffic) -> Option<Routing> {
        Some(Routing::new(self.whole.wiring, self.nodes.len(), &self.left_by(traffic)?.shortest_paths()))
    }

    /// [`lookup_best`](PlanLibrary::lookup_best). If that has no plan, or two links are down and a
    /// [`history`](Self::history) has no pairs, it also tries a [`repair`](Domain::repair) of the plans for fewer
    /// failures. Only a repair allocates.
    ///
    /// # Errors
    /// [`Miss::NoPlanKnown`] if the network is cut, and any other miss if the library is not this network's.
    pub fn route<'l>(&self, library: &'l PlanLibrary<Routing>, traffic: &Traffic) -> Result<Cow<'l, Routing>, Miss> {
        let best = |traffic: &Traffic| library.lookup_best(traffic, |routing| self.cost(routing, traffic));
        let listed = match best(traffic) {
            Ok(routing) if traffic.down().count() == 2 && !self.records_pairs() => Some(Cow::Borrowed(routing)),
            Err(Miss::NoPlanKnown | Miss::NotShownFeasible) => None,
            found => return found.map(Cow::Borrowed),
        };
        let fewer =
            traffic.down().map(Some).chain([None]).map(|down| self.traffic(&traffic.matrices[0], down.as_slice()));
        let repaired = fewer.flatten().filter_map(|fewer| self.repair(best(&fewer).ok()?, traffic));
        let routings = listed.into_iter().chain(repaired.map(Cow::Owned));
        let priced = routings.filter_map(|routing| Some((self.cost(&routing, traffic)?, routing)));
        priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, routing)| routing).ok_or(Miss::NoPlanKnown)
    }

    fn require_size(&self, found: usize) -> Result<usize, NetworkError> {
        let nodes = self.nodes.len();
        if found == nodes * nodes { Ok(nodes) } else { Err(NetworkError::MatrixSize { nodes, found }) }
    }

    fn fits(&self, traffic: &Traffic) -> bool {
        traffic.matrices[0].nodes() == self.nodes.len()
    }

    fn owns(&self, routing: &Routing) -> bool {
        routing.fits(self.whole.wiring, self.nodes.len(), self.links.len())
    }

    /// `None` if the network is cut.
    fn without(&self, is_down: impl Fn(usize) -> bool) -> Option<Graph> {
        Some(Graph::new(self.nodes.len(), &self.links, is_down)).filter(|graph| graph.stranded_node().is_none())
    }

    fn left_by(&self, traffic: &Traffic) -> Option<Graph> {
        self.without(|link| traffic.down().any(|down| down == link))
    }

    /// On each axis of failures, the links that are down somewhere in the region.
    fn down_in(&self, region: &Region) -> impl Iterator<Item = Range<usize>> {
        let ends = zip(region.min(), region.max()).take(self.failures);
        ends.map(|(&min, &max)| (min as usize).saturating_sub(1)..max as usize)
    }

    /// Each demand's live paths share what its dead ones carried. One with none takes its shortest path.
    fn rescaled(&self, routing: &Routing, is_down: impl Fn(usize) -> bool) -> Option<Routing> {
        let graph = self.without(&is_down).filter(|_| self.owns(routing))?;
        let mut splits = routing.splits();
        for (source, splits) in splits.chunks_mut(self.nodes.len() - 1).enumerate() {
            let shortest = LazyCell::new(|| graph.cheapest_paths_from(source, &graph.weights));
            for (place, split) in splits.iter_mut().enumerate() {
                split.retain(|(arcs, _)| !arcs.iter().any(|arc| is_down(usize::from(arc / 2))));
                if split.is_empty() {
                    split.push((shortest[place].clone(), 1.0));
                }
            }
        }
        Some(Routing::new(self.whole.wiring, self.nodes.len(), &splits))
    }
}

impl Domain for Network {
    type Instance = Traffic;
    type Plan = Routing;

    fn world(&self) -> WorldId {
        WorldId::new("planlib.network/1", &(&self.nodes, &self.links))
    }

    fn space(&self) -> Space {
        let labels = || once(NONE).chain(self.links.iter().map(|link| link.name.as_str()));
        let failures = ["down", "also_down"].into_iter().take(self.failures).map(|name| Axis::choice(name, labels()));
        let groups = self.nodes.chunks(group_size(self.nodes.len()));
        Space::new(
            failures
                .chain(groups.flat_map(|group| ["from", "to"].map(|way| Axis::open(format!("{way}_{}", group[0]))))),
        )
    }

    fn cost(&self, routing: &Routing, traffic: &Traffic) -> Option<f64> {
        if traffic.down().any(|link| routing.uses(link)) || !self.owns(routing) || !self.fits(traffic) {
            return None;
        }
        let peaks = traffic.matrices.iter().map(|matrix| routing.loads.peak(matrix.demands(), &self.whole.narrowness));
        Some(peaks.sum::<f64>() / traffic.matrices.len() as f64)
    }

    fn holds_over(&self, routing: &Routing, region: &Region) -> bool {
        self.owns(routing) && !self.down_in(region).flatten().any(|link| routing.uses(link))
    }

    fn rules_out(&self, region: &Region) -> bool {
        let (min, max) = (region.min(), region.max());
        let is_out_of_order = self.failures == 2 && min[1] > 0.0 && (max[0] == 0.0 || max[1] <= min[0]);
        let certain = (0..self.failures).filter(|&axis| min[axis] == max[axis] && min[axis] > 0.0);
        is_out_of_order || !self.survives(&Vec::from_iter(certain.map(|axis| min[axis] as usize - 1)))
    }

    fn repair(&self, routing: &Routing, traffic: &Traffic) -> Option<Routing> {
        self.rescaled(routing, |link| traffic.down().any(|down| down == link))
    }

    fn repair_over(&self, routing: &Routing, region: &Region) -> Option<Routing> {
        self.rescaled(routing, |link| self.down_in(region).any(|down| down.contains(&link)))
    }

    fn blend(&self, instances: &[&Traffic]) -> Option<Traffic> {
        let labels = &instances.first()?.labels;
        let matrices = instances.iter().flat_map(|traffic| traffic.matrices.iter().cloned());
        let are_alike = instances.iter().all(|traffic| traffic.labels == *labels && self.fits(traffic));
        are_alike.then(|| Traffic { matrices: matrices.collect(), labels: labels.clone() })
    }
}
