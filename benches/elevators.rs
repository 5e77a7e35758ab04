//! The elevator experiments of Holder 2016, section 4.3, on Fast Downward.
//!
//! ```sh
//! .ci/planners cargo bench --features svm --bench elevators [-- [TwelveFloors|NineLifts|FourLifts]... [OPTION]...]
//! ```
//!
//! The planner's plans are kept in the folder `PLANLIB_PLANS`, or else under `target`, so that it solves each problem
//! only once.
//!
//! - `--target` compares only at a tenth of the instances, and times nothing.
//! - `--built-in` takes the built-in solver for the planner.
//! - `--replan` also runs unrefine-and-refine with the planner as its solver.
//! - `--validate` hands every answer of a library to unified-planning's validator.

#[path = "../tests/programs/validator.rs"]
mod validator;

use cpu_time::ThreadTime;
use planlib::{
    Approximator, Builder, Call, Domain, Fallible, WorldId,
    analysis::{Comparison, Estimate, Reference, Results, Survey, loss_ratio},
    approx::{self, Adaptive},
    domains::elevators::{Action, Building, Elevators, Experiment, FastDownward, Schedule, Search, Starts},
};
use std::{collections::HashSet, env, error::Error, fs, hint::black_box, path::PathBuf, time::Duration};

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

const RATES: [f64; 3] = [0.05, TARGET_RATE, 0.2];
const TARGET_RATE: f64 = 0.1;
const SEEDS: u64 = 100;
const COST_ALONE: &str = "Adaptive, cost alone";
/// Cargo passes the last.
const OPTIONS: [&str; 5] = ["--target", "--built-in", "--replan", "--validate", "--bench"];

fn main() -> Outcome {
    let names = Experiment::ALL.map(|experiment| format!("{experiment:?}"));
    if let Some(word) = env::args().skip(1).find(|word| !names.contains(word) && !OPTIONS.contains(&&**word)) {
        return Err(format!("expected one of {names:?} or {OPTIONS:?}, found {word}").into());
    }
    let all = !names.iter().any(|name| is_given(name));
    Experiment::ALL.into_iter().filter(|experiment| all || is_given(&format!("{experiment:?}"))).try_for_each(run)
}

fn is_given(word: &str) -> bool {
    env::args().any(|given| given == word)
}

fn run(experiment: Experiment) -> Outcome {
    let search = if experiment == Experiment::TwelveFloors { Search::Optimal } else { Search::Lama { memory_mib: 14 } };
    let (elevators, planner) = (Elevators::thesis(experiment), Planner::new(search)?);
    let plan_at = |starts: &Starts| planner.plan(&elevators.building_at(starts).ok_or("no such floors")?);
    let solve = |starts: &Starts| plan_at(starts).map(|actions| Some(elevators.building().schedule_of(&actions)));
    let reference = Survey::with_solver(&elevators, Fallible::new(solve)).run()?;

    let raw = reference.points().map(|point| plan_at(&elevators.instance(point))).collect::<Outcome<Vec<_>>>()?;
    let abstracted: HashSet<_> = raw.iter().map(|actions| elevators.building().schedule_of(actions)).collect();
    let solver = if is_given("--built-in") { "the built-in solver".into() } else { format!("{search:?}") };
    println!("\n## {experiment:?}: {} instances, {solver}\n", raw.len());
    println!(
        "Distinct plans: {} raw, {} abstracted, {} normalised, {} smoothed.\n",
        raw.iter().collect::<HashSet<_>>().len(),
        abstracted.len(),
        reference.plans_solved(),
        reference.plans_smoothed()
    );

    let old = &solve(&elevators.old_starts())?.ok_or("no old plan")?;
    let calls = |rate: &f64| (rate * raw.len() as f64).round() as usize;
    let budgets = Vec::from_iter(if is_given("--target") { &[TARGET_RATE][..] } else { &RATES }.iter().map(calls));
    let mut comparison =
        (approx::from_thesis().into_iter().fold(Comparison::new(&reference), Comparison::approximator))
            .cost_alone(Adaptive::default())
            .approximator(Adaptive::default())
            .old_plan(old.clone())
            .online("unrefine and refine", |starts| elevators.unrefine_and_refine(old, starts, Building::solve))
            .online("local repair", |starts| elevators.repair(old, starts))
            .online("the built-in solver", |starts| elevators.solve(starts));
    if is_given("--replan") {
        let replan =
            |rest: &Building| Some(rest.schedule_of(&planner.plan(rest).expect("the planner solves the rest")));
        let elevators = &elevators;
        comparison = comparison
            .online("unrefine and refine, by the planner", move |at| elevators.unrefine_and_refine(old, at, replan));
    }
    let comparison = comparison.replay().adjust(|builder| builder.threads(1));
    let results = comparison.solver_calls(budgets.clone()).seeds(0..SEEDS).run()?;
    print_losses(&results, &budgets);
    print_target(&results, calls(&TARGET_RATE))?;
    if !is_given("--target") {
        print_times(&elevators, &reference, old);
    }

    if is_given("--validate") {
        let built = Builder::with_solver(&elevators, Fallible::new(solve)).solver_calls(calls(&TARGET_RATE)).build()?;
        let answers = validator::Task::written(&elevators).check_library(&elevators, &built.library);
        println!("All {answers} answers of a default build are valid at their stated cost.");
    }
    Ok(())
}

/// Fast Downward behind a folder of the plans that it has found.
struct Planner {
    search: Search,
    folder: PathBuf,
}

impl Planner {
    fn new(search: Search) -> Outcome<Self> {
        let folder = env::var_os("PLANLIB_PLANS").unwrap_or(concat!(env!("CARGO_TARGET_TMPDIR"), "/plans").into());
        fs::create_dir_all(&folder)?;
        Ok(Self { search, folder: folder.into() })
    }

    fn plan(&self, building: &Building) -> Outcome<Vec<Action>> {
        if is_given("--built-in") {
            return Ok(building.solve().and_then(|schedule| building.ground(&schedule)).ok_or("no plan exists")?);
        }
        let key = WorldId::new(&format!("{:?}", self.search), &building.to_pddl());
        let path = self.folder.join(format!("{:032x}.json", key.digest()));
        if !path.exists() {
            let driver = env::var_os("PLANLIB_FAST_DOWNWARD").ok_or("set PLANLIB_FAST_DOWNWARD: see .ci/planners")?;
            let planner = FastDownward::new(driver).search(self.search).planner();
            let actions = planner.run(building, &Call::default())?.ok_or("the planner found that no plan exists")?;
            let file = tempfile::NamedTempFile::new_in(&self.folder)?;
            fs::write(&file, serde_json::to_vec(&actions)?)?;
            file.persist(&path)?;
        }
        Ok(serde_json::from_slice(&fs::read(path)?)?)
    }
}

fn print_losses(results: &Results, budgets: &[usize]) {
    let percent = |Estimate { mean, standard_error }| {
        format!("{:.2} ± {:.2}", 100.0 * mean, 100.0 * standard_error.unwrap_or_default())
    };
    println!("Loss in % over {SEEDS} seeds, and in brackets the misses in %.\n");
    let heads = String::from_iter(budgets.iter().map(|calls| format!(" {calls} calls |")));
    println!("| |{heads}\n|---|{}", "---|".repeat(budgets.len()));
    for name in results.rows.iter().filter(|row| row.budget == budgets[0]).map(|row| &row.name) {
        let rows = results.rows.iter().filter(|row| row.name == *name);
        let cells = rows.map(|row| format!("{} ({:.1})", percent(row.loss()), 100.0 * row.miss_rate().mean));
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    println!();
    results.skipped.iter().for_each(|skip| println!("- skipped {}: {}", skip.name, skip.reason));
    results.baselines.iter().for_each(|baseline| println!("- {} {}", baseline.name, baseline.loss));
    println!("- the planner, before smoothing, {}", results.solver.loss);
}

fn print_target(results: &Results, calls: usize) -> Outcome {
    let rivals = approx::from_thesis().into_iter().filter_map(|it| results.row(it.name(), calls));
    let best = rivals.min_by(|a, b| a.loss().mean.total_cmp(&b.loss().mean)).ok_or("no approximator applies")?;
    let (ours, theirs) = (results.row(COST_ALONE, calls).ok_or("Adaptive was skipped")?.loss(), best.loss());
    let ratio = loss_ratio(ours.mean, theirs.mean);
    let relative_error = |loss: Estimate| loss.standard_error.unwrap_or_default() / loss.mean;
    let error = ratio * relative_error(ours).hypot(relative_error(theirs));
    println!(
        "\nAt {calls} calls, {COST_ALONE} has {ratio:.2} ± {error:.2} of the loss of {}. The target is 0.5.",
        best.name
    );
    Ok(())
}

fn print_times(elevators: &Elevators, reference: &Reference<'_, Elevators>, old: &Schedule) {
    const LEAST_TIME: Duration = Duration::from_millis(200);
    let cases = Vec::from_iter(reference.points().map(|at| elevators.instance(at)).zip(reference.best().flatten()));
    let time = |work: &dyn Fn(&Starts, &Schedule)| {
        let (started, mut calls) = (ThreadTime::now(), 0);
        while started.elapsed() < LEAST_TIME {
            cases.iter().for_each(|(starts, (best, _))| work(starts, best));
            calls += cases.len() as u32;
        }
        started.elapsed() / calls
    };
    let cost = time(&|starts, best| _ = black_box(elevators.cost(best, starts)));
    let repair = time(&|starts, _| _ = black_box(elevators.repair(old, starts)));
    let solve = time(&|starts, _| _ = black_box(elevators.solve(starts)));
    println!("Processor time: cost {cost:.0?}, local repair {repair:.1?}, the built-in solver {solve:.1?}.");
}
