//! What a report says of a solver's work, and what it advises.

use planlib::{Axis, Builder, Fallible, Point, approx::Sss};

use crate::{
    support::{assert_mentions, refusal, toys::parcels},
    watched::sites,
};

#[test]
fn samples_name_the_librarys_plans() {
    let toy = sites(20);
    for max_regions in [8, 1000] {
        let built = toy.builder().solver_calls(60).max_regions(max_regions).build().unwrap();
        for sample in &built.report.samples {
            let (id, solved) = (sample.outcome.plan().unwrap(), toy.solve(&sample.point).unwrap());
            let kept = built.library.plans().iter().find(|&&plan| plan == solved);
            assert_eq!((built.library.plan(id), built.library.plans().get(id.index())), (kept, kept));
        }
    }
}

#[test]
fn a_solver_that_overlooks_plans_is_reported() {
    let toy = parcels(Axis::int("cm", 1..=100));
    let builder = Builder::new(&toy, |cm| toy.solve(cm).filter(|_| cm[0] > 7.0)).approximator(Sss::default());
    let report = builder.build().unwrap().report;
    assert_eq!((report.unsolvable_calls, report.refuted_no_plans), (27, 7));
    assert_mentions(report, &["solver erred  at 7 points"]);
}

#[test]
fn advice_names_the_limit_that_binds() {
    let toy = sites(40);
    let builder = || toy.builder().approximator(Sss::default()).solver_calls(20);
    assert_mentions(builder().build().unwrap().report, &["advice        raise solver_calls"]);
    assert_mentions(builder().max_regions(4).build().unwrap().report, &["advice        raise max_regions"]);
    assert_mentions(builder().cost_calls(3000).build().unwrap().report, &["advice        raise cost_calls"]);

    let lasting: Vec<Point> = builder().build().unwrap().report.samples.drain(..15).map(|it| it.point).collect();
    let dying = Fallible::new(|at: &Point| if lasting.contains(at) { Ok(toy.solve(at)) } else { Err("no licence") });
    let report =
        Builder::with_solver(&toy, dying).approximator(Sss::default()).solver_calls(20).build().unwrap().report;
    assert_mentions(report, &["advice        mend the solver", "more calls    cannot tell"]);
}

#[test]
fn calls_without_a_plan_are_no_sign_that_more_would_not_help() {
    let toy = parcels(Axis::int("cm", 1..=800));
    let report = toy.builder().approximator(Sss::default()).solver_calls(400).build().unwrap().report;
    assert_mentions(report, &["more calls    cannot tell"]);
}

#[test]
fn no_figure_of_zero_stands_for_a_missing_proof() {
    let toy = parcels(Axis::real("cm", 0.0..=80.0, 16));
    let error = refusal(toy.builder().min_coverage(0.0)).to_string();
    let report = toy.builder().checked_at_run_time().build().unwrap().report.to_string();
    assert!(!error.contains("0.0%") && !report.contains(" 0.00%"), "{error}\n{report}");
    assert_mentions(report, &["checks at run time", "flash", "heap"]);
}
