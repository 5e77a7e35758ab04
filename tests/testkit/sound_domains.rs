//! A domain that is right is never accused.

use planlib::{
    Axis, Builder, Domain, Fallible, Features, Region, Space, WorldId,
    domains::{
        elevators::{Elevators, Experiment},
        grid::Grid,
        knapsack::{self, Knapsack},
        tsp::Tsp,
    },
    testkit::{DomainCheck, check_domain, check_library},
};
use std::{
    cell::RefCell,
    fmt::Debug,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use super::truck::{Load, Truck};
use crate::support::{random, toy::Toy, toys::depots};

fn passes_with_its_library<D>(make: impl Fn() -> D, solve: impl Fn(&D, &D::Instance) -> Option<D::Plan> + Sync)
where
    D: Domain<Instance: Features, Plan: Debug + PartialEq>,
{
    let checked = check_domain(&make, &solve).unwrap();
    assert!(checked.plans > 2 && checked.repairs > 100, "{checked:?}");
    let domain = make();
    let built = Builder::new(&domain, |it| solve(&domain, it)).solver_calls(20).max_regions(500).build().unwrap();
    let checked = check_library(&domain, &built.library).unwrap();
    assert!(checked.answered > checked.points / 2, "{checked:?}");
}

#[test]
fn tours() {
    passes_with_its_library(|| Tsp::random(12, 1).unwrap(), Tsp::solve);
}

#[test]
fn knapsack() {
    passes_with_its_library(|| Knapsack::thesis(knapsack::Experiment::WholeMap), Knapsack::solve);
}

#[test]
fn elevators() {
    passes_with_its_library(|| Elevators::thesis(Experiment::NineLifts), Elevators::solve);
}

#[test]
fn grid() {
    passes_with_its_library(|| Grid::depot().with_margin(0.1).unwrap(), Grid::solve);
}

#[test]
fn the_truck_that_other_tests_break() {
    passes_with_its_library(Truck::sound, Truck::solve);
}

#[test]
fn random_domains_with_awkward_axes() {
    for seed in 0..40 {
        let make = || random::domain([1, 2, 3, 5, 32][seed as usize % 5], &mut random::rng(seed));
        DomainCheck::new(make, |toy, at| toy.solve(at)).features().equality().probes(2000).seed(seed).run().unwrap();
    }
}

#[test]
fn formulas_that_agree_but_for_rounding() {
    let make = || {
        let axes = ["x", "y"].map(|name| Axis::real(name, 0.0..=9.0, 50));
        let cost = |&reach: &f64, at: &[f64]| (at[0] * at[0] + at[1] * at[1] <= reach * reach).then_some(reach);
        Toy::new(axes, [std::f64::consts::PI, 50f64.ln(), 13.0], cost)
            .holding(|&reach, region| region.max()[0].hypot(region.max()[1]) <= reach)
    };
    check_domain(make, |toy, at| toy.solve(at)).unwrap();
}

/// Its instance rounds to `f32` and wraps the heading, and it refuses points outside its axes.
struct Rounding;

impl Domain for Rounding {
    type Instance = [f32; 2];
    type Plan = f64;

    fn world(&self) -> WorldId {
        WorldId::new("rounding/1", &())
    }

    fn space(&self) -> Space {
        Space::new([Axis::real("x", 0.0..=0.1, 8), Axis::periodic("heading", 0.0..=360.0, 36)])
    }

    fn instance(&self, point: &[f64]) -> [f32; 2] {
        assert!(point[0] <= 0.1);
        [point[0] as f32, (point[1] % 360.0) as f32]
    }

    fn cost(&self, &limit: &f64, at: &[f32; 2]) -> Option<f64> {
        (f64::from(at[0]) < limit).then_some(limit)
    }

    fn holds_over(&self, &limit: &f64, region: &Region) -> bool {
        region.max()[0] < limit
    }
}

#[test]
fn an_instance_of_f32s() {
    let solve = |domain: &Rounding, at: &[f32; 2]| [0.0625, 1.0].into_iter().find(|it| domain.cost(it, at).is_some());
    assert!(check_domain(|| Rounding, solve).unwrap().regions > 1000);
}

#[test]
fn solver_calls_are_bounded_distinct_and_inside_the_space() {
    for (side, budget, expected) in [(100, 5, 5), (100, 24, 24), (2, 24, 4)] {
        let calls = RefCell::new(Vec::new());
        let check = DomainCheck::new(
            || depots(side),
            |toy, at| {
                assert!(toy.space.contains(at) && !calls.borrow().contains(at));
                calls.borrow_mut().push(at.clone());
                toy.solve(at)
            },
        );
        let checked = check.solver_calls(budget).run().unwrap();
        assert_eq!((checked.solver_calls, calls.borrow().len()), (expected, expected));
    }
}

#[test]
fn a_solver_may_fail() {
    let solver =
        Fallible::new(|load: &Load| if load.at[0] > 20.0 { Err("gave up") } else { Ok(Truck::sound().solve(load)) });
    assert!(DomainCheck::with_solver(Truck::sound, solver).probes(1000).run().unwrap().failed_calls > 0);
}

#[test]
fn a_finite_space_within_the_probes_is_tried_whole() {
    let tried: &[AtomicBool] = Vec::from_iter((0..600 * 600).map(|_| AtomicBool::new(false))).leak();
    let cost = move |_: &u8, at: &[f64]| {
        tried[(600.0 * at[0] + at[1]) as usize].store(true, Relaxed);
        Some(1.0)
    };
    check_domain(|| Toy::new(crate::support::toys::grid(600), [0], cost), |_, _| Some(0)).unwrap();
    assert!(tried.iter().all(|point| point.load(Relaxed)));
}
