//! The paper's selection, models, rankings and allocations, on cases worked out by hand.

use planlib::portfolio::{Allocation, Learner, Model, Ranking, Runs, Slot, Strategy, quantile_allocation};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

use super::{thirds, total};

const PAPER_TIMES: [f64; 8] = [0.1, 0.2, 0.3, 0.4, 0.5, 10.0, 100.0, 1000.0];
const PAPER_ALLOCATION: [f64; 8] = [0.28, 0.45, 32.5, 64.0, 95.5, 370.0, 685.0, 1000.0];

fn schedule(runs: &Runs, ranking: Ranking, allocation: Allocation, features: &[f64]) -> Vec<Slot> {
    Model::train_with(runs, Strategy::Paper(ranking, allocation), 0).unwrap().schedule(features)
}

fn order(schedule: &[Slot]) -> Vec<usize> {
    schedule.iter().map(|slot| slot.solver).collect()
}

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f64>, expected: &[f64]) {
    let found: Vec<_> = found.into_iter().collect();
    let is_close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.0051);
    assert!(is_close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

/// Twenty instances without features. Solver 4 adds one instance to the cover, and solver 0 none.
fn five_solvers() -> Runs {
    let solves = [(0..5, 0.5), (15..19, 1.0), (0..12, 9.0), (4..15, 2.0), (19..20, 3.0)];
    let mut runs = Runs::new(100.0);
    for instance in 0..20 {
        runs.push(&[], &solves.clone().map(|(solved, seconds)| solved.contains(&instance).then_some(seconds)));
    }
    runs
}

#[test]
fn the_papers_times_give_its_allocation() {
    assert_close(quantile_allocation(&PAPER_TIMES), &PAPER_ALLOCATION);
}

#[test]
fn round_robin_takes_each_solver_up_to_its_next_quantile() {
    let mut runs = Runs::new(1800.0);
    PAPER_TIMES.iter().rev().for_each(|&time| runs.push(&[], &[Some(time), None]));
    PAPER_TIMES.iter().for_each(|&time| runs.push(&[], &[None, Some(time / 2.0)]));
    let schedule = schedule(&runs, Ranking::Cover, Allocation::RoundRobinQuantiles, &[]);
    assert_eq!(order(&schedule), [1, 0].repeat(8));
    assert_close((1..=8).map(|round| total(&schedule[..2 * round], 0)), &PAPER_ALLOCATION);
}

#[test]
fn the_rankings_order_the_cover() {
    // Success: 0.2, 0.6 and 0.55 for solvers 1, 2 and 3. Over time: 0.2, 0.067 and 0.275.
    let ranked = |ranking| order(&schedule(&five_solvers(), ranking, Allocation::SerialAverage, &[]));
    assert_eq!(ranked(Ranking::Cover), [2, 1, 3]);
    assert_eq!(ranked(Ranking::Success), [2, 3]);
    assert_eq!(ranked(Ranking::PredictedTime), [1, 3, 2]);
    assert_eq!(ranked(Ranking::SimonKadane), [3, 1, 2]);
}

#[test]
fn random_strategies_vary_with_the_seed_and_use_the_whole_cutoff() {
    for (allocation, slots) in [(Allocation::SerialRandom, 3), (Allocation::RoundRobinRandom, 24)] {
        let train = |seed| Model::train_with(&five_solvers(), Strategy::Paper(Ranking::Random, allocation), seed);
        let schedules: Vec<_> = (0..60).map(|seed| train(seed).unwrap().schedule(&[])).collect();
        assert_eq!(schedules.iter().map(|it| order(it)).collect::<BTreeSet<_>>().len(), 6);
        assert!(schedules.iter().all(|it| it.len() == slots));
        assert_close(schedules.iter().map(|it| it.iter().map(|slot| slot.seconds).sum()), &[100.0; 60]);
    }
}

#[test]
fn serial_allocations_give_the_mean_or_the_predicted_time() {
    let mut runs = Runs::new(100.0);
    (0..60).for_each(|size| runs.push(&[f64::from(size)], &[Some(if size < 30 { 2.0 } else { 50.0 })]));
    let seconds = |allocation, size| total(&schedule(&runs, Ranking::Cover, allocation, &[size]), 0);
    assert_close([3.0, 55.0].map(|size| seconds(Allocation::SerialAverage, size)), &[26.0, 26.0]);
    assert_close([3.0, 55.0].map(|size| seconds(Allocation::SerialPredicted, size)), &[2.0, 50.0]);
}

#[test]
fn success_is_predicted_for_the_instance() {
    for (solver, size) in [5.0, 30.0, 50.0].into_iter().enumerate() {
        assert_eq!(order(&schedule(&thirds(), Ranking::Success, Allocation::SerialAverage, &[size])), [solver]);
    }
}

#[test]
fn cross_validation_picks_the_learner_that_suits_the_runs() {
    let time_learner = |width: usize, log_time: fn(&[f64], f64) -> f64| {
        let (rng, mut runs) = (&mut ChaCha8Rng::seed_from_u64(3), Runs::new(1e9));
        for _ in 0..300 {
            let features: Vec<f64> = (0..width).map(|_| f64::from(rng.random_range(0..6))).collect();
            runs.push(&features, &[Some(1e3 * log_time(&features, rng.random()).exp())]);
        }
        let strategy = Strategy::Paper(Ranking::SimonKadane, Allocation::SerialPredicted);
        Model::train_with(&runs, strategy, 0).unwrap().learners()[0].2
    };
    assert_eq!(time_learner(8, |_, noise| noise), Learner::Mean);
    assert_eq!(time_learner(8, |x, noise| x[5] % 2.0 + noise), Learner::OneR);
    assert_eq!(time_learner(8, |x, _| f64::from(x[0] > 2.0 && x[1] > 2.0)), Learner::Tree);
    assert_eq!(time_learner(2, |x, _| (x[0] + x[1]) % 2.0), Learner::Neighbours);
    assert_eq!(time_learner(16, |x, noise| x[..4].iter().sum::<f64>() / 4.0 + 2.0 * noise), Learner::Forest);
}
