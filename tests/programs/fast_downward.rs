use planlib::{
    Builder, Call, SolverError,
    domains::elevators::{Action, Building, Elevators, Experiment, FastDownward, Lift, Passenger, Search, Speed},
};
use std::{
    env, fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use super::validator::{Case, Task};

const SMALL_LAMA: Search = Search::Lama { memory_mib: 16 };
const ENDLESS: Duration = Duration::from_secs(120);

pub fn fast_downward(search: Search) -> FastDownward {
    let driver = env::var_os("PLANLIB_FAST_DOWNWARD").expect("set PLANLIB_FAST_DOWNWARD: see .ci/planners");
    FastDownward::new(driver).search(search)
}

fn fares(building: &Building, actions: &[Action]) -> u64 {
    let fare = |action: &Action| match *action {
        Action::Move { lift, from, to } => building.fare(lift, from, to).unwrap().into(),
        _ => 0,
    };
    actions.iter().map(fare).sum()
}

#[test]
#[ignore = "needs Fast Downward and unified-planning"]
fn every_answer_of_a_library_is_valid_at_its_stated_cost() {
    let elevators = Elevators::thesis(Experiment::TwelveFloors);
    let solver = fast_downward(Search::Optimal).solver(&elevators);
    let built = Builder::with_solver(&elevators, solver).solver_calls(17).build().unwrap();
    let answers = Task::written(&elevators).check_library(&elevators, &built.library);
    assert!(answers > 169 / 2, "{}", built.report);
}

#[test]
#[ignore = "needs unified-planning"]
fn the_validator_refuses_spoilt_plans() {
    let lift = Lift { name: "main".into(), speed: Speed::Slow, stops: vec![0, 1], start: 0, capacity: 1 };
    let passengers = ["p0", "p1"].map(|name| Passenger { name: name.into(), start: 0, goal: 1 });
    let elevators = Elevators::new(Building::new(2, [lift], passengers).unwrap());
    let good = elevators.building().plan_to_pddl(&elevators.building().solve().unwrap()).unwrap();
    let unfinished = good.lines().take(3).collect::<Vec<_>>().join("\n");
    let overfull = "(board p0 main n0 n0 n1)\n(board p1 main n0 n0 n1)\n(move-up-slow main n0 n1)\n\
                    (leave p0 main n1 n1 n0)\n(leave p1 main n1 n1 n0)";
    let cases = [(&*good, "n0"), (&unfinished, "n0"), (overfull, "n0"), (&good, "n1")]
        .map(|(plan, start)| Case { starts: [("p1".into(), start.into())].into(), plan: plan.into() });
    assert_eq!(Task::written(&elevators).costs(&cases), [Some(18.0), None, None, None]);
}

/// The IPC's own domain and problem are the judge here, so the reader and the writer are tested as well.
#[test]
#[ignore = "needs Fast Downward, unified-planning and PLANLIB_DATA"]
fn answers_are_valid_for_the_ipc_files_and_the_built_in_solver_is_optimal_there() {
    let folder = PathBuf::from(env::var_os("PLANLIB_DATA").expect("set PLANLIB_DATA")).join("elevators");
    let [domain, problem] =
        ["domain.pddl", "opt08-p01.pddl"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
    let building = Building::parse_pddl(&problem).unwrap();
    let optimal = fast_downward(Search::Optimal).planner().run(&building, &Call::default()).unwrap().unwrap();
    assert_eq!(building.cost(&building.solve().unwrap()), Some(fares(&building, &optimal)));

    let elevators = Elevators::new(building).with_varied([("p0", 0..=8), ("p2", 2..=5)]).unwrap();
    let solver = fast_downward(SMALL_LAMA).solver(&elevators);
    let library = Builder::with_solver(&elevators, solver).solver_calls(6).build().unwrap().library;
    assert!(Task { domain, problem, predicate: "passenger-at" }.check_library(&elevators, &library) > 36 / 2);
}

#[test]
#[ignore = "needs Fast Downward"]
fn lama_out_of_memory_gives_its_best_plan_and_the_same_again() {
    let elevators = Elevators::thesis(Experiment::NineLifts);
    let building = elevators.building();
    let [plan, again] =
        [(); 2].map(|()| fast_downward(SMALL_LAMA).planner().run(building, &Call::default()).unwrap().unwrap());
    // Its first plan here costs about twice as much as a good one.
    assert!(2 * fares(building, &plan) < 3 * building.cost(&building.solve().unwrap()).unwrap());
    assert!(building.cost(&building.schedule_of(&plan)).unwrap() <= fares(building, &plan));
    assert_eq!(plan, again);
}

#[test]
#[ignore = "needs Fast Downward"]
fn no_plan_and_nothing_to_do_are_answers_but_giving_up_is_not() {
    let building = |goal| {
        let lift = Lift { name: "main".into(), speed: Speed::Fast, stops: vec![0, 2], start: 0, capacity: 1 };
        Building::new(3, [lift], [Passenger { name: "p0".into(), start: 0, goal }]).unwrap()
    };
    for search in [Search::Optimal, SMALL_LAMA] {
        let (planner, started) = (fast_downward(search).planner().time_limit(ENDLESS), Instant::now());
        assert_eq!(planner.run(&building(1), &Call::default()), Ok(None), "{search:?}");
        assert_eq!(planner.run(&building(0), &Call::default()), Ok(Some(Vec::new())), "{search:?}");
        assert!(started.elapsed() < ENDLESS, "{search:?} did not stop by itself");
    }
    let elevators = Elevators::thesis(Experiment::NineLifts);
    let hurried = fast_downward(Search::Optimal).solver(&elevators).time_limit(Duration::from_millis(500));
    assert!(matches!(hurried.run(&elevators.old_starts(), &Call::default()), Err(SolverError::TimedOut { .. })));
}
