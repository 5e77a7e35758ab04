//! The robot's libraries, with `repair`, against A*.

use cpu_time::ThreadTime;
use planlib::{
    Builder, Domain,
    analysis::{Estimate, Survey},
    domains::grid::{Grid, Obstacle},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::statistics::Statistics;
use std::hint::black_box;

use crate::{
    Outcome, per_seed, problems,
    report::{print_header, print_line, with_error},
    seeds,
};

const SOLVER_CALLS: usize = 200;
const POINTS: usize = 100_000;
const BLOCKING_POINTS: usize = 1000;
const TIMED_LOOKUPS: usize = 1 << 18;
const TIMED_SEARCHES: usize = 300;

pub fn robot() -> Outcome {
    println!("\n## The robot, 200 calls\n");
    let columns =
        ["Answered, %", "Of blocking, %", "Loss, %", "Repair calls", "Build, s", "Lookup, ns", "A*, µs", "Ratio"];
    print_header("Map", columns);
    let trips = problems::longest_trips()?;
    let ratios = trips.iter().map(|(name, grid)| measure(name, grid)).collect::<Outcome<Vec<f64>>>()?;
    println!("\nLookups are {:.0} times faster than A*, as a geometric mean", ratios.geometric_mean());
    Ok(())
}

/// Returns how many times faster than A* an answered lookup is.
fn measure(name: &str, grid: &Grid) -> Outcome<f64> {
    let solve = |obstacle: &Obstacle| grid.solve(obstacle);
    let blocks = |obstacle: &Obstacle| grid.cost(grid.original_path(), obstacle).is_none();
    let shortest =
        |obstacle: &Obstacle| if blocks(obstacle) { solve(obstacle) } else { Some(grid.original_path().clone()) };
    let blocked = Survey::new(grid, solve).recorded(obstacles(grid).filter(blocks).take(BLOCKING_POINTS)).run()?;
    let anywhere = Survey::new(grid, shortest).max_points(POINTS).run()?;
    let (mut runs, mut answered) = (Vec::new(), Vec::new());
    let build = |seed| Ok(Builder::new(grid, solve).solver_calls(SOLVER_CALLS).seed(seed).build()?);
    let (builds, build_seconds) = per_seed(|| seeds().map(build).collect::<Outcome<Vec<_>>>())?;
    for built in builds {
        let [overall, blocking] = [&anywhere, &blocked].map(|it| it.measure_library(&built.library).loss);
        answered = obstacles(grid).take(TIMED_LOOKUPS).filter(|it| built.library.lookup(it).is_ok()).collect();
        runs.push([
            1.0 - overall.miss_rate(),
            1.0 - blocking.miss_rate(),
            overall.mean,
            built.report.repair_calls as f64,
            seconds_each(&answered, |obstacle| built.library.lookup(obstacle).ok()),
        ]);
    }
    let search = seconds_each(&answered[..TIMED_SEARCHES], solve);
    let [answers, blocking, loss, repairs, lookup] =
        std::array::from_fn(|figure| Estimate::of(runs.iter().map(|run| run[figure])));
    let figures = [(100.0 * answers.mean, 2), (100.0 * blocking.mean, 1)];
    let costs =
        [(repairs.mean, 0), (build_seconds, 1), (1e9 * lookup.mean, 1), (1e6 * search, 0), (search / lookup.mean, 0)];
    let plain = |(figure, decimals): (f64, usize)| format!("{figure:.decimals$}");
    print_line(name, figures.map(plain).into_iter().chain([with_error(loss)]).chain(costs.map(plain)));
    Ok(search / lookup.mean)
}

/// Uniformly random, and the same each time.
fn obstacles(grid: &Grid) -> impl Iterator<Item = Obstacle> {
    let (space, mut rng) = (grid.space(), ChaCha8Rng::seed_from_u64(99));
    std::iter::repeat_with(move || grid.instance(&[0, 1, 2].map(|axis| space.axes()[axis].at_fraction(rng.random()))))
}

fn seconds_each<T>(obstacles: &[Obstacle], answer: impl Fn(&Obstacle) -> T) -> f64 {
    let started = ThreadTime::now();
    obstacles.iter().for_each(|obstacle| drop(black_box(answer(obstacle))));
    started.elapsed().as_secs_f64() / obstacles.len() as f64
}
