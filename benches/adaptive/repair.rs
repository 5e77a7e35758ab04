//! `Adaptive` with `repair` on tours, against `Sss` and cheapest insertion. A star marks a problem that no setting was
//! tuned on.

use planlib::{
    Approximator,
    analysis::{Comparison, Row, Survey, loss_ratio},
    approx::{Adaptive, Sss},
    domains::tsp::Tsp,
};

use crate::{
    Outcome, per_seed, problems,
    report::{print_header, print_line, with_error},
    seeds,
};

const COLUMNS: [&str; 5] = ["Loss, %", "Cheapest insertion, %", "Ratio", "Repair calls", "Build, s"];

pub fn one_city() -> Outcome {
    println!("\n## One new city, 20 calls\n");
    print_header("Town", COLUMNS.into_iter().chain(["Sss, %", "Ratio"]));
    measure("100 cities", &Tsp::random(100, 1)?, 20, 10_000)?;
    measure("100 other cities *", &Tsp::random(100, 77)?, 20, 10_000)?;
    measure("kroA100 *", &problems::tsplib("kroA100")?, 20, 4000)
}

pub fn two_cities() -> Outcome {
    println!("\n## Two new cities, 200 calls, 65,536 regions\n");
    print_header("Town", COLUMNS);
    let two_among = |cities, town| Tsp::random(cities, town)?.with_new_cities(2);
    measure("20 cities", &two_among(20, 1)?, 200, 4000)?;
    measure("20 other cities *", &two_among(20, 77)?, 200, 4000)?;
    let peak = peak_memory();
    measure("100 cities", &two_among(100, 1)?, 200, 4000)?;
    measure("100 other cities *", &two_among(100, 77)?, 200, 4000)?;
    println!("\nPeak memory: {peak} with 20 cities, {} with 100", peak_memory());
    Ok(())
}

fn measure(name: &str, tsp: &Tsp, calls: usize, points: usize) -> Outcome {
    let reference = Survey::new(tsp, |cities| tsp.solve(cities)).max_points(points).run()?;
    let compare = |approximator: &dyn Approximator| -> Outcome<Row> {
        let comparison = Comparison::new(&reference).approximator(approximator).replay();
        Ok(comparison.solver_calls([calls]).seeds(seeds()).run()?.rows.remove(0))
    };
    let (ours, seconds) = per_seed(|| compare(&Adaptive::default()))?;
    let beside = |loss: f64| [format!("{:.3}", 100.0 * loss), format!("{:.3}", loss_ratio(ours.loss().mean, loss))];
    let mut cells = vec![with_error(ours.loss())];
    cells.extend(beside(reference.measure(|cities| tsp.cheapest_insertion(cities)).loss.mean));
    cells.extend([format!("{:.0}", ours.repair_calls().mean), format!("{seconds:.1}")]);
    if tsp.new_city_count() == 1 {
        cells.extend(beside(compare(&Sss::default())?.loss().mean));
    }
    print_line(name, cells);
    Ok(())
}

/// The most that this process has held, where the system tells.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().into()
}
