//! The report says what happened.

use planlib::{Axis, CompileEnd, SamplingEnd, approx::Sss};

use crate::support::{assert_mentions, random, toys};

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
