//! Any PDDL problem is refused, or gives a building whose schedules can be written as plans and read back.
#![no_main]

use planlib::domains::elevators::Building;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(building) = planlib_fuzz::parse_checked(bytes, Building::parse_pddl) else { return };
    std::hint::black_box(building.to_pddl());
    // The solver takes a thousand times as long as the reader, so only one input in 16 goes on to it.
    if building.passengers().len() <= 3
        && bytes.len().is_multiple_of(16)
        && let Some(schedule) = building.solve()
    {
        let actions = building.parse_plan(&building.plan_to_pddl(&schedule).unwrap()).unwrap();
        assert_eq!(building.cost(&building.schedule_of(&actions)), building.cost(&schedule));
    }
});
