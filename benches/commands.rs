//! How well a build keeps many threads busy, and what it adds to each command. Prints its tables in Markdown.

use planlib::{
    Builder, Built, CommandSolver, approx,
    domains::tsp::{NewCities, Tour, Tsp},
};
use std::{
    convert::Infallible,
    error::Error,
    process::Command,
    thread::sleep,
    time::{Duration, Instant},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CALLS: usize = 320;
const THREADS: usize = 16;
const SLEEP: Duration = Duration::from_millis(100);
/// The ways to run a command take turns, so that a busy spell of the machine falls on them all.
const ROUNDS: usize = 3;

fn main() -> Result<()> {
    let tsp = Tsp::random(20, 1)?;
    threads(&tsp)?;
    overhead(&tsp)
}

/// The program only takes time. The plan comes from cheapest insertion, which takes next to none.
fn command<'a>(tsp: &'a Tsp, program: &str) -> CommandSolver<'a, NewCities, Tour> {
    CommandSolver::new(
        program,
        |stop: &NewCities, input| input.file("problem", format!("{:?}", stop.places())),
        |stop, _| Ok::<_, Infallible>(tsp.cheapest_insertion(stop)),
    )
}

fn build(builder: Builder<'_, Tsp>, journalled: bool) -> Result<Built<Tour>> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let builder = if journalled { builder.journal(folder.path().join("journal")) } else { builder };
    let built = builder.solver_calls(CALLS).batch_size(THREADS).build()?;
    assert_eq!((built.report.solver_calls, built.report.failed_calls), (CALLS, 0));
    Ok(built)
}

fn threads(tsp: &Tsp) -> Result<()> {
    let closure = || {
        Builder::new(tsp, |stop| {
            sleep(SLEEP);
            tsp.cheapest_insertion(stop)
        })
    };
    let program = || Builder::with_solver(tsp, command(tsp, "sleep").args([SLEEP.as_secs_f64().to_string()]));
    let cases = [
        ("closure", false, [closure(), closure()]),
        ("command, with a journal", true, [program(), program()]),
        ("command, with a journal", true, [program(), program()].map(|it| it.approximator(approx::Sss::default()))),
    ];
    println!("{CALLS} calls of {SLEEP:?} in batches of {THREADS}.\n");
    println!("| Solver | Approximator | 1 thread | {THREADS} threads | Speed-up | Without compile |");
    println!("|---|---|---|---|---|---|");
    for (name, journalled, [one, many]) in cases {
        let (one, many) = (build(one.threads(1), journalled)?, build(many.threads(THREADS), journalled)?);
        assert!(one.library.to_bytes()? == many.library.to_bytes()?);
        let (one, many) = (one.report, many.report);
        let (whole, sampling) =
            (one.time.div_duration_f64(many.time), one.sampling_time.div_duration_f64(many.sampling_time));
        let approximator = one.approximator;
        println!("| {name} | `{approximator}` | {:.2?} | {:.2?} | {whole:.1} | {sampling:.1} |", one.time, many.time);
    }
    Ok(())
}

fn overhead(tsp: &Tsp) -> Result<()> {
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for _ in 0..CALLS {
            let started = Instant::now();
            assert!(Command::new("true").output()?.status.success());
            times[0].push(started.elapsed());
        }
        for (times, journalled) in times[1..].iter_mut().zip([false, true]) {
            let mut moments = Vec::new();
            let builder = Builder::with_solver(tsp, command(tsp, "true")).approximator(approx::Sss::default());
            build(builder.threads(1).on_progress(|progress| moments.push(progress.elapsed)), journalled)?;
            times.extend(moments.windows(2).take(CALLS).map(|pair| pair[1] - pair[0]));
        }
    }
    let milliseconds = times.map(|mut times| {
        times.sort();
        [times[times.len() / 2], times.iter().sum::<Duration>() / times.len() as u32].map(|it| it.as_secs_f64() * 1e3)
    });
    println!("\n| Running `true` | Median, ms | Mean, ms | Mean overhead, ms |\n|---|---|---|---|");
    for (name, [median, mean]) in
        ["`std::process::Command`", "a build", "a build with a journal"].iter().zip(milliseconds)
    {
        println!("| {name} | {median:.2} | {mean:.2} | {:.2} |", mean - milliseconds[0][1]);
    }
    Ok(())
}
