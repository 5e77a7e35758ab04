//! The experiments of Holder 2016, chapter 4, on tours and knapsacks.
//!
//! ```sh
//! cargo bench --features svm --bench thesis [-- tours|knapsacks]
//! ```

#[path = "support/report.rs"]
mod report;

use planlib::{
    Domain,
    analysis::{Comparison, Estimate, Reference, Results, Row, Survey},
    approx::{self, Sc, ScActive, ScBias, SvmSbe, Vote},
    domains::{
        knapsack::{Experiment, Knapsack},
        tsp::Tsp,
    },
};

use report::{Outcome, print_header, print_line, run_parts, with_error};

const TOWNS: u64 = 3;
/// Sample rates of 0.0001 to 0.01 on 10,000 points.
const TOUR_CALLS: [usize; 5] = [1, 10, 20, 50, 100];
const KNAPSACKS_MEASURED: usize = 20_000;

fn main() -> Outcome {
    run_parts(&[("tours", tours), ("knapsacks", knapsacks)])
}

fn comparison<'a, D: Domain>(reference: &'a Reference<'a, D>) -> Comparison<'a, D> {
    approx::from_thesis().into_iter().fold(Comparison::new(reference), Comparison::approximator)
}

fn tours() -> Outcome {
    for (cities, seeds_a_town) in [(5, 3), (10, 3), (20, 3), (50, 3), (100, 5)] {
        let towns = (0..TOWNS).map(|town| tour_results(cities, town, seeds_a_town)).collect::<Outcome<Vec<_>>>()?;
        println!("\n## {cities} cities: {TOWNS} towns, {seeds_a_town} seeds each, loss in %\n");
        print_losses(&towns, &TOUR_CALLS, |row| with_error(row.loss()));
    }
    Ok(())
}

fn tour_results(cities: usize, town: u64, seeds: u64) -> Outcome<Results> {
    let tsp = Tsp::random(cities, town)?;
    let reference = Survey::new(&tsp, |city| tsp.solve(city)).run()?;
    let mut comparison = comparison(&reference).replay();
    if cities == 100 {
        println!("\nTown {town}: {} plans. {}", reference.plans_smoothed(), reference.solver_check());
        comparison = comparison
            .approximator_as("Sc, plain votes", Sc::default().vote(Vote::Plain))
            .approximator_as("Sc, 1/d votes", Sc::default().vote(Vote::InverseDistance))
            .approximator_as("ScBias, bias 3", ScBias::default().bias(3.0))
            .approximator_as("ScActive, alpha 0.5, landslide 2", ScActive::default().alpha(0.5).landslide(2.0))
            .approximator_as("SvmSbe, alpha 0.5", SvmSbe::default().alpha(0.5));
    }
    let comparison = comparison
        .old_plan(tsp.solve(&tsp.instance(&[50.0, 50.0])).ok_or("no tour through the centre")?)
        .online("nearest-city insertion", |city| tsp.nearest_insertion(city))
        .online("cheapest insertion", |city| tsp.cheapest_insertion(city));
    Ok(comparison.solver_calls(TOUR_CALLS).seeds(town * seeds..(town + 1) * seeds).run()?)
}

fn knapsacks() -> Outcome {
    let experiments: [(Experiment, &[f64], u64); 6] = [
        (Experiment::WholeMap, &[0.001, 0.002, 0.005, 0.01], 10),
        (Experiment::TwoAxes, &[0.001, 0.01, 0.05, 0.1], 30),
        (Experiment::FourAxes, &[0.0001, 0.001, 0.004, 0.006], 10),
        (Experiment::FourAxesWide, &[0.0001], 5),
        (Experiment::EightAxes, &[0.0001], 5),
        (Experiment::EightAxesWide, &[0.0001], 5),
    ];
    for (experiment, rates, seeds) in experiments {
        let knapsack = Knapsack::thesis(experiment);
        let reference = Survey::new(&knapsack, |items| knapsack.solve(items)).max_points(KNAPSACKS_MEASURED).run()?;
        let points = knapsack.space().cell_count();
        let budgets: Vec<_> = rates.iter().map(|rate| (rate * points).round().max(1.0) as usize).collect();
        let comparison = comparison(&reference)
            .old_plan(knapsack.old_packing().clone())
            .online("greedy packing", |items| knapsack.greedy(items))
            .online("local repair", |items| knapsack.repair(knapsack.old_packing(), items));
        let results = comparison.solver_calls(budgets.clone()).seeds(0..seeds).run()?;
        println!("\n## {experiment:?}: {points} points, {} plans, rates {rates:?}", reference.plans_smoothed());
        println!("\n{seeds} seeds. Loss in % as compiled / as the thesis counts it\n");
        print_losses(&[results], &budgets, |row| [row.loss(), row.thesis_loss()].map(with_error).join(" / "));
    }
    Ok(())
}

/// A line for each approximator and a column for each budget, over all the problems' runs together.
fn print_losses(problems: &[Results], budgets: &[usize], cell: impl Fn(&Row) -> String) {
    let first = &problems[0];
    print_header("Solver calls", budgets);
    for name in first.rows.iter().filter(|row| row.budget == budgets[0]).map(|row| &row.name) {
        let pooled = |&budget: &usize| {
            let rows = problems.iter().filter_map(|results| results.row(name, budget).cloned());
            rows.reduce(|mut all, row| {
                all.runs.extend(row.runs);
                all
            })
        };
        print_line(name, budgets.iter().filter_map(pooled).map(|row| cell(&row)));
    }
    println!();
    for (place, baseline) in first.baselines.iter().enumerate() {
        let loss = Estimate::of(problems.iter().map(|results| results.baselines[place].loss.mean));
        println!("- {}: {}, in {:.0} ns", baseline.name, with_error(loss), 1e9 * baseline.seconds_each);
    }
    println!("- the solver: {:.0} ns", 1e9 * first.solver.seconds_each);
    first.skipped.iter().for_each(|skip| println!("- skipped {}: {}", skip.name, skip.reason));
}
