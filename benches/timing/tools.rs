//! The features that only the library has.

use planlib::{
    analysis::{Comparison, LossPlot, Survey},
    approx::Sss,
    diversity::Retrieval,
    domains::{
        ParseError,
        elevators::Building,
        grid::{Map, Scenario},
        knapsack::{Knapsack, Stock},
        tsp::{Town, Tsp},
    },
    portfolio::{self, Model},
    rand::RngExt,
    testkit,
};
use std::array;

use crate::{
    inputs,
    table::{Job, Table},
};

pub fn readers(table: &Table) {
    fn time<T>(table: &Table, job: Job<'_>, text: fn(usize) -> String, parse: fn(&str) -> Result<T, ParseError>) {
        table.library(job, |size| {
            let text = text(size);
            move || parse(&text).unwrap()
        });
    }
    time(table, Job("read TSPLIB", 6000, "cities"), inputs::tsplib, Town::parse_tsplib);
    time(table, Job("read a knapsack", 6000, "items"), inputs::pisinger, Stock::parse_pisinger);
    time(table, Job("read PDDL", 12, "passengers"), inputs::pddl, Building::parse_pddl);
    time(table, Job("read a map", 400_000, "map cells"), inputs::movingai, Map::parse);
    time(table, Job("read a scenario", 5000, "trips"), inputs::scenario, Scenario::parse);
}

pub fn checks(table: &Table) {
    table.library(Job("check_domain", 15, "cities"), |cities| {
        move || testkit::check_domain(|| Tsp::random(cities, 9).unwrap(), Tsp::solve).unwrap()
    });
    table.library(Job("survey, compare and draw the loss", 1000, "points"), |points| {
        let knapsack = Knapsack::new(Stock::parse_pisinger(&inputs::pisinger(50)).unwrap());
        move || {
            let reference = Survey::new(&knapsack, |items| knapsack.solve(items)).max_points(points).run().unwrap();
            let comparison =
                Comparison::new(&reference).approximator(Sss::default()).solver_calls([10, 30]).seeds(0..2);
            LossPlot::new(&comparison.run().unwrap()).to_svg().unwrap()
        }
    });
    table.library(Job("diverse retrieval of 8", 10_000, "cases"), |count| {
        let rng = &mut inputs::rng();
        let cases: Vec<[f64; 2]> = (0..count).map(|_| rng.random()).collect();
        move || Retrieval::new(&cases, |case| case[0], 1).bounded_greedy(8, 0.5, |a, b| 1.0 - (a[1] - b[1]).abs()).len()
    });
    #[cfg(unix)]
    table.library(Job("run an outside solver", 20, "calls"), |calls| {
        let solver = planlib::CommandSolver::new("true", |(), _| Ok(()), |(), _| Ok::<_, String>(Some(())));
        move || (0..calls).for_each(|_| assert_eq!(solver.run(&(), &planlib::Call::default()), Ok(Some(()))))
    });
}

pub fn portfolio(table: &Table) {
    let reader = |instances| {
        for (name, text) in inputs::aslib(instances) {
            table.file(name, text);
        }
        || portfolio::Scenario::read(table.path("")).unwrap().runs
    };
    table.library(Job("read ASlib", 1000, "instances"), reader);
    table.library(Job("train a portfolio", 200, "instances"), |instances| {
        let runs = reader(instances)();
        move || Model::train(&runs).unwrap()
    });
    table.library(Job("100 portfolio schedules", 200, "instances learnt"), |instances| {
        let (model, mut rng) = (Model::train(&reader(instances)()).unwrap(), inputs::rng());
        move || array::from_fn::<_, 100, _>(|_| model.schedule(&rng.random::<[f64; 10]>()))
    });
}
