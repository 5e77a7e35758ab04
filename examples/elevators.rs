//! Lifts have a plan, but two passengers may turn up on any floor. This builds a plan library, grounds one of its
//! answers as PDDL, and compares it with repairing the old plan.
//!
//! ```sh
//! cargo run --release --example elevators -- [PROBLEM.pddl] [--fast-downward DRIVER]
//! ```

mod support;

use planlib::{
    Builder, Call, Domain, PlanLibrary, Solver,
    analysis::Survey,
    domains::elevators::{Building, Elevators, Experiment, Schedule, Starts},
};
use std::{
    env,
    error::Error,
    ffi::OsString,
    io::{Write, stdout},
    process::ExitCode,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: elevators [PROBLEM.pddl] [--fast-downward DRIVER]";
const SOLVER_CALLS: usize = 20;
/// The solver takes longer with more passengers, so fewer instances are measured then.
const INSTANCES_TIMES_PASSENGERS: usize = 600;

fn main() -> ExitCode {
    support::exit_code(run())
}

fn run() -> Outcome {
    let (mut problem, mut driver, mut args) = (None, None, env::args_os().skip(1));
    while let Some(arg) = args.next() {
        match arg.to_string_lossy().as_ref() {
            "-h" | "--help" => return Ok(writeln!(stdout(), "{USAGE}")?),
            "--fast-downward" => driver = Some(args.next().ok_or(USAGE)?),
            word if problem.is_none() && !word.starts_with('-') => problem = Some(arg),
            _ => return Err(USAGE.into()),
        }
    }
    let elevators = match problem {
        Some(path) => Elevators::new(Building::read_pddl(path)?),
        None => Elevators::thesis(Experiment::TwelveFloors),
    };
    let (out, building) = (&mut stdout(), elevators.building());
    let (floors, lifts, passengers) = (building.floors(), building.lifts().len(), building.passengers().len());
    let varied = elevators.space().names().join(" and ");
    writeln!(out, "{floors} floors, {lifts} lifts and {passengers} passengers; {varied} may start anywhere.\n")?;

    // Offline: call the planner a few times.
    let solver = solver(&elevators, driver)?;
    let builder = Builder::with_solver(&elevators, &*solver).solver_calls(SOLVER_CALLS);
    let built = builder.on_progress(support::progress_bar()).build()?;
    writeln!(out, "{}\n", built.report)?;
    let old = solver.solve(&elevators.old_starts(), &Call::default())?.ok_or("the problem as given has no plan")?;

    // Online: look a schedule up, and turn it into actions.
    let library = PlanLibrary::<Schedule>::load(&built.library.to_bytes()?, elevators.world(), &elevators.space())?;
    let mirrored = elevators.old_starts().floors().iter().map(|floor| (floors - 1) as u8 - floor).collect::<Vec<_>>();
    let starts = Starts::new(&mirrored);
    match library.lookup(&starts) {
        Ok(schedule) => {
            let moved = elevators.building_at(&starts).ok_or("the building has no such floors")?;
            let (words, pddl) =
                moved.describe(schedule).zip(moved.plan_to_pddl(schedule)).ok_or("an infeasible plan")?;
            writeln!(out, "With {varied} on floors {mirrored:?}:\n\n{words}\n{pddl}")?;
        }
        Err(miss) => writeln!(out, "With {varied} on floors {mirrored:?}: {miss}.\n")?,
    }
    compare(out, &elevators, &library, &old)
}

fn solver(elevators: &Elevators, driver: Option<OsString>) -> Outcome<Box<dyn Solver<Elevators> + '_>> {
    match driver {
        None => {
            Ok(Box::new(planlib::Fallible::new(|starts| Ok::<_, std::convert::Infallible>(elevators.solve(starts)))))
        }
        #[cfg(unix)]
        Some(driver) => {
            use planlib::domains::elevators::{FastDownward, Search};
            // With few passengers, A* proves a plan best long before LAMA has stopped looking for a better one.
            let search = if elevators.building().passengers().len() <= 3 { Search::Optimal } else { Search::default() };
            Ok(Box::new(FastDownward::new(driver).search(search).solver(elevators)))
        }
        #[cfg(not(unix))]
        Some(_) => Err("Fast Downward can be called only on Unix".into()),
    }
}

/// The built-in solver makes the reference, since a real planner would take many times as long as the build.
fn compare(out: &mut impl Write, elevators: &Elevators, library: &PlanLibrary<Schedule>, old: &Schedule) -> Outcome {
    let instances = INSTANCES_TIMES_PASSENGERS / elevators.building().passengers().len();
    let survey = Survey::new(elevators, |starts| elevators.solve(starts)).max_points(instances);
    let reference = survey.run()?.smoothed_with(library.plans().to_vec())?;
    let instances = reference.points().len();
    let methods = [
        ("lookup", reference.measure_library(library)),
        ("the old plan", reference.measure(|_| Some(old))),
        ("unrefine and refine", reference.measure(|at| elevators.unrefine_and_refine(old, at, Building::solve))),
        ("local repair", reference.measure(|starts| elevators.repair(old, starts))),
        ("solving afresh", reference.measure_solver()),
    ];
    writeln!(
        out,
        "Against the cheapest plan known at {instances} instances, and with the built-in solver wherever one is called:\n"
    )?;
    for (name, measured) in methods {
        writeln!(out, "{name:<20}{:>12.0} ns  {}", 1e9 * measured.seconds_each, measured.loss)?;
    }
    Ok(())
}
