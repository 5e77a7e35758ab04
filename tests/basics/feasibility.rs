//! `lookup` never returns a plan that is infeasible at the point given.

use planlib::{Axis, BuildError, Miss, PlanLibrary, Region, approx::Sss};
use std::sync::{Arc, Mutex};

use crate::support::{assert_mentions, random, refusal, toy::Toy, toys};

const SHORTCUT: usize = 0;
const DETOUR: usize = 1;

/// The shortcut is cheaper, and feasible except where it is blocked.
fn shortcut(axes: impl IntoIterator<Item = Axis>, blocked: impl Fn(&[f64]) -> bool + Sync + 'static) -> Toy<usize> {
    Toy::new(axes, [SHORTCUT, DETOUR], move |&plan, at| (plan == DETOUR || !blocked(at)).then_some(1.0 + plan as f64))
}

/// Checks every point, and returns the share that has an answer.
fn assert_feasible_everywhere(domain: &Toy<usize>, library: &PlanLibrary<usize>) -> f64 {
    let answered = domain.space.points().filter(|point| {
        let found = library.lookup(point);
        assert!(found.ok().is_none_or(|plan| domain.cost_at(plan, point).is_some()), "{found:?} at {point:?}");
        found.is_ok()
    });
    answered.count() as f64 / domain.space.point_count().unwrap() as f64
}

#[test]
fn a_sliver_one_float_wide_is_never_answered() {
    // Inside a cell, on either side of a border, and at the ends as f64 and as f32.
    for sliver in [0.0123456789, 0.05, 0.05f64.next_down(), 0.05f64.next_up(), 0.0, -0.1, 0.1, 0.1f32.into()] {
        let domain = shortcut([Axis::real("x", -0.1..=0.1, 1000)], move |at| at[0] == sliver)
            .holding(move |&plan, region| plan == DETOUR || !region.contains(&[sliver]));
        let library = domain.builder().build().unwrap().library;
        assert_ne!(library.lookup(&[sliver]), Ok(&SHORTCUT), "{sliver}");
        for away in [sliver - 0.0005, sliver + 0.0005].into_iter().filter(|x| x.abs() < 0.1) {
            assert_eq!(library.lookup(&[away]), Ok(&SHORTCUT), "{away}");
        }
    }
}

#[test]
fn a_thin_wall_across_one_of_many_axes_costs_only_its_own_cell() {
    let axes = (0..6).map(|axis| Axis::real(format!("x{axis}"), 0.0..=1.0, 64));
    let domain = shortcut(axes, |at| (0.3..=0.3 + 1e-12).contains(&at[4]))
        .holding(|&plan, region| plan == DETOUR || region.max()[4] < 0.3 || region.min()[4] > 0.3 + 1e-12);
    let library = domain.builder().max_regions(64).build().unwrap().library;
    let mut rng = random::rng(1);
    for mut point in (0..500).map(|_| random::point(&domain.space, &mut rng)) {
        if (point[4] - 0.3).abs() > 1.0 / 64.0 {
            assert_eq!(library.lookup(&point), Ok(&SHORTCUT), "{point:?}");
        }
        point[4] = 0.3;
        assert_ne!(library.lookup(&point), Ok(&SHORTCUT), "{point:?}");
    }
}

#[test]
fn every_answering_region_lies_within_one_that_holds_over_accepted() {
    let accepted = Arc::new(Mutex::new(Vec::<(u32, Region)>::new()));
    let record = Arc::clone(&accepted);
    let domain = toys::parcels(Axis::real("cm", 0.1..=90.3, 777)).holding(move |&size, region| {
        let holds = region.max()[0] <= size.into();
        record.lock().unwrap().extend(holds.then(|| (size, region.clone())));
        holds
    });
    let library = domain.builder().build().unwrap().library;
    let accepted = accepted.lock().unwrap();
    assert!(library.regions().count() >= 3);
    for (region, plan) in library.regions() {
        // Neighbours with one plan may have been joined, so walk from proof to proof.
        let mut next = region.min()[0];
        while next <= region.max()[0] {
            let proof = accepted.iter().find(|(size, proof)| size == plan && proof.contains(&[next]));
            next = proof.unwrap_or_else(|| panic!("{plan} was never shown at {next}")).1.max()[0].next_up();
        }
    }
}

#[test]
fn costing_finds_lone_infeasible_points_in_a_small_space() {
    let domain = shortcut(toys::grid(50), |at| random::noise(0, at) < 0.01);
    for max_regions in [1, 2, 7, 60, 65_536] {
        let builder = domain.builder().solver_calls(2500).max_regions(max_regions);
        assert_eq!(assert_feasible_everywhere(&domain, &builder.build().unwrap().library), 1.0);
    }
}

#[test]
fn costing_finds_lone_infeasible_points_in_a_large_space() {
    let holes = [[1234.0, 777.0], [1.0, 1498.0], [750.0, 751.0]];
    let domain = shortcut(toys::grid(1500), move |at| holes.iter().any(|hole| hole == at));
    let library = domain.builder().solver_calls(10).build().unwrap().library;
    assert!(assert_feasible_everywhere(&domain, &library) > 0.99);
}

#[test]
fn limits_on_proofs_and_regions_cost_coverage_and_never_safety() {
    let domain = shortcut(toys::grid(300), |at| random::noise(0, at) < 0.0002);
    for proof_budget in [0, 1000, 89_999, 90_000, 1 << 27] {
        for max_regions in [1, 10, 300] {
            let builder = domain.builder().solver_calls(5).proof_budget(proof_budget).max_regions(max_regions);
            match builder.min_coverage(0.0).build() {
                Ok(built) => drop(assert_feasible_everywhere(&domain, &built.library)),
                Err(error) => assert!(matches!(error, BuildError::TooLittleShown { .. }), "{error}"),
            }
        }
    }
}

#[test]
fn costing_covers_every_value_of_a_shared_cell() {
    let domain = shortcut([Axis::int("n", -7..=300_000)], |at| at[0] == 123_457.0 || at[0] == 299_999.0);
    let library = domain.builder().solver_calls(5).build().unwrap().library;
    assert!(assert_feasible_everywhere(&domain, &library) > 0.999);
}

#[test]
fn samples_inside_real_cells_show_nothing() {
    let mixed = [Axis::int("n", 0..=3), Axis::real("x", 0.0..=1.0, 4)];
    for axes in [&mixed[..], &mixed[1..], &[Axis::periodic("turn", 0.0..=1.0, 4)]] {
        let error = refusal(shortcut(axes.to_vec(), |_| false).builder());
        assert_mentions(error, &["holds_over", "min_coverage", "checked_at_run_time"]);
    }
}

#[test]
fn a_finite_space_too_large_to_cost_is_refused() {
    let domain = shortcut((0..8).map(|axis| Axis::int(format!("n{axis}"), 0..=999)), |_| false);
    let error = refusal(domain.builder().solver_calls(5).max_regions(500));
    assert!(matches!(error, BuildError::TooLittleShown { .. }), "{error}");
}

#[test]
fn min_coverage_counts_only_what_the_plans_could_serve() {
    // Plans serve a tenth of the axis, and are shown feasible over three eighths of that.
    let domain = toys::parcels(Axis::real("cm", 0.0..=800.0, 800))
        .holding(|&size, region| region.max()[0] <= f64::min(size.into(), 30.0));
    let builder = || domain.builder().approximator(Sss::default()).solver_calls(400);
    let BuildError::TooLittleShown { shown, .. } = refusal(builder()) else { panic!("another error") };
    assert!((shown - 0.375).abs() < 0.02, "{shown}");
    assert!(builder().min_coverage(0.3).build().is_ok());
}

#[test]
fn full_coverage_can_be_asked_for_and_met() {
    assert!(toys::depots(37).builder().min_coverage(1.0).build().is_ok());
    assert!(toys::parcels(Axis::int("cm", 0..=999)).builder().solver_calls(1000).min_coverage(1.0).build().is_ok());
}

#[test]
fn a_library_checked_at_run_time_answers_through_lookup_best_alone() {
    let domain = toys::parcels(Axis::real("cm", 0.0..=100.0, 7));
    let library = domain.builder().checked_at_run_time().build().unwrap().library;
    assert_eq!(library.regions().count(), 0);
    for cm in (0..=1000).map(|tenths| [f64::from(tenths) / 10.0]) {
        assert!(matches!(library.lookup(&cm), Err(Miss::NotShownFeasible | Miss::NoPlanKnown)));
        let best = library.lookup_best(&cm, |plan| domain.cost_at(plan, &cm));
        assert_eq!(best.ok().copied(), domain.solve(&cm), "{cm:?}");
    }
}

#[test]
fn a_policy_that_claims_to_choose_the_cheapest_plan_is_not_believed() {
    use planlib::{Approximator, BuildError, PlanId, Policy, Pool, Sampler, approx::Aim};
    struct First;
    impl Policy for First {
        fn choose(&self, _: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
            pool.ids().next()
        }
        fn aim(&self) -> Aim {
            Aim::Cheapest
        }
    }
    impl Approximator for First {
        fn name(&self) -> &str {
            "First"
        }
        fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
            sampler.solve_random(3).map(|()| Box::new(Self) as _)
        }
    }
    let domain = Toy::new(toys::grid(120), [0], |_: &u8, at| (at != [37.0, 61.0]).then_some(1.0));
    let library = domain.builder().approximator(First).build().unwrap().library;
    assert!(library.lookup(&[37, 61]).is_err() && library.lookup(&[37, 62]).is_ok());
}

#[test]
fn regions_that_are_joined_keep_the_proofs_of_their_parts() {
    // Only boxes of up to 2,500 points can be proven, and one plan wins over far more than that.
    let domain = toys::depots(1024);
    let builder = domain.builder().approximator(planlib::approx::Sss::default()).solver_calls(2);
    let built = builder.only_where(|at| at[0] < 128.0).proof_budget(960_000).max_regions(96).build().unwrap();
    assert!(built.report.coverage > 0.99, "{}", built.report);
}
