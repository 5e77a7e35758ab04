//! Time limits and cancellation. No test here depends on how fast the machine is.

use planlib::{
    Axis, BuildError, Builder, Built, Call, Cancellation, CompileEnd, Domain, Point, SamplingEnd, Solver, SolverError,
    Space, approx,
};
use std::{
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{Sender, channel},
    },
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{
    scripts::{lines, script, state, wait_until},
    support::{refusal, toy::Toy, toys::parcels},
    watched::{Site, Watched, approximators, bytes, sites},
};

/// Answers so many calls, and then works until it is told to stop. It then returns `hurried`.
struct Stalling<'a> {
    watched: &'a Watched,
    quick_calls: usize,
    calls: AtomicUsize,
    hurried: Option<Site>,
}

fn stalling(watched: &Watched, quick_calls: usize, hurried: Option<Site>) -> Builder<'_, Toy<Site>> {
    Builder::with_solver(&watched.toy, Stalling { watched, quick_calls, calls: 0.into(), hurried }).threads(1)
}

impl Solver<Toy<Site>> for Stalling<'_> {
    fn solve(&self, point: &Point, call: &Call) -> Result<Option<Site>, SolverError> {
        if self.calls.fetch_add(1, Relaxed) < self.quick_calls {
            return Ok(self.watched.solve(point));
        }
        wait_until("the call is over", || call.cancelled());
        Ok(self.hurried)
    }
}

/// Tries with ever longer time limits, until one has been long enough for this machine.
#[track_caller]
fn patiently<T>(attempt: impl FnMut(Duration) -> Option<T>) -> T {
    (0..10).map(|doublings| Duration::from_millis(100 << doublings)).find_map(attempt).expect("no limit was enough")
}

fn unless_too_soon<P>(result: Result<Built<P>, BuildError>, calls: usize) -> Option<Built<P>> {
    match result {
        Err(BuildError::StoppedWithoutPlans) => None,
        Err(error) if matches!(error.reason(), BuildError::LimitReached { .. }) => None,
        result => Some(result.unwrap()).filter(|built| built.report.solver_calls >= calls),
    }
}

fn cancelled_after<D: Domain>(builder: Builder<'_, D>, calls: usize) -> Built<D::Plan> {
    let cancellation = Cancellation::new();
    let builder = builder.cancellation(cancellation.clone()).on_progress(move |progress| {
        if progress.calls_done == calls {
            cancellation.cancel();
        }
    });
    builder.build().unwrap()
}

#[test]
fn a_time_limit_ends_every_approximator_with_a_library_whatever_the_budget() {
    let mut watched = Watched::new();
    watched.toy.space = Space::new(["x", "y"].map(|name| Axis::real(name, 0.0..=20.0, 16)));
    watched.toy = watched.toy.holding(|_, _| true);
    for approximator in approximators() {
        let Built { library, report } = patiently(|limit| {
            let builder = stalling(&watched, 8, None).solver_calls(usize::MAX).approximator(&approximator);
            unless_too_soon(builder.time_limit(limit).build(), 9)
        });
        assert_eq!(report.sampling_end, SamplingEnd::TimeLimit, "{report}");
        // The call that was stopped says nothing of whether a plan exists.
        assert_eq!((report.solver_calls, report.failed_calls, report.unsolvable_calls), (9, 1, 0), "{report}");
        assert!(library.lookup(&[3, 17]).is_ok(), "{report}");
    }
}

#[cfg(feature = "domains")]
#[test]
fn an_endless_budget_is_not_drawn_at_once_on_a_vast_space_with_landmarks() {
    let tsp = planlib::domains::tsp::Tsp::random(8, 1).unwrap().with_new_cities(4).unwrap();
    for approximator in approximators().into_iter().filter(|it| it.name() != "Sbe") {
        let builder = Builder::new(&tsp, |stops| tsp.cheapest_insertion(stops)).approximator(approximator);
        let report = cancelled_after(builder.solver_calls(usize::MAX).max_regions(4).threads(1), 5).report;
        assert_eq!((report.solver_calls, report.sampling_end), (5, SamplingEnd::Cancelled));
    }
}

#[test]
fn a_cancelled_build_gives_each_point_the_best_plan_found_so_far() {
    let watched = Watched::new();
    let (built, found) = patiently(|_| {
        let built = cancelled_after(Builder::new(&watched.toy, |at| watched.solve(at)).threads(1), 15);
        let found: Vec<Site> = watched.take_calls().iter().filter_map(|at| watched.toy.solve(at)).collect();
        (built.report.compile_end == CompileEnd::Settled).then_some((built, found))
    });
    assert_eq!((built.report.sampling_end, found.len()), (SamplingEnd::Cancelled, 15));
    for point in watched.toy.space.points() {
        let answer = built.library.lookup(&point[..]).unwrap();
        assert_eq!(watched.toy.cost_at(answer, &point), watched.toy.cheapest(&found, &point).map(|it| it.1));
    }
}

#[test]
fn a_cancelled_build_resumes_to_the_same_bytes() {
    for approximator in approximators() {
        let watched = Watched::new();
        let alone = watched.toy.builder().solver_calls(40).approximator(&approximator).build().unwrap();
        for calls in [1, 7, 22] {
            let built = cancelled_after(watched.builder(40).approximator(&approximator), calls);
            assert_eq!(built.report.solver_calls, calls, "{}", built.report);
        }
        let resumed = watched.builder(40).approximator(&approximator).build().unwrap();
        assert!(bytes(&resumed) == bytes(&alone), "{}", approximator.name());
        assert_eq!(watched.take_calls().len(), alone.report.solver_calls);
    }
}

#[test]
fn a_hurried_plan_serves_the_stopped_build_but_not_the_resumed_one() {
    let hurried = (-50, -50);
    let (watched, stopped) = patiently(|limit| {
        let watched = Watched::new();
        let builder = stalling(&watched, 0, Some(hurried)).journal(&watched.journal).time_limit(limit);
        unless_too_soon(builder.build(), 1).map(|stopped| (watched, stopped))
    });
    assert_eq!(stopped.library.plans(), [hurried]);
    assert_eq!(watched.builder(100).build().unwrap().report.replayed_calls, 0);
}

#[test]
fn limits_that_are_not_reached_leave_no_trace() {
    let toy = sites(20);
    let plain = bytes(&toy.builder().solver_calls(30).build().unwrap());
    for limit in [Duration::from_secs(3600), Duration::MAX] {
        let builder = toy.builder().solver_calls(30).time_limit(limit).cancellation(Cancellation::new());
        assert!(bytes(&builder.build().unwrap()) == plain);
    }
}

#[test]
fn a_build_that_is_stopped_before_its_first_plan_says_so() {
    let watched = Watched::new();
    for approximator in approximators() {
        let error = refusal(watched.builder(40).approximator(approximator).time_limit(Duration::ZERO));
        assert!(matches!(error, BuildError::StoppedWithoutPlans), "{error}");
    }
    assert_eq!(watched.take_calls().len(), 0);
}

#[test]
fn a_long_compile_is_cut_short() {
    // One half is proven at once, and the other only by millions of slow calls.
    let mut toy = sites(20).holding(|_, region| {
        sleep(Duration::from_millis(1));
        region.max()[0] <= 10.0 || (0..2).all(|axis| region.max()[axis] - region.min()[axis] < 1e-3)
    });
    toy.space = Space::new(["x", "y"].map(|name| Axis::real(name, 0.0..=20.0, 1 << 16)));
    let builder = || toy.builder().approximator(approx::Sss::default()).solver_calls(60).min_coverage(0.0);
    let limited = patiently(|limit| unless_too_soon(builder().time_limit(limit).build(), 60));
    for Built { library, report } in [limited, cancelled_after(builder(), 60)] {
        assert_eq!(report.compile_end, CompileEnd::Stopped, "{report}");
        assert!(library.lookup(&[3.5, 17.5]).is_ok());
    }
}

#[test]
fn the_time_limit_outranks_min_coverage_and_hands_the_work_back() {
    let toy = Toy::new([Axis::real("x", 0.0..=1.0, 1 << 16)], [0u8], |_, _| Some(1.0)).holding(|_, region| {
        sleep(Duration::from_millis(1));
        region.max()[0] - region.min()[0] < 1e-4
    });
    let builder = || toy.builder().approximator(approx::Sss::default()).solver_calls(5);
    let error = patiently(|limit| builder().time_limit(limit).build().err().filter(|error| error.journal().is_some()));
    std::fs::remove_file(error.journal().unwrap()).unwrap();
    assert!(matches!(error.reason(), BuildError::LimitReached { limit: "time_limit", .. }), "{error}");
}

#[test]
fn sampling_leaves_time_for_compile_and_for_the_audit() {
    struct Deadlines(Sender<Instant>);
    impl Solver<Toy<Site>> for Deadlines {
        fn solve(&self, _: &Point, call: &Call) -> Result<Option<Site>, SolverError> {
            self.0.send(call.deadline().unwrap()).unwrap();
            Ok(Some((0, 0)))
        }
    }
    let toy = sites(100);
    for (limit, audit, reserved) in [(200, 10, 40.0 + 80.0), (1060, 10, 60.0 + 500.0), (1060, 1, 60.0 + 100.0)] {
        let (sender, deadlines) = channel();
        let builder = Builder::with_solver(&toy, Deadlines(sender)).solver_calls(20).audit(audit);
        builder.time_limit(Duration::from_secs(limit)).build().unwrap();
        let deadlines: Vec<Instant> = deadlines.iter().collect();
        assert_eq!((deadlines[deadlines.len() - 1] - deadlines[0]).as_secs_f64().round(), reserved);
    }
}

#[test]
fn an_audit_that_is_stopped_counts_only_the_calls_that_it_made() {
    let mut toy = sites(20).holding(|_, _| true);
    toy.space = Space::new(["x", "y"].map(|name| Axis::real(name, 0.0..=20.0, 16)));
    let audit_after = |calls| cancelled_after(toy.builder().solver_calls(30).audit(10).threads(1), calls).report.audit;
    assert_eq!([15, 24, 30].map(|calls| audit_after(calls).map(|it| it.misses.trials)), [None, Some(4), Some(10)]);
}

#[test]
fn a_time_limit_ends_the_programs_that_are_running() {
    let toy = parcels(Axis::int("cm", 1..=80));
    let (log, built) = patiently(|limit| {
        let log = tempfile::NamedTempFile::new().unwrap();
        let solver = script(r#"echo 80; sleep 600 & echo $! >> "$LOG"; wait"#).env("LOG", log.path());
        let built = unless_too_soon(Builder::with_solver(&toy, solver).threads(2).time_limit(limit).build(), 2);
        built.filter(|_| lines(log.path()).len() == 2).map(|built| (log, built))
    });
    assert_eq!((built.library.lookup(&[33]), built.report.solver_calls), (Ok(&80), 2));
    wait_until("both have ended", || lines(log.path()).iter().all(|pid| state(pid).is_none()));
}
