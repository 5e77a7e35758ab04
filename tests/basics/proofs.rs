//! Proofs from a clearance, and builds that catch a domain's wrong proofs.

use planlib::{Axis, BuildError, Builder, ProofError, approx::Sss};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::support::{
    assert_mentions, random, refusal,
    toy::Toy,
    toys::{grid, lane_clearance, lanes},
};

#[track_caller]
fn fault<P: crate::support::toy::Plan>(builder: Builder<'_, Toy<P>>) -> ProofError {
    match refusal(builder) {
        BuildError::Proof(fault) => fault,
        other => panic!("{other}"),
    }
}

#[test]
fn a_clearance_gives_answers_that_hold_within_the_margin_and_are_nearly_the_best() {
    for margin in [0.0, 0.01] {
        let domain = lanes(margin).clearing(&[1.0, 1.0], lane_clearance);
        let library = domain.builder().build().unwrap().library;
        let (mut rng, mut worse) = (random::rng(1), 0);
        for at in (0..20_000).map(|_| random::point(&domain.space, &mut rng)) {
            // A proof needs room for the margin and for a cell, along both axes.
            let has_room = |lane: &&u8| lane_clearance(lane, &at) > 2.0 * (margin + 1.0 / 512.0);
            let Ok(lane) = library.lookup(&at) else {
                assert_eq!(library.plans().iter().find(has_room), None, "{at:?}");
                continue;
            };
            for [dx, dy] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
                assert!(lane_clearance(lane, &[at[0] + dx * margin, at[1] + dy * margin]) > 0.0, "{at:?}");
            }
            let roomy = domain.plans.iter().filter(has_room);
            let least = roomy.filter_map(|lane| domain.cost_at(lane, &at)).fold(f64::MAX, f64::min);
            worse += usize::from(domain.cost_at(lane, &at).unwrap() > least);
        }
        assert!(worse < 100, "{worse}");
    }
}

#[test]
fn an_infinite_slope_keeps_each_label_to_its_own_proofs() {
    let axes = [Axis::real("x", 0.0..=1.0, 64), Axis::choice("load", ["light", "heavy", "wide"])];
    let room = |&plan: &u8, at: &[f64]| if plan == 1 { 1.0 } else { [0.8, -1.0, 0.3][at[1] as usize] - at[0] };
    let domain = Toy::new(axes, [0, 1], move |plan, at| (room(plan, at) > 0.0).then(|| 1.0 + f64::from(*plan)))
        .clearing(&[1.0, f64::INFINITY], room);
    let library = domain.builder().build().unwrap().library;
    let answers = |x: f64| [0.0, 1.0, 2.0].map(|load| *library.lookup(&[x, load]).unwrap());
    assert_eq!([0.1, 0.5, 0.9].map(answers), [[0, 1, 0], [0, 1, 1], [1, 1, 1]]);
}

#[test]
fn slopes_that_are_missing_or_unusable_fail_at_the_first_plan() {
    for slopes in [&[][..], &[1.0], &[1.0, -1.0], &[1.0, f64::NAN], &[1.0; 3]] {
        let (domain, calls) = (lanes(0.0).clearing(slopes, lane_clearance), AtomicUsize::new(0));
        let solve = |at: &planlib::Point| domain.solve(at).inspect(|_| _ = calls.fetch_add(1, Relaxed));
        assert_mentions(fault(Builder::new(&domain, solve).threads(1)), &["clearance_slopes", "2 axes"]);
        assert_eq!(calls.into_inner(), 1);
    }
}

#[test]
fn slopes_that_are_too_small_fail_the_build() {
    for slopes in [[0.0, 0.0], [1.0, 0.8], [0.3, 1.0]] {
        let fault = fault(lanes(0.0).clearing(&slopes, lane_clearance).builder());
        assert!(matches!(fault, ProofError::SlopesTooSmall { .. } | ProofError::Clearance { .. }), "{fault}");
    }
}

#[test]
fn a_clearance_that_disagrees_with_cost_or_is_nan_fails_the_build() {
    let domain = lanes(0.0).clearing(&[1.0, 1.0], |lane, at| lane_clearance(lane, at) + 0.01);
    assert!(matches!(fault(domain.builder()), ProofError::Clearance { .. }));
    let domain = lanes(0.0).clearing(&[1.0, 1.0], |_, _| f64::NAN);
    assert!(matches!(fault(domain.builder()), ProofError::ClearanceNotANumber { .. }));
}

#[test]
fn the_usual_short_cuts_in_holds_over_fail_the_build() {
    type Shortcut = fn(&u8, [&[f64]; 2]) -> bool;
    let shortcuts: [Shortcut; 4] = [
        |_, _| true,
        |lane, [min, max]| lane_clearance(lane, &[min[0].midpoint(max[0]), min[1].midpoint(max[1])]) > 0.0,
        |lane, [min, _]| lane_clearance(lane, min) > 0.0,
        |lane, ends| (0..4).all(|it| lane_clearance(lane, &[ends[it / 2][0], ends[it % 2][1]]) > 0.0),
    ];
    for (shortcut, cap) in shortcuts.into_iter().flat_map(|it| [(it, u64::MAX), (it, 5000)]) {
        let domain = lanes(0.0).holding(move |lane, region| shortcut(lane, [region.min(), region.max()]));
        let fault = fault(domain.builder().cost_calls(cap));
        let ProofError::HoldsOver { found_for, region, point, .. } = &fault else { panic!("{fault}") };
        let lane = domain.solve(found_for).unwrap();
        assert!(region.contains(point) && domain.cost_at(&lane, point).is_none(), "{fault}");
        assert!(shortcut(&lane, [region.min(), region.max()]));
    }
}

#[test]
fn one_infeasible_point_that_only_sampling_saw_fails_the_build() {
    use planlib::{Approximator, Policy, Sampler, approx::Cheapest};
    struct Peek;
    impl Approximator for Peek {
        fn name(&self) -> &str {
            "peek"
        }
        fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
            sampler.solve(&[[1.0, 1.0]])?;
            assert_eq!(sampler.pool().cheapest(&[31_415.0, 9265.0]), None);
            Ok(Box::new(Cheapest))
        }
    }
    let domain = Toy::new(grid(60_000), [0u8], |_, at| (at != [31_415.0, 9265.0]).then_some(1.0)).holding(|_, _| true);
    assert!(domain.builder().approximator(Sss::default()).build().is_ok());
    assert_mentions(fault(domain.builder().approximator(Peek)), &["plan 0", "[31415.0, 9265.0]", "[59999.0, 59999.0]"]);
}
