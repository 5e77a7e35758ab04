//! The grid robot keeps its path while a noisy sensor reads an obstacle that stands still.

use planlib::{
    Builder, Built, Domain, PlanLibrary,
    analysis::WithoutRepair,
    domains::grid::{Grid, Map, Obstacle, Path},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::LazyLock;

const HYSTERESIS: f64 = 0.05;
const NOISE: f64 = 0.05;
const TICKS: usize = 400;

static HALL: LazyLock<Built<Path>> = LazyLock::new(|| builder(&empty_hall()).build().unwrap());

fn empty_hall() -> Grid {
    Grid::new(Map::from_fn(31, 21, |_| true).unwrap(), [1, 10], [29, 10]).unwrap()
}

fn builder(grid: &Grid) -> Builder<'_, Grid> {
    Builder::new(grid, |obstacle| grid.solve(obstacle))
}

/// The switches of `lookup` and of `lookup_keeping`. Each path that is kept must be clear, and nearly as short.
fn switches(grid: &Grid, built: &Built<Path>, readings: impl Iterator<Item = Obstacle>) -> [usize; 2] {
    let mut solved: Vec<f64> = built.report.samples.iter().filter_map(|it| Some(it.outcome.priced()?.1)).collect();
    solved.sort_by(f64::total_cmp);
    let (library, mut held, mut switches) = (&built.library, [None; 2], [0; 2]);
    for reading in readings {
        let (answer, kept) = (library.lookup_id(&reading), library.lookup_keeping(&reading, held[1]));
        assert_eq!(answer.err(), kept.err());
        let (Ok(answer), Ok(kept)) = (answer, kept) else { continue };
        for (way, id) in [answer, kept].into_iter().enumerate() {
            switches[way] += usize::from(held[way].replace(id).is_some_and(|before| before != id));
        }
        let [answer, kept] = [answer, kept].map(|id| grid.cost(&library[id], &reading).expect("the path is clear"));
        assert!(kept - answer <= HYSTERESIS * answer.max(solved[solved.len() / 2]), "{reading:?}");
    }
    switches
}

fn anywhere(grid: &Grid, rng: &mut ChaCha8Rng) -> [f64; 3] {
    let space = grid.space();
    [0, 1, 2].map(|axis| space.axes()[axis].at_fraction(rng.random()))
}

/// A place on a random line where two answers meet.
fn border(grid: &Grid, library: &PlanLibrary<Path>, rng: &mut ChaCha8Rng) -> Option<[f64; 3]> {
    let (mut ends, answer) = ([(); 2].map(|()| anywhere(grid, rng)), |at: [f64; 3]| library.lookup_id(&at).ok());
    for _ in 0..20 {
        let middle = [0, 1, 2].map(|axis| ends[0][axis].midpoint(ends[1][axis]));
        ends[usize::from(answer(middle) != answer(ends[0]))] = middle;
    }
    (answer(ends[0])? != answer(ends[1])?).then_some(ends[0])
}

/// Stands at 1,000 borders. Returns the switches of `lookup_keeping` as a share of those of `lookup`.
fn share_of_switches(grid: &Grid, built: &Built<Path>) -> f64 {
    let (rng, mut total) = (&mut ChaCha8Rng::seed_from_u64(1), [0; 2]);
    let places: Vec<_> = std::iter::repeat_with(|| border(grid, &built.library, rng)).flatten().take(1000).collect();
    for place in places {
        let readings = (0..TICKS).map(|_| grid.instance(&place.map(|at| at + rng.random_range(-NOISE..NOISE))));
        let [plain, keeping] = switches(grid, built, readings);
        total = [total[0] + plain, total[1] + keeping];
    }
    let share = total[1] as f64 / total[0] as f64;
    println!("{} switches fall to {}, {:.2}%; {} regions", total[0], total[1], 100.0 * share, built.report.regions);
    share
}

/// With one radius, a path that clears both readings is the shortest for no obstacle at all.
#[test]
fn an_obstacle_dead_ahead_makes_the_robot_change_side_at_most_once() {
    for (radii, tried) in
        [(0.5..=3.0, &[0.5, 0.99, 1.0, 1.5, 1.995, 2.0, 2.5, 3.0][..]), (1.0..=1.0, &[1.0]), (2.0..=2.0, &[2.0])]
    {
        let grid = empty_hall().with_radius(radii).unwrap();
        let built = if grid.space() == empty_hall().space() { &*HALL } else { &builder(&grid).build().unwrap() };
        for (&radius, x) in tried.iter().flat_map(|radius| (28..=92).map(move |x| (radius, f64::from(x) / 4.0))) {
            let readings = [9.99, 10.01].map(|y| Obstacle { x, y, radius });
            assert!(readings.iter().all(|it| built.library.lookup(it).is_ok()), "{readings:?}");
            let [_, keeping] = switches(&grid, built, readings.into_iter().cycle().take(10));
            assert!(keeping <= 1, "{readings:?}");
        }
    }
}

#[test]
fn keeping_makes_a_fiftieth_of_the_switches() {
    let depot = Grid::depot().with_margin(NOISE).unwrap();
    let in_depot = builder(&depot).solver_calls(200).build().unwrap();
    let shares = [share_of_switches(&empty_hall(), &HALL), share_of_switches(&depot, &in_depot)];
    assert!(shares.iter().all(|&share| share <= 0.02), "{shares:?}");
}

#[test]
fn steady_borders_cost_no_answers_and_hardly_any_length() {
    let grid = empty_hall();
    let (plain, steady) = (builder(&grid).hysteresis(0.0).build().unwrap().library, &HALL.library);
    let (rng, mut lengths) = (&mut ChaCha8Rng::seed_from_u64(2), [0.0; 2]);
    for at in (0..100_000).map(|_| anywhere(&grid, rng)) {
        let Ok(path) = plain.lookup(&at) else { continue };
        lengths = [lengths[0] + path.length(), lengths[1] + steady.lookup(&at).unwrap().length()];
    }
    assert!(lengths[1] / lengths[0] < 1.0002, "{lengths:?}");
}

#[test]
fn a_domain_that_cannot_repair_is_steadied_from_the_solvers_plans() {
    let grid = empty_hall();
    let built = Builder::new(&WithoutRepair(&grid), |obstacle| grid.solve(obstacle)).build().unwrap();
    assert!(share_of_switches(&grid, &built) <= 0.02);
}
