//! Routing libraries beside the usual ways of routing, built from earlier traffic and tested on later.
//!
//! ```sh
//! PLANLIB_DATA=FOLDER cargo bench --features network --bench router -- [abilene] [pod] [germany50] [ta2]
//! ```
//!
//! Abilene is tested on every seventh matrix, or on all with `PLANLIB_BENCH_STRIDE=1`. The last two take minutes.

#[path = "../examples/router/replay.rs"]
mod replay;
#[path = "support/report.rs"]
mod report;
#[path = "../examples/router/synthetic.rs"]
mod synthetic;

use planlib::{
    Builder, PlanLibrary, Report,
    domains::network::{Matrix, Network, Routing},
};
use std::{env, path::PathBuf, time::Duration};

use replay::{Change, Scores};
use report::Outcome;

const CALLS_PER_FAILURE: usize = 10;

fn main() -> Outcome {
    report::run_parts(&[
        ("abilene", abilene),
        ("pod", pod),
        ("germany50", || backbone("germany50")),
        ("ta2", || backbone("ta2")),
    ])
}

fn file(name: &str) -> Outcome<PathBuf> {
    Ok(PathBuf::from(env::var_os("PLANLIB_DATA").ok_or("set PLANLIB_DATA to the data folder")?)
        .join("traffic")
        .join(name))
}

fn read(name: &str, periods: [&str; 2]) -> Outcome<(Network, [Vec<Matrix>; 2])> {
    let network = Network::read_sndlib(file(&format!("{name}.txt"))?)?;
    let rows = |period| Outcome::Ok(network.read_matrices(file(&format!("{name}-{period}.rows"))?)?);
    let matrices = [rows(periods[0])?, rows(periods[1])?];
    Ok((network, matrices))
}

fn single_failures(network: &Network) -> Vec<Vec<usize>> {
    (0..network.links().len()).map(|link| vec![link]).filter(|down| network.survives(down)).collect()
}

fn each_with_each(steps: impl Iterator<Item = usize>, failures: &[Vec<usize>]) -> Vec<Change> {
    steps.flat_map(|step| failures.iter().map(move |down| (step, down.clone()))).collect()
}

fn build(title: &str, network: &Network, matrices: &[Matrix], calls: usize) -> Outcome<PlanLibrary<Routing>> {
    let history = network.history(matrices)?;
    let built =
        Builder::new(network, |traffic| network.solve(traffic)).instances(&history).solver_calls(calls).build()?;
    let Report { solver_calls, plans, regions, bytes, time, .. } = built.report;
    println!("\n## {title}\n");
    println!("{solver_calls} solver calls, {plans} plans, {regions} regions, {bytes} bytes, built in {time:.1?}.");
    Ok(built.library)
}

fn compare(
    title: &str,
    network: &Network,
    matrices: [&[Matrix]; 2],
    calls: usize,
    changes: &[Change],
) -> Outcome<Scores> {
    let scores = replay::replay(network, &build(title, network, matrices[0], calls)?, matrices, changes)?;
    println!("{} instances.\n\n{scores}", changes.len());
    Ok(scores)
}

fn target(what: &str, value: f64, is_met: bool) {
    println!("- {what}: {value:.2}, {}", if is_met { "met" } else { "NOT MET" });
}

fn abilene() -> Outcome {
    let (network, [earlier, later]) = read("abilene", ["week1", "week2"])?;
    let (failures, stride) =
        (single_failures(&network), env::var("PLANLIB_BENCH_STRIDE").map_or(Ok(7), |it| it.parse())?);
    let changes = each_with_each((1..later.len()).step_by(stride), &failures);
    let Scores { program, baselines, lookup, lookup_best } =
        compare("Abilene, one link down", &network, [&earlier, &later], CALLS_PER_FAILURE * failures.len(), &changes)?;
    let least = baselines.iter().map(|baseline| baseline.loss.mean).fold(f64::INFINITY, f64::min);
    let micros = |time: Duration| 1e6 * time.as_secs_f64();
    let (share, speed) = (lookup_best.loss.mean / least, program.latency.div_duration_f64(lookup_best.latency));
    target(
        "lookup's loss, under 5% and every baseline's",
        100.0 * lookup.loss.mean,
        lookup.loss.mean < least.min(0.05),
    );
    target("lookup's microseconds, under 1", micros(lookup.latency), micros(lookup.latency) < 1.0);
    target("lookup_best's loss over the best baseline's, at most 0.5", share, share <= 0.5);
    target("lookup_best's microseconds, under 10", micros(lookup_best.latency), micros(lookup_best.latency) < 10.0);
    target("the program's time over lookup_best's, at least 500", speed, speed >= 500.0);
    Ok(())
}

fn pod() -> Outcome {
    let (network, [earlier, later]) = read("pod", ["earlier", "later"])?;
    let (steps, failures) = (1..later.len(), single_failures(&network));
    let (calls, changes) = (CALLS_PER_FAILURE * failures.len(), each_with_each(steps.clone(), &failures));
    compare("A bursty pod, one link down", &network, [&earlier, &later], calls, &changes)?;
    let (network, changes) = (network.with_failures(0)?, each_with_each(steps, &[Vec::new()]));
    for calls in [CALLS_PER_FAILURE, 100] {
        let scores = compare("A bursty pod, no link down", &network, [&earlier, &later], calls, &changes)?;
        let ratio = scores.lookup.loss.mean / scores.baselines[1].loss.mean;
        target("lookup's loss over that of the plan tuned on the history, at most 1.05", ratio, ratio <= 1.05);
    }
    Ok(())
}

/// These files have one matrix each, so the traffic is made up around it. Each later matrix meets other failures.
fn backbone(name: &str) -> Outcome {
    let path = file(&format!("{name}.txt"))?;
    let network = Network::read_sndlib(&path)?.with_failures(2)?;
    let usual = network.read_matrices(&path)?.remove(0);
    let matrices = synthetic::traffic(&network, |from, to| usual.demand(from, to) + usual.demand(to, from), 400)?;
    let (singles, links) = (single_failures(&network), network.links().len());
    let pairs = singles.iter().map(|down| vec![down[0], (7 * down[0] + 3) % links]);
    let pairs = pairs.filter(|down| down[0] != down[1] && network.survives(down)).collect();
    let title = format!("{name} with made-up traffic");
    let library = build(&title, &network, &matrices[..200], CALLS_PER_FAILURE * singles.len())?;
    for downs in [singles, pairs] {
        let changes: Vec<Change> = (1..200).step_by(200 / downs.len()).zip(downs).collect();
        let scores = replay::replay(&network, &library, matrices.split_at(200).into(), &changes)?;
        println!("\n{} instances with {} down.\n\n{scores}", changes.len(), changes[0].1.len());
    }
    Ok(())
}
