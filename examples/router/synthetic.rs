//! Made-up traffic, for a network that has no history.

use planlib::{
    domains::network::{Matrix, Network, NetworkError},
    rand::{RngExt, SeedableRng},
    rand_chacha::ChaCha8Rng,
};

/// Matrices around a `usual` demand: each node's appetite drifts, each demand jitters, and now and then one node bursts.
pub fn traffic(
    network: &Network,
    usual: impl Fn(usize, usize) -> f64,
    count: usize,
) -> Result<Vec<Matrix>, NetworkError> {
    let (nodes, mut rng) = (network.nodes().len(), ChaCha8Rng::seed_from_u64(1));
    let mut drifts = vec![0.0_f64; nodes];
    let matrix = |_| {
        drifts.iter_mut().for_each(|drift| *drift = 0.9 * *drift + rng.random_range(-0.15..0.15));
        let bursting = rng.random_range(0..10 * nodes);
        let demand = |(source, target): (usize, usize)| {
            let burst = if source == bursting { 3.0 } else { 1.0 };
            usual(source, target) * (drifts[source] + drifts[target]).exp() * burst * rng.random_range(0.8..1.2)
        };
        network.matrix(&Vec::from_iter((0..nodes * nodes).map(|place| (place / nodes, place % nodes)).map(demand)))
    };
    (0..count).map(matrix).collect()
}
