//! The default strategy, on runs whose best schedule is known.

use planlib::portfolio::{Model, Runs, Score, Strategy, cross_validate, time_to_solve};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{thirds, total};

#[test]
fn it_picks_the_one_solver_that_fits() {
    let model = Model::train(&thirds()).unwrap();
    for (solver, size) in [5.5, 30.5, 50.5].into_iter().enumerate() {
        let schedule = model.schedule(&[size]);
        assert!(schedule[0].solver == solver && total(&schedule, solver) > 90.0, "{schedule:?}");
    }
}

#[test]
fn it_finds_the_feature_that_matters_among_noise_and_holes() {
    let (rng, mut runs) = (&mut ChaCha8Rng::seed_from_u64(1), Runs::new(100.0));
    for _ in 0..150 {
        let mut features: Vec<f64> = (0..20).map(|_| 1e6 * rng.random::<f64>()).collect();
        let (kind, seconds) = (rng.random_range(0..3), rng.random_range(55.0..95.0));
        features.extend([f64::NAN, 7.0, [1e-9, 2e-9, f64::NAN][kind]]);
        runs.push(&features, &[0, 1, 2].map(|solver| (solver == kind).then_some(seconds)));
    }
    let folds: Vec<_> = (0..150).map(|instance| instance % 3).collect();
    assert!(cross_validate(&runs, &folds, &[Strategy::default()], 0).unwrap()[0].solved() >= 147);
}

#[test]
fn without_useful_features_it_runs_complementary_solvers_and_the_quick_one_first() {
    let mut runs = Runs::new(100.0);
    let kinds = [[Some(30.0), None, None], [Some(30.0), Some(0.1), None], [None, None, Some(8.0)]];
    kinds.iter().cycle().take(30).for_each(|times| runs.push(&[f64::NAN], times));
    let schedule = Model::train(&runs).unwrap().schedule(&[f64::NAN]);
    let times = kinds.map(|times| time_to_solve(&schedule, &times).unwrap());
    assert!(times[1] < 1.0 && times[2] < times[0], "{schedule:?}");
}

#[test]
fn it_leans_to_the_single_best_where_it_has_seen_nothing() {
    let mut runs = Runs::new(100.0);
    (0..60).for_each(|size| runs.push(&[f64::from(size)], &[Some(60.0), None]));
    (1000..1030).for_each(|size| runs.push(&[f64::from(size)], &[None, Some(60.0)]));
    let model = Model::train(&runs).unwrap();
    assert_eq!(model.novelty(&[1020.5]), Some(0.0));
    assert!(total(&model.schedule(&[1020.5]), 1) > 90.0);
    for unseen in [&[1e9][..], &[2000.0], &[700.0], &[f64::NAN]] {
        assert_eq!(model.novelty(unseen), Some(1.0), "{unseen:?}");
        assert!(total(&model.schedule(unseen), 0) >= 74.99, "{unseen:?}");
    }
}

#[test]
fn it_budgets_for_the_features() {
    // In 100 s both solvers fit. In the 20 s that the features leave, only one does.
    let solved = |told_cost| {
        let mut runs = Runs::new(100.0);
        let kinds = [[Some(18.0), None], [Some(18.0), None], [None, Some(18.0)]];
        kinds.iter().cycle().take(30).for_each(|times| runs.push_with_cost(&[], times, told_cost));
        let schedule = Model::train(&runs).unwrap().schedule(&[]);
        let score = Score::new(&runs, |record| time_to_solve(&schedule, &record.times));
        (score.solved(), schedule[0].solver, schedule[0].seconds >= 18.0)
    };
    assert_eq!(solved(0.0).0, 30);
    assert_eq!(solved(80.0), (20, 0, true));
}

#[test]
fn training_repeats_on_any_number_of_threads() {
    let schedule = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let model = pool.install(|| Model::train_with(&thirds(), Strategy::default(), seed)).unwrap();
        (0..60).map(|size| model.schedule(&[f64::from(size)])).collect::<Vec<_>>()
    };
    assert_eq!(schedule(1, 7), schedule(3, 7));
}
