//! The promises of a build, for every approximator, on spaces small enough to check at every point.

use planlib::{Axis, BuildError, Builder, Fallible, Point};
use std::{collections::HashSet, sync::Mutex};

use crate::{
    roster,
    support::{
        random::noise,
        refusal, reloaded,
        toy::{Plan, Toy},
        toys::{depots, grid, parcels},
    },
    watch::Watched,
};

/// Crates that hold a width and a height up to their own. Nothing holds the largest loads.
fn crates() -> Toy<(u8, u8)> {
    let sizes = [(5, 25), (10, 10), (12, 22), (18, 15), (20, 6), (25, 12), (24, 24)];
    Toy::new(grid(30), sizes, |&(width, height), load| {
        let (width, height) = (f64::from(width), f64::from(height));
        (load[0] <= width && load[1] <= height).then_some(width * height)
    })
}

fn check_laws<P: Plan + PartialEq + std::fmt::Debug>(toy: &Toy<P>, budget: usize) {
    let points: Vec<Point> = toy.space.points().collect();
    for approximator in roster::all(toy.space.axes().len()) {
        let name = format!("{} with {budget} calls", approximator.name());
        let watched = Watched::new(&approximator, Vec::new(), points.clone());
        let calls = Mutex::new(Vec::new());
        let builder = Builder::new(toy, |point| {
            calls.lock().unwrap().push(point.clone());
            toy.solve(point)
        });
        let built = builder.approximator(&watched).solver_calls(budget).seed(3).threads(2).build().expect(&name);

        let calls = calls.into_inner().unwrap();
        assert_eq!(calls.len(), budget.min(points.len()), "{name}");
        let distinct: HashSet<_> = calls.iter().map(|point| format!("{point:?}")).collect();
        assert_eq!(distinct.len(), calls.len(), "{name} solved a point twice");

        let alone = toy.builder().approximator(&approximator).solver_calls(budget).seed(3).threads(1).build().unwrap();
        assert!(alone.library.to_bytes().unwrap() == built.library.to_bytes().unwrap(), "{name} depends on threads");

        let found: Vec<P> = calls.iter().filter_map(|point| toy.solve(point)).collect();
        let loaded = reloaded(&built.library);
        for ((point, chosen_cost), choice) in points.iter().zip(watched.costs()).zip(watched.choices(toy)) {
            let answer = built.library.lookup(point.as_slice());
            assert_eq!(loaded.lookup(point.as_slice()), answer, "{name} at {point:?}");
            let cost = answer.ok().map(|plan| toy.cost_at(plan, point).expect("an answer is feasible"));
            if calls.contains(point) {
                assert_eq!(cost, toy.cheapest(&toy.plans, point).map(|(_, cost)| cost), "{name} at {point:?}");
            } else if chosen_cost.is_some() {
                assert_eq!(answer.ok(), choice.as_ref(), "{name} at {point:?}");
            } else {
                assert_eq!(cost, toy.cheapest(&found, point).map(|(_, cost)| cost), "{name} at {point:?}");
            }
        }
    }
}

#[test]
fn smooth_costs() {
    [2, 7, 40].into_iter().for_each(|budget| check_laws(&depots(30), budget));
}

#[test]
fn cliffs_and_points_without_a_plan() {
    [9, 60].into_iter().for_each(|budget| check_laws(&crates(), budget));
}

#[test]
fn costs_that_are_noise() {
    check_laws(&Toy::new(grid(16), 0..20, |&plan, at| Some(noise(plan, at))), 50);
}

#[test]
fn one_axis() {
    check_laws(&parcels(Axis::int("cm", 1..=90)), 12);
}

#[test]
fn one_plan() {
    check_laws(&Toy::new(grid(12), [7], |_, at| (at[0] < 9.0).then_some(1.0)), 15);
}

#[test]
fn one_call() {
    check_laws(&depots(12), 1);
}

#[test]
fn one_point() {
    check_laws(&depots(1), 4);
}

#[test]
fn nearly_as_many_calls_as_points_and_more() {
    [80, 81, 500].into_iter().for_each(|budget| check_laws(&depots(9), budget));
}

#[test]
fn choices_and_axes_of_one_value() {
    let labels = || Axis::choice("load", ["a", "b", "c", "d"]);
    for axes in [[labels(), Axis::int("x", -20..=20)], [Axis::int("x", 5..=5), Axis::int("y", 0..=90)]] {
        let cost = |&plan: &u8, at: &[f64]| Some((at[1] + 7.1 * at[0] - 9.0 * f64::from(plan)).abs());
        check_laws(&Toy::new(axes, 0..9, cost), 25);
    }
}

#[test]
fn failed_calls_use_the_budget_and_teach_nothing() {
    let toy = depots(30);
    for approximator in roster::all(2) {
        let fails_on_the_left = |at: &Point| if at[0] < 15.0 { Err("out of licences") } else { Ok(toy.solve(at)) };
        let builder = Builder::with_solver(&toy, Fallible::new(fails_on_the_left));
        let built = builder.approximator(&approximator).solver_calls(40).build().unwrap();
        let on_the_left = built.report.samples.iter().filter(|sample| sample.point[0] < 15.0).count();
        assert!(on_the_left > 0);
        assert_eq!((built.report.solver_calls, built.report.failed_calls), (40, on_the_left));
        assert!(toy.space.points().all(|point| built.library.lookup(point.as_slice()).is_ok()));
    }
}

#[test]
fn no_plan_anywhere_is_an_error() {
    let toy = depots(30);
    for approximator in roster::all(2) {
        let error = refusal(Builder::new(&toy, |_| None).approximator(&approximator).solver_calls(20));
        assert!(matches!(error, BuildError::NoPlans { calls: 20, .. }), "{}: {error}", approximator.name());
    }
}

#[test]
fn any_batch_size_spends_the_budget() {
    for (approximator, size) in roster::all(2).iter().flat_map(|it| [(it, 1), (it, usize::MAX)]) {
        let built = crates().builder().approximator(approximator).solver_calls(31).batch_size(size).build().unwrap();
        assert_eq!(built.report.solver_calls, 31, "{}", approximator.name());
    }
}

#[test]
fn calls_stay_where_changes_can_happen() {
    let toy = depots(30);
    let ring = |at: &[f64]| (at[0] - 15.0).hypot(at[1] - 15.0) > 12.0;
    let five_points = |at: &[f64]| at[0] == at[1] && at[0] % 7.0 == 0.0;
    for approximator in roster::all(2) {
        for (rule, calls) in [(&ring as &(dyn Fn(&[f64]) -> bool + Sync), 30), (&five_points, 5)] {
            let report =
                toy.builder().approximator(&approximator).solver_calls(30).only_where(rule).build().unwrap().report;
            assert_eq!(report.solver_calls, calls, "{}", approximator.name());
            assert!(report.samples.iter().all(|sample| rule(&sample.point)), "{}", approximator.name());
        }
    }
}

#[test]
fn calls_follow_recorded_instances() {
    let toy = depots(100);
    let corner: Vec<[i32; 2]> = (0..40).flat_map(|x| (0..40).map(move |y| [x, y])).collect();
    for approximator in roster::all(2) {
        let builder = toy.builder().approximator(&approximator).solver_calls(30).recorded(corner.iter().copied());
        let samples = builder.build().unwrap().report.samples;
        let inside = samples.iter().filter(|sample| sample.point.iter().all(|&at| at < 40.0)).count();
        assert!(inside >= 27, "{}: {inside}", approximator.name());
    }
}
