//! Points at which a library must be as good as the solver.

use planlib::{Axis, BuildError, Builder, Fallible, Point};
use std::time::Duration;

use crate::{
    support::{
        assert_mentions, refusal,
        toy::Toy,
        toys::{proven_parcels, reach, stay},
    },
    watched::{Watched, approximators},
};

#[test]
fn they_are_solved_first_and_get_the_solvers_plan() {
    let mut toy = reach(["x", "y"].map(|name| Axis::real(name, -1.0..=1.0, 16)));
    toy.repair = |_| None;
    let points = [[0.0, 0.0], [0.51, -0.33], [0.0, 0.0], [1.0, 1.0]];
    for approximator in approximators() {
        let builder = Builder::new(&toy, stay).approximator(&approximator).solve_at(points).solver_calls(20);
        let built = builder.tolerance(0.05).max_regions(40).build().unwrap();
        assert_eq!(built.report.samples[2].point[..], points[3]);
        for point in points {
            assert_eq!(built.library.lookup(&point).unwrap()[..], point, "{}", approximator.name());
        }
    }
}

#[test]
fn they_come_before_the_points_of_a_full_journal() {
    let watched = Watched::new();
    watched.builder(20).build().unwrap();
    let paid = watched.take_calls();
    let new = watched.toy.space.points().find(|point| !paid.contains(point)).unwrap();
    watched.builder(20).solve_at([&new]).build().unwrap();
    assert_eq!(watched.take_calls(), [new]);
}

#[test]
fn a_build_that_cannot_meet_them_fails_with_the_cause() {
    let toy = proven_parcels(Axis::real("cm", 0.0..=90.0, 3));
    let builder = || toy.builder().solver_calls(10);
    // The box of 20 cm does not hold over the cell from 0 to 30. No box fits 85 cm.
    assert_mentions(refusal(builder().solve_at([[15.0]])), &["solve_at", "[15.0]", "more cells"]);
    assert!(builder().solve_at([[25.0], [85.0]]).build().is_ok());
    assert_mentions(refusal(builder().solve_at([[25.0], [50.0]]).max_regions(1).min_coverage(0.0)), &["max_regions"]);
    assert_mentions(refusal(builder().solve_at([[25.0]]).time_limit(Duration::ZERO)), &["time_limit", "solve_at"]);
    assert_mentions(refusal(builder().solve_at([[25.0], [50.0]]).solver_calls(1)), &["solver_calls", "at least 2"]);
    assert!(matches!(refusal(builder().solve_at([[91.0]])), BuildError::PointOutsideSpace(_)));
    let failing = Builder::with_solver(&toy, Fallible::new(|_: &Point| Err("no licence")));
    assert_mentions(refusal(failing.solve_at([[25.0]])), &["solve_at", "no licence"]);
}

#[test]
fn they_are_met_whatever_the_unit_of_cost() {
    let cost = |&size: &u32, cm: &[f64]| (cm[0] <= size.into()).then_some(1e-9 * f64::from(size));
    let toy = Toy::new([Axis::real("cm", 0.0..=90.0, 3)], [20, 40, 80], cost);
    let toy = toy.holding(|&size, region| region.max()[0] <= size.into());
    // The box of 40 cm costs twice as much, though only 2e-8 more.
    assert_mentions(refusal(toy.builder().solver_calls(10).solve_at([[15.0]])), &["solve_at", "[15.0]"]);
}
