//! A library is caught when its domain was wrong, or has changed since.

use planlib::{
    Axis, Builder,
    testkit::{Law, check_library},
};

use super::truck::{Fault, Place, Truck};
use crate::support::toys::{depots, proven_parcels};

#[test]
fn an_answer_that_is_infeasible() {
    let truck = Truck::sound();
    let library = Builder::new(&truck, |load| truck.solve(load)).solver_calls(40).build().unwrap().library;
    let places: [Place; 5] = [
        |at| at[0] == 40.0 && at[2] == 0.0,
        |at| (at[0] - 40.0 * 211.0 / 300.0).abs() < 1e-13,
        |at| (27.3611..27.3624).contains(&at[0]),
        |at| at[0] > 40.24,
        |at| at[1] == 360.0,
    ];
    for place in places {
        let violation = check_library(&Truck::broken(Fault::HiddenClosure, place), &library).unwrap_err();
        assert_eq!(violation.law, Law::AnswersAreFeasible);
    }
}

#[test]
fn an_answer_that_is_infeasible_only_within_the_margin() {
    // A build catches a wrong proof itself, so the bridge is weaker than the one that was built for.
    let bridge = |bears: f64| {
        let axis = planlib::Axis::real("t", 0.0..=20.0, 200).with_margin(0.5);
        let cost = move |&over: &bool, at: &[f64]| (!over || at[0] <= bears).then_some(if over { 1.0 } else { 2.0 });
        crate::support::toy::Toy::new([axis], [false, true], cost)
            .holding(move |&over, it| !over || it.max()[0] <= bears)
    };
    let library = bridge(10.25).builder().build().unwrap().library;
    assert!(check_library(&bridge(10.25), &library).is_ok());
    let violation = check_library(&bridge(10.0), &library).unwrap_err();
    assert_eq!(violation.law, Law::AnswersAreFeasible);
    assert!((9.5..9.75).contains(&violation.point.as_ref().unwrap()[0]), "{violation}");
}

#[test]
fn a_library_of_another_world_or_space() {
    let library = depots(9).builder().build().unwrap().library;
    let mut renamed = depots(9);
    renamed.world = planlib::WorldId::new("toy/2", &());
    for other in [depots(10), renamed] {
        assert_eq!(check_library(&other, &library).unwrap_err().law, Law::LibraryMatchesDomain);
    }
}

#[test]
fn misses_are_counted_and_break_no_law() {
    let toy = proven_parcels(Axis::real("cm", 0.0..=160.0, 160));
    let checked = check_library(&toy, &toy.builder().build().unwrap().library).unwrap();
    assert!((0.45..0.55).contains(&(checked.answered as f64 / checked.points as f64)), "{checked:?}");
}
