//! Builds a library of paths for a robot arm, and compares looking one up with planning anew.
//! `arm.rs` is the part to rewrite for your own robot.
//!
//! ```sh
//! cargo run --release --example arm
//! ```

mod arm;
#[path = "../support/mod.rs"]
mod support;

use planlib::{Builder, Domain, PlanLibrary};
use std::{
    error::Error,
    io::{Write, stdout},
    process::ExitCode,
    time::Instant,
};

use arm::{Arm, length};

fn main() -> ExitCode {
    support::exit_code(run())
}

fn run() -> Result<(), Box<dyn Error>> {
    let (arm, out) = (Arm::past_a_post(), &mut stdout());

    // Offline.
    let builder = Builder::new(&arm, |ball| arm.solve(ball)).solver_calls(100);
    let built = builder.on_progress(support::progress_bar()).build()?;
    writeln!(out, "{}\n", built.report)?;

    // On the robot, as a ball crosses in front of it.
    let library = PlanLibrary::<arm::Path>::load(&built.library.to_bytes()?, arm.world(), &arm.space())?;
    for ball in (-7..=7).map(|step| [0.55, f64::from(step) / 10.0, 0.6]) {
        let started = Instant::now();
        let (answer, lookup_time) = (library.lookup(&ball), started.elapsed());
        let answer = answer.map_or_else(|miss| miss.to_string(), |path| format!("{:.2} rad", length(path)));
        let started = Instant::now();
        let (planned, planning_time) = (arm.solve(&ball), started.elapsed());
        let planned = planned.map_or("no path".into(), |path| format!("{:.2} rad", length(&path)));
        writeln!(
            out,
            "{ball:5.2?}  planned in {planning_time:>7.1?}: {planned:<8}  looked up in {lookup_time:>7.1?}: {answer}"
        )?;
    }
    Ok(())
}
