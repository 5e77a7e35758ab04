//! Scores, and the cross-validation behind them.

use planlib::portfolio::{Runs, Score, Slot, Strategy, TrainError, cross_validate, time_to_solve};

use super::thirds;

#[test]
fn slots_of_one_solver_add_up() {
    let schedule = [(0, 2.0), (1, 5.0), (0, 3.0)].map(|(solver, seconds)| Slot { solver, seconds });
    assert_eq!(time_to_solve(&schedule, &[Some(4.0), None]), Some(9.0));
    assert_eq!(time_to_solve(&schedule, &[Some(4.0), Some(5.0)]), Some(7.0));
    assert_eq!(time_to_solve(&schedule, &[Some(5.5), Some(5.5)]), None);
}

#[test]
fn scores_match_a_case_worked_out_by_hand() {
    let mut runs = Runs::new(10.0);
    [[Some(1.0), None], [Some(3.0), Some(3.0)], [None, Some(10.0)], [None, None]]
        .iter()
        .for_each(|it| runs.push(&[], it));
    let [single_best, oracle] = [Score::single_best(&runs), Score::oracle(&runs)];
    assert_eq!((single_best.solved(), single_best.par10()), (2, 51.0));
    assert_eq!((oracle.solved(), oracle.par10()), (3, 28.5));
    // The second solver gains -99, 0, 90 and 0 out of 0, 0, 90 and 0, which leaves residuals of -99, 0, 99 and 0.
    let gap = Score::gap_closed(&[Score::new(&runs, |record| record.times[1])], &runs).unwrap();
    let error = (2.0 * 99.0_f64.powi(2) / 3.0 / 4.0).sqrt() / 22.5;
    assert!((gap.mean + 0.1).abs() < 1e-9 && (gap.error - error).abs() < 1e-9, "{gap}");
    assert!((Score::gap_closed(&[single_best, oracle], &runs).unwrap().mean - 0.5).abs() < 1e-9);
}

#[test]
fn nothing_from_a_test_fold_reaches_training() {
    // Each fold has a solver of its own, so only a leak could point to it.
    let folds: Vec<_> = (0..60).map(|size| size / 20).collect();
    let scores = cross_validate(&thirds(), &folds, &Strategy::all(), 0).unwrap();
    assert!(scores.iter().all(|score| score.solved() == 0));
}

#[test]
fn features_are_paid_for_by_the_strategies_that_use_them() {
    let mut runs = Runs::new(10.0);
    [1.0, 5.0, 7.0, 20.0].into_iter().for_each(|cost| runs.push_with_cost(&[cost], &[Some(4.0)], cost));
    let scores = cross_validate(&runs, &[1, 2, 1, 2], &[Strategy::default(), Strategy::SingleBest], 0).unwrap();
    assert_eq!(scores[0].times(), [Some(5.0), Some(9.0), None, None]);
    assert_eq!(scores[1].times(), [Some(4.0); 4]);
    for folds in [&[1, 2][..], &[1; 4]] {
        assert!(matches!(cross_validate(&runs, folds, &[], 0), Err(TrainError::Folds { .. })));
    }
}
