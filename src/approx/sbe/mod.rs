//! Solution border estimation.
//!
//! `tiles` lays a grid over two axes, `trace` follows the borders between plans on it, and `regions` fills them in.

mod regions;
mod tiles;
mod trace;

use super::{Approximator, Policy};
use crate::{Axis, BuildError, Sampler};
use regions::{Regions, Walls};
use tiles::{Tile, Tiles};
use trace::Tracer;

/// Solved points of each plan that searches start from.
const STARTS_PER_PLAN: usize = 8;
/// Tracing may make this many cost calls for each tile and plan...
const COST_CALLS_PER_TILE_AND_PLAN: usize = 4;
/// ...or this many in all, if that is more.
const MIN_COST_CALLS: usize = 1 << 22;
/// Pairs of plans that are traced side by side, between looks at the work done.
const PAIRS_PER_ROUND: usize = 32;

/// Solution border estimation by tracing (Holder 2016, section 3.4), for spaces of two axes: solve random points,
/// find the border between each two plans by binary search, trace it, and give each region that the borders enclose
/// the plan that is cheapest at one of its points.
///
/// Where every border is found, it chooses as [`Sss`](super::Sss) does. It misses a piece of border that no search
/// runs into, such as one around an island without a solved point.
///
/// What the thesis leaves open is settled like this:
/// - All solver calls go to the random points. Searching, tracing and settling only cost known plans.
/// - A tie goes to the plan found first. Where neither of two plans is feasible is a third side of their border.
/// - Searches run between the first eight solved points of each plan, and both ways round a periodic axis.
/// - A region is represented by its point nearest its centre.
/// - With a real axis or more than 2²⁰ points, borders are traced on a grid of at most 512 × 512 tiles. A point then
///   gets the cheapest of the plans of its tile and the eight around it.
/// - Each point or tile is a region of its own if an axis is a choice, whose labels have no order to trace along, or
///   if the borders are so dense that tracing them costs four times as much as that.
///
/// ```
/// use planlib::{Builder, approx::Sbe};
/// # #[cfg(feature = "domains")] {
/// let tsp = planlib::domains::tsp::Tsp::random(5, 1)?;
/// let built = Builder::new(&tsp, |cities| tsp.solve(cities)).approximator(Sbe::default()).solver_calls(20).build()?;
/// assert!(built.library.lookup(&[31, 58]).is_ok());
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Sbe {}

impl Approximator for Sbe {
    fn name(&self) -> &str {
        "Sbe"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        let axes = sampler.space().axes();
        let tiles = Tiles::new(sampler.space()).ok_or_else(|| BuildError::Approximator {
            name: self.name().into(),
            problem: format!("it needs exactly two axes, and the space has {}; Sss takes any number", axes.len()),
        })?;
        sampler.solve_random(sampler.remaining())?;
        let traced = if axes.iter().any(Axis::is_choice) { None } else { trace_borders(&tiles, sampler) };
        let walls = traced.unwrap_or_else(|| vec![[true; 2]; tiles.len()]);
        Ok(Box::new(Regions::settle(tiles, &walls, sampler)))
    }
}

/// The borders between all pairs of plans, or `None` if they are too dense to be worth tracing.
fn trace_borders(tiles: &Tiles, sampler: &Sampler<'_>) -> Option<Walls> {
    let pool = sampler.pool();
    let mut starts: Vec<Vec<Tile>> = vec![Vec::new(); pool.len()];
    for sample in sampler.samples() {
        if let Some(plan) = sample.outcome.plan().filter(|plan| starts[plan.index()].len() < STARTS_PER_PLAN) {
            starts[plan.index()].push(tiles.holding(&sample.point));
        }
    }
    let mut calls_left = (COST_CALLS_PER_TILE_AND_PLAN * tiles.len()).saturating_mul(pool.len()).max(MIN_COST_CALLS);
    let mut pairs = pool.ids().flat_map(|second| pool.ids().take(second.index()).map(move |first| [first, second]));
    let mut walls = vec![[false; 2]; tiles.len()];
    loop {
        let round: Vec<_> = pairs.by_ref().take(PAIRS_PER_ROUND).collect();
        if round.is_empty() {
            return Some(walls);
        }
        let traced = sampler.map(&round, |&plans| {
            let mut tracer = Tracer::new(tiles, pool, plans);
            for &from in &starts[plans[0].index()] {
                starts[plans[1].index()].iter().for_each(|&to| tracer.trace_between(from, to));
            }
            (tracer.walls, tracer.cost_calls)
        });
        for (border, cost_calls) in traced {
            calls_left = calls_left.checked_sub(cost_calls)?;
            border.into_iter().for_each(|(tile, axis)| walls[tiles.index(tile)][axis] = true);
        }
    }
}
