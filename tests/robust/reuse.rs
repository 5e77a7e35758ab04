//! Journals that were written under other settings, in another space or by another solver.

use planlib::{Axis, Builder, Call, Cancellation, Fallible, Outcome, Point, Solver, SolverError, Space, approx::Sss};
use std::fs;

use crate::{
    support::{
        assert_mentions,
        toy::Toy,
        toys::{grid, parcels},
    },
    watched::{Site, Watched, approximators, bytes, sites},
};

#[test]
fn paid_for_points_are_used_before_new_ones_are_bought() {
    for approximator in approximators() {
        let (watched, name) = (Watched::new(), approximator.name());
        watched.builder(30).build().unwrap();
        let paid = watched.take_calls();
        let report = watched.builder(40).approximator(&approximator).seed(1).batch_size(5).build().unwrap().report;
        let bought = watched.take_calls();
        assert!(bought.len() <= 10 && !bought.iter().any(|point| paid.contains(point)), "{name}");
        assert_eq!((report.replayed_calls, report.solver_calls), (30, 30 + bought.len()), "{name}");
    }
}

#[test]
fn a_build_on_top_of_other_settings_resumes_to_the_same_bytes() {
    for approximator in approximators() {
        let watched = Watched::new();
        watched.builder(15).seed(1).build().unwrap();
        let earlier = fs::read(&watched.journal).unwrap();
        watched.take_calls();
        let builder = || watched.builder(40).audit(4).approximator(&approximator);
        let (unbroken, bought) = (builder().build().unwrap(), watched.take_calls());
        fs::write(&watched.journal, earlier).unwrap();
        for calls in [3, 16, 27] {
            let switch = Cancellation::new();
            let stopping = builder().cancellation(switch.clone());
            stopping
                .on_progress(|progress| _ = (progress.calls_done == calls).then(|| switch.cancel()))
                .build()
                .unwrap();
        }
        for _ in 0..2 {
            assert!(bytes(&builder().build().unwrap()) == bytes(&unbroken), "{}", approximator.name());
        }
        assert_eq!(watched.take_calls(), bought, "{}", approximator.name());
    }
}

#[test]
fn the_plans_past_a_smaller_budget_join_the_pool() {
    let watched = Watched::new();
    let large = watched.builder(60).build().unwrap().report;
    watched.take_calls();
    for seed in [0, 1] {
        let small = watched.builder(10).seed(seed).build().unwrap().report;
        assert_eq!((small.solver_calls, small.plans_found, watched.take_calls().len()), (10, large.plans_found, 0));
    }
}

#[test]
fn a_retried_call_costs_one_call() {
    for failure in [Ok(None), Err(SolverError::failed("busy")), Err(SolverError::Unavailable("disk full".into()))] {
        struct Flaky<'a>(&'a Watched, Point, Result<Option<Site>, SolverError>);
        impl Solver<Toy<Site>> for Flaky<'_> {
            fn solve(&self, point: &Point, _: &Call) -> Result<Option<Site>, SolverError> {
                if *point == self.1 { self.2.clone() } else { Ok(self.0.toy.solve(point)) }
            }
        }
        let watched = Watched::new();
        let fourth = watched.toy.builder().solver_calls(60).build().unwrap().report.samples.remove(3).point;
        let flaky = Builder::with_solver(&watched.toy, Flaky(&watched, fourth.clone(), failure));
        flaky.solver_calls(60).journal(&watched.journal).build().unwrap();
        let retried = watched.builder(60).retry_failures().build().unwrap();
        assert_eq!((retried.report.failed_calls, retried.report.unsolvable_calls), (0, 0));
        assert!(bytes(&watched.builder(60).build().unwrap()) == bytes(&retried));
        assert_eq!(watched.take_calls(), [fourth]);
    }
}

#[test]
fn a_plan_from_another_seed_is_paid_for_but_its_failure_is_not() {
    struct Seeded<'a>(&'a Watched);
    impl Solver<Toy<Site>> for Seeded<'_> {
        fn solve(&self, point: &Point, call: &Call) -> Result<Option<Site>, SolverError> {
            let (site, shift) = (self.0.solve(point), (call.seed() % 3) as i64);
            Ok(site.filter(|_| point[0] > 0.0).map(|(x, y)| (x + shift, y)))
        }
    }
    let mut watched = Watched::new();
    watched.toy = sites(3);
    for (seed, calls) in [(1, 9), (2, 3), (1, 0), (2, 0)] {
        let builder = Builder::with_solver(&watched.toy, Seeded(&watched)).approximator(Sss::default());
        builder.seed(seed).journal(&watched.journal).build().unwrap();
        assert_eq!(watched.take_calls().len(), calls);
    }
}

#[test]
fn other_cells_margins_and_ranges_keep_the_points() {
    let mut watched = Watched::new();
    watched.toy = watched.toy.holding(|_, _| true);
    let space =
        |end, cells, margin| Space::new(["x", "y"].map(|it| Axis::real(it, 0.0..=end, cells).with_margin(margin)));
    watched.toy.space = space(20.0, 8, 0.0);
    watched.builder(20).build().unwrap();
    let paid = watched.take_calls();
    for (end, cells, margin) in [(20.0, 16, 0.0), (20.0, 8, 0.5), (30.0, 8, 0.0), (10.0, 8, 0.0)] {
        watched.toy.space = space(end, cells, margin);
        let inside = paid.iter().filter(|point| watched.toy.space.contains(point)).count();
        let report = watched.builder(20).build().unwrap().report;
        assert_eq!((report.replayed_calls, watched.take_calls().len()), (inside, 20 - inside));
    }
}

#[test]
fn from_a_space_that_cannot_be_compared_only_plans_that_cost_accepts_are_taken() {
    let watched = Watched::new();
    watched.builder(30).build().unwrap();
    let mut found: Vec<Site> = watched.take_calls().iter().filter_map(|at| watched.toy.solve(at)).collect();
    found.retain(|site| site.0 % 4 == 0);
    found.sort();
    found.dedup();
    let [x, y] = grid(20);
    let swapped = Toy::new([y, x], [(100, 100)], |site: &Site, _| match site.0 % 4 {
        0 => Some(1.0),
        1 => None,
        2 => Some(f64::NAN),
        _ => panic!("no such column"),
    });
    let report = swapped.builder().solver_calls(5).journal(&watched.journal).build().unwrap().report;
    assert_eq!((report.replayed_calls, report.journal_plans), (0, found.len()));
}

#[test]
fn another_solver_gives_its_plans_but_never_its_word_that_there_is_none() {
    let (toy, journal) = (parcels(Axis::int("cm", 11..=50)), tempfile::NamedTempFile::new().unwrap());
    let weak = Fallible::new(|cm: &Point| match cm[0] as u32 {
        ..=20 => Ok(Some(20)),
        21 => Err("too hard"),
        _ => Ok(None),
    });
    let build = |builder: Builder<'_, _>| builder.approximator(Sss::default()).journal(journal.path()).build().unwrap();
    build(Builder::with_solver(&toy, &weak).solver_name("weak"));
    let strong = build(Builder::new(&toy, |_| Some(80)).solver_name("strong"));
    assert!(strong.report.samples.iter().all(|sample| matches!(sample.outcome, Outcome::Solved { cost: 80.0, .. })));
    assert_eq!([15, 30].map(|cm| strong.library.lookup(&[cm]).copied()), [Ok(20), Ok(80)]);
    assert_mentions(strong.report, &["added 1 plans of other solvers"]);
    let again = build(Builder::with_solver(&toy, &weak).solver_name("weak")).report;
    assert_eq!((again.replayed_calls, again.unsolvable_calls, again.failed_calls), (40, 29, 1));
}

#[test]
fn the_audit_learns_nothing_from_its_own_earlier_calls() {
    let watched = Watched::new();
    let first = watched.builder(30).audit(20).solver_name("first").build().unwrap().report;
    let second = watched.builder(21).audit(20).solver_name("second").build().unwrap().report;
    assert!(second.journal_plans <= first.plans_found, "{second}");
}
