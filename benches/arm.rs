//! The example arm's libraries, beside planning on line. docs/figures.md has the method and the figures.
//!
//! ```sh
//! cargo bench --bench arm [-- capped|approximators|default|speed]
//! ```
//!
//! `PLANLIB_BENCH_SEEDS` lowers the ten seeds. A star marks a scene that no setting was tuned on.

#[path = "../examples/arm/arm.rs"]
mod arm;
#[path = "support/report.rs"]
mod report;

use parry3d_f64::{math::Vector, shape::Capsule};
use planlib::{
    Approximator, Builder, Built, Domain,
    analysis::Estimate,
    approx::{Adaptive, Sss},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::{array::from_fn, hint::black_box, sync::Mutex, time::Instant};

use arm::{Arm, Ball, Path, length};
use report::{Outcome, print_header, print_line, run_parts, seeds};

const CAP: u64 = 300_000;
const REFERENCE_BALLS: usize = 3000;
const TIMED_LOOKUPS: usize = 1 << 18;
const TIMED_PLANS: usize = 300;

fn main() -> Outcome {
    run_parts(&[("capped", capped), ("approximators", approximators), ("default", by_default), ("speed", speed)])
}

fn scenes() -> [(&'static str, Arm); 2] {
    let bar = |from: [f64; 3], to: [f64; 3]| Capsule::new(Vector::from(from), Vector::from(to), 0.04);
    let over_a_rail = Arm {
        start: [-0.6, 1.0, 1.1, 0.4, 0.7, 0.0],
        goal: [1.2, 0.3, 1.0, -0.5, 0.6, -0.8],
        fixed: vec![bar([0.35, 0.05, 0.5], [1.0, 0.1, 0.5]), bar([0.8, 0.5, 0.0], [0.8, 0.5, 1.3])],
        workspace: [0.2..=0.9, -0.7..=0.9, 0.15..=1.05],
    };
    [("past a post", Arm::past_a_post()), ("over a rail *", over_a_rail)]
}

fn capped() -> Outcome {
    println!("\n## 100 solver calls, {CAP} calls of the domain\n");
    print_header("Scene", ["No plan, %", "Calls", "Answered, %", "Loss, %", "On line, %", "Ratio"]);
    for (name, arm) in scenes() {
        let reference = Reference::new(&arm);
        let [calls, answered, loss, on_line] = mean_over_seeds(|seed| {
            let (Built { library, report }, plans) = build(&arm, |it| it.cost_calls(CAP).seed(seed))?;
            let on_line = |ball: &Ball| first_free(&arm, &plans, ball);
            let lookup = |ball: &Ball| library.lookup(ball).ok();
            let (answered, missed): (Vec<Ball>, Vec<Ball>) =
                balls(&arm).take(10_000).partition(|it| lookup(it).is_some());
            let servable = answered.len() + missed.par_iter().filter_map(on_line).count();
            let answered = 100.0 * answered.len() as f64 / servable as f64;
            Ok([report.domain_calls as f64, answered, reference.loss(lookup), reference.loss(on_line)])
        })?;
        let no_plan = 100.0 * (1.0 - reference.0.len() as f64 / REFERENCE_BALLS as f64);
        print_figures(name, [(no_plan, 1), (calls, 0), (answered, 2), (loss, 2), (on_line, 2), (loss / on_line, 2)]);
    }
    Ok(())
}

fn approximators() -> Outcome {
    const BUDGETS: [usize; 4] = [20, 50, 100, 200];
    println!("\n## Loss in %, and in brackets the % of solver calls that found no plan\n");
    print_header("Solver calls", BUDGETS);
    for (name, arm) in scenes() {
        let reference = Reference::new(&arm);
        for approximator in [&Adaptive::default() as &dyn Approximator, &Sss::default()] {
            let cell = |budget| {
                let [loss, barren] = mean_over_seeds(|seed| {
                    let builder = Builder::new(&arm, |ball| arm.solve(ball)).approximator(approximator);
                    let builder = builder.solver_calls(budget).cost_calls(CAP).min_coverage(0.0).seed(seed);
                    let Built { library, report } = builder.build()?;
                    let barren = 100.0 * report.unsolvable_calls as f64 / report.solver_calls as f64;
                    Ok([reference.loss(|ball| library.lookup(ball).ok()), barren])
                })?;
                Ok(format!("{loss:.1} ({barren:.0})"))
            };
            let cells = BUDGETS.into_iter().map(cell).collect::<Outcome<Vec<_>>>()?;
            print_line(&format!("{name}, `{}`", approximator.name()), cells);
        }
    }
    Ok(())
}

fn by_default() -> Outcome {
    println!("\n## Default settings, two threads\n");
    print_header("Scene", ["Calls", "Regions", "Loss, %", "Build, s"]);
    for (name, arm) in scenes() {
        let reference = Reference::new(&arm);
        let [calls, regions, loss, seconds] = mean_over_seeds(|seed| {
            let (Built { library, report }, _) = build(&arm, |it| it.threads(2).seed(seed))?;
            let loss = reference.loss(|ball| library.lookup(ball).ok());
            Ok([report.domain_calls as f64, report.regions as f64, loss, report.time.as_secs_f64()])
        })?;
        print_figures(name, [(calls, 0), (regions, 0), (loss, 2), (seconds, 1)]);
    }
    Ok(())
}

fn speed() -> Outcome {
    println!("\n## Where the library answers\n");
    print_header("Scene", ["Lookup, ns", "Planning anew, µs", "Ratio", "Checking stored paths, µs", "Ratio"]);
    for (name, arm) in scenes() {
        let [lookup, planning, checking] = mean_over_seeds(|seed| {
            let (Built { library, .. }, plans) = build(&arm, |it| it.cost_calls(CAP).seed(seed))?;
            let balls: Vec<Ball> =
                balls(&arm).filter(|ball| library.lookup(ball).is_ok()).take(TIMED_LOOKUPS).collect();
            Ok([
                seconds_each(&balls, |ball| library.lookup(ball)),
                seconds_each(&balls[..TIMED_PLANS], |ball| arm.solve(ball)),
                seconds_each(&balls[..TIMED_PLANS], |ball| first_free(&arm, &plans, ball)),
            ])
        })?;
        let beside = [planning, checking].map(|seconds| [(1e6 * seconds, 0), (seconds / lookup, 0)]);
        print_figures(name, [(1e9 * lookup, 1)].into_iter().chain(beside.concat()));
    }
    Ok(())
}

/// For each of some balls that leave a way, the shortest of all the paths planned for any of them. A `Survey` finds
/// the same, but costs each path at each ball, which takes minutes here.
struct Reference(Vec<(Ball, f64)>);

impl Reference {
    fn new(arm: &Arm) -> Self {
        let balls: Vec<Ball> = balls(arm).take(REFERENCE_BALLS).collect();
        let (balls, paths): (Vec<Ball>, _) = balls.into_par_iter().filter_map(|it| Some((it, arm.solve(&it)?))).unzip();
        let paths = shortest_first(paths);
        Self(balls.into_par_iter().filter_map(|it| Some((it, length(first_free(arm, &paths, &it)?)))).collect())
    }

    /// In per cent. A miss loses the whole length.
    fn loss<'a>(&self, answer: impl Fn(&Ball) -> Option<&'a Path> + Sync) -> f64 {
        let lost = self.0.par_iter().map(|(ball, best)| answer(ball).map_or(*best, |path| length(path) - best));
        100.0 * lost.sum::<f64>() / self.0.iter().map(|(_, best)| best).sum::<f64>()
    }
}

/// A library, and every path that the solver gave for it, shortest first.
fn build(
    arm: &Arm,
    settings: impl for<'a> Fn(Builder<'a, Arm>) -> Builder<'a, Arm>,
) -> Outcome<(Built<Path>, Vec<Path>)> {
    let paths = Mutex::new(Vec::new());
    let solve = |ball: &Ball| arm.solve(ball).inspect(|path| paths.lock().unwrap().push(path.clone()));
    let built = settings(Builder::new(arm, solve).solver_calls(100)).build()?;
    Ok((built, shortest_first(paths.into_inner()?)))
}

fn shortest_first(mut paths: Vec<Path>) -> Vec<Path> {
    paths.sort_by(|a, b| length(a).total_cmp(&length(b)));
    paths
}

fn first_free<'a>(arm: &Arm, paths: &'a [Path], ball: &Ball) -> Option<&'a Path> {
    paths.iter().find(|path| arm.cost(path, ball).is_some())
}

/// Uniformly random, and the same each time.
fn balls(arm: &Arm) -> impl Iterator<Item = Ball> {
    let mut rng = ChaCha8Rng::seed_from_u64(99);
    std::iter::repeat_with(move || arm.workspace.clone().map(|range| rng.random_range(range)))
}

fn mean_over_seeds<const N: usize>(run: impl Fn(u64) -> Outcome<[f64; N]>) -> Outcome<[f64; N]> {
    let runs = seeds().map(run).collect::<Outcome<Vec<_>>>()?;
    Ok(from_fn(|figure| Estimate::of(runs.iter().map(|run| run[figure])).mean))
}

fn print_figures(name: &str, figures: impl IntoIterator<Item = (f64, usize)>) {
    print_line(name, figures.into_iter().map(|(figure, decimals)| format!("{figure:.decimals$}")));
}

fn seconds_each<T>(balls: &[Ball], answer: impl Fn(&Ball) -> T) -> f64 {
    let started = Instant::now();
    balls.iter().for_each(|ball| drop(black_box(answer(ball))));
    started.elapsed().as_secs_f64() / balls.len() as f64
}
