//! Compares every approximator at equal solver calls, on a tour and on a knapsack, beside keeping the old plan and
//! repairing online.
//!
//! ```sh
//! cargo run --release --features svm --example compare
//! ```

use planlib::{
    Domain,
    analysis::{Comparison, Reference, Survey},
    approx::{self, Adaptive},
    domains::{
        knapsack::{Experiment, Knapsack},
        tsp::Tsp,
    },
};
use std::{
    error::Error,
    io::{Write, stdout},
};

const SOLVER_CALLS: [usize; 2] = [20, 100];
const SEEDS: u64 = 5;
const CITIES: usize = 100;
const TOURS_MEASURED: usize = 2000;

fn main() -> Result<(), Box<dyn Error>> {
    let out = &mut stdout();

    writeln!(out, "A tour of {CITIES} cities, and a new one anywhere on a 100 x 100 grid.")?;
    let tsp = Tsp::random(CITIES, 1)?;
    let reference = Survey::new(&tsp, |city| tsp.solve(city)).max_points(TOURS_MEASURED).run()?;
    let tour_for_the_centre = tsp.solve(&tsp.instance(&[50.0, 50.0])).ok_or("no tour through the centre")?;
    let results = every_approximator(&reference)
        .old_plan(tour_for_the_centre)
        .online("nearest-city insertion", |city| tsp.nearest_insertion(city))
        .online("cheapest insertion", |city| tsp.cheapest_insertion(city))
        .run()?;
    writeln!(out, "{}\n\n{results}\n", reference.solver_check())?;

    writeln!(out, "A knapsack of 21 items, and two new ones of weight 14 to 24 and value 30 to 40.")?;
    let knapsack = Knapsack::thesis(Experiment::FourAxes);
    let reference = Survey::new(&knapsack, |items| knapsack.solve(items)).max_points(20_000).run()?;
    let results = every_approximator(&reference)
        .old_plan(knapsack.old_packing().clone())
        .online("greedy packing", |items| knapsack.greedy(items))
        .online("local repair", |items| knapsack.repair(knapsack.old_packing(), items))
        .run()?;
    Ok(writeln!(out, "{}\n\n{results}", reference.solver_check())?)
}

fn every_approximator<'a, D: Domain>(reference: &'a Reference<'a, D>) -> Comparison<'a, D> {
    (approx::from_thesis().into_iter().fold(Comparison::new(reference), Comparison::approximator))
        .cost_alone(Adaptive::default())
        .approximator(Adaptive::default())
        .solver_calls(SOLVER_CALLS)
        .seeds(0..SEEDS)
}
