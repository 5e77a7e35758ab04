//! Any PDDL problem is refused, or gives a building that can be written and read back, as can its plans.
#![no_main]

use planlib::domains::elevators::Building;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(building) = planlib_fuzz::parse_checked(bytes, Building::parse_pddl) else { return };
    assert_eq!(Building::parse_pddl(&building.to_pddl()).as_ref(), Ok(&building));
    // The solver takes a thousand times as long as the reader, so only one input in 16 goes on to it.
    if building.passengers().len() <= 3
        && bytes.len().is_multiple_of(16)
        && let Some(schedule) = building.solve()
    {
        let actions = building.parse_plan(&building.plan_to_pddl(&schedule).unwrap()).unwrap();
        assert_eq!(building.cost(&building.schedule_of(&actions)), building.cost(&schedule));
    }
});
