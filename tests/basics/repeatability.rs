//! The same inputs and seed give the same bytes.

use planlib::{Axis, Builder, Call, Domain, Point, Solver, SolverError};
use std::{thread, time::Duration};

use crate::support::{random, toy::Toy, toys};

#[track_caller]
fn assert_repeats<'a, D: Domain + 'a>(builder: impl Fn() -> Builder<'a, D>) {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let built = builder().seed(7).threads(threads).build().unwrap();
        (built.library.to_bytes().unwrap(), built.report.samples, built.report.coverage)
    });
    assert!(one == two && one == five);
}

#[test]
fn threads_do_not_change_the_bytes() {
    let (small, large) = (toys::depots(40), toys::depots(5000).holding(|_, _| true));
    assert_repeats(|| small.builder());
    assert_repeats(|| small.builder().max_regions(37));
    assert_repeats(|| large.builder().max_regions(800));
    assert_repeats(|| large.builder().max_regions(200).checked_at_run_time());
    for axis_count in [1, 3, 12] {
        let domain = random::domain(axis_count, &mut random::rng(axis_count as u64));
        assert_repeats(|| domain.builder().max_regions(300).min_coverage(0.0));
    }
}

/// Takes its plan, its failures and its running time from the call's seed.
struct Randomised;

impl Solver<Toy<u64>> for Randomised {
    fn solve(&self, _: &Point, call: &Call) -> Result<Option<u64>, SolverError> {
        thread::sleep(Duration::from_micros(call.seed() % 2000));
        if call.seed().is_multiple_of(5) { Err(SolverError::failed("unlucky")) } else { Ok(Some(call.seed() % 100)) }
    }
}

#[test]
fn the_order_in_which_calls_end_does_not_change_the_bytes() {
    let domain = Toy::new([Axis::int("x", 0..=99)], [], |&plan: &u64, at| Some((plan as f64 - at[0]).abs()));
    assert_repeats(|| Builder::with_solver(&domain, Randomised).solver_calls(30));
    let report = Builder::with_solver(&domain, Randomised).solver_calls(30).build().unwrap().report;
    assert!(report.plans_found > 10, "calls share seeds:\n{report}");
}

#[test]
fn the_seed_picks_the_points_and_a_larger_budget_extends_them() {
    let domain = toys::depots(40);
    let samples = |seed, calls| {
        let builder = domain.builder().approximator(planlib::approx::Sss::default());
        builder
            .seed(seed)
            .solver_calls(calls)
            .build()
            .unwrap()
            .report
            .samples
            .into_iter()
            .map(|it| it.point)
            .collect::<Vec<_>>()
    };
    assert_ne!(samples(1, 10), samples(2, 10));
    assert_eq!(samples(1, 10), samples(1, 50)[..10]);
}
