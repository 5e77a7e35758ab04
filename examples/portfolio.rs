//! Cross-validates every portfolio strategy on an ASlib scenario, and prints a table.
//!
//! `cargo run --release --features portfolio --example portfolio -- DIR [--seeds N] [--families] [--default-only]`

use planlib::portfolio::{Estimate, Learner, Model, Runs, Scenario, Score, Strategy, cross_validate};
use std::{collections::BTreeMap, error::Error, path::PathBuf, process::ExitCode, time::Instant};

const USAGE: &str = "usage: portfolio DIR [--seeds N] [--families] [--default-only]
  DIR             an ASlib scenario's folder
  --seeds N       repeat with N seeds (default 3)
  --families      hold out whole families of instances, in place of the scenario's own folds
  --default-only  leave out the paper's strategies, which take most of the time";

struct Options {
    folder: PathBuf,
    seeds: u64,
    families: bool,
    strategies: Vec<Strategy>,
}

fn main() -> ExitCode {
    let Some(options) = options() else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    compare(&options).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn options() -> Option<Options> {
    let (mut folder, mut seeds, mut families, mut strategies) = (None, 3, false, Strategy::all());
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "--seeds" => seeds = arguments.next()?.to_str()?.parse().ok().filter(|&seeds| seeds > 0)?,
            "--families" => families = true,
            "--default-only" => strategies.retain(|strategy| !matches!(strategy, Strategy::Paper(..))),
            other if other.starts_with('-') || folder.is_some() => return None,
            _ => folder = Some(PathBuf::from(&argument)),
        }
    }
    Some(Options { folder: folder?, seeds, families, strategies })
}

fn compare(&Options { ref folder, seeds, families, ref strategies }: &Options) -> Result<(), Box<dyn Error>> {
    let scenario = Scenario::read(folder)?;
    let Scenario { name, instances, solvers, features, runs, .. } = &scenario;
    let folds = if families { Some(scenario.family_folds()) } else { scenario.folds.clone() };
    let folds = folds.ok_or("the scenario has no cv.arff; add one, or pass --families")?;
    println!("{name}: {} instances, {} solvers, {} features", instances.len(), solvers.len(), features.len());
    println!("Means over {seeds} seeds. Features are paid for where a strategy uses them.\n");

    let by_seed = (0..seeds).map(|seed| cross_validate(runs, &folds, strategies, seed));
    let by_seed = by_seed.collect::<Result<Vec<_>, _>>()?;
    println!("| Strategy | Solved | PAR10 | Gap closed, % | ± over seeds | ± over instances |");
    println!("|---|--:|--:|--:|--:|--:|");
    let best = runs.single_best();
    print_row("oracle", &[Score::oracle(runs)], runs);
    print_row(&format!("single best ({})", solvers[best]), &[Score::single_best(runs)], runs);
    let after_features = Score::new(runs, |record| Some(record.feature_cost + record.times[best]?));
    print_row("single best, after paying for features", &[after_features], runs);
    for (place, strategy) in strategies.iter().enumerate() {
        let repeats: Vec<_> = by_seed.iter().map(|scores| scores[place].clone()).collect();
        print_row(&strategy.to_string(), &repeats, runs);
    }
    println!("\n± is one standard error.");
    print_training(runs, strategies)
}

fn print_row(name: &str, repeats: &[Score], runs: &Runs) {
    let solved = Estimate::of(repeats.iter().map(|score| score.solved() as f64)).mean;
    let par10 = Estimate::of(repeats.iter().map(Score::par10)).mean;
    let each = repeats.chunks(1).filter_map(|score| Score::gap_closed(score, runs));
    let over_seeds = Estimate::of(each.map(|gap| gap.mean)).error;
    let [gap, over_instances] = Score::gap_closed(repeats, runs).map_or([f64::NAN; 2], |gap| [gap.mean, gap.error]);
    let percent = |share: f64| if share.is_nan() { "-".into() } else { format!("{:.1}", 100.0 * share) };
    println!("| {name} | {solved:.1} | {par10:.0} | {} |", [gap, over_seeds, over_instances].map(percent).join(" | "));
}

fn print_training(runs: &Runs, strategies: &[Strategy]) -> Result<(), Box<dyn Error>> {
    let started = Instant::now();
    let model = Model::train(runs)?;
    let training = started.elapsed();
    runs.records().iter().for_each(|record| drop(model.schedule(&record.features)));
    let scheduling = (started.elapsed() - training) / runs.records().len() as u32;
    println!("The default trains on all instances in {training:.2?}, and makes a schedule in {scheduling:.1?}.");

    let predicts = |strategy: &&Strategy| matches!(strategy, Strategy::Paper(..)) && strategy.uses_features();
    if let Some(&strategy) = strategies.iter().find(predicts) {
        let started = Instant::now();
        let mut chosen: BTreeMap<Learner, usize> = BTreeMap::new();
        for (_, success, time) in Model::train_with(runs, strategy, 0)?.learners() {
            [success, time].into_iter().for_each(|learner| *chosen.entry(learner).or_default() += 1);
        }
        println!("The paper's models train in {:.2?}. Cross-validation chose {chosen:?}.", started.elapsed());
    }
    Ok(())
}
