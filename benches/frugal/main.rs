//! How many calls a build makes of its domain, and what the library loses. docs/figures.md has the figures.
//!
//! ```sh
//! cargo bench --bench frugal [-- tour|two-cities|knapsack|grid|smooth-3|smooth-8|readme|time-limit]
//! ```
//!
//! The first four have a twin with `repair`, such as `grid-repair`.
//! `PLANLIB_BENCH_SEEDS` lowers the ten seeds. `PLANLIB_BENCH_PROBLEM` picks other towns and sites; 1 is the one that
//! compile was tuned on.

mod counted;
#[path = "../support/report.rs"]
mod report;
mod smooth;
mod time_limit;

use cpu_time::ProcessTime;
use planlib::{
    Builder, Domain,
    analysis::{Estimate, Survey},
    domains::{
        grid::Grid,
        knapsack::{Experiment, ItemRange, Knapsack},
        tsp::Tsp,
    },
};
use std::time::Instant;

use counted::Counted;
use report::{Outcome, print_header, print_line, run_parts};
use smooth::Smooth;

const CAP: u64 = 100_000;

fn main() -> Outcome {
    print_header("Case", ["Cap", "Calls", "Loss, %", "Missed, %", "Regions", "Repair calls", "Processor, s"]);
    run_parts(&[
        ("tour", || tours("one new city among 100", 100, 1, false)),
        ("two-cities", || tours("two new cities among 20", 20, 2, false)),
        ("knapsack", || knapsack("knapsack", false)),
        ("grid", || grid("grid", false)),
        ("smooth-3", || smooth(3)),
        ("smooth-8", || smooth(8)),
        ("tour-repair", || tours("one new city, with repair", 100, 1, true)),
        ("two-cities-repair", || tours("two new cities, with repair", 20, 2, true)),
        ("knapsack-repair", || knapsack("knapsack, with repair", true)),
        ("grid-repair", || grid("grid, with repair", true)),
        ("readme", readme),
        ("time-limit", time_limit::run),
    ])
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |number| number.parse().expect("a number"))
}

fn problem() -> u64 {
    setting("PLANLIB_BENCH_PROBLEM", 2)
}

fn tours(name: &str, cities: usize, new_cities: usize, repairs: bool) -> Outcome {
    let tsp = Tsp::random(cities, problem())?.with_new_cities(new_cities)?.with_effort(10);
    measure(name, &tsp, |cities| tsp.solve(cities), repairs, 2000)
}

fn knapsack(name: &str, repairs: bool) -> Outcome {
    let range = ItemRange { weight: 1..=60 + 10 * problem() as u32, value: 1..=100 };
    let knapsack = Knapsack::thesis(Experiment::WholeMap).with_new_items([range.clone(), range])?;
    measure(name, &knapsack, |items| knapsack.solve(items), repairs, 10_000)
}

fn grid(name: &str, repairs: bool) -> Outcome {
    let grid = Grid::depot().with_radius(0.5..=2.0 + problem() as f64 / 2.0)?;
    measure(name, &grid, |obstacle| grid.solve(obstacle), repairs, 10_000)
}

fn smooth(axes: usize) -> Outcome {
    let smooth = Smooth::new(axes, problem());
    measure(&format!("smooth costs, {axes} axes"), &smooth, |at| smooth.solve(at), false, 4000)
}

fn measure<D: Domain>(
    name: &str,
    domain: &D,
    solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync,
    repairs: bool,
    points: usize,
) -> Outcome {
    let reference = Survey::new(domain, &solve).max_points(points).run()?;
    for cap in [None, Some(CAP)] {
        let run = |seed| {
            let (counted, started) = (Counted::new(domain, repairs), ProcessTime::now());
            let builder = Builder::new(&counted, &solve).seed(seed);
            let built = cap.into_iter().fold(builder, Builder::cost_calls).build()?;
            let seconds = started.elapsed().as_secs_f64();
            let loss = reference.measure_library(&built.library).loss;
            let [loss, missed] = [loss.mean, loss.miss_rate()].map(|share| 100.0 * share);
            Ok([
                counted.calls() as f64,
                loss,
                missed,
                built.report.regions as f64,
                built.report.repair_calls as f64,
                seconds,
            ])
        };
        let runs = (0..setting("PLANLIB_BENCH_SEEDS", 10)).map(run).collect::<Outcome<Vec<_>>>()?;
        let mean = |figure: usize| Estimate::of(runs.iter().map(|run| run[figure])).mean;
        let figures =
            [0, 4, 2, 0, 0, 2].into_iter().enumerate().map(|(figure, decimals)| format!("{:.decimals$}", mean(figure)));
        print_line(name, [cap.map_or("none".into(), |cap| cap.to_string())].into_iter().chain(figures));
    }
    Ok(())
}

fn readme() -> Outcome {
    let (town, started, processor) = (Tsp::random(20, 1)?, Instant::now(), ProcessTime::now());
    let counted = Counted::new(&town, true);
    Builder::new(&counted, |stop| town.solve(stop)).solver_calls(50).build()?;
    let (calls, clock, processor) = (counted.calls(), started.elapsed(), processor.elapsed());
    println!("\nA tour of 20 stops: {calls} calls, {clock:.2?} on the clock, {processor:.2?} of processor time");
    Ok(())
}
