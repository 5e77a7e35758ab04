//! Every miss has a name, and nothing is clamped or rounded into range.

use planlib::{Axis, Miss, PlanLibrary};

use crate::support::{random, reloaded, toy::Toy, toys};

fn answering_everywhere(axes: impl IntoIterator<Item = Axis>) -> PlanLibrary<usize> {
    random::library(&Toy::new(axes, [1], |_, _| Some(1.0)).holding(|_, _| true), 16)
}

fn lift() -> PlanLibrary<usize> {
    answering_everywhere([
        Axis::int("floor", -2..=12),
        Axis::real("x_m", 0.0..=80.0, 256),
        Axis::choice("load", ["empty", "full"]),
        Axis::periodic("heading", 0.0..=360.0, 8),
        Axis::int("wide", 0..=1 << 40),
    ])
}

#[track_caller]
fn assert_misses(library: &PlanLibrary<usize>, point: &[f64], miss: Miss) {
    assert_eq!(library.lookup(point), Err(miss), "{point:?}");
    assert_eq!(library.lookup_best(point, |_| Some(1.0)), Err(miss), "{point:?}");
    assert_eq!(library.lookup_any(point, |_| Some(1.0)), Err(miss), "{point:?}");
}

fn with_value(axis: usize, value: f64) -> [f64; 5] {
    std::array::from_fn(|index| if index == axis { value } else { 1.0 })
}

#[test]
fn the_wrong_number_of_features() {
    let library = lift();
    for found in [0, 1, 4, 6, 32, 33, 1000] {
        assert_misses(&library, &vec![1.0; found], Miss::WrongFeatureCount { expected: 5, found });
    }
}

#[test]
fn nan_and_infinity_name_their_axis() {
    let library = lift();
    for axis in 0..5 {
        assert_misses(&library, &with_value(axis, f64::NAN), Miss::NotANumber { axis });
        assert_misses(&library, &with_value(axis, f64::INFINITY), Miss::OutsideAxis { axis });
        assert_misses(&library, &with_value(axis, f64::NEG_INFINITY), Miss::OutsideAxis { axis });
    }
}

#[test]
fn ends_are_inside_and_the_next_floats_are_not() {
    let library = lift();
    for (axis, min, max) in [(0, -2.0, 12.0), (1, 0.0, 80.0), (2, 0.0, 1.0), (4, 0.0, 2f64.powi(40))] {
        for inside in [min, max, -0.0] {
            assert_eq!(library.lookup(&with_value(axis, inside)), Ok(&1));
        }
        for outside in [min.next_down(), max.next_up(), min - 1.0, max + 1.0, max + 65_536.0, f64::MAX] {
            assert_misses(&library, &with_value(axis, outside), Miss::OutsideAxis { axis });
        }
    }
}

#[test]
fn fractions_are_not_rounded_to_whole_values() {
    let library = lift();
    for axis in [0, 2, 4] {
        for value in [0.5, 1f64.next_down(), 0f64.next_up(), 1e-20] {
            assert_misses(&library, &with_value(axis, value), Miss::BetweenValues { axis });
        }
    }
}

#[test]
fn the_widest_integer_axis_is_exact_at_its_ends() {
    let end = planlib::limits::MAX_INTEGER;
    let library = answering_everywhere([Axis::int("n", -end..=end)]);
    for sign in [-1, 1] {
        assert_eq!(library.lookup(&[sign * end]), Ok(&1));
        assert_eq!(library.lookup(&[sign * (end + 1)]), Err(Miss::OutsideAxis { axis: 0 }));
        assert_misses(&library, &[sign as f64 * (end as f64 - 0.5)], Miss::BetweenValues { axis: 0 });
    }
}

#[test]
fn ends_that_arrive_as_f32_are_inside() {
    for (min, max) in [(-0.1, 0.1), (0.7, 1.1), (-std::f64::consts::PI, 1e9 + 40.0), (1e-50, 0.3)] {
        let library = answering_everywhere([Axis::real("x", min..=max, 100)]);
        for end in [min, max] {
            assert_eq!(library.lookup(&[end as f32]), Ok(&1), "{end}");
        }
        for outside in [(min as f32).next_down(), (max as f32).next_up()] {
            assert_misses(&library, &[outside.into()], Miss::OutsideAxis { axis: 0 });
        }
    }
}

#[test]
fn a_plan_that_holds_just_up_to_an_end_answers_up_to_it_and_no_farther() {
    // Both ends round outwards as `f32`.
    for (plans, past_end) in [(vec![0.1, 0.2], Ok(&0.2)), (vec![0.1], Err(Miss::NotShownFeasible))] {
        let cost = |&reach: &f64, at: &[f64]| (at[0].abs() <= reach).then_some(reach);
        let toy = Toy::new([Axis::real("x", -0.1..=0.1, 10)], plans.clone(), cost)
            .holding(|&reach, region| -reach <= region.min()[0] && region.max()[0] <= reach);
        let wide_at_zero = |at: &planlib::Point| if at[0] > 0.0 { plans.last().copied() } else { toy.solve(at) };
        let library = reloaded(&planlib::Builder::new(&toy, wide_at_zero).solver_calls(10).build().unwrap().library);
        for sign in [-1.0, 1.0] {
            assert_eq!([library.lookup(&[sign * 0.095]), library.lookup(&[sign * 0.1])], [Ok(&0.1); 2]);
            let end = [(sign * 0.1) as f32];
            assert_eq!(library.lookup(&end), past_end);
            let kept = library.lookup_keeping(&end, library.lookup_id(&[0.0]).ok());
            assert_eq!(kept.map(|id| &library[id]), past_end);
        }
    }
}

#[test]
fn no_plan_known_differs_from_not_shown_feasible() {
    // The cell from 75 to 100 is partly served by the largest box; beyond it nothing is.
    let domain = toys::proven_parcels(Axis::real("cm", 0.0..=200.0, 8));
    let library = domain.builder().build().unwrap().library;
    let best = |cm: f64| library.lookup_best(&[cm], |plan| domain.cost_at(plan, &[cm]));
    assert_eq!(library.lookup(&[70.0]), Ok(&80));
    assert_eq!(library.lookup(&[77.0]), Err(Miss::NotShownFeasible));
    assert_eq!(library.lookup(&[150.0]), Err(Miss::NoPlanKnown));
    assert_eq!([best(77.0), best(90.0), best(150.0)], [Ok(&80), Err(Miss::NotShownFeasible), Err(Miss::NoPlanKnown)]);
}

#[test]
fn lookup_best_takes_a_nan_cost_for_infeasible() {
    assert_eq!(lift().lookup_best(&[1; 5], |_| Some(f64::NAN)), Err(Miss::NotShownFeasible));
}
