use planlib::{
    BuildError, Builder, Domain, Fallible,
    analysis::{Loss, Reference, Survey, WithoutRepair, loss_ratio},
};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Boxes, sloppy, smallest_box};

fn costs(reference: &Reference<'_, Boxes>) -> Vec<Option<f64>> {
    reference.best().map(|best| best.map(|(_, cost)| cost)).collect()
}

#[test]
fn loss_is_a_ratio_of_sums() {
    // A mean of ratios would give a half.
    let loss = Loss::of([(1.0, Some(2.0)), (99.0, Some(99.0))]);
    assert_eq!((loss.mean, loss.worst, loss.miss_rate()), (0.01, 1.0, 0.0));
    // The thesis's example: a value of 95 where 100 can be had.
    assert_eq!(Loss::of([(-100.0, Some(-95.0))]).mean, 0.05);
    let signed = Loss::of([(-30.0, None), (10.0, Some(f64::NAN)), (60.0, Some(50.0))]);
    assert_eq!((signed.mean, signed.misses), (0.3, 2));
    assert_eq!(Loss::of([(0.0, Some(2.0)), (0.0, Some(3.0))]).mean, 5.0);
    assert_eq!(Loss::of([(10.0, Some(9.0))]).worst, -0.1);
    assert_eq!((loss_ratio(0.0, 1e-7), loss_ratio(2e-5, 0.0)), (1.0, 2.0));
}

#[test]
fn methods_are_measured_over_the_instances_that_have_a_plan() {
    let reference = Survey::new(&Boxes, smallest_box).run().unwrap();
    assert!(reference.is_complete());
    let figures = |loss: Loss| (loss.mean, loss.worst, loss.misses, loss.instances);
    assert_eq!(figures(reference.measure(|_| Some(10)).loss), (32.0 / 48.0, 1.5, 0, 8));
    assert_eq!(figures(reference.measure(|_| Some(&4)).loss), (32.0 / 48.0, 1.0, 4, 8));
    assert_eq!(figures(reference.measure(sloppy).loss), (12.0 / 48.0, 1.0, 1, 8));

    let library =
        Builder::new(&planlib::analysis::WithoutRepair(&Boxes), |_| Some(10)).solver_calls(1).build().unwrap().library;
    assert_eq!(reference.measure_library(&library).loss.mean, 32.0 / 48.0);
    let build = Builder::new(&Boxes, smallest_box).solver_calls(10).checked_at_run_time().build();
    let unproved = build.unwrap().library;
    assert_eq!(reference.measure_library(&unproved).loss.miss_rate(), 1.0);
    assert_eq!(reference.measure_lookup_best(&unproved).loss.mean, 0.0);
}

#[test]
fn smoothing_mends_the_solver_and_says_where() {
    let exact = Survey::new(&Boxes, smallest_box).run().unwrap();
    assert_eq!(exact.solver_check().beaten, []);
    let reference = Survey::new(&Boxes, sloppy).run().unwrap();
    assert_eq!(costs(&reference), costs(&exact));
    let check = reference.solver_check();
    let beaten = check.beaten.iter().map(|it| (it.point[0], it.solver_cost, it.best_cost, it.found_at.as_deref()));
    let expected = [(2.0, Some(8.0), 4.0, Some(&[1.0][..])), (7.0, None, 8.0, Some(&[2.0][..]))];
    assert_eq!(beaten.collect::<Vec<_>>(), expected);
    assert_eq!(check.loss.mean, 12.0 / 48.0);
    assert_eq!(check.to_string(), "The solver is beaten at 2 of 10 points, most at [2.0], by 100.000%.");
}

#[test]
fn further_plans_lower_the_reference_but_measuring_does_not() {
    let reference = Survey::new(&Boxes, |&parcel| Some(if parcel == 1.0 { 12 } else { 10 })).run().unwrap();
    assert_eq!((reference.plans_solved(), reference.plans_smoothed()), (2, 1));
    assert_eq!(reference.measure(|&parcel| Some(parcel as u32)).loss.mean, -0.45);
    assert_eq!(costs(&reference), [Some(10.0); 10]);
    let reference = reference.smoothed_with([5]).unwrap();
    assert_eq!(costs(&reference), [[Some(5.0); 5], [Some(10.0); 5]].concat());
    let worst = &reference.solver_check().beaten[0];
    assert_eq!((worst.point[0], worst.loss(), &worst.found_at), (1.0, 1.4, &None));
}

#[test]
fn a_recorded_instance_is_solved_once_and_weighs_as_often_as_it_is_given() {
    let calls = AtomicUsize::new(0);
    let counted = |parcel: &f64| (calls.fetch_add(1, Relaxed), smallest_box(parcel)).1;
    let reference = Survey::new(&Boxes, counted).recorded([[1], [6], [1], [1]]).run().unwrap();
    assert_eq!((calls.load(Relaxed), reference.points().len(), reference.is_complete()), (2, 4, false));
    assert_eq!(reference.measure(|_| Some(8)).loss.mean, 12.0 / 20.0);
}

#[test]
fn a_sample_follows_its_seed_alone_and_is_not_a_builds() {
    let points = |seed, threads| {
        let reference = Survey::new(&Boxes, smallest_box).max_points(9).seed(seed).threads(threads).run().unwrap();
        reference.points().map(|point| point[0]).collect::<Vec<_>>()
    };
    assert_eq!(points(1, 1).len(), 9);
    assert_eq!(points(1, 1), points(1, 2));
    assert_ne!(points(1, 1), points(2, 1));
    let starts_alike = |&seed: &u64| {
        let built = Builder::new(&Boxes, |_| Some(10)).approximator(planlib::approx::Sss::default()).seed(seed);
        built.solver_calls(1).build().unwrap().report.samples[0].point[0] == points(seed, 1)[0]
    };
    assert!((0..20).filter(starts_alike).count() < 10);
}

#[test]
fn a_failed_call_is_reported_and_not_taken_for_no_plan() {
    let flaky = Fallible::new(|parcel: &f64| if *parcel == 3.0 { Err("offline") } else { Ok(smallest_box(parcel)) });
    let reference = Survey::with_solver(&Boxes, flaky).run().unwrap();
    let check = reference.solver_check();
    assert_eq!((check.beaten.len(), check.failures.len(), costs(&reference)[2]), (0, 1, Some(4.0)));
    assert!(check.to_string().contains("at [3.0], the solver failed: offline"), "{check}");
}

#[test]
fn bad_surveys_are_refused() {
    let survey = || Survey::new(&Boxes, smallest_box);
    for (survey, cause) in [
        (survey().max_points(0), "max_points"),
        (survey().max_points(usize::MAX), "max_points"),
        (survey().threads(0), "threads"),
        (survey().recorded([[0.0]; 0]), "recorded"),
        (survey().recorded([[11]]), "[11.0] is not in the space"),
        (survey().recorded([[1, 1]]), "not in the space"),
    ] {
        let error = survey.run().err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(matches!(Survey::new(&Boxes, |_| None).run(), Err(BuildError::NoPlans { unsolvable: 10, .. })));
}

#[test]
fn without_repair_hides_repair_alone() {
    let hidden = WithoutRepair(&Boxes);
    assert_eq!((Boxes.repair(&8, &1.0), hidden.repair(&8, &1.0)), (Some(4), None));
    assert_eq!((hidden.world(), hidden.space(), hidden.cost(&8, &1.0)), (Boxes.world(), Boxes.space(), Some(8.0)));
}
