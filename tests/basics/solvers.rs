//! The adapters, and what a build makes of a solver that fails.

use planlib::{Axis, BuildError, Builder, Call, Fallible, Outcome, PerThread, Point, SolverError, approx::Sss};
use std::{
    cell::Cell,
    sync::{
        Condvar, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crate::support::{assert_mentions, refusal, toy::Toy, toys};

fn parcels() -> Toy<u32> {
    toys::parcels(Axis::int("cm", 1..=100))
}

#[test]
fn failures_are_counted_apart_from_points_without_a_plan() {
    let domain = parcels();
    let solver = Fallible::new(|cm: &Point| match cm[0] as u32 {
        30..=32 => Err("the catalogue is offline"),
        50 => panic!("lost at {}", cm[0]),
        60 => Ok(Some(20)),
        _ => Ok(domain.solve(cm)),
    });
    let built = Builder::with_solver(&domain, solver).approximator(Sss::default()).solver_calls(100).build().unwrap();
    let report = &built.report;
    assert_eq!((report.solver_calls, report.failed_calls, report.unsolvable_calls), (100, 5, 20));
    let outcome = |cm| report.samples.iter().find(|sample| sample.point[0] == cm).unwrap().outcome.clone();
    assert_eq!(outcome(31.0), Outcome::Failed(SolverError::failed("the catalogue is offline")));
    assert_eq!(outcome(50.0), Outcome::Failed(SolverError::Panicked("lost at 50".into())));
    assert_eq!(outcome(60.0), Outcome::Failed(SolverError::InfeasiblePlan));
    assert_eq!(outcome(81.0), Outcome::NoPlan);
    assert_mentions(report, &["20 without a plan", "5 failed", "first failure"]);
    for point in domain.space.points() {
        assert_eq!(built.library.lookup(&point).ok().copied(), domain.solve(&point), "{point:?}");
    }
}

#[test]
fn a_solver_that_always_fails_is_not_taken_for_one_that_finds_nothing() {
    let domain = parcels();
    let broken = Fallible::new(|_: &Point| Err::<Option<u32>, _>("no licence"));
    let error = refusal(Builder::with_solver(&domain, broken).solver_calls(9));
    assert!(matches!(error, BuildError::NoPlans { calls, unsolvable: 0, failed, .. } if failed == calls), "{error}");
    assert_mentions(error, &["no licence"]);
}

#[test]
fn a_solver_that_needs_mut_gets_at_most_one_state_a_thread() {
    let domain = parcels();
    let plain = domain.builder().build().unwrap().library.to_bytes();
    for threads in [1, 3] {
        let made = AtomicUsize::new(0);
        // A `Cell` is not `Sync`.
        let make = || Cell::new(made.fetch_add(1, Relaxed));
        let solver = PerThread::new(make, |_: &mut Cell<usize>, cm: &Point| Ok(domain.solve(cm)));
        assert_eq!(Builder::with_solver(&domain, &solver).threads(threads).build().unwrap().library.to_bytes(), plain);
        assert!((1..=threads).contains(&made.load(Relaxed)));
    }
}

#[test]
fn a_state_that_panicked_is_not_used_again() {
    let domain = parcels();
    let solver = PerThread::new(bool::default, |busy: &mut bool, cm: &Point| {
        assert!(!std::mem::replace(busy, true) && cm[0] % 25.0 != 0.0);
        *busy = false;
        Ok(domain.solve(cm))
    });
    let builder = Builder::with_solver(&domain, solver).approximator(Sss::default()).solver_calls(100);
    assert_eq!(builder.threads(1).build().unwrap().report.failed_calls, 4);
}

#[test]
fn calls_run_side_by_side() {
    let domain = toys::parcels(Axis::int("cm", 1..=80));
    let (arrived, changed) = (Mutex::new(0), Condvar::new());
    let builder = Builder::new(&domain, |cm| {
        let mut count = arrived.lock().unwrap();
        *count += 1;
        changed.notify_all();
        let wait = changed.wait_timeout_while(count, Duration::from_secs(30), |count| *count < 3).unwrap().1;
        domain.solve(cm).filter(|_| !wait.timed_out())
    });
    let report = builder.approximator(Sss::default()).solver_calls(3).threads(3).build().unwrap().report;
    assert_eq!(report.unsolvable_calls, 0);
}

#[test]
fn a_solver_has_as_much_stack_as_on_a_main_thread() {
    let domain = parcels();
    let builder = Builder::new(&domain, |_| {
        let mut table = [0u8; 3 << 20];
        std::hint::black_box(&mut table);
        Some(80)
    });
    assert_eq!(builder.solver_calls(10).build().unwrap().library.plans(), [80]);
}

#[test]
fn a_call_is_cancelled_once_its_deadline_has_passed() {
    assert!(!Call::new(1).cancelled());
    assert!(!Call::new(1).with_deadline(Instant::now() + Duration::from_secs(3600)).cancelled());
    assert!(Call::new(1).with_deadline(Instant::now()).cancelled());
}
