//! The report says what happened.

use planlib::{Axis, CompileEnd, SamplingEnd, approx::Sss};

use crate::support::{assert_mentions, random, toy::Toy, toys};

#[test]
fn figures_match_the_library_and_are_printed() {
    let domain = toys::parcels(Axis::int("cm", 1..=200));
    let built = domain.builder().approximator(Sss::default()).solver_calls(150).build().unwrap();
    let (report, library) = (&built.report, &built.library);
    let too_large = report.samples.iter().filter(|sample| sample.point[0] > 80.0).count();
    assert_eq!((report.solver_calls, report.unsolvable_calls, report.failed_calls), (150, too_large, 0));
    assert_eq!((report.plans_found, report.plans), (3, 3));
    assert_eq!(report.regions, library.map().regions().count());
    assert_eq!(report.bytes, library.to_bytes().unwrap().len());
    assert_eq!((report.sampling_end, report.compile_end), (SamplingEnd::BudgetSpent, CompileEnd::Settled));
    assert!(report.sampling_time <= report.time);
    let bytes = format!("{} bytes", report.bytes);
    assert_mentions(report, &["Sss", "150 of 150", "3 kept of 3", "40.00%", &bytes, "the budget was spent"]);
}

#[test]
fn coverage_is_the_share_of_random_queries_that_get_an_answer() {
    for seed in 0..12 {
        let mut rng = random::rng(seed);
        let domain = random::domain(1 + seed as usize % 4, &mut rng);
        let built = domain.builder().max_regions(12).proof_budget(1 << 16).min_coverage(0.0).build().unwrap();
        let answered = (0..10_000).filter(|_| built.library.lookup(&random::point(&domain.space, &mut rng)).is_ok());
        let share = answered.count() as f64 / 10_000.0;
        assert!((share - built.report.coverage).abs() < 0.02, "seed {seed}: {share}\n{}", built.report);
    }
}

#[test]
fn the_report_says_how_many_calls_would_finish_a_small_job() {
    // Two of 20 links are down, and a table of routes serves just the pair that it was made for.
    let pairs = (0..20).flat_map(|first| (0..first).map(move |second| [first, second]));
    let axes = ["first", "second"].map(|name| Axis::int(name, 0..=19));
    let domain = Toy::new(axes, pairs, |pair: &[u8; 2], at| (pair.map(f64::from) == at).then_some(1.0));
    let build = |calls| domain.builder().only_where(|at| at[1] < at[0]).solver_calls(calls).build().unwrap();
    let report = build(40).report;
    assert_eq!(report.calls_to_finish, Some(190));
    assert_mentions(report, &["hardly a point but its own", "solver_calls(190)"]);

    let finished = build(190);
    assert_eq!(finished.report.calls_to_finish, None);
    assert!(domain.plans.iter().all(|pair| finished.library.lookup(pair) == Ok(pair)));
    assert!(!finished.report.to_string().contains("raise solver_calls"), "{}", finished.report);

    // Here the two links may come in either order.
    let either_order = |pair: &[u8; 2], at: &[f64]| pair.iter().all(|&link| at.contains(&link.into())).then_some(1.0);
    let axes = ["first", "second"].map(|name| Axis::int(name, 0..=19));
    let mirrored = Toy::new(axes, domain.plans.iter().copied(), either_order);
    let report = mirrored.builder().only_where(|at| at[0] != at[1]).solver_calls(80).build().unwrap().report;
    assert_eq!(report.calls_to_finish, Some(380));
    let shared = toys::parcels(Axis::int("cm", 1..=80));
    assert_eq!(shared.builder().solver_calls(2).build().unwrap().report.calls_to_finish, None);
}
