use planlib::{
    Domain,
    domains::grid::{Grid, Map, Obstacle, Scenario},
};

use super::data_path;

const FILES: [(&str, &str); 5] = [
    ("arena.map", "arena.map.scen"),
    ("Berlin_1_256.map", "Berlin_1_256-random-1.scen"),
    ("den312d.map", "den312d-random-1.scen"),
    ("room-64-64-8.map", "room-64-64-8-random-1.scen"),
    ("warehouse-10-20-10-2-1.map", "warehouse-10-20-10-2-1-random-1.scen"),
];

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn a_star_matches_every_published_length() {
    /// The arena's lengths have six digits.
    const PRINTED_PRECISION: f64 = 1e-4;
    let off_the_map = Obstacle { x: -9.0, y: -9.0, radius: 1.0 };
    for (map, scenario) in FILES {
        let map = Map::read(data_path("movingai").join(map)).unwrap();
        let scenario = Scenario::read(data_path("movingai").join(scenario)).unwrap();
        assert!(scenario.trips().len() > 100);
        for trip in scenario.trips() {
            let grid = Grid::for_trip(map.clone(), trip).unwrap();
            let length = grid.cost(&grid.solve(&off_the_map).unwrap(), &off_the_map).unwrap();
            assert!((length - trip.length).abs() < PRINTED_PRECISION, "{length} for {trip:?}");
            assert!(trip.length <= scenario.longest().length);
        }
    }
}
