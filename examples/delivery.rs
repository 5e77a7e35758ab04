//! A van has a tour, and a new stop may be called in from anywhere in town. This builds a plan library, saves
//! it, loads it, and compares its answers with planning on the spot.
//!
//! ```sh
//! cargo run --release --example delivery [TSPLIB_FILE]
//! ```

use planlib::{
    Builder, Domain, PlanLibrary,
    domains::tsp::{NewCities, Tour, Town, Tsp},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{
    borrow::Borrow,
    error::Error,
    fs,
    hint::black_box,
    io::{Write, stdout},
    process::ExitCode,
    time::{Duration, Instant},
};

const USAGE: &str = "usage: delivery [TSPLIB_FILE]";
const BUILT_IN_CITIES: usize = 100;
const SOLVER_CALLS: usize = 200;
const NEW_STOPS: usize = 500;
const STOPS_SHOWN: usize = 3;
const TIMING_SPAN: Duration = Duration::from_millis(100);

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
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
    let built = Builder::new(&tsp, |stop| tsp.solve(stop)).solver_calls(SOLVER_CALLS).seed(1).build()?;
    writeln!(out, "{}\n", built.report)?;
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, built.library.to_bytes()?)?;

    // In the van: load the file, and look each new stop up.
    let bytes = fs::read(&file)?;
    file.close()?;
    let started = Instant::now();
    let library = PlanLibrary::<Tour>::from_bytes(&bytes, tsp.world(), &tsp.space().names())?;
    writeln!(out, "Saved {} bytes, and loaded them in {:.2?}.\n", bytes.len(), started.elapsed())?;

    let stops = random_stops(&tsp);
    for stop in &stops[..STOPS_SHOWN] {
        writeln!(out, "{}", directions(library.lookup(stop)?, stop))?;
    }
    compare(out, &tsp, &library, &stops)
}

fn random_stops(tsp: &Tsp) -> Vec<NewCities> {
    let (space, mut rng) = (tsp.space(), ChaCha8Rng::seed_from_u64(2));
    let mut point = || space.axes().iter().map(|axis| axis.at_fraction(rng.random())).collect::<Vec<_>>();
    (0..NEW_STOPS).map(|_| tsp.instance(&point())).collect()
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
    tsp: &Tsp,
    library: &PlanLibrary<Tour>,
    stops: &[NewCities],
) -> Result<(), Box<dyn Error>> {
    let methods = [
        ("lookup", measure(tsp, stops, |stop| library.lookup(stop).ok())?),
        ("lookup_best", measure(tsp, stops, |stop| library.lookup_best(stop, |tour| tsp.cost(tour, stop)).ok())?),
        ("cheapest insertion", measure(tsp, stops, |stop| tsp.cheapest_insertion(stop))?),
        ("nearest-city insertion", measure(tsp, stops, |stop| tsp.nearest_insertion(stop))?),
        ("solving afresh", measure(tsp, stops, |stop| tsp.solve(stop))?),
    ];
    let shortest_at = |stop| methods.iter().map(|(_, answers)| answers.lengths[stop]).fold(f64::INFINITY, f64::min);
    let shortest: Vec<f64> = (0..stops.len()).map(shortest_at).collect();
    let share = |extra: f64, of: f64| if extra == 0.0 { 0.0 } else { 100.0 * extra / of };

    writeln!(
        out,
        "\n{} new stops. Loss is the extra length over the shortest tour that any method found.\n",
        stops.len()
    )?;
    writeln!(out, "{:<24}{:>10}{:>12}{:>16}", "", "mean loss", "worst loss", "time an answer")?;
    for (name, Answers { lengths, seconds_each }) in &methods {
        let extras = lengths.iter().zip(&shortest).map(|(length, &shortest)| (length - shortest, shortest));
        let mean = share(extras.clone().map(|(extra, _)| extra).sum(), shortest.iter().sum());
        let worst = extras.map(|(extra, shortest)| share(extra, shortest)).fold(0.0, f64::max);
        writeln!(out, "{name:<24}{mean:>9.3}%{worst:>11.3}%{:>13.1} ns", seconds_each * 1e9)?;
    }
    Ok(())
}

struct Answers {
    lengths: Vec<f64>,
    seconds_each: f64,
}

/// One answer is too quick for the clock, so this times whole passes over the stops.
fn measure<T: Borrow<Tour>>(
    tsp: &Tsp,
    stops: &[NewCities],
    answer: impl Fn(&NewCities) -> Option<T>,
) -> Result<Answers, &'static str> {
    let started = Instant::now();
    let tours: Vec<_> = stops.iter().map(&answer).collect();
    let mut passes = 1;
    while started.elapsed() < TIMING_SPAN {
        stops.iter().for_each(|stop| drop(black_box(answer(black_box(stop)))));
        passes += 1;
    }
    let seconds_each = started.elapsed().as_secs_f64() / (passes * stops.len()) as f64;
    let lengths = tours.into_iter().zip(stops).map(|(tour, stop)| tsp.cost(tour?.borrow(), stop));
    Ok(Answers { lengths: lengths.collect::<Option<_>>().ok_or("a new stop got no tour")?, seconds_each })
}
