//! The audit's figures, against the truth at every point.

use planlib::{Audit, BuildError, Builder, Fallible, PlanMap, Point, ProofError, Rate};
use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::truth::{Truth, optima, sites};
use crate::support::{refusal, reloaded, toy::Toy};

#[test]
fn it_survives_saving_and_comes_out_of_the_budget() {
    let (toy, calls) = (sites(100, 14.0), AtomicUsize::new(0));
    let counted = |at: &Point| {
        calls.fetch_add(1, Relaxed);
        toy.solve(at)
    };
    let built = Builder::new(&toy, counted).solver_calls(60).audit(35).audit_loss(0.03).build().unwrap();
    assert!(calls.load(Relaxed) <= 60 && calls.load(Relaxed) == built.report.solver_calls);
    assert_eq!(built.report.samples.len(), 25);
    let audit = built.report.audit.unwrap();
    assert!(audit.loss_threshold == 0.03 && (25..=35).contains(&audit.misses.trials), "{audit}");
    assert_eq!(reloaded(&built.library).audit(), Some(&audit));
    assert_eq!(PlanMap::from_bytes(&built.library.to_bytes().unwrap()).unwrap().audit(), Some(&audit));

    assert_eq!(reloaded(&toy.builder().solver_calls(25).build().unwrap().library).audit(), None);
    assert!(matches!(refusal(toy.builder().solver_calls(9).audit(9)), BuildError::Setting { name: "audit", .. }));
}

/// The chance of at most `count` events in `trials`, term by term.
fn binomial_tail(count: u32, trials: u32, rate: f64) -> f64 {
    let choose = |k: u32| (0..k).map(|i| f64::from(trials - i) / f64::from(i + 1)).product::<f64>();
    (0..=count).map(|k| choose(k) * rate.powi(k as i32) * (1.0 - rate).powi((trials - k) as i32)).sum()
}

#[test]
fn its_bounds_are_exact_and_hold_over_many_seeds() {
    const SEEDS: u64 = 200;
    let toy = sites(24, 5.0);
    let optima = optima(&toy, toy.space.points());
    let (mut held, mut true_sums, mut seen_sums) = ([0; 2], [0.0; 3], [0.0; 3]);
    for seed in 0..SEEDS {
        let library = toy.builder().solver_calls(42).audit(30).seed(seed).threads(1).build().unwrap().library;
        let (truth, &Audit { misses, poor_answers, mean_loss, .. }) =
            (Truth::of(&toy, &library, &optima), library.audit().unwrap());
        for (index, (rate, truth)) in
            [(misses, truth.miss_rate), (poor_answers, truth.poor_rate)].into_iter().enumerate()
        {
            let Rate { count, trials, upper_bound, .. } = rate;
            let tails = [upper_bound, upper_bound - 2e-6].map(|rate| binomial_tail(count, trials, rate));
            assert!(if count < trials { tails[0] <= 0.05 && tails[1] > 0.05 } else { upper_bound == 1.0 }, "{rate:?}");
            held[index] += u64::from(truth <= upper_bound);
            (true_sums[index], seen_sums[index]) = (true_sums[index] + truth, seen_sums[index] + rate.observed());
        }
        (true_sums[2], seen_sums[2]) = (true_sums[2] + truth.loss, seen_sums[2] + mean_loss);
    }
    println!("bounds held in {held:?} of {SEEDS}; sums {true_sums:?} seen as {seen_sums:?}");
    assert!(held.iter().all(|held| 100 * held >= 95 * SEEDS), "{held:?}");
    for (truth, seen) in true_sums.into_iter().zip(seen_sums) {
        // Each figure is a mean of about 30 draws from 0 to 1, which bounds the deviation of the sum.
        let deviation = (truth / 30.0).sqrt();
        assert!(truth > 0.01 * SEEDS as f64 && (seen - truth).abs() < 4.0 * deviation, "{truth} is seen as {seen}");
    }
}

#[test]
fn failed_calls_and_points_without_a_plan_are_no_trials() {
    let toy = sites(100, 200.0);
    let solver = Fallible::new(|at: &Point| if at[0] < 50.0 { Err("out of licences") } else { Ok(toy.solve(at)) });
    let audit = Builder::with_solver(&toy, solver).solver_calls(220).audit(200).build().unwrap().report.audit.unwrap();
    assert!(audit.misses.count == 0 && (75..125).contains(&audit.misses.trials), "{audit}");

    let toy = sites(40, 2.0);
    let solvable = optima(&toy, toy.space.points()).len() as f64 / 1600.0;
    let audit = toy.builder().solver_calls(450).audit(400).build().unwrap().report.audit.unwrap();
    assert!(solvable < 0.6 && (f64::from(audit.misses.trials) / 400.0 - solvable).abs() < 0.08, "{solvable}: {audit}");
}

#[test]
fn a_narrow_rule_is_audited_at_points_that_the_build_never_saw() {
    use crate::support::toys::{reach, stay};
    let toy = reach(["x", "y"].map(|name| planlib::Axis::real(name, -50.0..=50.0, 10_000)));
    let builder = planlib::Builder::new(&toy, stay).only_where(|at| (at[0].hypot(at[1]) - 40.0).abs() < 0.01);
    let library = builder.solver_calls(210).audit(200).hysteresis(0.0).max_regions(600).build().unwrap().library;
    let ring = (0..2000).map(|step| f64::from(step) * std::f64::consts::TAU / 2000.0);
    let good = ring
        .map(|turn| [40.0 * turn.cos(), 40.0 * turn.sin()])
        .filter(|at| library.lookup(at).is_ok_and(|plan| toy.cost_at(plan, at).is_some_and(|cost| cost <= 1.01)));
    let (bad, audit) = (1.0 - good.count() as f64 / 2000.0, library.audit().unwrap());
    assert!(bad > 0.2 && bad <= audit.misses.upper_bound + audit.poor_answers.upper_bound, "{bad}: {audit}");
}

#[test]
fn an_infeasible_answer_is_not_passed_over_where_the_solver_has_no_plan() {
    let axis = [planlib::Axis::real("x", 0.0..=1.0, 4)];
    let points = Mutex::new(Vec::new());
    let sound = Toy::new(axis.clone(), [0u8], |_, _| Some(1.0)).holding(|_, _| true);
    let noting = Builder::new(&sound, |at| {
        points.lock().unwrap().push(at[0]);
        Some(0)
    });
    noting.solver_calls(10).audit(5).threads(1).build().unwrap();
    // Only the audit can find this hole.
    let hole = points.into_inner().unwrap()[9];
    let holed = Toy::new(axis, [0u8], move |_, at| (at[0] != hole).then_some(1.0)).holding(|_, _| true);
    let error = refusal(holed.builder().solver_calls(10).audit(5));
    assert!(matches!(&error, BuildError::Proof(ProofError::HoldsOver { point, .. }) if point == &[hole]), "{error}");
}
