//! Which plan a point gets, against brute force.

use planlib::{
    Approximator, Axis, BuildError, Builder, Built, CompileEnd, PlanId, Point, Policy, Pool, Sampler, approx::Sss,
};

use crate::support::{
    random::{self, noise},
    toy::{Plan, Toy},
    toys,
};

/// The solver's plans, worked out again from the points at which it was called.
fn pool<P: Plan>(domain: &Toy<P>, built: &Built<P>) -> Vec<P> {
    built.report.samples.iter().filter_map(|sample| domain.solve(&sample.point)).collect()
}

fn answered_cost<P: Plan>(domain: &Toy<P>, built: &Built<P>, point: &[f64]) -> Option<f64> {
    built.library.lookup(point).ok().map(|plan| domain.cost_at(plan, point).expect("an answer is feasible"))
}

#[track_caller]
fn assert_cheapest_of_pool<P: Plan>(domain: &Toy<P>, points: impl Iterator<Item = Point>) -> Built<P> {
    let built = domain.builder().approximator(Sss::default()).solver_calls(40).build().unwrap();
    let pool = pool(domain, &built);
    for point in points {
        let cheapest = domain.cheapest(&pool, &point).map(|(_, cost)| cost);
        assert_eq!(answered_cost(domain, &built, &point), cheapest, "{point:?}\n{}", built.report);
    }
    assert_eq!((built.report.solved_points_worse, built.report.compile_end), (0, CompileEnd::Settled));
    built
}

type Cost = fn(usize, &[f64]) -> Option<f64>;

fn from_diagonal(plan: usize, at: &[f64]) -> f64 {
    (at[0] + at[1] - 9.0 * plan as f64).abs()
}

macro_rules! every_point_gets_the_cheapest_plan_found {
    ($($name:ident: $cost:expr;)*) => {$(
        #[test]
        fn $name() {
            let cost: Cost = $cost;
            let axes = [Axis::int("x", -5..=31), Axis::int("y", 0..=28), Axis::choice("mode", ["a", "b", "c"])];
            let domain = Toy::new(axes, 0..8, move |&plan, at| cost(plan, at));
            assert_cheapest_of_pool(&domain, domain.space.points());
        }
    )*};
}

every_point_gets_the_cheapest_plan_found! {
    negative_costs: |plan, at| Some(from_diagonal(plan, at) - 1000.0);
    costs_of_both_signs: |plan, at| Some(from_diagonal(plan, at) - 3.0);
    best_costs_of_zero: |plan, at| Some((from_diagonal(plan, at) - 5.0).max(0.0));
    zero_costs_with_cliffs: |plan, at| (from_diagonal(plan, at) < 4.0).then_some(0.0);
    many_ties: |plan, at| Some((3.0 * noise(plan, at)).floor());
    tiny_costs: |plan, at| Some(1e-300 * from_diagonal(plan, at));
    huge_costs: |plan, at| Some(1e306 * from_diagonal(plan, at));
    small_differences_between_large_costs: |plan, at| Some(1e15 + from_diagonal(plan, at));
    a_dear_plan_beats_a_miss: |plan, at| if plan == 0 { Some(1e12) } else { (from_diagonal(plan, at) < 3.0).then_some(1.0) };
    scattered_feasibility: |plan, at| (noise(plan + 100, at) < 0.2).then(|| noise(plan, at) - 0.5);
    only_the_choice_axis_matters: |plan, at| (plan as f64 == at[2]).then_some(1.0);
    checkerboard: |plan, at| Some((at[0] + at[1] + at[2] + plan as f64).rem_euclid(2.0));
}

#[test]
fn equal_costs_need_one_region() {
    let domain = Toy::new(toys::grid(40), [], |_: &u8, _| Some(0.0));
    let built = Builder::new(&domain, |at| Some(at[0] as u8)).build().unwrap();
    assert_eq!(built.report.regions, 1);
}

#[test]
fn one_axis_that_matters_is_found_among_32() {
    for matters in [0, 17, 31] {
        let axes = (0..32).map(|axis| Axis::int(format!("n{axis}"), 0..=99));
        let domain = Toy::new(axes, [10, 37, 81], move |&site: &i32, at| Some((at[matters] - f64::from(site)).abs()))
            .holding(|_, _| true);
        let mut rng = random::rng(3);
        let built = assert_cheapest_of_pool(&domain, (0..2000).map(|_| random::point(&domain.space, &mut rng)));
        assert!(built.report.regions <= 16, "{}", built.report);
    }
}

#[test]
fn one_cliff_is_found_among_32_axes() {
    let axes = (0..32).map(|axis| Axis::int(format!("n{axis}"), 0..=99));
    let domain = Toy::new(axes, [20, 41, 90], |&size: &i32, at| (at[23] <= size.into()).then_some(size.into()))
        .holding(|&size, region| region.max()[23] <= size.into());
    let mut rng = random::rng(4);
    let built = assert_cheapest_of_pool(&domain, (0..2000).map(|_| random::point(&domain.space, &mut rng)));
    assert!(built.report.regions <= 22, "{}", built.report);
}

#[test]
fn a_solved_point_keeps_its_plan_even_if_that_wins_nowhere_else() {
    for side in [30, 3000, 60_000] {
        let domain = Toy::new(toys::grid(side), [], |plan: &[f64; 2], at| Some(if plan == at { 1.0 } else { 2.0 }))
            .holding(|_, _| true);
        let built = Builder::new(&domain, |at| Some([at[0], at[1]])).solver_calls(25).build().unwrap();
        for sample in &built.report.samples {
            assert_eq!(answered_cost(&domain, &built, &sample.point), Some(1.0), "{sample:?}\n{}", built.report);
        }
    }
}

#[test]
fn max_regions_holds_and_the_report_counts_the_solved_points_that_it_hurts() {
    let domain = toys::depots(60);
    let mut totals = Vec::new();
    for max_regions in [1, 2, 5, 30, 200, usize::MAX] {
        let built = domain.builder().max_regions(max_regions).build().unwrap();
        let cost = |point: &[f64]| answered_cost(&domain, &built, point).expect("every plan is feasible");
        let solved = built.report.samples.iter().map(|sample| &sample.point);
        let worse = solved.filter(|point| cost(point) > domain.cheapest(&domain.plans, point).unwrap().1).count();
        assert!(built.library.regions().count() <= max_regions);
        assert_eq!(built.report.solved_points_worse, worse);
        assert_eq!(built.report.to_string().contains("because of a limit"), worse > 0);
        assert_eq!(built.report.compile_end == CompileEnd::RegionLimit, max_regions < usize::MAX);
        totals.push(domain.space.points().map(|point| cost(&point)).sum::<f64>());
    }
    assert!(totals.is_sorted_by(|fewer, more| fewer > more), "{totals:?}");
}

#[test]
fn lookup_best_is_never_worse_than_lookup_and_better_on_the_whole() {
    let domain = toys::depots(60);
    let built = domain.builder().max_regions(10).build().unwrap();
    let gains = domain.space.points().map(|point| {
        let best = built.library.lookup_best(&point, |plan| domain.cost_at(plan, &point)).unwrap();
        answered_cost(&domain, &built, &point).unwrap() - domain.cost_at(best, &point).unwrap()
    });
    let gains: Vec<f64> = gains.collect();
    assert!(gains.iter().all(|&gain| gain >= 0.0) && gains.iter().any(|&gain| gain > 0.0));
}

/// Solves three parcels, and then wants the middle box everywhere.
struct AlwaysMedium;

impl Approximator for AlwaysMedium {
    fn name(&self) -> &str {
        "always medium"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        sampler.solve(&[[10.0], [30.0], [70.0]])?;
        Ok(Box::new(Self))
    }
}

impl Policy for AlwaysMedium {
    fn choose(&self, _: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
        pool.ids().nth(1)
    }
}

#[test]
fn a_policy_is_followed_except_where_infeasible_or_beaten_at_a_solved_point() {
    let domain = toys::parcels(Axis::int("cm", 1..=100));
    let library = domain.builder().approximator(AlwaysMedium).build().unwrap().library;
    for cm in 1..=100 {
        let expected = match cm {
            10 => Some(&20),
            ..=40 => Some(&40),
            41..=80 => Some(&80),
            _ => None,
        };
        assert_eq!(library.lookup(&[cm]).ok(), expected, "{cm}");
    }
}

#[test]
fn equivalent_plans_are_stored_once() {
    let mut domain = Toy::new([Axis::int("x", 0..=9)], [], |_: &[u8; 2], _| Some(1.0));
    domain.normalize = |[a, b]| [a.min(b), a.max(b)];
    let built = Builder::new(&domain, |at| Some(if at[0] < 5.0 { [1, 2] } else { [2, 1] })).build().unwrap();
    assert_eq!((built.report.plans_found, built.library.plans()), (1, &[[1, 2]][..]));
}

#[test]
fn a_border_inside_a_cell_does_not_split_the_axes_that_do_not_matter() {
    let axes = (0..32).map(|axis| Axis::real(format!("x{axis}"), 0.0..=1.0, 1000));
    let domain = Toy::new(axes, 0..3, |&plan: &usize, at| Some((at[9] - 0.1712 - 0.33 * plan as f64).abs()))
        .holding(|_, _| true);
    let report = domain.builder().solver_calls(40).max_regions(500).build().unwrap().report;
    assert!(report.compile_end == CompileEnd::Settled && report.regions <= 24, "{report}");
}

#[test]
fn a_border_inside_a_cell_costs_no_answers_far_from_it() {
    // A detour is needed near the middle, and exists only for half of the one cell of sizes.
    let axes = [Axis::real("x", 0.0..=1.0, 256), Axis::real("size", 0.0..=1.0, 1)];
    let holds =
        |detour: bool, [min, max]: [&[f64]; 2]| if detour { max[1] < 0.5 } else { max[0] < 0.4 || min[0] > 0.6 };
    let cost = move |&detour: &bool, at: &[f64]| holds(detour, [at, at]).then_some(if detour { 10.0 } else { 1.0 });
    let domain = Toy::new(axes, [false, true], cost).holding(move |&plan, it| holds(plan, [it.min(), it.max()]));
    let library = domain.builder().build().unwrap().library;
    for x in [0.0, 0.39, 0.61, 1.0] {
        assert_eq!(library.lookup(&[x, 0.7]), Ok(&false));
    }
}
