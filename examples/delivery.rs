//! A van has a tour, and a new stop may be called in from anywhere in town. This builds a plan library, saves
//! it, loads it, and compares its answers with planning on the spot.
//!
//! ```sh
//! cargo run --release --example delivery [TSPLIB_FILE]
//! ```

mod support;

use planlib::{
    Builder, Domain, PlanLibrary,
    analysis::{Measured, Reference, Survey},
    domains::tsp::{NewCities, Tour, Town, Tsp},
};
use std::{
    error::Error,
    fs,
    io::{self, Write, stdout},
    process::ExitCode,
    time::Instant,
};

const USAGE: &str = "usage: delivery [TSPLIB_FILE]";
const BUILT_IN_CITIES: usize = 100;
const SOLVER_CALLS: usize = 200;
const NEW_STOPS: usize = 1000;
const STOPS_SHOWN: usize = 3;

fn main() -> ExitCode {
    support::exit_code(run())
}

fn run() -> Result<(), Box<dyn Error>> {
    let out = &mut stdout();
    let town = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => Town::random(BUILT_IN_CITIES, 1)?,
        [flag] if flag == "-h" || flag == "--help" => return Ok(writeln!(out, "{USAGE}")?),
        [path] => Town::read_tsplib(path)?,
        _ => return Err(USAGE.into()),
    };
    let tsp = Tsp::new(town);
    writeln!(out, "A tour of {} cities, {:.0} long.\n", tsp.town().cities().len(), tsp.old_tour_length())?;

    // Offline: call the solver a few times, and save what was learnt.
    let builder = Builder::new(&tsp, |stop| tsp.solve(stop)).solver_calls(SOLVER_CALLS).seed(1);
    let built = builder.on_progress(support::progress_bar()).build()?;
    writeln!(out, "{}\n", built.report)?;
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, built.library.to_bytes()?)?;

    // In the van: load the file, and look each new stop up.
    let bytes = fs::read(&file)?;
    file.close()?;
    let started = Instant::now();
    let library = PlanLibrary::<Tour>::load(&bytes, tsp.world(), &tsp.space())?;
    writeln!(out, "Saved {} bytes, and loaded them in {:.2?}.\n", bytes.len(), started.elapsed())?;

    // To judge it: solve other stops afresh, and give each the shortest of all those tours and the library's.
    let survey = Survey::new(&tsp, |stop| tsp.solve(stop)).max_points(NEW_STOPS);
    let reference = survey.run()?.smoothed_with(library.plans().to_vec())?;
    for stop in reference.points().take(STOPS_SHOWN).map(|point| tsp.instance(point)) {
        writeln!(out, "{}", directions(library.lookup(&stop)?, &stop))?;
    }
    Ok(compare(out, &reference, &tsp, &library)?)
}

fn directions(tour: &Tour, stop: &NewCities) -> String {
    let (order, [x, y]) = (tour.order(), stop.places()[0]);
    // The new stop has the last number. Cities are shown counted from 1, as in a TSPLIB file.
    let at = order.iter().take_while(|&&city| usize::from(city) != order.len() - 1).count();
    let [before, after] = [at + order.len() - 1, at + 1].map(|place| order[place % order.len()] + 1);
    format!("A stop at ({x:.1}, {y:.1}) goes between cities {before} and {after}.")
}

fn compare(
    out: &mut impl Write,
    reference: &Reference<'_, Tsp>,
    tsp: &Tsp,
    library: &PlanLibrary<Tour>,
) -> io::Result<()> {
    let methods = [
        ("lookup", reference.measure_library(library)),
        ("lookup_best", reference.measure_lookup_best(library)),
        ("cheapest insertion", reference.measure(|stop| tsp.cheapest_insertion(stop))),
        ("nearest-city insertion", reference.measure(|stop| tsp.nearest_insertion(stop))),
        ("solving afresh", reference.measure_solver()),
    ];
    writeln!(out, "\n{NEW_STOPS} new stops. Loss is the extra length over the shortest tour known for each.\n")?;
    writeln!(out, "{:<24}{:>10}{:>12}{:>9}{:>16}", "", "mean loss", "worst loss", "misses", "time an answer")?;
    for (name, Measured { loss, seconds_each, .. }) in methods {
        let (mean, worst) = (100.0 * loss.mean, 100.0 * loss.worst);
        writeln!(out, "{name:<24}{mean:>9.3}%{worst:>11.3}%{:>9}{:>13.0} ns", loss.misses, seconds_each * 1e9)?;
    }
    Ok(())
}
