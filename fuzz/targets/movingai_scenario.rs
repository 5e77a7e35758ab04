//! Any MovingAI scenario is refused, or gives trips that lie on their maps.
#![no_main]

use planlib::domains::grid::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(scenario) = planlib_fuzz::parse_checked(bytes, Scenario::parse) else { return };
    let longest = scenario.longest().length;
    for trip in scenario.trips() {
        let [width, height] = trip.map_size;
        assert!([trip.start, trip.goal].iter().all(|&[x, y]| x < width && y < height));
        assert!(trip.length >= 0.0 && (longest == 0.0 || trip.length <= longest));
    }
});
