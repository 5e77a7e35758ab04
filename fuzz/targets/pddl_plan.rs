//! Any planner's output is refused, or gives a schedule that is infeasible or can be written as a plan again.
#![no_main]

use planlib::domains::elevators::Building;
use std::sync::LazyLock;

static ANNEX: LazyLock<Building> =
    LazyLock::new(|| Building::parse_pddl(include_str!("../seeds/pddl_problem/annex.pddl")).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(actions) = planlib_fuzz::parse_checked(bytes, |text| ANNEX.parse_plan(text)) else { return };
    let schedule = ANNEX.schedule_of(&actions);
    assert!(ANNEX.describe(&schedule).is_some());
    let written = ANNEX.plan_to_pddl(&schedule);
    assert_eq!(written.is_some(), ANNEX.cost(&schedule).is_some());
    if let Some(text) = written {
        assert_eq!(ANNEX.schedule_of(&ANNEX.parse_plan(&text).unwrap()), schedule);
    }
});
