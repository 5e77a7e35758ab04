//! The report's estimate of whether more calls would help.

use super::truth::{Truth, optima, sites};
use crate::support::{assert_mentions, toys::depots};

#[test]
fn it_counts_the_late_calls_that_beat_every_earlier_plan() {
    let toy = sites(60, 12.0);
    for calls in [1, 10, 40, 90] {
        let report = toy.builder().solver_calls(calls + 7).audit(7).build().unwrap().report;
        let (mut found, mut improved) = (Vec::new(), Vec::new());
        for sample in &report.samples {
            let [before, best] = [&found, &toy.plans].map(|plans| toy.cheapest(plans, &sample.point).map(|it| it.1));
            improved.push(before != best);
            found.extend(toy.solve(&sample.point));
        }
        let late = &improved[calls - calls.div_ceil(4)..];
        let recent = report.recent_calls;
        assert_eq!((recent.calls, recent.improved), (late.len(), late.iter().filter(|&&it| it).count()));
    }
}

#[test]
fn it_says_more_while_more_calls_gain_much_and_stops_once_they_gain_nothing() {
    let toy = sites(60, 99.0);
    let optima = optima(&toy, toy.space.points());
    let [few, more] = [12, 48].map(|calls| toy.builder().solver_calls(calls).build().unwrap());
    assert!(Truth::of(&toy, &more.library, &optima).loss < Truth::of(&toy, &few.library, &optima).loss / 2.0);
    assert_mentions(few.report, &["more calls    would likely help"]);

    let toy = depots(60);
    let enough = toy.builder().solver_calls(400).build().unwrap();
    assert_eq!(Truth::of(&toy, &enough.library, &super::truth::optima(&toy, toy.space.points())).loss, 0.0);
    assert_mentions(enough.report, &["more calls    may not help: 0 of the last 100"]);
}

#[test]
fn it_is_silent_once_every_point_is_solved() {
    assert!(!depots(5).builder().build().unwrap().report.to_string().contains("more calls"));
}

#[test]
fn a_plan_that_repair_had_found_is_no_find() {
    let mut toy = crate::support::toys::reach(crate::support::toys::grid(40));
    toy.repair = |at| Some(at.iter().map(|value| (value / 4.0).floor() * 4.0 + 1.5).collect());
    let report = planlib::Builder::new(&toy, |at| (toy.repair)(at)).solver_calls(24).build().unwrap().report;
    assert_eq!((report.plans_found, report.recent_calls.improved), (100, 0));
}
