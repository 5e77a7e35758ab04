//! Alternatives as a robot's fallback.

use planlib::{
    Builder, Domain, PlanLibrary,
    domains::grid::{Grid, Obstacle, Path},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::reloaded;

fn library(grid: &Grid, threads: usize) -> PlanLibrary<Path> {
    let builder = Builder::new(grid, |obstacle| grid.solve(obstacle)).solver_calls(40).max_regions(500);
    builder.threads(threads).build().unwrap().library
}

#[test]
fn alternatives_survive_a_second_obstacle_twice_as_often_as_the_cheapest_plans() {
    let (grid, mut rng) = (Grid::depot(), ChaCha8Rng::seed_from_u64(1));
    let (library, space) = (reloaded(&library(&grid, 2)), grid.space());
    let mut obstacle = || grid.instance(&[0, 1, 2].map(|axis| space.axes()[axis].at_fraction(rng.random())));
    let (mut trials, mut unlike_free, mut cheapest_free) = (0, 0, 0);
    while trials < 500 {
        let (first, second) = (obstacle(), obstacle());
        let clears = |path: &Path, obstacle: &Obstacle| grid.cost(path, obstacle).is_some();
        let found = library.alternatives(&first, 4, |path| grid.cost(path, &first), |a, b| grid.similarity(a, b));
        let Some(unlike) = found.ok().filter(|paths| !clears(paths[0], &second)) else { continue };
        assert!(unlike.iter().all(|path| clears(path, &first)));
        let mut cheapest: Vec<_> = library.plans().iter().filter(|path| clears(path, &first)).collect();
        cheapest.sort_by(|a, b| a.length().total_cmp(&b.length()));
        trials += 1;
        unlike_free += usize::from(unlike.iter().any(|path| clears(path, &second)));
        cheapest_free += usize::from(cheapest.iter().take(4).any(|path| clears(path, &second)));
    }
    assert!(unlike_free > 400 && unlike_free >= 2 * cheapest_free, "{unlike_free} and {cheapest_free}");
}

#[test]
fn unlike_plans_do_not_depend_on_the_threads() {
    let grid = Grid::depot();
    assert_eq!(library(&grid, 1).to_bytes().unwrap(), library(&grid, 3).to_bytes().unwrap());
}
