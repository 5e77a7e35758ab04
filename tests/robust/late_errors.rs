//! A build that fails hands its solver's work back.

use planlib::{
    Approximator, Axis, BuildError, Builder, Fallible, Point, Policy, ProofError, Sampler, Stage,
    approx::{Cheapest, Sss},
};
use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{
    support::{assert_mentions, refusal, toy::Toy, toys::grid},
    watched::{Site, Watched, bytes, sites},
};

/// Resumes from the error's journal, and checks that no call is made twice and that the failure leaves no trace.
#[track_caller]
fn resume(watched: &Watched, error: &BuildError, cause: &str) {
    let (journal, paid) = (error.journal().expect("the work is handed back"), watched.take_calls());
    assert_mentions(error, &[cause, journal.to_str().unwrap()]);
    let resumed = watched.builder(40).journal(journal).build().unwrap();
    fs::remove_file(journal).unwrap();
    assert_eq!((resumed.report.replayed_calls, watched.take_calls().len()), (paid.len(), 40 - paid.len()), "{error}");
    assert!(bytes(&resumed) == bytes(&watched.toy.builder().solver_calls(40).build().unwrap()), "{error}");
}

fn unjournalled<'a>(watched: &'a Watched, toy: &'a Toy<Site>) -> Builder<'a, Toy<Site>> {
    Builder::new(toy, |point| watched.solve(point)).solver_calls(40).threads(2)
}

#[test]
fn a_cost_that_chokes_on_a_late_plan() {
    let watched = Watched::new();
    let samples = watched.toy.builder().solver_calls(40).build().unwrap().report.samples;
    let late = watched.toy.solve(&samples[30].point).unwrap();
    type Fault = fn() -> Option<f64>;
    let faults: [(Fault, _); 2] = [(|| Some(f64::NAN), "NaN"), (|| panic!("no such site"), "no such site")];
    for (fault, cause) in faults {
        let sound = sites(20);
        let faulty =
            Toy::new(grid(20), [], move |site, at| if *site == late { fault() } else { sound.cost_at(site, at) });
        resume(&watched, &unjournalled(&watched, &faulty).build().unwrap_err(), cause);
    }
}

#[test]
fn a_blob_past_its_limit_or_a_panic_in_a_listener() {
    let watched = Watched::new();
    let builder = || unjournalled(&watched, &watched.toy);
    resume(&watched, &builder().max_bytes(10).build().unwrap_err(), "max_bytes");
    let listening = builder().on_progress(|progress| assert!(progress.stage != Stage::Compiling, "no terminal"));
    let error = listening.build().unwrap_err();
    assert!(matches!(error.reason(), BuildError::Panicked { .. }), "{error}");
    resume(&watched, &error, "no terminal");
}

#[test]
fn too_little_shown() {
    let (mut watched, axes) = (Watched::new(), ["x", "y"].map(|name| Axis::real(name, 0.0..=20.0, 8)));
    watched.toy.space = planlib::Space::new(axes);
    watched.toy = watched.toy.holding(|_, region| region.max()[0] < 6.0);
    let error = unjournalled(&watched, &watched.toy).build().unwrap_err();
    assert!(matches!(error, BuildError::TooLittleShown { .. }), "{error}");
    let journal = error.journal().unwrap();
    assert_eq!(watched.builder(40).min_coverage(0.1).journal(journal).build().unwrap().report.replayed_calls, 40);
    fs::remove_file(journal).unwrap();
}

#[test]
fn a_solver_that_dies_half_way() {
    let (watched, calls) = (Watched::new(), AtomicUsize::new(0));
    let dying = Fallible::new(|at: &Point| {
        if calls.fetch_add(1, Relaxed) < 20 { Ok(watched.solve(at)) } else { Err("the licence has expired") }
    });
    let builder = || Builder::with_solver(&watched.toy, &dying).threads(1);
    let error = builder().solver_calls(40).build().unwrap_err();
    assert!(matches!(error.reason(), BuildError::SolverStoppedWorking { calls: 20, .. }), "{error}");
    resume(&watched, &error, "the licence has expired");

    calls.store(0, Relaxed);
    assert!(matches!(
        refusal(builder().solver_calls(usize::MAX)),
        BuildError::SolverStoppedWorking { calls: ..150, .. }
    ));
}

#[test]
fn a_solver_that_fails_on_most_instances_has_not_died() {
    let toy = sites(20);
    for seed in 0..20 {
        let weak = Fallible::new(|at: &Point| if at[0] < 4.0 { Ok(toy.solve(at)) } else { Err("too hard") });
        let built = Builder::with_solver(&toy, weak).approximator(Sss::default()).seed(seed).build();
        assert!(matches!(built, Ok(_) | Err(BuildError::SolverKeepsFailing { .. })), "seed {seed}");
    }
}

#[test]
fn a_retry_gets_past_a_recorded_plan_that_cost_chokes_on() {
    let journal = tempfile::NamedTempFile::new().unwrap();
    let toy = Toy::new([Axis::int("x", 0..=3)], [], |&plan: &usize, _| Some([1.0, f64::NAN][plan]));
    for bad in [1, 2] {
        fs::write(&journal, "").unwrap();
        let builder = |plan| Builder::new(&toy, move |_| Some(plan)).journal(journal.path());
        assert_eq!(builder(bad).build().unwrap_err().journal(), None);
        assert_eq!(builder(0).retry_failures().build().unwrap().library.plans(), [0]);
    }
}

#[test]
fn a_cost_may_differ_in_its_last_bit() {
    let next_ups: [fn(f64) -> f64; 2] = [f64::next_up, |cost| (cost as f32).next_up().into()];
    for next_up in next_ups {
        let (sound, calls) = (sites(20), AtomicUsize::new(0));
        let toy = Toy::new(grid(20), sound.plans.clone(), move |site, at| {
            sound.cost_at(site, at).map(|cost| if calls.fetch_add(1, Relaxed) % 2 == 0 { next_up(cost) } else { cost })
        });
        assert_eq!(toy.builder().solver_calls(20).build().unwrap().report.solved_points_worse, 0);
    }
}

#[test]
fn a_point_without_a_plan_inside_a_proven_region_fails_the_build() {
    let toy = Toy::new([Axis::real("x", 0.0..=1.0, 4)], [0u8], |_, at| (at[0] != 0.123).then_some(1.0));
    let toy = toy.holding(|_, _| true);
    // The second solver shares the proof's mistake.
    for builder in [toy.builder(), Builder::new(&toy, |_| Some(0))] {
        let error = refusal(builder.approximator(FromTheHole).solver_calls(2));
        assert!(
            matches!(&error, BuildError::Proof(ProofError::HoldsOver { point, .. }) if point == &[0.123]),
            "{error}"
        );
    }
}

struct FromTheHole;

impl Approximator for FromTheHole {
    fn name(&self) -> &str {
        "from the hole"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        sampler.solve(&[[0.123], [0.9]])?;
        Ok(Box::new(Cheapest))
    }
}
