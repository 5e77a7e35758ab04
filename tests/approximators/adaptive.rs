//! What sets `Adaptive` apart. The laws that it shares with the others are in laws.rs.

use planlib::{
    Approximator, Axis, Builder, Outcome,
    analysis::{Survey, WithoutRepair},
    approx::{Adaptive, Sss},
    domains::tsp::Tsp,
};

use crate::support::{
    toy::Toy,
    toys::{reach, stay, unit_cube},
};

fn square() -> [Axis; 2] {
    ["x", "y"].map(|name| Axis::int(name, 0..=59))
}

/// A plan is a place, and costs its squared distance, times `scale`, on top of a fixed part.
fn depots(scale: f64) -> Toy<[u8; 2]> {
    let places = (0..60).step_by(2).flat_map(|x| (0..60).step_by(2).map(move |y| [x, y]));
    let cost = move |&[x, y]: &[u8; 2], at: &[f64]| {
        Some(scale * (100.0 + (at[0] - f64::from(x)).powi(2) + (at[1] - f64::from(y)).powi(2)))
    };
    Toy::new(square(), places, cost).holding(|_, _| true)
}

#[test]
fn it_loses_less_than_random_calls_whatever_the_unit_of_cost() {
    for scale in [1e-100, 1.0, 1e100] {
        let domain = depots(scale);
        let reference = Survey::new(&domain, |at| domain.solve(at)).max_points(500).run().unwrap();
        let loss = |approximator: &dyn Approximator| -> f64 {
            let build = |seed| domain.builder().approximator(approximator).solver_calls(40).seed(seed).build();
            (0..2).map(|seed| reference.measure_library(&build(seed).unwrap().library).loss.mean).sum()
        };
        let (ours, random) = (loss(&Adaptive::default()), loss(&Sss::default()));
        assert!(ours < 0.6 * random, "{ours} against {random} at a scale of {scale}");
    }
}

#[test]
fn it_finds_a_pocket_that_no_known_plan_serves() {
    // 4 of 3,600 points need the second plan. Five random calls would find it once in 180 tries.
    let pocket = |at: &[f64]| at.iter().all(|value| (20.0..=21.0).contains(value));
    let domain = Toy::new(square(), [false, true], move |&special, at| (special == pocket(at)).then_some(1.0));
    for seed in 0..5 {
        let library = domain.builder().solver_calls(5).seed(seed).build().unwrap().library;
        assert_eq!(library.lookup(&[20, 21]), Ok(&true));
    }
}

#[test]
fn it_finds_a_plan_that_is_feasible_only_at_an_extreme() {
    // The cheapest plan serves 3 points, and nothing nearby hints at it.
    let cost = |&limit: &u8, at: &[f64]| (at[0] + at[1] <= limit.into()).then_some(limit.into());
    let domain = Toy::new(square(), [1, 60, 120], cost);
    for seed in 0..5 {
        let library = domain.builder().solver_calls(12).seed(seed).build().unwrap().library;
        assert_eq!(library.lookup(&[1, 0]), Ok(&1));
    }
}

#[test]
fn it_spends_few_calls_where_no_plan_exists() {
    // Two thirds of the space have no plan, and stay misses whatever is called.
    let cost = |&x: &u8, at: &[f64]| (at[0] < 20.0).then(|| 1.0 + (at[1] - f64::from(x)).abs());
    let report = Toy::new(square(), 0..60, cost).builder().solver_calls(60).build().unwrap().report;
    let barren = report.samples.iter().filter(|sample| sample.outcome == Outcome::NoPlan).count();
    assert!(barren <= 22 && report.solver_calls == 60, "{report}");
}

#[test]
fn a_larger_budget_makes_the_same_calls_first() {
    let domain = depots(1.0);
    let samples = |budget| domain.builder().solver_calls(budget).batch_size(7).build().unwrap().report.samples;
    let calls = |budget| Vec::from_iter(samples(budget).into_iter().map(|sample| sample.point));
    assert_eq!(calls(17), calls(30)[..17]);
}

#[test]
fn a_penalty_of_the_greatest_float_does_no_harm() {
    let cost = |&x: &u8, at: &[f64]| Some(if (at[0] - f64::from(x)).abs() <= 10.0 { 1.0 } else { f64::MAX });
    let domain = Toy::new(square(), [10, 30, 50], cost);
    let library = domain.builder().solver_calls(12).build().unwrap().library;
    assert_eq!([0, 30, 59].map(|x| library.lookup(&[x, 7])), [Ok(&10), Ok(&30), Ok(&50)]);
}

#[test]
fn repair_gives_each_region_a_plan_near_its_middle() {
    // With 32 slices of each of two axes and a plan at each middle, the mean squared distance is 2 / (12 * 32²).
    // With 10^30 cells, one cut of each of ten axes leaves 10 / (12 * 2²).
    for (axes, ideal) in [(2, 2.0 / (12.0 * 1024.0)), (10, 10.0 / 48.0)] {
        let (domain, solve) = (reach(unit_cube(axes)), stay);
        let reference = Survey::new(&domain, solve).max_points(300).run().unwrap();
        let repaired = Builder::new(&domain, solve).solver_calls(4).max_regions(1024).build().unwrap();
        let loss = reference.measure_library(&repaired.library).loss.mean;
        assert!(loss < 1.4 * ideal, "{loss} against {ideal} on {axes} axes");
        assert_eq!(repaired.report.solver_calls, 4);

        let plain = Builder::new(&WithoutRepair(&domain), solve).solver_calls(4).max_regions(64).build().unwrap();
        assert_eq!((plain.report.plans_found, plain.report.repair_calls), (4, 0));
    }
}

#[test]
fn repair_does_little_harm_under_a_tight_cap() {
    let town = Tsp::random(20, 3).unwrap().with_new_cities(2).unwrap().with_effort(10);
    let reference = Survey::new(&town, |stops| town.solve(stops)).max_points(500).run().unwrap();
    let repaired = Builder::new(&town, |stops| town.solve(stops)).cost_calls(100_000).max_regions(4096).build();
    let plain =
        Builder::new(&WithoutRepair(&town), |stops| town.solve(stops)).cost_calls(100_000).max_regions(4096).build();
    let [repaired, plain] = [repaired, plain].map(|built| reference.measure_library(&built.unwrap().library).loss.mean);
    assert!(repaired < 1.25 * plain, "{repaired} against {plain}");
}

#[test]
fn repair_goes_on_until_each_point_of_a_small_space_is_served() {
    let axes = ["x", "y"].map(|name| Axis::int(name, 0..=35));
    let mut domain = Toy::new(axes, [], |plan: &Vec<f64>, at| (plan == at).then_some(1.0));
    domain.repair = |at| Some(at.to_vec());
    let library = Builder::new(&domain, stay).solver_calls(4).build().unwrap().library;
    assert_eq!(domain.space.points().filter(|at| library.lookup(at).is_err()).count(), 0);
}

#[test]
fn repair_stops_before_the_plans_outgrow_a_blob() {
    let cost = |(x, _): &(f64, String), at: &[f64]| Some(1.0 + (x - at[0]).abs());
    let mut domain = Toy::new(unit_cube(1), [], cost).holding(|_, _| true);
    domain.repair = |at| Some((at[0], "-".repeat(1 << 18)));
    // A plan for each of the 1,000 cells would take 256 MiB.
    let report = Builder::new(&domain, |at| (domain.repair)(at)).solver_calls(2).build().unwrap().report;
    assert!(
        (250..260).contains(&report.plans_found) && report.repair_was_cut_short && report.coverage > 0.999,
        "{report}"
    );
}

#[test]
fn the_two_ends_of_a_periodic_axis_are_not_both_solved() {
    let joints = ["hip", "knee"].map(|name| Axis::periodic(name, 0.0..=360.0, 72));
    let near = |(a, b): (&f64, &f64)| !(120.0..240.0).contains(&(a - b).abs());
    let domain = Toy::new(joints, [], move |plan: &Vec<f64>, at| plan.iter().zip(at).all(near).then_some(1.0));
    let built = Builder::new(&domain, stay).solver_calls(60).max_regions(4).checked_at_run_time().build().unwrap();
    let at_rest = built.report.samples.iter().filter(|call| call.point.iter().all(|angle| angle % 360.0 == 0.0));
    assert_eq!(at_rest.count(), 1);
}

#[test]
fn it_finds_a_plan_that_only_a_landmark_hints_at() {
    // The cheap plans serve a few points in a million each, and the dear one serves everywhere.
    let spots = [[0.31, 0.62], [0.8, 0.17], [0.55, 0.9]];
    let near = |spot: &[f64; 2], at: &[f64]| (spot[0] - at[0]).hypot(spot[1] - at[1]) < 0.001;
    let cost = move |&plan: &usize, at: &[f64]| spots.get(plan).map_or(Some(2.0), |it| near(it, at).then_some(1.0));
    let mut domain = Toy::new(unit_cube(2), 0..=spots.len(), cost);
    domain.landmarks = spots.map(Vec::from).into();
    let built = domain.builder().solver_calls(20).max_regions(4).checked_at_run_time().build().unwrap();
    assert_eq!(built.report.plans_found, 4);
}

#[test]
fn a_small_space_of_failures_comes_out_exact() {
    // A plan takes the upper or the lower link at each of 7 hops. Up to three links are down, and 14 stands for none.
    let axes = ["first", "second", "third"].map(|name| Axis::int(name, 0..=14));
    let cost = |&lower: &u32, down: &[f64]| {
        let is_used = |&link: &f64| link < 14.0 && (lower >> (link as u32 / 2) & 1) == link as u32 % 2;
        (!down.iter().any(is_used)).then(|| 7.0 + f64::from(lower.count_ones()))
    };
    let domain = Toy::new(axes, 0..1 << 7, cost);
    // 64 plans are needed, 35 of them at only 6 of the 3,375 points. A sixth of the points have no plan.
    let library = domain.builder().solver_calls(200).build().unwrap().library;
    assert!(domain.space.points().all(|at| library.lookup(&at).ok().copied() == domain.solve(&at)));
}
