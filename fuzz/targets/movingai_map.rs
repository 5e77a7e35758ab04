//! Any MovingAI map is refused, or can be searched from corner to corner.
#![no_main]

use planlib::{
    Domain,
    domains::grid::{Grid, Map},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(map) = planlib_fuzz::parse_checked(bytes, Map::parse) else { return };
    let goal = [map.width() - 1, map.height() - 1];
    if let Ok(grid) = Grid::new(map, [0, 0], goal) {
        let space = grid.space();
        space.validate().unwrap();
        let obstacle = grid.instance(&space.axes().iter().map(|axis| axis.at_fraction(0.5)).collect::<Vec<_>>());
        assert!(grid.solve(&obstacle).is_none_or(|path| grid.cost(&path, &obstacle).is_some()));
    }
});
