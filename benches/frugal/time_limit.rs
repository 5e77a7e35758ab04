//! Whether a time limit holds with a slow domain, and what it costs in loss. docs/figures.md has the figures.

use planlib::{
    Builder, Domain,
    analysis::{Estimate, Survey, loss_ratio},
    domains::{
        knapsack::{Experiment, ItemRange, Knapsack},
        tsp::Tsp,
    },
};
use std::time::{Duration, Instant};

use crate::{
    counted::Counted,
    problem,
    report::{Outcome, print_header, print_line},
    setting,
    smooth::Smooth,
};

const LIMIT: Duration = Duration::from_secs(10);
const CALL: Duration = Duration::from_millis(1);

pub fn run() -> Outcome {
    print_header("Case", ["Longest build, s", "Solver calls", "Domain calls", "Loss, %", "With no limit, %", "Ratio"]);
    let tsp = Tsp::random(100, problem())?.with_effort(10);
    measure("one new city among 100", &tsp, |city| tsp.solve(city))?;
    let range = ItemRange { weight: 1..=60 + 10 * problem() as u32, value: 1..=100 };
    let knapsack = Knapsack::thesis(Experiment::WholeMap).with_new_items([range.clone(), range])?;
    measure("knapsack, 4 integer axes", &knapsack, |items| knapsack.solve(items))?;
    let smooth = Smooth::new(3, problem());
    measure("smooth costs, 3 axes", &smooth, |at| smooth.solve(at))
}

fn measure<D: Domain>(name: &str, domain: &D, solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync) -> Outcome {
    let reference = Survey::new(domain, &solve).max_points(2000).run()?;
    let run = |seed| {
        // With no limit, the domain's speed does not change the library.
        let unlimited = Builder::new(&Counted::new(domain, false), &solve).seed(seed).build()?;
        let (slow, started) = (Counted::new(domain, false).sleeping(CALL), Instant::now());
        let built = Builder::new(&slow, &solve).seed(seed).time_limit(LIMIT).build()?;
        let seconds = started.elapsed().as_secs_f64();
        let [loss, least] = [&built, &unlimited].map(|built| reference.measure_library(&built.library).loss.mean);
        Ok([seconds, built.report.solver_calls as f64, slow.calls() as f64, loss, least])
    };
    let runs = (0..setting("PLANLIB_BENCH_SEEDS", 10)).map(run).collect::<Outcome<Vec<_>>>()?;
    let longest = runs.iter().map(|run| run[0]).fold(0.0, f64::max);
    let [solver, calls, loss, least] = [1, 2, 3, 4].map(|figure| Estimate::of(runs.iter().map(|run| run[figure])).mean);
    let figures =
        [(longest, 1), (solver, 0), (calls, 0), (100.0 * loss, 3), (100.0 * least, 3), (loss_ratio(loss, least), 2)];
    print_line(name, figures.map(|(figure, decimals)| format!("{figure:.decimals$}")));
    Ok(())
}
