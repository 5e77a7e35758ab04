//! What `FastDownward` asks of its driver and makes of its exit codes. tests/programs runs the real one.

use planlib::{
    Call, Solver, SolverError,
    domains::elevators::{Action, Building, Elevators, Experiment, FastDownward, Lift, Passenger, Search, Speed},
};

use crate::support::assert_mentions;

/// One lift for all floors, and as many passengers as floors.
fn tower(floors: u8) -> Building {
    let lift = Lift { name: "main".into(), speed: Speed::Slow, stops: (0..floors).collect(), start: 0, capacity: 6 };
    let passenger = |start| Passenger { name: format!("p{start}"), start, goal: 0 };
    Building::new(floors.into(), [lift], (0..floors).map(passenger).collect::<Vec<_>>()).unwrap()
}

fn with_driver(script: &str, building: &Building) -> Result<Option<Vec<Action>>, SolverError> {
    FastDownward::new("sh").planner().args(["-c", script, "driver"]).run(building, &Call::new(0))
}

#[test]
fn a_search_that_runs_out_of_states_has_shown_that_no_plan_exists_and_a_killed_one_has_not() {
    assert_eq!(with_driver("exit 12", &tower(3)), Ok(None));
    assert_mentions(with_driver("exit 247", &tower(3)).unwrap_err(), &["gave up", "247"]);
}

/// 61 floors give 48,000 ground actions, as the IPC's largest problem has. LAMA's first plan for that takes 140 MiB.
#[test]
fn the_default_limit_grows_with_the_building() {
    let limit = |floors| with_driver("echo $1 $2 >&2; exit 36", &tower(floors)).unwrap_err();
    let on_macos = ["--search-time-limit 32s", "--search-time-limit 278s"];
    let elsewhere = ["--search-memory-limit 64M", "--search-memory-limit 556M"];
    for (floors, expected) in [3, 61].into_iter().zip(if cfg!(target_os = "macos") { on_macos } else { elsewhere }) {
        assert_mentions(limit(floors), &[expected]);
    }
}

#[test]
fn each_search_is_another_solver() {
    let elevators = Elevators::thesis(Experiment::TwelveFloors);
    let name = |search| Solver::<Elevators>::name(&FastDownward::new("driver").search(search).solver(&elevators));
    assert_ne!(name(Search::Lama { memory_mib: 16 }), name(Search::Lama { memory_mib: 64 }));
}
