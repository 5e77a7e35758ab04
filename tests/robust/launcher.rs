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
    assert!(matches!(run("echo 40; kill -s TERM $$"), Err(SolverError::Lost { attempts: 3, .. })));
    assert!(matches!(run("kill -s KILL $$"), Err(SolverError::Lost { attempts: 3, .. })));
}

#[test]
fn time_in_the_queue_is_not_the_programs() {
    let queued = |text| script(text).launcher(launcher(r#"sleep 1.1; "$@""#));
    assert_eq!(run(&queued("echo 40").time_limit(Duration::from_secs(1))), Ok(Some(40)));
    let hanging = script("sleep 600").launcher(["env"]).time_limit(Duration::from_millis(20));
    assert!(matches!(run(&hanging), Err(SolverError::TimedOut { .. })));
}

#[test]
fn a_job_that_is_killed_every_time_keeps_its_last_plan() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let solver = script(r#"echo >> "$LOG"; echo $(wc -l < "$LOG"); kill -s KILL $$"#).env("LOG", log.path());
    assert_eq!(run(&solver.launcher(["env"])), Ok(Some(3)));
}

#[test]
fn a_job_that_falls_silent_past_its_time_limit_is_lost_and_not_timed_out() {
    let log = tempfile::NamedTempFile::new().unwrap();
    // The first job's node dies after a line that would pass for a plan, and the launcher does not notice.
    let dying = r#"echo >> "$LOG"; [ $(wc -l < "$LOG") -gt 1 ] && exec "$@"; "$@" | head -n 2; sleep 600"#;
    let solver = script("read cm; echo 80; echo $((cm + 7))").launcher(launcher(dying)).env("LOG", log.path());
    assert_eq!(run(&solver.time_limit(Duration::from_secs(2)).grace(Duration::ZERO)), Ok(Some(40)));
    assert_eq!(lines(log.path()).len(), 2);
}

#[test]
fn a_job_keeps_its_own_time_limit_and_grace() {
    let limited = |text| script(text).launcher(["env"]).retries(0).time_limit(Duration::from_secs(2));
    let on_request = limited("trap 'echo 20; exit' TERM; echo 80; while :; do sleep 0.1; done");
    assert_eq!(run(&on_request.grace(Duration::MAX)), Ok(Some(20)));
    assert_eq!(run(&limited("trap '' TERM; echo 80; sleep 600").grace(Duration::ZERO)), Ok(Some(80)));
    assert_mentions(run(&limited("exit 3").time_limit(Duration::from_secs(600))).unwrap_err(), &["exit status: 3"]);
}

#[test]
fn a_job_runs_in_its_own_directory_or_not_at_all() {
    let (scratch, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let run = |text| {
        let solver = script("echo > plan; echo 40").launcher(launcher(text)).scratch_dir(scratch.path());
        run(&solver.env("ELSEWHERE", elsewhere.path()))
    };
    assert_eq!(run(r#"cd "$ELSEWHERE"; "$@""#), Ok(Some(40)));
    let unshared = run(r#"cd "$ELSEWHERE"; rm -r "$OLDPWD"; "$@""#).unwrap_err();
    assert!(matches!(unshared, SolverError::CannotStart(_)), "{unshared}");
    assert_mentions(unshared, &["scratch_dir", scratch.path().to_str().unwrap()]);
    assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
}

/// As `srun --export=NONE` does, this launcher passes on no variables, and takes a lone `:` for its own.
#[test]
fn variables_and_arguments_reach_a_job_whatever_the_launcher_makes_of_its_own() {
    let strict = launcher(r#"for word; do [ "$word" != : ] || exit; done; exec env -i "$@""#);
    let awkward = "it's \"$HOME\"\n\\ *";
    let solver = script(r#"[ "$1$2" = : ] && [ "$3" = "$limit" ] && echo ${#limit}"#).launcher(strict);
    assert_eq!(run(&solver.args([":", "", awkward]).env("limit", awkward)), Ok(Some(awkward.len() as u32)));
    assert_mentions(run(&script("echo 40").launcher(strict).args(["a\0b"])).unwrap_err(), &["failed", "nul byte"]);
    assert_mentions(
        run(&script("echo 40").launcher(strict).env("a b", "")).unwrap_err(),
        &["cannot be started", "a b"],
    );
}
