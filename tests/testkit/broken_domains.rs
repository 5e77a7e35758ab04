//! A domain that is broken in one way is caught, wherever the break hides.

use planlib::{
    Axis, Domain, Fallible, WorldId,
    testkit::{DomainCheck, Law, Violation, check_domain},
};
use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use super::truck::{Fault, Load, Place, Truck};
use crate::support::{
    assert_mentions,
    toy::Toy,
    toys::{parcels, proven_parcels},
};

const EVERYWHERE: Place = |_| true;
const PLACES: [(&str, Place); 8] = [
    ("the first end", |at| at[0] == 0.0),
    ("the last end", |at| at[0] == 40.0),
    ("a corner", |at| at[0] == 40.0 && at[2] == 0.0),
    ("one cell's border", |at| (at[0] - 40.0 * 211.0 / 300.0).abs() < 1e-13),
    ("one round number", |at| at[0] == 23.45),
    ("a sliver of a hundredth of a cell", |at| (27.3611..27.3624).contains(&at[0])),
    ("the seam", |at| at[1] == 360.0),
    ("one hour of a narrow band", |at| at[2] == 17.0 && (30.01..30.09).contains(&at[0])),
];

#[track_caller]
fn caught(fault: Fault, place: Place, law: Law) -> Violation {
    let violation = check_domain(|| Truck::broken(fault, place), Truck::solve).expect_err(&format!("{fault:?}"));
    assert_eq!(violation.law, law, "{fault:?}: {violation}");
    violation
}

#[track_caller]
fn caught_in_every_place(fault: Fault, law: Law) {
    for (name, place) in PLACES {
        println!("{fault:?} at {name}");
        let violation = caught(fault, place, law);
        assert!(place(violation.point.as_ref().unwrap()), "{violation}");
    }
}

#[test]
fn a_cost_that_is_not_finite() {
    caught_in_every_place(Fault::InfiniteCost, Law::CostIsFinite);
}

#[test]
fn a_cost_that_wavers() {
    caught_in_every_place(Fault::WaveringCost, Law::CostIsRepeatable);
}

#[test]
fn a_cost_that_is_cached_by_too_coarse_a_key() {
    let make = || {
        let cache = Mutex::new(HashMap::new());
        let cost = move |_: &u8, at: &[f64]| Some(*cache.lock().unwrap().entry(at[0] as u32).or_insert(at[0]));
        Toy::new([Axis::real("x", 0.0..=9.0, 90)], [0], cost)
    };
    assert_eq!(check_domain(make, |toy, at| toy.solve(at)).unwrap_err().law, Law::CostIsRepeatable);
}

#[test]
fn a_panic() {
    let violation = caught(Fault::PanickingCost, |at| at[2] >= 17.0, Law::NoPanics);
    assert_mentions(violation, &["no such table row", "tonnes = 0.0, wind = 0.0, hour = 17.0"]);
}

#[test]
fn features_that_are_not_the_point() {
    caught_in_every_place(Fault::WrongFeature, Law::FeaturesMatchPoint);
}

#[test]
fn a_normalize_that_changes_cost_or_feasibility() {
    caught_in_every_place(Fault::NormalizeChangesCost, Law::NormalizeKeepsCost);
    caught_in_every_place(Fault::NormalizeLosesFeasibility, Law::NormalizeKeepsCost);
}

#[test]
fn a_normalize_that_never_settles_on_one_plan() {
    assert_mentions(caught(Fault::NormalizeNeverSettles, EVERYWHERE, Law::NormalizeIsIdempotent), &["road: 1"]);
}

#[test]
fn a_repair_that_is_infeasible() {
    // `repair` gets fewer probes than `cost`, so its places are wider.
    let sliver: Place = |at| (27.35..27.38).contains(&at[0]);
    let just_past_a_cliff: Place = |at| at[0] > 18.03 && at[0] < 18.030_001;
    for place in [PLACES[0].1, PLACES[1].1, PLACES[2].1, PLACES[6].1, sliver, just_past_a_cliff] {
        assert!(place(&caught(Fault::InfeasibleRepair, place, Law::RepairIsFeasible).point.unwrap()));
    }
}

#[test]
fn a_solver_that_is_infeasible() {
    let just_past_a_cliff: Place = |at| at[0] > 7.5 && at[0] < 7.500_001;
    for place in [PLACES[0].1, PLACES[1].1, PLACES[6].1, just_past_a_cliff] {
        assert!(place(&caught(Fault::InfeasibleSolver, place, Law::SolverIsFeasible).point.unwrap()));
    }
}

#[test]
fn shrinking_keeps_to_its_share_of_the_calls() {
    for budget in [1, 3, 24] {
        let calls = Cell::new(0);
        let solve = |truck: &Truck, load: &Load| {
            calls.set(calls.get() + 1);
            truck.solve(load)
        };
        let check = DomainCheck::new(|| Truck::broken(Fault::InfeasibleSolver, |at| at[0] >= 30.0), solve);
        let violation = check.solver_calls(budget).run().unwrap_err();
        assert!(violation.law == Law::SolverIsFeasible && calls.get() <= 2 * budget, "{violation}");
        assert!(budget < 24 || violation.point.unwrap() == [30.0, 0.0, 0.0]);
    }
}

#[test]
fn a_solver_that_finds_nothing_does_not_pass_for_want_of_plans() {
    let check = DomainCheck::with_solver(Truck::sound, Fallible::new(|_: &Load| Err("out of licences")));
    let violation = check.run().unwrap_err();
    assert_eq!(violation.law, Law::SolverFindsPlans);
    assert_mentions(violation, &["24 calls", "out of licences"]);
}

#[test]
fn a_holds_over_that_overlooks_a_place() {
    caught_in_every_place(Fault::HiddenClosure, Law::HoldsOverIsSound);
}

#[test]
fn a_holds_over_that_is_wrong_in_subtler_ways() {
    let faults: [(Fault, Place); 7] = [
        (Fault::CornersOnly, PLACES[5].1),
        (Fault::CornersOnly, |at| (25.0..28.0).contains(&at[0])),
        (Fault::HiddenClosure, |at| at[0] > 40.24),
        (Fault::HiddenClosure, |at| at[0] < -0.1 && at[2] == 23.0),
        (Fault::HalfAnArc, EVERYWHERE),
        (Fault::Overload(0.1), EVERYWHERE),
        (Fault::Overload(1e-6), EVERYWHERE),
    ];
    for (fault, place) in faults {
        let Violation { point, region, .. } = caught(fault, place, Law::HoldsOverIsSound);
        let (truck, point, region) = (Truck::broken(fault, place), point.unwrap(), region.unwrap());
        let refuted =
            |route| truck.holds_over(&route, &region) && truck.cost(&route, &truck.instance(&point)).is_none();
        assert!(region.contains(&point) && (0..3).any(|road| refuted(super::truck::Route { road, lane: 0 })));
    }
}

#[test]
fn a_holds_over_that_includes_the_limit_where_cost_does_not() {
    let make = || {
        Toy::new([Axis::real("x", 0.0..=7.0, 9)], [3.21, 8.0], |&limit, at| (at[0] < limit).then_some(limit))
            .holding(|&limit, region| region.max()[0] <= limit)
    };
    let violation = check_domain(make, |toy, at| toy.solve(at)).unwrap_err();
    assert_eq!((violation.law, violation.point), (Law::HoldsOverIsSound, Some(vec![3.21])));
}

#[test]
fn a_holds_over_that_is_one_off_on_a_wide_integer_axis() {
    let make = || {
        let cost = |&limit: &i64, at: &[f64]| (at[0] <= limit as f64).then_some(limit as f64);
        Toy::new([Axis::int("n", 0..=1 << 40)], [777_777_777_777, 1 << 40], cost)
            .holding(|&limit, region| region.max()[0] <= limit as f64 + 1.0)
    };
    let violation = check_domain(make, |toy, at| toy.solve(at)).unwrap_err();
    assert_eq!((violation.law, violation.point), (Law::HoldsOverIsSound, Some(vec![777_777_777_778.0])));
}

#[test]
fn a_failure_shrinks_and_reads_plainly() {
    let make =
        || parcels(Axis::int("cm", 1..=80)).holding(|&size, region| region.min()[0] <= size.into() || size == 80);
    let check = DomainCheck::new(make, |_, _| None).solver_calls(0).plans([20]);
    assert_eq!(
        format!("{:?}", check.run().unwrap_err()).lines().collect::<Vec<_>>(),
        [
            "broken law: `holds_over` never vouches for a region with an infeasible point",
            "  seen    `holds_over` is true, and `cost` is None at the point",
            "  plan    20",
            "  point   cm = 21.0",
            "  region  cm = 20.0..=21.0",
        ]
    );
}

#[test]
fn a_world_that_hashes_a_hash_set() {
    let make = || {
        let mut toy = proven_parcels(Axis::int("cm", 1..=80));
        toy.world = WorldId::new("toy/1", &HashSet::from([20, 40]));
        toy
    };
    assert_eq!(check_domain(make, |toy, at| toy.solve(at)).unwrap_err().law, Law::WorldIsRepeatable);
}

#[test]
fn a_space_that_is_invalid_or_in_a_chance_order() {
    let axes: [fn() -> Axis; 2] = [|| Axis::real("cm", 0.0..=1.0, 0), || Axis::choice("cm", HashSet::from(["a", "b"]))];
    for axis in axes {
        assert_eq!(check_domain(|| parcels(axis()), |toy, at| toy.solve(at)).unwrap_err().law, Law::SpaceIsValid);
    }
}

fn cube(axes: usize) -> Vec<Axis> {
    (0..axes).map(|axis| Axis::real(format!("a{axis}"), 0.0..=10.0, 20)).collect()
}

#[test]
fn a_fault_at_one_corner_of_many() {
    const CORNER: [f64; 8] = [10.0, 0.0, 0.0, 10.0, 0.0, 10.0, 10.0, 0.0];
    let shut = || Toy::new(cube(8), [0], |_: &u8, at| (at != CORNER).then_some(1.0));
    let law = |make: &dyn Fn() -> Toy<u8>| check_domain(make, |toy, at| toy.solve(at)).unwrap_err().law;
    assert_eq!(law(&|| shut().holding(|_, _| true)), Law::HoldsOverIsSound);
    let repairing = || {
        let mut toy = shut();
        toy.repair = |_| Some(0);
        toy
    };
    assert_eq!(law(&repairing), Law::RepairIsFeasible);
}

#[test]
fn a_failed_proof_shrinks_on_the_axes_that_do_not_matter() {
    let make = || Toy::new(cube(4), [0], |_: &u8, at| (at[2] < 10.0).then_some(1.0)).holding(|_, _| true);
    let Violation { point, region, .. } = check_domain(make, |toy, at| toy.solve(at)).unwrap_err();
    let simplest = [0.0, 0.0, 10.0, 0.0];
    assert_eq!((point.unwrap(), *region.unwrap()), (simplest.into(), planlib::Region::new(&simplest, &simplest)));
}

#[test]
fn a_holds_over_that_panics_where_every_plan_is_feasible() {
    let make =
        || Toy::new(cube(2), [0], |_: &u8, _| Some(1.0)).holding(|_, region| [true; 10][region.max()[1] as usize]);
    let violation = check_domain(make, |toy, at| toy.solve(at)).unwrap_err();
    assert_eq!((violation.law, violation.region.unwrap().max()[1]), (Law::NoPanics, 10.0));
}

#[test]
fn a_solver_that_is_wrong_at_a_landmark() {
    let make = || {
        let mut toy = Toy::new(cube(3), [0], |&plan: &u8, _| (plan == 0).then_some(1.0));
        toy.landmarks = vec![vec![1.234, 5.678, 9.012]];
        toy
    };
    let solve = |toy: &Toy<u8>, at: &planlib::Point| Some(u8::from(at[..] == toy.landmarks[0]));
    assert_eq!(check_domain(make, solve).unwrap_err().law, Law::SolverIsFeasible);
}

/// Its `cost` sees the whole place, but its features are `f32`s, which are half a metre apart out here.
struct Northing {
    margin: f64,
}

struct Metres(f64);

impl planlib::Features for Metres {
    fn feature_count(&self) -> usize {
        1
    }

    fn feature(&self, _: usize) -> f64 {
        (self.0 as f32).into()
    }
}

impl Domain for Northing {
    type Instance = Metres;
    type Plan = f64;

    fn world(&self) -> WorldId {
        WorldId::new("northing/1", &())
    }

    fn space(&self) -> planlib::Space {
        planlib::Space::new([Axis::real("north", 5e6..=5e6 + 1024.0, 256).with_margin(self.margin)])
    }

    fn instance(&self, point: &[f64]) -> Metres {
        Metres(point[0])
    }

    fn cost(&self, &from: &f64, at: &Metres) -> Option<f64> {
        (at.0 >= from).then_some(-from)
    }

    fn holds_over(&self, &from: &f64, region: &planlib::Region) -> bool {
        region.min()[0] >= from
    }
}

#[test]
fn features_that_round_across_a_cliff() {
    let solve = |_: &Northing, at: &Metres| [5e6 + 511.9, 5e6].into_iter().find(|&from| at.0 >= from);
    let violation = check_domain(|| Northing { margin: 0.0 }, solve).unwrap_err();
    assert_eq!(violation.law, Law::FeaturesMatchPoint);
    assert!((511.75..511.9).contains(&(violation.point.unwrap()[0] - 5e6)));
    check_domain(|| Northing { margin: 0.25 }, solve).unwrap();
}
