//! A portfolio of real solvers. The tests look at who was asked for what, never at how long a call took.

use planlib::{
    Axis, Builder, Call, Cancellation, Domain, Fallible, Run, Solver, SolverError, Space, Step, WorldId,
    portfolio::{Allocation, FileError, Model, Portfolio, Ranking, Runs, Strategy},
};
use std::{collections::BTreeSet, fs, sync::Mutex, thread::sleep, time::Duration};

use crate::support::assert_mentions;

/// Long enough that no test reaches it.
const AMPLE: Duration = Duration::from_secs(1000);

/// The plan is a box for a parcel, and costs its size.
struct Packing;

impl Domain for Packing {
    type Instance = u32;
    type Plan = u32;
    fn world(&self) -> WorldId {
        WorldId::new("test.packing/1", &())
    }
    fn space(&self) -> Space {
        Space::new([Axis::int("parcel", 1..=40)])
    }
    fn instance(&self, point: &[f64]) -> u32 {
        point[0] as u32
    }
    fn cost(&self, &size: &u32, &parcel: &u32) -> Option<f64> {
        (parcel <= size).then_some(size.into())
    }
}

type Answer = Result<Option<u32>, SolverError>;

/// A solver that cannot be suspended.
struct Plain<F>(F);

impl<F: Fn(u32, &Call) -> Answer + Sync> Solver<Packing> for Plain<F> {
    fn solve(&self, &parcel: &u32, call: &Call) -> Answer {
        self.0(parcel, call)
    }
}

fn says(answer: Answer) -> impl Solver<Packing> {
    Plain(move |_, _: &Call| answer.clone())
}

fn stalls(_: u32, call: &Call) -> Answer {
    sleep(call.time_left().unwrap());
    Err(SolverError::timed_out())
}

/// Finishes in its last turn, and has `so_far` if it is stopped sooner. It notes its name at each turn.
#[derive(Clone, Copy)]
struct Stepping<'a> {
    name: char,
    turns: u64,
    so_far: Option<u32>,
    log: &'a Mutex<String>,
}

impl Solver<Packing> for Stepping<'_> {
    fn solve(&self, _: &u32, _: &Call) -> Answer {
        unreachable!("it can be suspended")
    }
    fn start<'a>(&'a self, _: &'a u32, _: &Call) -> Option<Box<dyn Run<u32> + 'a>> {
        Some(Box::new(*self))
    }
}

impl Run<u32> for Stepping<'_> {
    fn resume(&mut self, _: &Call) -> Step<u32> {
        self.log.lock().unwrap().push(self.name);
        self.turns -= 1;
        if self.turns == 0 { Step::Done(Ok(Some(40))) } else { Step::Suspended }
    }
    fn stop(self: Box<Self>) -> Answer {
        self.so_far.map(Some).ok_or_else(SolverError::timed_out)
    }
    fn running_time(&self) -> Duration {
        Duration::ZERO
    }
}

fn portfolio<'a>(cutoff: Duration) -> Portfolio<'a, Packing> {
    Portfolio::new(&Packing, cutoff, |&parcel| vec![parcel.into()])
}

fn solve(portfolio: &Portfolio<'_, Packing>) -> Answer {
    portfolio.solve(&10, &Call::new(0))
}

/// Small parcels go to one solver and large ones to the other. Each counts its calls.
fn specialists(calls: &Mutex<u32>) -> Portfolio<'_, Packing> {
    let only = |is_small: bool| {
        Fallible::new(move |&parcel: &u32| {
            *calls.lock().unwrap() += 1;
            if (parcel <= 20) == is_small { Ok(Some(parcel)) } else { Err("not my size") }
        })
    };
    portfolio(AMPLE).solver("small", only(true)).solver("large", only(false))
}

#[test]
fn a_build_records_runs_and_a_loaded_portfolio_builds_from_them() {
    let calls = Mutex::new(0);
    let mut first = specialists(&calls);
    Builder::with_solver(&Packing, first.recorder())
        .approximator(planlib::approx::Sss::default())
        .solver_calls(40)
        .build()
        .unwrap();
    assert_eq!((first.runs().records().len(), *calls.lock().unwrap()), (40, 80));
    assert!(first.runs().records().iter().all(|it| it.times[0].is_some() == (it.features[0] <= 20.0)));
    first.train().unwrap();

    let (calls, saved) = (Mutex::new(0), first.to_bytes().unwrap());
    let mut second = specialists(&calls);
    second.load(&saved).unwrap();
    assert_eq!([5, 35].map(|parcel| second.solve(&parcel, &Call::new(0))), [Ok(Some(5)), Ok(Some(35))]);
    assert_eq!(*calls.lock().unwrap(), 2, "the right solver goes first");
    let built = Builder::with_solver(&Packing, &second)
        .approximator(planlib::approx::Sss::default())
        .solver_calls(40)
        .build()
        .unwrap();
    assert!((1..=40).all(|parcel| built.library.lookup(&[parcel]) == Ok(&parcel)));
}

#[test]
fn a_file_keeps_later_runs_and_fits_only_its_own_portfolio() {
    let calls = Mutex::new(0);
    let mut first = specialists(&calls);
    first.record(&5, &Call::new(0)).unwrap();
    assert_eq!(Model::from_bytes(&first.to_bytes().unwrap()).unwrap_err(), FileError::Untrained);
    first.train().unwrap();
    first.record(&35, &Call::new(0)).unwrap();
    let (saved, mut second) = (first.to_bytes().unwrap(), specialists(&calls));
    second.load(&saved).unwrap();
    assert_eq!((second.runs().records().len(), second.model().unwrap().runs().records().len()), (2, 1));

    let named = |cutoff, [a, b]: [&str; 2]| portfolio(cutoff).solver(a, says(Ok(None))).solver(b, says(Ok(None)));
    assert!(matches!(named(AMPLE, ["large", "small"]).load(&saved), Err(FileError::OtherSolvers { .. })));
    assert!(matches!(named(AMPLE / 2, ["small", "large"]).load(&saved), Err(FileError::OtherCutoff { .. })));
    let mut wider = Portfolio::new(&Packing, AMPLE, |_| vec![0.0; 2])
        .solver("small", says(Ok(None)))
        .solver("large", says(Ok(None)));
    wider.load(&saved).unwrap();
    assert_mentions(solve(&wider).unwrap_err(), &["2 features", "runs have 1"]);
    assert_mentions(wider.record(&5, &Call::new(0)).unwrap_err(), &["2 features", "runs have 1"]);
}

#[test]
fn in_round_robin_a_solver_goes_on_where_it_stopped() {
    let log = Mutex::default();
    let stepping = |name, turns| Stepping { name, turns, so_far: None, log: &log };
    assert_eq!(solve(&portfolio(AMPLE).solver("a", stepping('a', 9)).solver("b", stepping('b', 3))), Ok(Some(40)));
    assert_eq!(*log.lock().unwrap(), "ababab");
}

#[test]
fn a_solver_that_cannot_be_suspended_gets_its_slots_in_one_run() {
    let granted = Mutex::new(Vec::new());
    let noting = || {
        Plain(|_, call: &Call| {
            granted.lock().unwrap().push((call.time_left().unwrap().as_secs_f64() / 100.0).round());
            Err(SolverError::failed("no luck"))
        })
    };
    assert_mentions(
        solve(&portfolio(AMPLE).solver("a", noting()).solver("b", noting())).unwrap_err(),
        &["a: ", "b: ", "no luck"],
    );
    assert_eq!(*granted.lock().unwrap(), [5.0, 5.0]);
}

#[test]
fn time_left_over_goes_to_solvers_outside_the_schedule_and_to_longer_runs() {
    let mut runs = Runs::new(AMPLE.as_secs_f64());
    runs.push(&[10.0], &[Some(0.01), None]);
    let short = Model::train_with(&runs, Strategy::Paper(Ranking::Cover, Allocation::SerialAverage), 0).unwrap();
    let trained = |first: fn(u32, &Call) -> Answer, second| {
        let mut portfolio = portfolio(AMPLE).solver("a", Plain(first)).solver("b", says(second));
        portfolio.load(&short.to_bytes().unwrap()).unwrap();
        solve(&portfolio)
    };
    assert_eq!(trained(|_, _| Err(SolverError::failed("broken")), Ok(Some(12))), Ok(Some(12)));
    let slow =
        |parcel, call: &Call| if call.time_left().unwrap() < AMPLE / 4 { stalls(parcel, call) } else { Ok(Some(11)) };
    assert_eq!(trained(slow, Err(SolverError::failed("broken"))), Ok(Some(11)));
}

#[test]
fn failures_pass_the_turn_on_and_are_never_taken_for_no_plan() {
    let faulty =
        || portfolio(AMPLE).solver("tight", says(Ok(Some(9)))).solver("buggy", Plain(|_, _: &Call| panic!("oops")));
    assert_mentions(solve(&faulty()).unwrap_err(), &["tight: ", "infeasible", "buggy: ", "oops"]);
    assert_eq!(solve(&faulty().solver("sound", says(Ok(Some(12))))), Ok(Some(12)));
    assert_eq!(solve(&faulty().solver("prover", says(Ok(None)))), Ok(None));
    let missing = faulty().solver("gone", says(Err(SolverError::CannotStart("no such file".into()))));
    assert_eq!(solve(&missing), Err(SolverError::CannotStart("gone: no such file".into())));
    assert_mentions(solve(&portfolio(AMPLE)).unwrap_err(), &["no solvers"]);
    assert_eq!(
        solve(&portfolio(Duration::from_millis(20)).solver("slow", Plain(stalls))),
        Err(SolverError::timed_out())
    );
}

#[test]
fn at_the_cutoff_the_cheapest_plan_so_far_counts() {
    let log = Mutex::default();
    let anytime = |so_far| Stepping { name: 'a', turns: u64::MAX, so_far, log: &log };
    let solvers = [Some(30), Some(20), Some(5), None].map(anytime).into_iter();
    let all = solvers.fold(portfolio(Duration::from_millis(500)), |all, solver| all.solver("anytime", solver));
    assert_eq!(solve(&all), Ok(Some(20)));
}

#[test]
fn recording_counts_only_right_answers_and_returns_the_cheapest() {
    let answers = [Ok(Some(30)), Ok(Some(12)), Ok(Some(9)), Ok(None), Err(SolverError::timed_out())];
    let all = answers.into_iter().fold(portfolio(AMPLE), |all, answer| all.solver("any", says(answer)));
    assert_eq!(all.record(&10, &Call::new(0)), Ok(Some(12)));
    assert_eq!(all.record(&35, &Call::new(0)), Ok(None));
    let runs = all.runs();
    let solved = runs.records().iter().map(|record| record.times.iter().map(Option::is_some).collect::<Vec<_>>());
    assert_eq!(solved.collect::<Vec<_>>(), [[true, true, false, false, false], [false, false, false, true, false]]);
}

#[test]
fn a_cancelled_call_stops_and_records_nothing() {
    for records in [false, true] {
        let cancellation = Cancellation::new();
        let cancels = Plain(|_, _: &Call| {
            cancellation.cancel();
            Err(SolverError::Cancelled)
        });
        let both = portfolio(AMPLE).solver("first", cancels).solver("second", says(Ok(Some(12))));
        let call = Call::new(0).with_cancellation(cancellation.clone());
        assert_eq!(if records { both.record(&10, &call) } else { both.solve(&10, &call) }, Err(SolverError::Cancelled));
        assert!(both.runs().records().is_empty());
    }
}

#[test]
fn a_plan_handed_over_at_the_cutoff_is_recorded_as_a_success() {
    let anytime = Plain(|parcel, call: &Call| stalls(parcel, call).or(Ok(Some(12))));
    let both = portfolio(Duration::from_millis(20)).solver("anytime", anytime).solver("slow", Plain(stalls));
    assert_eq!(both.record(&10, &Call::new(0)), Ok(Some(12)));
    assert_eq!(both.runs().records()[0].times, [Some(0.02), None]);
}

#[test]
fn a_lost_job_stays_lost_and_is_not_learned_from() {
    let lost = Err(SolverError::Lost { attempts: 3, stderr: "node down".into() });
    let after = |first| portfolio(AMPLE).solver("a", says(first)).solver("b", says(lost.clone()));
    for other in [SolverError::failed("no luck"), SolverError::timed_out()] {
        let both = after(Err(other));
        assert_eq!([solve(&both), both.record(&10, &Call::new(0))], [lost.clone(), lost.clone()]);
    }
    let both = after(Ok(Some(12)));
    assert_eq!(both.record(&10, &Call::new(0)), Ok(Some(12)));
    assert!(both.runs().records().is_empty());
}

#[test]
fn a_time_out_keeps_the_programs_last_words() {
    let timed_out = Err(SolverError::TimedOut { stderr: "still grounding".into() });
    let silent = portfolio(AMPLE).solver("a", says(Err(SolverError::timed_out())));
    assert_eq!(solve(&silent.solver("b", says(timed_out.clone()))), timed_out);
}

#[test]
fn the_calls_deadline_cuts_a_schedule_off_and_does_not_shrink_it() {
    let mut runs = Runs::new(AMPLE.as_secs_f64());
    runs.push(&[10.0], &[Some(300.0), None, None]);
    runs.push(&[10.0], &[None, Some(300.0), None]);
    // Untrained; the default; and one that leaves two solvers to the time after its schedule.
    for strategy in [None, Some(Strategy::default()), Some(Strategy::SingleBest)] {
        let (call, deadlines) = (Call::new(0).within(AMPLE / 10), Mutex::new(Vec::new()));
        let noting = Plain(|_, turn: &Call| {
            deadlines.lock().unwrap().push(turn.deadline());
            Err(SolverError::failed("no luck"))
        });
        let mut all = portfolio(AMPLE).solver("a", &noting).solver("b", &noting).solver("c", &noting);
        if let Some(strategy) = strategy {
            all.load(&Model::train_with(&runs, strategy, 0).unwrap().to_bytes().unwrap()).unwrap();
        }
        all.solve(&10, &call).unwrap_err();
        assert_eq!(*deadlines.lock().unwrap(), [call.deadline(); 3], "{strategy:?}");
    }
}

#[test]
fn random_strategies_follow_the_calls_seed() {
    let mut runs = Runs::new(AMPLE.as_secs_f64());
    [[Some(1.0), None], [None, Some(1.0)]].iter().cycle().take(6).for_each(|times| runs.push(&[10.0], times));
    // Each plan tells who went first, and whether for more than a third of the cutoff.
    let telling =
        |size: u32| Plain(move |_, turn: &Call| Ok(Some(size + u32::from(turn.time_left() > Some(AMPLE / 3)))));
    let answers = |ranking, allocation| {
        let mut both = portfolio(AMPLE).solver("a", telling(10)).solver("b", telling(20));
        both.load(&Model::train_with(&runs, Strategy::Paper(ranking, allocation), 0).unwrap().to_bytes().unwrap())
            .unwrap();
        let answer = |seed| both.solve(&10, &Call::new(seed)).unwrap();
        assert!((0..8).all(|seed| answer(seed) == answer(seed)));
        (0..200).map(answer).collect::<BTreeSet<_>>().len()
    };
    assert_eq!(answers(Ranking::Cover, Allocation::SerialAverage), 1);
    assert_eq!(answers(Ranking::Random, Allocation::SerialAverage), 2);
    assert_eq!(answers(Ranking::Cover, Allocation::SerialRandom), 2);
    assert_eq!(answers(Ranking::Cover, Allocation::RoundRobinRandom), 2);
}

#[test]
fn runs_recorded_to_a_file_are_there_after_each_call_and_are_added_to() {
    let (folder, calls) = (tempfile::tempdir().unwrap(), Mutex::new(0));
    let path = folder.path().join("runs");
    let saved = || {
        let mut reader = specialists(&calls);
        reader.load(&fs::read(&path).unwrap()).unwrap();
        reader.runs().records().iter().map(|record| record.features[0]).collect::<Vec<_>>()
    };
    let mut first = specialists(&calls);
    first.record(&5, &Call::new(0)).unwrap();
    first.record_to(&path).unwrap();
    assert_eq!(saved(), [5.0]);
    first.record(&35, &Call::new(0)).unwrap();
    assert_eq!(saved(), [5.0, 35.0]);

    let mut second = specialists(&calls);
    assert_eq!(second.record_to(&path), Err(FileError::InUse(path.clone())));
    drop(first);
    second.record_to(&path).unwrap();
    second.record(&7, &Call::new(0)).unwrap();
    assert_eq!(saved(), [5.0, 35.0, 7.0]);
    assert_eq!(second.load(&specialists(&calls).to_bytes().unwrap()), Err(FileError::WouldLoseRuns));
}

#[test]
fn recording_to_a_file_overwrites_nothing_else_and_reports_a_failed_write() {
    let (folder, calls) = (tempfile::tempdir().unwrap(), Mutex::new(0));
    let (path, mut recording) = (folder.path().join("runs"), specialists(&calls));
    fs::write(&path, "my notes").unwrap();
    assert_eq!(recording.record_to(&path), Err(FileError::NotAPortfolio));
    assert_mentions(recording.record_to(folder.path()).unwrap_err(), &["not a regular file"]);
    assert_mentions(recording.record_to(folder.path().join("absent/runs")).unwrap_err(), &["absent"]);
    recording.record(&5, &Call::new(0)).unwrap();
    assert_eq!(recording.record_to(&path), Err(FileError::WouldLoseRuns));
    assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");

    fs::write(&path, "").unwrap();
    recording.record_to(&path).unwrap();
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    let failure = recording.record(&35, &Call::new(0)).unwrap_err();
    assert!(matches!(&failure, SolverError::CannotStart(cause) if cause.contains("cannot be kept")), "{failure}");
    assert_eq!(recording.runs().records().len(), 2);
}

#[cfg(unix)]
#[test]
fn a_command_is_started_once_however_many_turns_it_takes() {
    let folder = tempfile::tempdir().unwrap();
    let command = |script: &str| {
        let solver = planlib::CommandSolver::new(
            "sh",
            |_: &u32, _| Ok(()),
            |_, output| output.stdout().trim().parse().map(Some),
        );
        solver.args(["-c", script]).env("DIR", folder.path())
    };
    // Each waits for the other, so the first finishes only if it is suspended and resumed.
    let first = command(r#"echo run >> "$DIR/first"; until [ -e "$DIR/second" ]; do sleep 0.01; done; echo 12"#);
    let second = command(r#"until [ -e "$DIR/first" ]; do sleep 0.01; done; touch "$DIR/second"; sleep 1000"#);
    assert_eq!(
        solve(&portfolio(Duration::from_secs(60)).solver("first", first).solver("second", second)),
        Ok(Some(12))
    );
    assert_eq!(std::fs::read_to_string(folder.path().join("first")).unwrap(), "run\n");
}

#[test]
fn a_panic_in_cost_loses_no_plan_and_blames_no_solver() {
    let domain = |is_mended: bool| {
        crate::support::toy::Toy::new([Axis::int("only", 0..=0)], [7u8], move |_, _| {
            assert!(is_mended);
            Some(1.0)
        })
    };
    let (broken, journal) = (domain(false), tempfile::NamedTempFile::new().unwrap());
    let member = Fallible::new(|_: &planlib::Point| Ok::<_, SolverError>(Some(7u8)));
    let portfolio = Portfolio::new(&broken, AMPLE, |_| Vec::new()).solver("seven", member);
    let build = || Builder::with_solver(&broken, portfolio.recorder()).journal(journal.path()).build();
    assert!(matches!(build(), Err(planlib::BuildError::Panicked { .. })));
    assert!(portfolio.runs().records().is_empty());

    let built = Builder::new(&domain(true), |_| None).journal(journal.path()).build().unwrap();
    assert_eq!(built.library.lookup(&[0]), Ok(&7));
}

#[test]
fn a_plan_that_cost_chokes_on_takes_nothing_from_the_other_solvers() {
    let costs = [Some(5.0), Some(f64::NAN), Some(f64::NEG_INFINITY)];
    let toy = crate::support::toy::Toy::new([Axis::int("only", 0..=0)], [], move |&plan: &usize, _| costs[plan]);
    let (point, call) = (planlib::Point::from_slice(&[0.0]), Call::new(0));
    let giving = |plan| Fallible::new(move |_: &planlib::Point| Ok::<_, SolverError>(Some(plan)));
    for plans in [[1, 0], [0, 1], [2, 0], [0, 2], [3, 0], [0, 3]] {
        let both =
            Portfolio::new(&toy, AMPLE, |_| Vec::new()).solver("a", giving(plans[0])).solver("b", giving(plans[1]));
        assert_eq!([both.solve(&point, &call), both.record(&point, &call)], [Ok(Some(0)), Ok(Some(0))], "{plans:?}");
        assert!(both.runs().records()[0].times.iter().map(Option::is_some).eq(plans.map(|plan| plan == 0)));
    }
}

#[test]
fn a_portfolio_is_named_by_its_members() {
    let inner = portfolio(AMPLE).solver("quick", says(Ok(None))).solver("sure", says(Ok(None)));
    let outer = portfolio(AMPLE).solver("both", &inner);
    assert_eq!(outer.name().unwrap(), "portfolio of both (portfolio of quick, sure)");
    assert_eq!(outer.recorder().name(), outer.name());
}
