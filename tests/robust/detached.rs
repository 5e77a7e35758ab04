//! Functions that hang.

use planlib::{Axis, Builder, Call, Cancellation, Detached, Point, SamplingEnd, Solver, SolverError, approx::Sss};
use std::{thread, time::Duration};

use crate::{scripts::point, support::toy::Toy};

type Answer = Result<Option<u32>, SolverError>;

fn hangs(_: &Point) -> Answer {
    loop {
        thread::park();
    }
}

fn solve(solver: impl Solver<Toy<u32>>, call: Call) -> Answer {
    solver.solve(&point(), &call)
}

#[test]
fn a_function_that_hangs_is_left_behind_however_its_call_ends() {
    let (moment, cancellation) = (Duration::from_millis(20), Cancellation::new());
    assert_eq!(solve(Detached::new(hangs).time_limit(moment), Call::new(0)), Err(SolverError::timed_out()));
    assert_eq!(solve(Detached::new(hangs), Call::new(0).within(moment)), Err(SolverError::timed_out()));
    cancellation.cancel();
    assert_eq!(solve(Detached::new(hangs), Call::new(0).with_cancellation(cancellation)), Err(SolverError::Cancelled));
}

#[test]
fn answers_and_panics_come_back_from_the_thread() {
    assert_eq!(solve(Detached::new(|cm: &Point| Ok(Some(cm[0] as u32 + 7))), Call::new(0)), Ok(Some(40)));
    let panics = Detached::new(|_: &Point| -> Answer { panic!("oops") });
    assert_eq!(solve(panics, Call::new(0)), Err(SolverError::Panicked("oops".into())));
}

#[test]
fn a_build_ends_at_its_time_limit_with_the_plans_from_before_the_hang() {
    let toy = Toy::new([Axis::int("cm", 1..=9)], [], |&size: &u32, _| Some(size.into()));
    let calls = std::sync::atomic::AtomicU32::new(0);
    let solver = Detached::new(move |cm: &Point| match calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) {
        0 => Ok(Some(40)),
        _ => hangs(cm),
    });
    let builder = Builder::with_solver(&toy, solver).approximator(Sss::default()).threads(1);
    let built = builder.time_limit(Duration::from_secs(3)).build().unwrap();
    assert_eq!((built.report.sampling_end, built.library.lookup(&[5])), (SamplingEnd::TimeLimit, Ok(&40)));
}
