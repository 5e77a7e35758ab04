use planlib::{
    Domain,
    domains::{
        elevators::{Schedule, Step, Task},
        grid::{Grid, Map, Path},
        knapsack::{Experiment, Knapsack, Packing},
        tsp::{Route, Tour, Tsp},
    },
};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

#[test]
fn tours_are_as_alike_as_their_sets_of_legs() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for (cities, route) in [(5, Route::Closed), (5, Route::Open), (300, Route::Closed)] {
        let tsp = Tsp::random(cities, 1).unwrap().with_route(route);
        let legs = |order: &[u16]| -> BTreeSet<BTreeSet<u16>> {
            let count = if route == Route::Closed { order.len() } else { order.len() - 1 };
            (0..count).map(|leg| [order[leg], order[(leg + 1) % order.len()]].into()).collect()
        };
        for _ in 0..50 {
            let mut a: Vec<u16> = (0..=cities as u16).collect();
            a.shuffle(rng);
            let mut b = a.clone();
            b[rng.random_range(0..cities)..].shuffle(rng);
            b[..rng.random_range(0..=cities)].reverse();
            let expected = legs(&a).intersection(&legs(&b)).count() as f64 / legs(&a).len() as f64;
            assert_eq!(tsp.similarity(&Tour::new(a), &Tour::new(b)), Some(expected));
        }
    }
}

#[test]
fn malformed_tours_still_have_a_similarity() {
    let tours = [&[][..], &[0], &[9, 9, 9], &[0, 1], &[0, 1, 0, 1, 0], &[65_535, 2]].map(Tour::new);
    for route in [Route::Closed, Route::Open] {
        let tsp = Tsp::random(5, 1).unwrap().with_route(route);
        for (a, b) in tours.iter().flat_map(|a| tours.iter().map(move |b| (a, b))) {
            assert!((0.0..=1.0).contains(&tsp.similarity(a, b).unwrap()), "{a:?} {b:?}");
        }
    }
}

#[test]
fn packings_are_as_alike_as_their_sets_of_items() {
    let knapsack = Knapsack::thesis(Experiment::TwoAxes);
    let packing = |items: &[usize]| Packing::new((0..30).map(|item| items.contains(&item)));
    let similarity = |a, b| knapsack.similarity(&packing(a), &packing(b)).unwrap();
    assert_eq!(similarity(&[0, 3, 9], &[3, 9, 20]), 0.5);
    assert_eq!(similarity(&[1], &[2, 17]), 0.0);
    assert_eq!(similarity(&[4, 25], &[4, 25]), 1.0);
    assert_eq!(similarity(&[], &[]), 1.0);
}

#[test]
fn schedules_are_as_alike_as_their_steps_and_each_lifts_order() {
    let step = |lift, passenger, task| Step { lift, passenger, task };
    let [a, b, c] = [step(0, 0, Task::PickUp), step(0, 0, Task::Transfer(4)), step(1, 0, Task::PickUp)];
    let similarity = |ours: &[Step], theirs: &[Step]| Schedule::new(ours).similarity(&Schedule::new(theirs));
    assert_eq!(similarity(&[a, b, c], &[a, c, b]), 1.0);
    assert_eq!(similarity(&[a, b, c], &[b, a, c]), 3.0 / 5.0);
    assert_eq!(similarity(&[a, b], &[a, step(0, 0, Task::Transfer(5))]), 1.0 / 5.0);
    assert_eq!(similarity(&[], &[]), 1.0);
}

#[test]
fn parallel_paths_differ_by_their_gap_over_the_largest_obstacles_width() {
    let grid = Grid::depot().with_radius(1.0..=4.0).unwrap();
    let row = |y| Path::new([[0, y], [50, y]]).unwrap();
    for (gap, expected) in [(0, 1.0), (2, 0.75), (6, 0.25), (8, 0.0), (20, 0.0)] {
        assert!((grid.similarity(&row(3), &row(3 + gap)).unwrap() - expected).abs() < 1e-5, "{gap}");
    }
    let still = Path::new([[5, 3]]).unwrap();
    assert_eq!(grid.similarity(&still, &Path::new([[5, 7]]).unwrap()), Some(0.5));
}

#[test]
fn paths_are_about_as_alike_as_all_their_cells_say() {
    let grid = Grid::new(Map::from_fn(60, 60, |_| true).unwrap(), [0, 0], [59, 59]).unwrap();
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let mut path = || {
        let [x, y] = [0; 2].map(|_| rng.random_range(0..=29));
        Path::new([[0, 0], [x, 0], [x + y, y], [x + y, 59], [59, 59]]).unwrap()
    };
    let nearness = |a: &Path, b: &Path| {
        let gap = |[x, y]: [u16; 2]| {
            b.cells().map(|[u, v]| f64::from(x.abs_diff(u)).hypot(y.abs_diff(v).into())).fold(6.0, f64::min)
        };
        1.0 - a.cells().map(gap).sum::<f64>() / 6.0 / a.cells().count() as f64
    };
    for _ in 0..30 {
        let (a, b) = (path(), path());
        let similarity = grid.similarity(&a, &b).unwrap();
        assert!((similarity - nearness(&a, &b).midpoint(nearness(&b, &a))).abs() < 0.03, "{a:?} {b:?}");
        assert_eq!(grid.similarity(&b, &a), Some(similarity));
    }
}
