//! The least peak load for one matrix, over all paths: a linear program with column generation.
//!
//! An interior-point method ends amid the optimal answers. A simplex would end at a vertex, which leaves many links at
//! the peak and so suits other matrices badly.

use clarabel::{
    algebra::CscMatrix,
    solver::{DefaultSettings, DefaultSolver, IPSolver, NonnegativeConeT, SolverStatus, ZeroConeT},
};
use std::iter::zip;

use super::{
    graph::Graph,
    routing::{Arcs, Split},
};

/// The share of the peak by which the answer may miss the optimum. A path with a smaller share is dropped.
const GAP: f64 = 1e-6;

/// Improves on `splits` until they are optimal, or the arithmetic fails.
pub(super) fn optimum(graph: &Graph, demands: &[f64], mut splits: Vec<Split>) -> Vec<Split> {
    let mut loads = vec![0.0; graph.narrowness.len()];
    for (split, size) in zip(&splits, demands) {
        let hops = split.iter().flat_map(|(arcs, share)| arcs.iter().map(move |&arc| (usize::from(arc), share)));
        hops.for_each(|(arc, share)| loads[arc] += size * share * graph.narrowness[arc]);
    }
    // On this scale the first peak is 1.
    let peak = loads.into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let demands: Vec<f64> = demands.iter().map(|size| size / peak).collect();
    while solve(graph, &demands, &mut splits).is_some_and(|prices| add_paths(graph, &demands, &prices, &mut splits)) {}
    splits.iter_mut().for_each(|split| split.retain(|(_, share)| *share > GAP));
    splits
}

/// Gives the paths their best shares, and returns the dual price of a unit of traffic on each arc.
fn solve(graph: &Graph, demands: &[f64], splits: &mut [Split]) -> Option<Vec<f64>> {
    // The first column is the peak. The rows are the demands that have a choice, the arcs, and the shares' signs.
    let has_choice = |split: &Split| split.len() > 1;
    let (choices, arcs) = (splits.iter().filter(|split| has_choice(split)).count(), graph.narrowness.len());
    let mut bounds = [vec![1.0; choices], vec![0.0; arcs]].concat();
    let mut entries: Vec<_> = (choices..choices + arcs).map(|row| (row, 0, -1.0)).collect();
    let (mut choice, mut columns) = (0, 1);
    for (split, size) in zip(&*splits, demands) {
        for (path, _) in split {
            let loads = path.iter().map(|&arc| (choices + usize::from(arc), size * graph.narrowness[usize::from(arc)]));
            if has_choice(split) {
                entries.extend(loads.chain([(choice, 1.0), (bounds.len(), -1.0)]).map(|(row, it)| (row, columns, it)));
                bounds.push(0.0);
                columns += 1;
            } else {
                loads.for_each(|(row, load)| bounds[row] -= load);
            }
        }
        choice += usize::from(has_choice(split));
    }
    let (rows, places, values) = entries.into_iter().collect();
    let constraints = CscMatrix::new_from_triplets(bounds.len(), columns, rows, places, values);
    let objective: Vec<f64> = (0..columns).map(|column| f64::from(column == 0)).collect();
    let cones = [ZeroConeT(choices), NonnegativeConeT(bounds.len() - choices)];
    let (settings, no_squares) =
        (DefaultSettings { verbose: false, ..Default::default() }, CscMatrix::zeros((columns, columns)));
    let mut solver = DefaultSolver::new(&no_squares, &objective, &constraints, &bounds, &cones, settings).ok()?;
    solver.solve();
    let solution =
        Some(&solver.solution).filter(|it| matches!(it.status, SolverStatus::Solved | SolverStatus::AlmostSolved))?;
    let paths = splits.iter_mut().filter(|split| has_choice(split)).flatten();
    zip(paths, &solution.x[1..]).for_each(|(path, &share)| path.1 = share);
    Some(zip(&solution.z[choices..], &graph.narrowness).map(|(dual, narrowness)| dual * narrowness).collect())
}

/// Gives each demand its cheapest path at these prices, if that beats all that it has. `false` if none is needed.
fn add_paths(graph: &Graph, demands: &[f64], prices: &[f64], splits: &mut [Split]) -> bool {
    let price = |arcs: &Arcs| arcs.iter().map(|&arc| prices[usize::from(arc)]).sum::<f64>();
    let (mut peak, mut gain, mut found) = (0.0, 0.0, Vec::new());
    for (index, path) in graph.cheapest_paths(prices).enumerate().filter(|&(index, _)| demands[index] > 0.0) {
        let least = splits[index].iter().map(|(arcs, _)| price(arcs)).fold(f64::INFINITY, f64::min);
        let saving = (least - price(&path)).max(0.0) * demands[index];
        (peak, gain) = (peak + least * demands[index], gain + saving);
        found.push((index, path, saving));
    }
    // By duality, no routing at all is better than the answer by more than the gain.
    let worthwhile = GAP * peak / found.len() as f64;
    found.retain(|(_, _, saving)| gain > GAP * peak && *saving > worthwhile);
    let goes_on = !found.is_empty();
    found.into_iter().for_each(|(index, path, _)| splits[index].push((path, 0.0)));
    goes_on
}
