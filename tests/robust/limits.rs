//! The cap on calls of the domain holds for the whole build.

use planlib::{Axis, BuildError, SamplingEnd, approx::Sss};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use crate::{
    support::{assert_mentions, refusal, toy::Toy},
    watched::{Site, bytes, sites},
};

/// [`sites`] on real axes, with a count of the calls of `cost` and `holds_over`.
fn counted() -> (Toy<Site>, Arc<AtomicU64>) {
    let (sites, calls) = (sites(20), Arc::new(AtomicU64::new(0)));
    let [costs, proofs] = [calls.clone(), calls.clone()];
    let toy = Toy::new(["x", "y"].map(|name| Axis::real(name, 0.0..=20.0, 256)), [], move |site, at| {
        costs.fetch_add(1, Relaxed);
        sites.cost_at(site, at)
    });
    (toy.holding(move |_, _| proofs.fetch_add(1, Relaxed) < u64::MAX), calls)
}

#[test]
fn the_cap_covers_the_audit_the_warm_start_and_the_report() {
    let ((toy, calls), sites) = (counted(), sites(20));
    for (cap, proves) in [(1000, true), (5000, true), (5000, false), (30_000, true)] {
        let [one, two] = [1, 2].map(|threads| {
            let builder = planlib::Builder::new(&toy, |at| sites.solve(at)).solver_calls(40).audit(10).threads(threads);
            let builder = builder.warm_plans(sites.plans[..20].to_vec()).cost_calls(cap);
            let built = if proves { builder } else { builder.checked_at_run_time() }.build().unwrap();
            assert!(built.report.domain_calls <= cap && built.report.audit.is_some(), "{}", built.report);
            // The first plan is also asked for its clearance.
            assert_eq!(calls.swap(0, Relaxed) + 1, built.report.domain_calls);
            bytes(&built)
        });
        assert!(one == two, "{cap}");
    }
}

#[test]
fn a_cap_too_small_for_the_solver_calls_is_named() {
    let ((toy, calls), sites) = (counted(), sites(20));
    let builder = || planlib::Builder::new(&toy, |at| sites.solve(at)).approximator(Sss::default());
    let report = builder().solver_calls(usize::MAX).cost_calls(2000).build().unwrap().report;
    assert!(report.sampling_end == SamplingEnd::CallLimit && calls.load(Relaxed) <= 2000, "{report}");
    assert_mentions(report, &["raise cost_calls"]);
    assert!(matches!(refusal(builder().cost_calls(10)), BuildError::Setting { name: "cost_calls", .. }));
}

#[test]
fn the_cap_outranks_min_coverage_and_hands_the_work_back() {
    let toy = Toy::new([Axis::real("x", 0.0..=1.0, 1 << 16)], [0u8], |_, _| Some(1.0));
    let toy = toy.holding(|_, region| region.max()[0] - region.min()[0] < 1e-3);
    let error = toy.builder().solver_calls(5).cost_calls(400).build().unwrap_err();
    assert!(matches!(error.reason(), BuildError::LimitReached { limit: "cost_calls", .. }), "{error}");
    let resumed = toy.builder().solver_calls(5).journal(error.journal().unwrap()).build().unwrap();
    std::fs::remove_file(error.journal().unwrap()).unwrap();
    assert_eq!(resumed.report.replayed_calls, 5);
}
