//! Jobs behind a launcher that loses them. `slurm.rs` does the same on Slurm.

use planlib::{Exit, SolverError};
use std::time::Duration;

use crate::{
    scripts::{lines, run, script},
    support::assert_mentions,
};

fn launcher(text: &str) -> [&str; 4] {
    ["sh", "-c", text, "launcher"]
}

#[test]
fn a_job_that_is_lost_with_exit_code_0_is_launched_again_a_bounded_number_of_times() {
    // The first two jobs break off after a line that would pass for a plan.
    let lossy =
        r#"echo >> "$LOG"; if [ $(wc -l < "$LOG") -le 2 ]; then "$@" | head -n 2; echo node down >&2; else "$@"; fi"#;
    let lost = Err(SolverError::Lost { attempts: 2, stderr: "node down".into() });
    for (retries, expected, launches) in [(1, lost, 2), (5, Ok(Some(40)), 3)] {
        let log = tempfile::NamedTempFile::new().unwrap();
        let solver = script("read cm; printf '80\n%s' $((cm + 7))").launcher(launcher(lossy)).retries(retries);
        assert_eq!(run(&solver.env("LOG", log.path())), expected);
        assert_eq!(lines(log.path()).len(), launches);
    }
}

#[test]
fn the_exit_code_is_the_jobs_own() {
    let run = |text| run(&script(text).launcher(launcher(r#""$@"; exit 0"#)).exit_codes(Exit::NoPlan, [10]));
    assert_eq!(run("exit 10"), Ok(None));
    assert_mentions(run("echo 40; exit 3").unwrap_err(), &["crashed", "exit status: 3"]);
    assert!(matches!(run("echo 40; kill -s KILL $$"), Err(SolverError::Lost { attempts: 3, .. })));
}

#[test]
fn time_in_the_queue_is_not_the_programs() {
    let queued = |text| script(text).launcher(launcher(r#"sleep 1.1; "$@""#));
    assert_eq!(run(&queued("echo 40").time_limit(Duration::from_secs(1))), Ok(Some(40)));
    let hanging = script("sleep 600").launcher(["env"]).time_limit(Duration::from_millis(20));
    assert!(matches!(run(&hanging), Err(SolverError::TimedOut { .. })));
}
