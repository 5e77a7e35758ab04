//! `CommandSolver` on programs that work, fail, hang and flood.

use planlib::{Call, Cancellation, CommandSolver, Exit, Point, Solver, SolverError, Step};
use std::{fs, path::Path, thread, time::Duration};

use crate::{
    scripts::{Script, lines, point, run, script, state, wait_until},
    support::{assert_mentions, toy::Toy},
};

const MOMENT: Duration = Duration::from_millis(20);

/// Runs a script, and cancels it once it has written a line to `$LOG`.
fn cancelled_when_ready(solver: Script, log: &Path) -> Result<Option<u32>, SolverError> {
    let cancellation = Cancellation::new();
    let (solver, call) = (solver.env("LOG", log), Call::new(0).with_cancellation(cancellation.clone()));
    thread::scope(|scope| {
        let running = scope.spawn(|| solver.run(&point(), &call));
        wait_until("the script is ready", || !lines(log).is_empty());
        cancellation.cancel();
        running.join().unwrap()
    })
}

#[test]
fn a_plan_no_plan_a_time_out_and_a_crash_are_told_apart() {
    assert_eq!(run(&script("read cm; echo $((cm + 7))")), Ok(Some(40)));
    assert_eq!(run(&script("echo none")), Ok(None));
    assert!(matches!(run(&script("sleep 600").time_limit(MOMENT)), Err(SolverError::TimedOut { .. })));
    let crash = SolverError::Crashed { status: "exit status: 3".into(), stderr: "bad input".into() };
    assert_eq!(run(&script("echo 40; echo bad input >&2; exit 3")), Err(crash));
    assert_mentions(run(&script("kill -s KILL $$")).unwrap_err(), &["crashed", "SIGKILL"]);
    assert_mentions(run(&script("echo forty; echo hm >&2")).unwrap_err(), &["cannot be read", "invalid digit", "hm"]);
}

#[test]
fn exit_codes_mean_what_they_are_said_to() {
    let run = |text| {
        let solver = script(text).exit_codes(Exit::Finished, [1]).exit_codes(Exit::NoPlan, [10, 11]);
        run(&solver.exit_codes(Exit::GaveUp, [12]).exit_codes(Exit::TimedOut, [23]))
    };
    assert_eq!(run("echo 40; exit 1"), Ok(Some(40)));
    assert_eq!(run("exit 11"), Ok(None));
    assert_eq!(run("echo 80; echo 40; exit 23"), Ok(Some(40)));
    assert_eq!(run("echo 80; exit 12"), Ok(Some(80)));
    assert_eq!(run("echo none; exit 23"), Err(SolverError::timed_out()));
    assert_mentions(run("echo none; exit 12").unwrap_err(), &["gave up", "12"]);
}

#[test]
fn files_and_arguments_arrive_as_they_are_in_a_directory_that_is_then_removed() {
    let scratch = tempfile::tempdir().unwrap();
    let awkward = "a b; $(echo c) * 'd\"";
    let solver = CommandSolver::new(
        "sh",
        |(): &(), input| input.arg(awkward).file("problem", "lift\n"),
        |(), output| {
            assert_eq!(output.file("absent")?, None);
            output.file("plan")
        },
    );
    let solver = solver.args(["-c", r#"{ cat problem; printf %s "$1"; } >> plan"#, "sh"]).scratch_dir(scratch.path());
    let expected = Ok(Some(format!("lift\n{awkward}")));
    assert_eq!(solver.run(&(), &Call::new(0)), expected);
    let launched = solver.launcher(["env"]);
    assert_eq!(launched.run(&(), &Call::new(0)), expected);
    assert_mentions(launched.max_output(8).launcher([""; 0]).run(&(), &Call::new(0)).unwrap_err(), &["plan is longer"]);
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
}

#[test]
fn large_input_and_output_do_not_block_each_other() {
    let text = "0123456789".repeat(300_000);
    let solver = CommandSolver::new(
        "cat",
        |text: &String, input| input.stdin(text),
        |_, output| String::from_utf8(output.stdout_bytes().into()).map(Some),
    );
    assert!(solver.run(&text, &Call::new(0)) == Ok(Some(text)));
}

#[test]
fn floods_are_capped() {
    assert_mentions(run(&script("yes").max_output(1000)).unwrap_err(), &["more than max_output, 1000 bytes"]);
    let Err(SolverError::Crashed { stderr, .. }) = run(&script("yes | head -c 3000000 >&2; echo last >&2; exit 1"))
    else {
        panic!("it should have crashed")
    };
    assert!(stderr.ends_with("y\nlast") && stderr.len() <= 2048, "{stderr}");
}

#[test]
fn an_anytime_planner_keeps_its_best_plan_when_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let printing = script(r#"echo 80; echo 40; echo > "$LOG"; sleep 600"#);
    assert_eq!(cancelled_when_ready(printing, &folder.path().join("a")), Ok(Some(40)));
    let on_request = script(r#"trap 'echo 20; exit' TERM; echo > "$LOG"; while :; do sleep 0.01; done"#);
    assert_eq!(cancelled_when_ready(on_request.grace(Duration::MAX), &folder.path().join("b")), Ok(Some(20)));
}

#[test]
fn grandchildren_end_with_the_call_even_if_they_ignore_sigterm() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("pids");
    let stubborn = r#"trap '' TERM; sleep 600 & echo $! >> "$LOG";"#;
    let hanging = script(&format!("{stubborn} wait")).grace(MOMENT);
    assert_eq!(cancelled_when_ready(hanging, &log), Err(SolverError::Cancelled));
    assert_eq!(run(&script(&format!("{stubborn} echo 40")).env("LOG", &log)), Ok(Some(40)));
    assert_eq!(lines(&log).len(), 2);
    wait_until("both have ended", || lines(&log).iter().all(|pid| state(pid).is_none()));
}

#[test]
fn a_suspended_run_stands_still_and_goes_on_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (log, gate) = (folder.path().join("pids"), folder.path().join("gate"));
    let text = r#"sleep 600 & echo $! >> "$LOG"; echo 80; until [ -e "$GATE" ]; do sleep 0.01; done; echo 40"#;
    let (solver, point): (_, Point) = (script(text).env("LOG", &log).env("GATE", &gate), point());
    let [mut finished, stopped, dropped] = [1, 2, 3].map(|count| {
        let mut run = Solver::<Toy<u32>>::start(&solver, &point, &Call::new(0)).unwrap();
        wait_until("it has started", || {
            let started = lines(&log).len() == count;
            assert_eq!(run.resume(&Call::new(0).within(MOMENT)), Step::Suspended);
            started
        });
        run
    });
    let so_far = finished.running_time();
    wait_until("all stand still", || lines(&log).iter().all(|pid| state(pid) == Some('T')));
    assert!(so_far >= MOMENT && finished.running_time() == so_far);
    assert_eq!(stopped.stop(), Ok(Some(80)));
    drop(dropped);
    fs::write(&gate, "").unwrap();
    assert_eq!(finished.resume(&Call::new(0)), Step::Done(Ok(Some(40))));
    assert_eq!(lines(&log).len(), 3);
    wait_until("all have ended", || lines(&log).iter().all(|pid| state(pid).is_none()));
}

#[test]
fn a_narrowed_call_still_ends_with_the_original() {
    let (outer, inner) = (Cancellation::new(), Cancellation::new());
    let call = Call::new(0).with_cancellation(outer.clone());
    let [first, second] = [inner.clone(), Cancellation::new()].map(|own| call.clone().with_cancellation(own));
    inner.cancel();
    assert!(first.cancelled() && !second.cancelled() && !call.cancelled());
    outer.cancel();
    assert!(second.cancelled());
    assert!(Call::new(0).within(Duration::ZERO).within(Duration::from_secs(600)).within(Duration::MAX).cancelled());
}

#[test]
fn a_killed_program_keeps_its_plan_and_any_signal_can_be_given_a_meaning() {
    assert_eq!(run(&script("echo 40; kill -s KILL $$")), Ok(Some(40)));
    assert_mentions(run(&script("echo 40; kill -s USR2 $$")).unwrap_err(), &["crashed", "SIGUSR2"]);
    for launcher in [None, Some("env")] {
        let run = |signal, meaning, code| {
            let solver = script(&format!("echo 40; kill -s {signal} $$")).launcher(launcher);
            run(&solver.exit_codes(meaning, [128 + code]))
        };
        assert_eq!(run("USR2", Exit::GaveUp, libc::SIGUSR2), Ok(Some(40)));
        assert_eq!(run("TERM", Exit::NoPlan, libc::SIGTERM), Ok(None));
        assert!(matches!(run("KILL", Exit::Crashed, libc::SIGKILL), Err(SolverError::Crashed { .. })));
    }
}

#[test]
fn a_command_is_named_by_its_line_and_a_closure_not_at_all() {
    let name = |solver: &dyn Solver<Toy<u32>>| solver.name();
    let plain = name(&script("echo 40"));
    assert_eq!(plain.as_deref(), Some("sh -c 'echo 40' script"));
    assert_eq!(name(&script("echo 40").launcher(["env"]).time_limit(Duration::MAX)), plain);
    assert_ne!(name(&script("echo").args(["a b"])), name(&script("echo").args(["a", "b"])));
    let [first, second] = ["secret", "other"].map(|key| name(&script("echo 40").env("KEY", key)).unwrap());
    assert!(first != second && first.starts_with("KEY=") && !first.contains("secret"), "{first}");
    assert_eq!(name(&&script("echo 40").named("boxes 2")).as_deref(), Some("boxes 2"));
    assert_eq!(name(&planlib::Fallible::new(|_: &Point| Ok::<_, SolverError>(None))), None);
}

#[test]
fn a_command_has_a_time_limit_of_an_hour_by_default() {
    let limit = r#"echo planlib-job-started; printf '%.0f\nplanlib-job-ended 0\n' "$6""#;
    assert_eq!(run(&script("").launcher(["sh", "-c", limit, "launcher"])), Ok(Some(3600)));
}
