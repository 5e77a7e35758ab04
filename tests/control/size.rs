//! `tolerance` and `max_bytes` buy a smaller library with loss, never with safety.

use planlib::{Axis, BuildError, CompileEnd};

use super::truth::{Truth, answered, optima, sites};
use crate::support::{assert_mentions, random, refusal, toy::Toy, toys::grid};

#[test]
fn a_tolerance_keeps_fewer_plans_within_its_loss_and_loses_no_answer() {
    let negated =
        Toy::new(grid(60), 0..30, |&plan: &u8, at| Some((at[0] + at[1] - 4.0 * f64::from(plan)).abs() - 200.0));
    assert_reduces(&negated);
    assert_reduces(&sites(60, 99.0));
    assert_reduces(&sites(60, 11.0));
}

fn assert_reduces<P: crate::support::toy::Plan>(toy: &Toy<P>) {
    let exact = toy.builder().build().unwrap();
    let mut plans = vec![exact.report.plans];
    for tolerance in [0.02, 0.1] {
        let built = toy.builder().tolerance(tolerance).build().unwrap();
        for point in toy.space.points() {
            let [before, after] = [&exact, &built].map(|it| answered(toy, &it.library, &point));
            assert_eq!(before.is_some(), after.is_some(), "{point:?}");
            assert!(before.zip(after).is_none_or(|(before, after)| after <= before + tolerance * before.abs() + 1e-9));
        }
        assert!(built.report.bytes < exact.report.bytes);
        plans.push(built.report.plans);
    }
    assert!(plans[0] > plans[1] && plans[1] > plans[2], "{plans:?}");
}

#[test]
fn no_plan_of_the_cover_is_needless() {
    // Within 10%, a plan serves the ten points on either side of it.
    let toy = Toy::new([Axis::int("x", 0..=62)], 0..63, |&plan: &u8, at| Some(100.0 + (at[0] - f64::from(plan)).abs()));
    let library = toy.builder().solver_calls(63).tolerance(0.1).build().unwrap().library;
    let serve_all_without = |dropped: Option<u8>| {
        (0..63).all(|x| library.plans().iter().any(|&plan| Some(plan) != dropped && plan.abs_diff(x) <= 10))
    };
    assert!(serve_all_without(None));
    assert!(!library.plans().iter().any(|&plan| serve_all_without(Some(plan))), "{:?}", library.plans());
}

#[test]
fn a_tolerance_loses_no_answer_on_real_axes() {
    // Each plan is feasible on its own band of x, and they all cost about the same.
    let band = |plan: u8| f64::from(plan) * 5.0 - 8.0..=f64::from(plan) * 5.0 + 8.0;
    let axes = ["x", "y"].map(|name| Axis::real(name, 0.0..=100.0, 128));
    let cost = move |&plan: &u8, at: &[f64]| {
        band(plan).contains(&at[0]).then_some(100.0 + (at[1] / 9.0 + f64::from(plan)).sin())
    };
    let toy = Toy::new(axes, 0..18, cost)
        .holding(move |&plan, region| band(plan).contains(&region.min()[0]) && band(plan).contains(&region.max()[0]));
    let [exact, reduced] = [0.0, 0.05].map(|tolerance| toy.builder().tolerance(tolerance).build().unwrap());
    assert!(2 * reduced.report.plans <= exact.report.plans + 2, "{}", reduced.report);
    let mut rng = random::rng(1);
    for point in (0..50_000).map(|_| random::point(&toy.space, &mut rng)) {
        let Some(before) = answered(&toy, &exact.library, &point) else { continue };
        assert!(answered(&toy, &reduced.library, &point).is_some_and(|after| after <= 1.05 * before), "{point:?}");
    }
}

#[test]
fn max_bytes_holds_is_nearly_filled_and_more_of_them_lose_less() {
    let toy = sites(100, 99.0);
    let optima = optima(&toy, toy.space.points());
    let mut last_loss = f64::MAX;
    for (limit, audit) in [(900, 0), (1500, 20), (3000, 0)] {
        let built = toy.builder().audit(audit).max_bytes(limit).build().unwrap();
        let bytes = built.library.to_bytes().unwrap().len();
        assert!(bytes <= limit && bytes > limit * 9 / 10, "{bytes} of {limit}");
        assert_eq!((built.report.bytes, built.report.compile_end), (bytes, CompileEnd::ByteLimit));
        let truth = Truth::of(&toy, &built.library, &optima);
        assert!(truth.miss_rate == 0.0 && truth.loss < last_loss, "{truth:?}");
        last_loss = truth.loss;
    }
}

#[test]
fn a_limit_that_is_not_reached_changes_nothing() {
    let toy = sites(40, 99.0);
    let free = toy.builder().build().unwrap().library.to_bytes().unwrap();
    assert!(toy.builder().max_bytes(free.len()).build().unwrap().library.to_bytes().unwrap() == free);
}

#[test]
fn too_few_bytes_are_refused_with_a_number_that_would_do() {
    let toy = sites(40, 99.0);
    for audit in [0, 10] {
        let error = refusal(toy.builder().audit(audit).max_bytes(10));
        assert!(matches!(error, BuildError::Setting { name: "max_bytes", .. }));
        assert_mentions(&error, &["at least"]);
        let least = error.to_string().split([' ', ',']).find_map(|word| word.parse().ok()).unwrap();
        assert!(toy.builder().audit(audit).max_bytes(least).build().unwrap().report.bytes <= least);
    }
}

#[test]
fn bytes_too_few_for_the_coverage_are_named_as_the_cause() {
    let error = refusal(sites(64, 12.0).builder().max_bytes(10));
    assert_mentions(error, &["max_bytes"]);
}
