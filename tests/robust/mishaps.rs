//! Faults of the machine that may pass, such as a full disk.

use planlib::{
    Axis, Builder, Call, Cancellation, CommandInput, CommandSolver, Point, SamplingEnd, SolverError, approx::Sss,
};
use std::{
    io,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};

use crate::{
    scripts::{point, run, script},
    support::{assert_mentions, toys::parcels},
};

/// Answers 80, unless `fault` keeps the input of the attempt with this number from being written.
fn faulty<'a>(
    attempts: &'a AtomicUsize,
    fault: impl Fn(usize) -> Option<io::Error> + Send + Sync + 'a,
) -> CommandSolver<'a, Point, u32> {
    let write = move |_: &Point, _: &mut CommandInput<'_>| fault(attempts.fetch_add(1, Relaxed)).map_or(Ok(()), Err);
    CommandSolver::new("true", write, |_, _| io::Result::Ok(Some(80))).retry_pause(Duration::ZERO)
}

fn full_disk() -> io::Error {
    io::Error::from_raw_os_error(libc::ENOSPC)
}

#[test]
fn a_shortage_is_tried_again_but_a_refused_instance_is_not() {
    for number in [libc::ENOSPC, libc::EDQUOT, libc::EMFILE, libc::ENFILE, libc::EAGAIN, libc::ENOMEM] {
        let attempts = AtomicUsize::new(0);
        let solver = faulty(&attempts, |attempt| (attempt < 5).then(|| io::Error::from_raw_os_error(number)));
        assert!(matches!(solver.run(&point(), &Call::new(0)), Err(SolverError::Unavailable(_))));
        assert_eq!((solver.run(&point(), &Call::new(0)), attempts.load(Relaxed)), (Ok(Some(80)), 6));
    }
    let attempts = AtomicUsize::new(0);
    let refused = faulty(&attempts, |_| Some(io::Error::other("too tall"))).run(&point(), &Call::new(0));
    assert!(matches!((refused, attempts.load(Relaxed)), (Err(SolverError::Failed(_)), 1)));
}

#[test]
fn pauses_grow_and_end_with_a_cancellation() {
    let (started, pause) = (Instant::now(), Duration::from_millis(100));
    assert!(matches!(run(&script("").launcher(["true"]).retry_pause(pause)), Err(SolverError::Lost { .. })));
    assert!(started.elapsed() >= pause + 4 * pause);

    let (attempts, switch) = (AtomicUsize::new(0), Cancellation::new());
    let cancelling = faulty(&attempts, |_| {
        switch.cancel();
        Some(full_disk())
    });
    let call = Call::new(0).with_cancellation(switch.clone());
    assert_eq!(cancelling.retry_pause(Duration::MAX).run(&point(), &call), Err(SolverError::Cancelled));
}

#[test]
fn a_run_of_mishaps_ends_the_sampling_and_leaves_no_mark_in_the_journal() {
    let (toy, journal) = (parcels(Axis::int("cm", 1..=80)), tempfile::NamedTempFile::new().unwrap());
    let build = |is_full: fn(usize) -> bool| {
        let attempts = AtomicUsize::new(0);
        let solver = faulty(&attempts, |attempt| is_full(attempt).then(full_disk)).retries(0);
        let builder = Builder::with_solver(&toy, solver).approximator(Sss::default()).solver_calls(20).threads(1);
        builder.give_up_after(3).journal(journal.path()).build().unwrap().report
    };
    // Two in a row are borne.
    let report = build(|attempt| matches!(attempt, 1 | 2 | 6..));
    assert_eq!((report.sampling_end, report.solver_calls, report.failed_calls), (SamplingEnd::SolverUnavailable, 9, 5));
    assert_mentions(report, &["became unavailable", "ended early", &full_disk().to_string()]);
    let report = build(|_| false);
    assert_eq!((report.sampling_end, report.replayed_calls, report.failed_calls), (SamplingEnd::BudgetSpent, 4, 0));
}
