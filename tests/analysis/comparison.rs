use planlib::{
    Approximator, BuildError, PlanId, Point, Policy, Pool, Sampler,
    analysis::{Comparison, Estimate, Survey},
    approx::{Cheapest, Sss},
};
use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use super::{Boxes, sloppy, smallest_box};

/// Solves these parcels, and chooses the first plan everywhere.
struct FirstPlan(&'static [[f64; 1]]);

impl Approximator for FirstPlan {
    fn name(&self) -> &str {
        "first plan"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        sampler.solve(self.0)?;
        Ok(Box::new(Self(self.0)))
    }
}

impl Policy for FirstPlan {
    fn choose(&self, _: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
        pool.ids().next()
    }
}

/// Solves the parcel of 8, and repairs its plan for that of 1.
struct Repairing;

impl Approximator for Repairing {
    fn name(&self) -> &str {
        "repairing"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        let plan = sampler.solve(&[[8.0]])?[0].plan().unwrap();
        sampler.repair(&[(plan, Point::from_slice(&[1.0]))])?;
        Ok(Box::new(Cheapest))
    }
}

struct Refusing;

impl Approximator for Refusing {
    fn name(&self) -> &str {
        "refusing"
    }

    fn fit(&self, _: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        Err(BuildError::Approximator { name: self.name().into(), problem: "it needs two axes".into() })
    }
}

#[test]
fn the_thesis_loses_an_infeasible_choice_that_compile_replaces() {
    let reference = Survey::new(&Boxes, smallest_box).run().unwrap();
    let comparison = Comparison::new(&reference).approximator(FirstPlan(&[[1.0], [8.0]]));
    let results = comparison.solver_calls([1, 2]).seeds([0]).run().unwrap();
    let [one, two] = [1, 2].map(|calls| results.row("first plan", calls).unwrap());
    assert_eq!((one.thesis_loss().mean, one.loss().mean, one.miss_rate().mean), (32.0 / 48.0, 32.0 / 48.0, 0.5));
    assert_eq!((two.thesis_loss().mean, two.loss().mean, two.worst()), (32.0 / 48.0, 0.0, 0.0));
}

#[test]
fn cost_alone_hides_repair() {
    let reference = Survey::new(&Boxes, smallest_box).run().unwrap();
    let results = Comparison::new(&reference).approximator(Repairing).cost_alone(Repairing).seeds([0]).run().unwrap();
    let figures = |name| results.row(name, 20).map(|row| (row.loss().mean, row.repair_calls().mean));
    assert_eq!(figures("repairing"), Some((0.0, 1.0)));
    assert_eq!(figures("repairing, cost alone"), Some((16.0 / 48.0, 0.0)));
}

#[test]
fn one_random_call_loses_what_chance_predicts() {
    let reference = Survey::new(&Boxes, smallest_box).run().unwrap();
    let comparison = Comparison::new(&reference).approximator(Sss::default()).adjust(|builder| builder.threads(1));
    let loss = comparison.solver_calls([1]).seeds(0..200).run().unwrap().rows[0].loss();
    // A call finds the small box (loss 2/3), the large one (1/3) or none (1), with chances 0.4, 0.4 and 0.2.
    let (mean, error) = (0.6, (0.56f64 / 9.0 / 200.0).sqrt());
    assert!((loss.mean - mean).abs() < 3.0 * error, "{loss:?}");
    assert!((loss.standard_error.unwrap() / error - 1.0).abs() < 0.15, "{loss:?}");
    assert_eq!(Estimate::of([7.0]), Estimate { mean: 7.0, standard_error: None });
}

#[test]
fn builders_are_adjusted_but_keep_equal_calls() {
    let reference = Survey::new(&Boxes, smallest_box).run().unwrap();
    let small = [[1.0], [2.0], [3.0]];
    let comparison = Comparison::new(&reference).approximator(Sss::default()).solver_calls([2]);
    let comparison = comparison.adjust(|builder| builder.only_where(|point| small.iter().any(|it| it == point)));
    for run in &comparison.adjust(|builder| builder.solver_calls(9)).run().unwrap().rows[0].runs {
        assert_eq!((run.solver_calls, run.loss.misses), (2, 4));
    }
}

#[test]
fn a_replay_gives_the_raw_results_and_counts_their_time() {
    const CALL: Duration = Duration::from_millis(2);
    let calls = AtomicUsize::new(0);
    let slow = |parcel: &f64| {
        calls.fetch_add(1, Relaxed);
        std::thread::sleep(CALL);
        sloppy(parcel)
    };
    let reference = Survey::new(&Boxes, slow).run().unwrap();
    let comparison = || {
        let comparison = Comparison::new(&reference).approximator(FirstPlan(&[[2.0], [7.0]]));
        comparison.approximator(Sss::default()).solver_calls([2]).seeds(0..3)
    };
    let replayed = comparison().replay().run().unwrap();
    assert_eq!(calls.load(Relaxed), 10);
    let solved = comparison().run().unwrap();
    assert_eq!(calls.load(Relaxed), 10 + 12);
    // The smoothed plan for the parcel of 2 would be the small box.
    assert_eq!(replayed.rows[0].loss().mean, 16.0 / 48.0);
    for (replayed, solved) in replayed.rows.iter().zip(&solved.rows) {
        assert_eq!((replayed.loss(), replayed.thesis_loss()), (solved.loss(), solved.thesis_loss()));
        // A sleep is never cut short, so these hold under any load.
        for run in replayed.runs.iter().chain(&solved.runs) {
            assert!(run.build_time >= run.solver_time && run.solver_time >= 2 * CALL);
        }
    }
}

#[test]
fn payback_is_the_build_over_what_a_lookup_saves() {
    let reference = Survey::new(&Boxes, smallest_box).run().unwrap();
    let mut row =
        Comparison::new(&reference).approximator(FirstPlan(&[[1.0]])).seeds([0]).run().unwrap().rows.remove(0);
    (row.runs[0].build_time, row.runs[0].lookup_seconds) = (Duration::from_secs(60), 0.5);
    // Half of the lookups miss, so against 4 s each saves 2 s less its own half second.
    assert_eq!([4.0, 1.0].map(|seconds| row.payback(seconds)), [Some(40.0), None]);
}

#[test]
fn the_table_shows_rows_baselines_and_what_was_skipped() {
    let reference = Survey::new(&Boxes, smallest_box).run().unwrap();
    let comparison = Comparison::new(&reference).approximator(Refusing).approximator_as("large", FirstPlan(&[[8.0]]));
    let results = comparison.old_plan(4).online("sloppy", sloppy).online("huge", |_| Some(99)).run().unwrap();
    assert_eq!((results.rows.len(), results.skipped.len()), (3, 1));
    assert_eq!(results.best_online().unwrap().name, "sloppy");
    let text = results.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "large 1.0 of 20 33.3333 ± 0.0000 33.3333 ± 0.0000 0.00 100.00 0 ",
        "old plan 66.6667 50.00 100.00",
        "sloppy 25.0000 12.50 100.00",
        "8 instances; means over 10 seeds",
        "Skipped refusing: it needs two axes.",
    ] {
        assert!(text.contains(expected), "{expected}\n{results}");
    }
}

#[test]
fn bad_comparisons_are_refused() {
    let reference = Survey::new(&Boxes, smallest_box).run().unwrap();
    let comparison = || Comparison::new(&reference).approximator(Sss::default());
    for (comparison, cause) in [
        (comparison().seeds([]), "seeds"),
        (comparison().solver_calls([]), "solver_calls"),
        (comparison().solver_calls([5, 0]), "solver_calls"),
        (comparison().approximator(Sss::default()), "approximator_as"),
        (comparison().adjust(|builder| builder.max_regions(0)), "max_regions"),
    ] {
        let error = comparison.run().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
