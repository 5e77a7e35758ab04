//! `lookup_keeping` under sensor noise.

use planlib::{
    Axis, Builder, Built, Domain, Miss, PlanId, Point, Space,
    domains::{
        grid::Grid,
        tsp::{Area, Tsp},
    },
    rand::RngExt,
};

use crate::support::{
    random, reloaded,
    toy::Toy,
    toys::{depots, proven_parcels},
};

const HYSTERESIS: f64 = 0.05;
const BORDERS: usize = 200;
const TICKS: usize = 1000;

fn snapped(space: &Space, point: impl Iterator<Item = f64>) -> Point {
    let snap =
        |(axis, value): (&Axis, f64)| if axis.value_count().is_some() { value.round() } else { axis.wrap(value) };
    space.axes().iter().zip(point).map(snap).collect()
}

/// Random places where two answers meet.
fn borders<P>(built: &Built<P>) -> Vec<Point> {
    let (space, mut rng) = (built.library.space(), random::rng(1));
    let answer = |point: &Point| built.library.lookup_id(point).ok();
    let found = (0..200 * BORDERS).filter_map(|_| {
        let [mut from, mut to] = [(); 2].map(|()| random::point(space, &mut rng));
        for _ in 0..20 {
            let middle = snapped(space, from.iter().zip(&to).map(|(a, b)| a.midpoint(*b)));
            let end = if answer(&middle) == answer(&from) { &mut from } else { &mut to };
            *end = middle;
        }
        (answer(&from)? != answer(&to)?).then_some(from)
    });
    found.take(BORDERS).collect()
}

/// Stands at each place with readings that are off by up to `noise` on each axis, and checks each plan that is kept.
/// Returns the switches that `lookup_keeping` makes, as a share of those that `lookup` makes.
#[track_caller]
fn share_of_switches<D: Domain>(domain: &D, built: &Built<D::Plan>, places: &[Point], noise: f64) -> f64 {
    let (library, mut rng) = (reloaded(&built.library), random::rng(2));
    let mut solved: Vec<f64> =
        built.report.samples.iter().filter_map(|it| Some(it.outcome.priced()?.1.abs())).collect();
    solved.retain(|&cost| cost > 0.0);
    solved.sort_by(f64::total_cmp);
    let (mut switches, mut worst_gap) = ([0; 2], 0f64);
    for place in places {
        let mut held: [Option<PlanId>; 2] = [None; 2];
        for _ in 0..TICKS {
            let reading = snapped(library.space(), place.iter().map(|at| at + rng.random_range(-noise..=noise)));
            let (answer, kept) = (library.lookup_id(&reading), library.lookup_keeping(&reading, held[1]));
            assert_eq!(answer.err(), kept.err());
            let (Ok(answer), Ok(kept)) = (answer, kept) else { continue };
            for (index, plan) in [answer, kept].into_iter().enumerate() {
                switches[index] += usize::from(held[index].replace(plan).is_some_and(|before| before != plan));
            }
            let instance = domain.instance(&reading);
            let [answer, kept] = [answer, kept].map(|id| domain.cost(&library[id], &instance).expect("it is feasible"));
            worst_gap = worst_gap.max((kept - answer) / answer.abs().max(solved[solved.len() / 2]));
        }
    }
    let [plain, keeping] = switches;
    let (regions, bytes) = (built.report.regions, built.report.bytes);
    println!("{plain} switches fall to {keeping}; worst gap {worst_gap:.4}; {regions} regions, {bytes} bytes");
    assert!(plain > 100 * places.len(), "{plain}");
    // The build compares costs at a few points of each region.
    assert!(worst_gap <= 1.2 * HYSTERESIS, "{worst_gap}");
    keeping as f64 / plain as f64
}

#[track_caller]
fn assert_steady<D: Domain>(domain: &D, builder: Builder<'_, D>, noise: f64) {
    let built = builder.build().unwrap();
    assert!(share_of_switches(domain, &built, &borders(&built), noise) <= 0.01);
}

/// A joint turns to the nearest of some rest angles, with a fixed cost for the move.
fn arm(axis: Axis, rests: impl IntoIterator<Item = u32>) -> Toy<u32> {
    let space = Space::new([axis.clone()]);
    let cost = move |&rest: &u32, at: &[f64]| Some(0.1 + space.axes()[0].distance(rest.into(), at[0]));
    Toy::new([axis], rests, cost).holding(|_, _| true)
}

#[test]
fn a_standing_arm() {
    let toy = arm(Axis::real("angle", 0.0..=180.0, 1800), [10, 50, 95, 170]);
    assert_steady(&toy, toy.builder(), 0.3);
}

#[test]
fn a_border_on_the_seam_of_a_periodic_axis() {
    let toy = arm(Axis::periodic("angle", 0.0..=360.0, 3600), [45, 135, 225, 315]);
    assert!(share_of_switches(&toy, &toy.builder().build().unwrap(), &[Point::from_slice(&[0.0])], 0.3) <= 0.01);
}

#[test]
fn a_finite_space_without_holds_over() {
    let toy = depots(512);
    assert_steady(&toy, toy.builder(), 1.0);
}

#[test]
fn a_finite_space_that_the_proof_budget_only_just_covers() {
    let toy = depots(512);
    assert_steady(&toy, toy.builder().proof_budget(512 * 512), 1.0);
}

/// The noise spans three cells here, and so reaches regions that touch only at a corner.
#[test]
fn tours_on_whole_coordinates() {
    let tsp = Tsp::random(20, 1).unwrap();
    assert_steady(&tsp, Builder::new(&tsp, |stop| tsp.solve(stop)).solver_calls(50), 1.0);
}

#[test]
fn tours_on_real_coordinates() {
    let area = Area::Real { x: 0.0..=99.0, y: 0.0..=99.0, cells: 256 };
    let tsp = Tsp::random(30, 2).unwrap().with_area(area).unwrap();
    assert_steady(&tsp, Builder::new(&tsp, |stop| tsp.solve(stop)).solver_calls(50), 0.5);
}

/// These regions are all spent on answers, so no border is halved for its sake. tests/steady.rs has default builds.
#[test]
fn the_grid_robot_keeps_only_clear_paths_and_switches_less() {
    let grid = Grid::depot();
    let built =
        Builder::new(&grid, |obstacle| grid.solve(obstacle)).solver_calls(50).max_regions(4096).build().unwrap();
    assert!(share_of_switches(&grid, &built, &borders(&built), 0.05) < 0.08);
}

#[test]
fn a_plan_that_is_infeasible_or_much_dearer_is_dropped_at_once() {
    let library = proven_parcels(Axis::real("cm", 0.0..=90.0, 90)).builder().build().unwrap().library;
    let [small, medium] = [10.0, 30.0].map(|cm| library.lookup_id(&[cm]).unwrap());
    assert_eq!(library.lookup_keeping(&[20.001], Some(small)), Ok(medium));
    assert_eq!(library.lookup_keeping(&[19.5], Some(medium)), Ok(small));
    assert_eq!(library.lookup_keeping(&[85.0], Some(medium)), Err(Miss::NoPlanKnown));
    assert_eq!(library.lookup_keeping(&[f64::NAN], Some(medium)), Err(Miss::NotANumber { axis: 0 }));
}

#[test]
fn without_hysteresis_nothing_is_kept_and_the_blob_is_smaller() {
    let toy = depots(64);
    let [plain, steady] = [0.0, HYSTERESIS].map(|it| toy.builder().hysteresis(it).build().unwrap());
    assert!(plain.report.bytes < steady.report.bytes);
    let current = plain.library.lookup_id(&[30, 30]).ok();
    assert!(toy.space.points().all(|at| plain.library.lookup_keeping(&at, current) == plain.library.lookup_id(&at)));
}
