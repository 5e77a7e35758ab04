//! Solvers that panic, are missing, or never work.

use planlib::{Axis, BuildError, Builder, CommandInput, CommandSolver, Fallible, Outcome, Point, SolverError};
use std::{
    io,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{
    scripts::{lines, script},
    support::{assert_mentions, refusal, toys::parcels},
    watched::{Watched, bytes},
};

#[test]
fn a_panic_costs_one_call_and_is_not_repeated_on_resume() {
    let (watched, calls) = (Watched::new(), AtomicUsize::new(0));
    let build = || {
        let builder = Builder::new(&watched.toy, |point| {
            assert!(calls.fetch_add(1, Relaxed) != 4, "the fifth call overflows");
            watched.solve(point)
        });
        builder.solver_calls(20).threads(2).journal(&watched.journal).build().unwrap()
    };
    let (first, resumed) = (build(), build());
    assert_eq!((calls.into_inner(), first.report.failed_calls, first.report.unsolvable_calls), (20, 1, 0));
    let panicked = Outcome::Failed(SolverError::Panicked("the fifth call overflows".into()));
    assert!(first.report.samples.iter().any(|sample| sample.outcome == panicked));
    assert!(bytes(&resumed) == bytes(&first));
    assert_mentions(resumed.report, &["panicked", "the fifth call overflows"]);
}

#[test]
fn a_missing_program_or_launcher_stops_the_build_at_its_first_call() {
    let (toy, folder) = (parcels(Axis::int("cm", 1..=80)), tempfile::tempdir().unwrap());
    let missing = folder.path().join("no-such-planner");
    let missing = missing.to_str().unwrap();
    for (program, launcher) in [(missing, None), (missing, Some("env")), ("true", Some(missing))] {
        let calls = AtomicUsize::new(0);
        let count = |_: &Point, input: &mut CommandInput<'_>| input.stdin(calls.fetch_add(1, Relaxed).to_string());
        let solver = CommandSolver::new(program, count, |_, _| io::Result::Ok(Some(80))).launcher(launcher);
        let error = refusal(Builder::with_solver(&toy, solver).threads(1));
        assert!(matches!(error, BuildError::SolverCannotStart(_)), "{error}");
        assert_mentions(error, &["no-such-planner"]);
        assert_eq!(calls.into_inner(), 1);
    }
}

#[test]
fn a_program_that_always_fails_stops_the_build_after_ten_calls_with_its_last_words() {
    let (toy, log) = (parcels(Axis::int("cm", 1..=80)), tempfile::NamedTempFile::new().unwrap());
    let solver = script(r#"echo >> "$LOG"; echo no licence >&2; exit 3"#).env("LOG", log.path());
    let error = refusal(Builder::with_solver(&toy, solver).threads(1));
    assert_mentions(error, &["first 10 solver calls", "exit status: 3", "no licence"]);
    assert_eq!(lines(log.path()).len(), 10);
}

#[test]
fn one_answer_among_the_first_calls_keeps_the_build_going() {
    let toy = parcels(Axis::int("cm", 1..=80));
    let build = |answered| {
        let calls = AtomicUsize::new(0);
        let solver = |_: &Point| if calls.fetch_add(1, Relaxed) >= answered { Ok(Some(80)) } else { Err("busy") };
        Builder::with_solver(&toy, Fallible::new(solver)).solver_calls(30).give_up_after(4).threads(1).build()
    };
    assert_eq!(build(3).unwrap().report.failed_calls, 3);
    assert!(matches!(build(4), Err(BuildError::SolverKeepsFailing { calls: 4, .. })));
}

#[test]
fn a_warm_start_does_not_hide_a_solver_that_never_works() {
    let toy = parcels(Axis::int("cm", 1..=80));
    let builder = || {
        let broken = Fallible::new(|_: &Point| Err("no licence"));
        Builder::with_solver(&toy, broken).warm_plans([80]).solver_calls(5).threads(1)
    };
    let error = refusal(builder());
    assert!(matches!(error, BuildError::SolverKeepsFailing { calls: 5, .. }), "{error}");
    assert_mentions(error, &["no licence"]);

    let switch = planlib::Cancellation::new();
    let stopped = builder().cancellation(switch.clone()).on_progress(|progress| {
        if progress.calls_done == 2 {
            switch.cancel();
        }
    });
    assert_eq!(stopped.build().unwrap().report.failed_calls, 2);
}
