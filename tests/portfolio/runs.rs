//! Runs that are wrong, and runs that are merely poor.

use planlib::portfolio::{Model, Runs, Strategy, TrainError};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{thirds, total};
use crate::support::assert_mentions;

fn refusal(features: &[f64], times: &[Option<f64>], cost: f64) -> TrainError {
    let mut runs = thirds();
    runs.push_with_cost(features, times, cost);
    Model::train(&runs).unwrap_err()
}

#[test]
fn bad_runs_are_refused_with_their_place() {
    assert_eq!(refusal(&[], &[None; 3], 0.0), TrainError::FeatureCount { instance: 60, expected: 1, found: 0 });
    assert_eq!(refusal(&[1.0], &[None; 2], 0.0), TrainError::SolverCount { instance: 60, expected: 3, found: 2 });
    for bad in [-1.0, f64::NAN] {
        assert_mentions(refusal(&[1.0], &[None, Some(bad), None], 0.0), &["solver 1", "instance 60"]);
        assert_mentions(refusal(&[1.0], &[None; 3], bad), &["features of instance 60"]);
    }
    for cutoff in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_mentions(Model::train(&Runs::new(cutoff)).unwrap_err(), &["cutoff"]);
    }
    let mut runs = Runs::new(1.0);
    assert_eq!(Model::train(&runs).unwrap_err(), TrainError::NoInstances);
    runs.push(&[1.0], &[]);
    assert_eq!(Model::train(&runs).unwrap_err(), TrainError::NoSolvers);
}

#[test]
fn a_time_past_the_cutoff_is_unsolved() {
    let mut runs = Runs::new(10.0);
    runs.push(&[], &[Some(10.0), Some(10.1), Some(f64::INFINITY)]);
    assert_eq!(runs.records()[0].times, [Some(10.0), None, None]);
}

#[test]
fn with_nothing_solved_the_solvers_share_the_time() {
    let mut runs = Runs::new(90.0);
    (0..10).for_each(|size| runs.push(&[f64::from(size)], &[None; 3]));
    let schedule = Model::train(&runs).unwrap().schedule(&[4.0]);
    assert!((0..3).all(|solver| (total(&schedule, solver) - 30.0).abs() < 1e-9), "{schedule:?}");
}

#[test]
fn a_lone_solver_gets_exactly_the_cutoff() {
    let mut runs = Runs::new(0.7);
    runs.push(&[f64::NAN], &[Some(0.1)]);
    let schedule = Model::train(&runs).unwrap().schedule(&[3.0]);
    assert_eq!((schedule.len(), schedule[0].seconds), (1, 0.7));
}

#[test]
fn every_strategy_gives_a_valid_schedule_on_odd_runs() {
    const VALUES: [f64; 9] = [f64::NAN, f64::INFINITY, f64::MAX, f64::MIN, 0.0, -0.0, 1e-300, 1.0, 2.0];
    for seed in 0..60 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let [instances, solvers, width] =
            [[1, 2, 3, 9, 30], [1, 2, 3, 5, 40], [0, 1, 1, 2, 7]].map(|of| of[rng.random_range(0..5)]);
        let (cutoff, solved) = (*[1e-3, 0.7, 1e9].choose(rng).unwrap(), *[0.0, 0.1, 0.6, 1.0].choose(rng).unwrap());
        let values = &VALUES[..rng.random_range(1..=VALUES.len())];
        let features =
            |width, rng: &mut ChaCha8Rng| (0..width).map(|_| *values.choose(rng).unwrap()).collect::<Vec<_>>();
        let share = |rng: &mut ChaCha8Rng| cutoff * *[0.0, 1.0, rng.random()].choose(rng).unwrap();
        let mut runs = Runs::new(cutoff);
        for _ in 0..instances {
            let times: Vec<_> = (0..solvers).map(|_| rng.random_bool(solved).then(|| share(rng))).collect();
            runs.push_with_cost(&features(width, rng), &times, 2.0 * share(rng));
        }
        for model in Model::train_each(&runs, &Strategy::all(), seed).unwrap() {
            let whole = model.schedule(&features(width, rng));
            let short = model.schedule_within(&features(width, rng), cutoff / 3.0);
            for (schedule, budget) in [(whole, cutoff), (short, cutoff / 3.0)] {
                let sum: f64 = schedule.iter().map(|slot| slot.seconds).sum();
                let is_valid = schedule.iter().all(|slot| slot.solver < solvers && slot.seconds > 0.0);
                let least = if model.strategy() == Strategy::default() { 0.999 * budget } else { 0.0 };
                assert!(is_valid && least < sum && sum <= budget, "seed {seed}, {model:?}: {schedule:?}");
            }
            assert_eq!(model.schedule_within(&features(width, rng), -1.0), []);
        }
    }
}

#[test]
fn another_number_of_features_than_in_training_is_refused() {
    let [default, single] =
        [Strategy::default(), Strategy::SingleBest].map(|it| Model::train_with(&thirds(), it, 0).unwrap());
    let refusal = |ask: &dyn Fn()| *catch_unwind(AssertUnwindSafe(ask)).unwrap_err().downcast::<String>().unwrap();
    assert_mentions(refusal(&|| _ = default.schedule(&[])), &["from 1 features", "given 0"]);
    assert_mentions(refusal(&|| _ = default.schedule_within(&[1.0, 2.0], 5.0)), &["given 2"]);
    assert_mentions(refusal(&|| _ = default.novelty(&[1.0, 2.0])), &["given 2"]);
    assert_mentions(refusal(&|| _ = single.schedule(&[1.0, 2.0])), &["given 2"]);
    assert_eq!(single.schedule(&[]), single.schedule(&[1.0]));
}
