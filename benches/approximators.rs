//! How long each approximator takes to build a library from 100 calls to a solver that takes no time.
//!
//! `cargo bench --features svm --bench approximators [FILTER]`. It fails if a build misses its limit.

use planlib::{
    Approximator, Builder, Domain,
    approx::{self, Adaptive},
    domains::{
        knapsack::{Experiment, Knapsack},
        tsp::{Area, Metric, Town, Tsp, TspError},
    },
};
use std::{collections::HashMap, error::Error, fmt::Debug, io::Write, sync::Mutex, time::Instant};

const CALLS: usize = 100;
const RUNS: usize = 3;

fn approximators() -> Vec<Box<dyn Approximator>> {
    let mut all = approx::from_thesis();
    all.push(Box::new(Adaptive::default()));
    all
}

/// The same 100 cities and one new one, on a grid of any side.
fn tour(side: i64) -> Result<Tsp, TspError> {
    let cities: Vec<_> =
        Town::random(100, 1)?.cities().iter().map(|city| city.map(|at| at * side as f64 / 100.0)).collect();
    Tsp::new(Town::new(cities, Metric::Euclidean)?).with_area(Area::Grid { x: 0..=side - 1, y: 0..=side - 1 })
}

struct Table {
    filter: String,
    over_limit: Vec<String>,
}

impl Table {
    /// Prints the median seconds of each approximator on one domain.
    fn row<D: Domain<Instance: Debug>>(
        &mut self,
        name: &str,
        limit_seconds: Option<f64>,
        domain: &D,
        solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync,
    ) -> Result<(), Box<dyn Error>> {
        if !name.contains(&self.filter) {
            return Ok(());
        }
        // Builds repeat exactly, so after the first one the solver is a look-up.
        let solved = Mutex::new(HashMap::new());
        let free_solver = |instance: &D::Instance| {
            solved.lock().unwrap().entry(format!("{instance:?}")).or_insert_with(|| solve(instance)).clone()
        };
        print!("{name:32}");
        for approximator in approximators() {
            if approximator.name() == "Sbe" && domain.space().axes().len() != 2 {
                print!("{:>9}", "-");
                continue;
            }
            let mut times = Vec::new();
            for _ in 0..=RUNS {
                let started = Instant::now();
                Builder::new(domain, free_solver).approximator(&approximator).solver_calls(CALLS).build()?;
                times.push(started.elapsed().as_secs_f64());
            }
            times[1..].sort_by(f64::total_cmp);
            let median = times[1 + RUNS / 2];
            print!("{median:9.3}");
            std::io::stdout().flush()?;
            if limit_seconds.is_some_and(|limit| median > limit) {
                self.over_limit.push(format!("{} on {name}", approximator.name()));
            }
        }
        println!("{:>9}", limit_seconds.map_or("-".into(), |limit| limit.to_string()));
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut table = Table { filter, over_limit: Vec::new() };
    print!("{:32}", "seconds");
    approximators().iter().for_each(|approximator| print!("{:>9}", approximator.name()));
    println!("{:>9}", "limit");

    for (side, limit) in [(100, Some(1.0)), (300, None), (900, Some(30.0))] {
        let tsp = tour(side)?;
        table.row(&format!("tour, {side} x {side}"), limit, &tsp, |cities| tsp.solve(cities))?;
    }
    let knapsacks = [
        ("knapsack, 100 x 100", 1.0, Experiment::WholeMap),
        ("knapsack, 810,000 on 8 axes", 30.0, Experiment::EightAxesWide),
    ];
    for (name, limit, experiment) in knapsacks {
        let knapsack = Knapsack::thesis(experiment);
        table.row(name, Some(limit), &knapsack, |items| knapsack.solve(items))?;
    }
    if table.over_limit.is_empty() {
        Ok(())
    } else {
        Err(format!("over the limit: {}", table.over_limit.join("; ")).into())
    }
}
