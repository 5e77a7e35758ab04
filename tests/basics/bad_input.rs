//! Bad input gets an error that names the cause, never a panic or an empty library.

use planlib::{Axis, AxisFault, BuildError, Builder, SpaceError, WorldId};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::support::{assert_mentions, refusal, toy::Toy, toys};

#[track_caller]
fn space_error(axes: impl IntoIterator<Item = Axis>) -> SpaceError {
    match refusal(Toy::new(axes, [1u8], |_, _| unreachable!("the space is checked first")).builder()) {
        BuildError::Space(error) => error,
        other => panic!("{other}"),
    }
}

#[test]
#[allow(clippy::reversed_empty_ranges, reason = "they are the input under test")]
fn a_bad_axis_is_named_with_its_fault() {
    let cases = [
        (Axis::int("bad", 1..=0), AxisFault::Reversed),
        (Axis::int("bad", i64::MAX..=i64::MIN), AxisFault::Reversed),
        (Axis::int("bad", i64::MIN..=i64::MAX), AxisFault::IntegerTooLarge),
        (Axis::real("bad", 1.0..=0.0, 4), AxisFault::Reversed),
        (Axis::real("bad", 1.0..=1.0, 4), AxisFault::TooShort),
        (Axis::real("bad", 1.0..=1f64.next_up(), 4), AxisFault::TooShort),
        (Axis::real("bad", f64::NAN..=1.0, 4), AxisFault::NotFinite),
        (Axis::real("bad", 0.0..=f64::NAN, 1), AxisFault::NotFinite),
        (Axis::real("bad", f64::INFINITY..=f64::INFINITY, 1), AxisFault::NotFinite),
        (Axis::real("bad", f64::MIN..=f64::MAX, 4), AxisFault::NotFinite),
        (Axis::real("bad", 0.0..=1.0, 0), AxisFault::CellCount(0)),
        (Axis::real("bad", 0.0..=1.0, 65_537), AxisFault::CellCount(65_537)),
        (Axis::periodic("bad", 0.0..=0.0, 1), AxisFault::TooShort),
        (Axis::periodic("bad", 360.0..=0.0, 4), AxisFault::Reversed),
        (Axis::choice("bad", [""; 0]), AxisFault::CellCount(0)),
        (Axis::choice("bad", ["on", "off", "on"]), AxisFault::RepeatedLabel("on".into())),
    ];
    for (axis, fault) in cases {
        let error = space_error([Axis::int("good", 0..=3), axis]);
        assert_mentions(&error, &["\"bad\""]);
        assert_eq!(error, SpaceError::Axis { name: "bad".into(), fault });
    }
}

#[test]
fn two_axes_with_one_name() {
    let error = space_error([Axis::int("x", 0..=3), Axis::int("y", 0..=3), Axis::real("x", 0.0..=1.0, 2)]);
    assert_eq!(error, SpaceError::Axis { name: "x".into(), fault: AxisFault::RepeatedName });
}

#[test]
fn no_axes_or_too_many() {
    for count in [0, 33] {
        let axes = (0..count).map(|axis| Axis::int(format!("n{axis}"), 0..=1));
        assert_eq!(space_error(axes), SpaceError::AxisCount(count));
    }
}

#[test]
fn a_bad_setting_is_named_before_any_call() {
    let domain = toys::depots(10);
    let calls = AtomicUsize::new(0);
    let builder = || {
        Builder::new(&domain, |point| {
            calls.fetch_add(1, Relaxed);
            domain.solve(point)
        })
    };
    let cases = [
        ("solver_calls", builder().solver_calls(0)),
        ("sample_rate", builder().sample_rate(0.0)),
        ("sample_rate", builder().sample_rate(1.5)),
        ("sample_rate", builder().sample_rate(f64::NAN)),
        ("threads", builder().threads(0)),
        ("batch_size", builder().batch_size(0)),
        ("max_regions", builder().max_regions(0)),
        ("short_list", builder().short_list(0)),
        ("min_coverage", builder().min_coverage(50.0)),
        ("min_coverage", builder().min_coverage(f64::NAN)),
    ];
    for (setting, builder) in cases {
        let error = refusal(builder);
        assert!(matches!(error, BuildError::Setting { name, .. } if name == setting), "{error}");
    }
    assert_eq!(calls.load(Relaxed), 0);
}

#[test]
fn a_solver_that_finds_nothing() {
    let error = refusal(Builder::new(&toys::depots(10), |_| None).solver_calls(7));
    assert!(
        matches!(error, BuildError::NoPlans { calls: 7, unsolvable: 7, failed: 0, first_failure: None }),
        "{error}"
    );
}

#[test]
fn a_solver_whose_plans_are_all_infeasible() {
    let error = refusal(Builder::new(&toys::parcels(Axis::int("cm", 30..=80)), |_| Some(20)));
    assert_mentions(error, &["all failed", "infeasible"]);
}

#[test]
fn a_cost_that_is_not_finite_stops_the_calls_at_once() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let (domain, calls) = (Toy::new(toys::grid(10), [], move |_, _| Some(bad)), AtomicUsize::new(0));
        let error = refusal(Builder::new(&domain, |_| Some(calls.fetch_add(1, Relaxed))).threads(1));
        assert_mentions(error, &["`cost` returned", &bad.to_string()]);
        assert_eq!(calls.into_inner(), 1);
    }
}

#[test]
fn a_cost_that_is_nan_at_one_unsolved_point() {
    let domain = Toy::new(toys::grid(50), [1u8], |_, at| Some(if at == [17.0, 33.0] { f64::NAN } else { 1.0 }));
    let error = refusal(domain.builder().solver_calls(2));
    assert!(matches!(&error, BuildError::CostNotFinite { point, .. } if point == &[17.0, 33.0]), "{error}");
}

#[test]
fn a_normalize_that_spoils_plans() {
    let mut domain = toys::parcels(Axis::int("cm", 21..=40));
    for spoil in [|_| 20, |_| 80] {
        domain.normalize = spoil;
        assert!(matches!(refusal(domain.builder()), BuildError::NormalizeChangedCost { before: 40.0, .. }));
    }
}

#[test]
fn a_world_that_cannot_be_serialised() {
    let (mut domain, fixed) = (toys::depots(10), std::cell::RefCell::new(0));
    let _in_use = fixed.borrow_mut();
    domain.world = WorldId::new("toy/1", &fixed);
    assert!(matches!(refusal(domain.builder()), BuildError::World));
}

#[test]
fn a_library_that_could_answer_nothing_is_refused_even_without_min_coverage() {
    let error = refusal(toys::parcels(Axis::real("cm", 0.0..=80.0, 16)).builder().min_coverage(0.0));
    assert!(matches!(error, BuildError::TooLittleShown { .. }), "{error}");
}
