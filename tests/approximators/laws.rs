//! The promises of a build, for every approximator.

use super::roster;
use crate::support::toys::depots;

#[cfg(feature = "testkit")]
#[test]
fn each_keeps_the_laws_and_spends_its_budget() {
    for approximator in roster::all(2) {
        let name = approximator.name();
        let checked = planlib::testkit::check_approximator(&approximator).expect(name);
        assert_eq!(checked.unspent_calls, 0, "{name}");
        // Two cases do not have two axes.
        assert_eq!(checked.refused, if name == "Sbe" { 2 } else { 0 }, "{name}");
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
