//! The strategies stay in the space, favour its awkward values, and shrink.

use planlib::{
    Axis, Space,
    testkit::{points, regions},
};
use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner},
};

use crate::support::random;

fn runner() -> TestRunner {
    let config = Config { failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

fn draws<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = runner();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

#[test]
fn points_and_regions_lie_in_any_space() {
    let mut rng = random::rng(1);
    for axes in (1..=32).chain([1; 100]) {
        let space = Space::new((0..axes).map(|index| random::axis(index.to_string(), &mut rng)));
        assert!(draws(points(&space), 100).iter().all(|point| space.contains(point)), "{space:?}");
        for region in draws(regions(&space), 50) {
            assert!(space.contains(region.min()) && space.contains(region.max()) && region.contains(region.min()));
        }
    }
}

#[test]
fn ends_borders_and_their_neighbours_come_up_often() {
    let values = draws(points(&Space::new([Axis::real("x", 0.0..=4.0, 4)])), 4000);
    let share = |test: &dyn Fn(f64) -> bool| values.iter().filter(|point| test(point[0])).count() as f64 / 4000.0;
    for value in [0.0, 1.0, 2.0, 3.0, 4.0_f64].into_iter().flat_map(|it| [it.next_down(), it, it.next_up()]) {
        assert_eq!(share(&|drawn| drawn == value) > 0.005, (0.0..=4.0).contains(&value), "{value}");
    }
    assert!(share(&|drawn| (0.01..0.99).contains(&drawn.fract())) > 0.25);
}

#[test]
fn regions_have_their_margins_and_cross_no_seam() {
    let axes = [Axis::real("x", 0.0..=4.0, 4), Axis::periodic("heading", 0.0..=360.0, 4)];
    let drawn = draws(regions(&Space::new(axes.map(|axis| axis.with_margin(0.25)))), 500);
    let near = |a: f64, b: f64| (a - b).abs() < 1e-9;
    assert!(drawn.iter().all(|it| near((it.min()[0] + 1.0).fract(), 0.75) && near(it.max()[0].fract(), 0.25)));
    assert!(drawn.iter().all(|it| it.min()[1] >= 0.0 && it.max()[1] <= 360.0));
    assert!(drawn.iter().any(|it| near(it.min()[1], 359.75)) && drawn.iter().any(|it| near(it.max()[1], 0.25)));
}

#[test]
fn a_failing_point_shrinks() {
    let space = Space::new([Axis::int("floor", 0..=1000), Axis::real("x", 2.0..=3.0, 10)]);
    let below_37 = |point: planlib::Point| {
        if (37.0..900.0).contains(&point[0]) { Err(TestCaseError::fail("high")) } else { Ok(()) }
    };
    let Err(TestError::Fail(_, point)) = runner().run(&points(&space), below_37) else { panic!("nothing failed") };
    assert!(point[0] == 37.0 && point[1] < 2.001, "{point:?}");
}
