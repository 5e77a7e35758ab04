//! From a file to a blob. Both interfaces do the same work: read, build, and encode.

use planlib::{
    Approximator, Builder, Domain, approx,
    domains::{
        elevators::{Building, Elevators},
        grid::{Grid, Map},
        knapsack::{Knapsack, Stock},
        tsp::{Town, Tsp},
    },
};
use std::{fs, path::Path};

use crate::{
    inputs,
    table::{Job, Table},
};

const CALLS: usize = 30;
const REGIONS: usize = 3000;

fn blob<D: Domain>(builder: Builder<'_, D>) -> Vec<u8> {
    builder.build().unwrap().library.to_bytes().unwrap()
}

fn limited<'a, D: Domain>(domain: &'a D, solve: fn(&D, &D::Instance) -> Option<D::Plan>) -> Builder<'a, D> {
    Builder::new(domain, move |instance| solve(domain, instance)).solver_calls(CALLS).max_regions(REGIONS)
}

/// `flags` starts with the domain, and its own limits win over the usual ones.
fn arguments(flags: &str) -> String {
    let limits = [("--calls", CALLS), ("--max-regions", REGIONS)].into_iter().filter(|(flag, _)| !flags.contains(flag));
    limits.fold(format!("build {flags} problem -o out"), |all, (flag, value)| format!("{all} {flag} {value}"))
}

/// Times a build through both interfaces. Each closure takes the size.
fn both(
    table: &Table,
    job: Job<'_>,
    text: impl Fn(usize) -> String,
    flags: impl Fn(usize) -> String,
    build: impl Fn(&Path, usize) -> Vec<u8> + Copy,
) {
    table.library(job, |size| {
        let file = table.file("problem", text(size));
        move || build(&file, size)
    });
    table.command(job, |size| {
        table.file("problem", text(size));
        arguments(&flags(size))
    });
}

fn tsp(file: &Path) -> Tsp {
    Tsp::new(Town::read_tsplib(file).unwrap())
}

pub fn domains(table: &Table) {
    both(
        table,
        Job("build tours", 35, "cities"),
        inputs::tsplib,
        |_| "tsp".into(),
        |file, _| blob(limited(&tsp(file), Tsp::solve)),
    );
    both(
        table,
        Job("build packings", 150, "items"),
        inputs::pisinger,
        |_| "knapsack".into(),
        |file, _| blob(limited(&Knapsack::new(Stock::read_pisinger(file).unwrap()), Knapsack::solve)),
    );
    both(
        table,
        Job("build schedules", 3, "passengers"),
        inputs::pddl,
        |_| "elevators".into(),
        |file, _| blob(limited(&Elevators::new(Building::read_pddl(file).unwrap()), Elevators::solve)),
    );
    let end = |cells: usize| cells.isqrt() as u16 - 1;
    let trip = |cells| format!("grid --start 0,0 --goal {0},{0}", end(cells));
    both(table, Job("build paths", 1600, "map cells"), inputs::movingai, trip, |file, cells| {
        blob(limited(&Grid::new(Map::read(file).unwrap(), [0, 0], [end(cells); 2]).unwrap(), Grid::solve))
    });
}

/// Times a build of a town of 24 cities, with a setting that grows.
fn in_town(
    table: &Table,
    job: Job<'_>,
    flags: impl Fn(usize) -> String,
    set: impl Fn(Builder<'_, Tsp>, usize) -> Builder<'_, Tsp>,
) {
    let flags = |size| format!("tsp {}", flags(size));
    both(table, job, |_| inputs::tsplib(24), flags, |file, size| blob(set(limited(&tsp(file), Tsp::solve), size)));
}

pub fn settings(table: &Table) {
    let town = |_| inputs::tsplib(24);
    both(
        table,
        Job("build on 4 axes", 2500, "regions"),
        town,
        |n| format!("tsp --new-cities 2 --max-regions {n}"),
        |file, n| blob(limited(&tsp(file).with_new_cities(2).unwrap(), Tsp::solve).max_regions(n)),
    );
    both(
        table,
        Job("build on many axes", 1, "new city"),
        town,
        |n| format!("tsp --new-cities {n}"),
        |file, n| blob(limited(&tsp(file).with_new_cities(n).unwrap(), Tsp::solve)),
    );
    in_town(
        table,
        Job("build with an audit", 60, "audit calls"),
        |n| format!("--audit {n} --calls {}", CALLS + n),
        |it, n| it.audit(n).solver_calls(CALLS + n),
    );

    let space = Tsp::new(Town::parse_tsplib(&inputs::tsplib(24)).unwrap()).space();
    let recorded = |count| {
        table.file("seen", inputs::instances(&space, count));
        "--recorded seen".into()
    };
    in_town(table, Job("build with recorded instances", 2000, "instances"), recorded, |it, n| {
        it.recorded(inputs::points(&space, n))
    });

    for (name, is_kept) in [("build with a new journal", false), ("build again from a journal", true)] {
        let (job, journal) = (Job(name, 100, "calls"), &table.path("journal"));
        let flags = |calls| arguments(&format!("tsp --approximator sss --journal journal --calls {calls}"));
        let prepare = |calls| {
            let file = table.file("problem", inputs::tsplib(24));
            table.run(&flags(calls));
            move || (is_kept || fs::remove_file(journal).is_ok()).then(|| file.clone()).unwrap()
        };
        table.library(job, |calls| {
            let file = prepare(calls);
            move || {
                blob(
                    limited(&tsp(&file()), Tsp::solve)
                        .approximator(approx::Sss::default())
                        .journal(journal)
                        .solver_calls(calls),
                )
            }
        });
        table.row(job, "command", |calls| {
            let file = prepare(calls);
            move || (file(), table.run(&flags(calls)))
        });
    }
}

pub fn approximators(table: &Table) {
    fn time<A: Approximator + Default + 'static>(table: &Table, flag: &str) {
        let name = format!("build with `{}`", A::default().name());
        in_town(
            table,
            Job(&name, CALLS, "calls"),
            |calls| format!("--approximator {flag} --calls {calls}"),
            |it, calls| it.approximator(A::default()).solver_calls(calls),
        );
    }
    time::<approx::Adaptive>(table, "adaptive");
    time::<approx::Sss>(table, "sss");
    time::<approx::Sc>(table, "sc");
    time::<approx::ScBias>(table, "sc-bias");
    time::<approx::ScActive>(table, "sc-active");
    time::<approx::Sbe>(table, "sbe");
    time::<approx::Svm>(table, "svm");
    time::<approx::SvmSbe>(table, "svm-sbe");
}
