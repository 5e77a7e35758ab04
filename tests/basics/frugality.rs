//! How many calls a build makes of its domain, and the cap on them.

use planlib::{Axis, BuildError, CompileEnd, Miss, Point, approx::Sss};

use crate::support::{
    assert_mentions, random,
    toy::{Plan, Toy},
    toys::{depots, grid, lane_clearance, lanes, unit_cube},
};

/// Thirty cones on three real axes.
fn cones() -> Toy<usize> {
    let cost = |&plan: &usize, at: &[f64]| {
        let squares = at.iter().enumerate().map(|(axis, at)| (at - random::noise(plan, &[axis as f64])).powi(2));
        Some(1.0 + squares.sum::<f64>().sqrt())
    };
    Toy::new(unit_cube(3), 0..30, cost).holding(|_, _| true)
}

/// Against the best of all plans, where a miss loses the whole cost. An infeasible answer panics.
fn loss<P: Plan>(domain: &Toy<P>, library: &planlib::PlanLibrary<P>) -> f64 {
    let (mut rng, mut lost, mut total) = (random::rng(1), 0.0, 0.0);
    for at in (0..3000).map(|_| random::point(&domain.space, &mut rng)) {
        let answered = library.lookup(&at).ok().map(|plan| domain.cost_at(plan, &at).expect("an answer is feasible"));
        let least = domain.cheapest(&domain.plans, &at).map_or(0.0, |(_, cost)| cost);
        (lost, total) = (lost + answered.map_or(least, |cost| cost - least), total + least);
    }
    lost / total
}

#[track_caller]
fn assert_capped<P: Plan>(domain: &Toy<P>) {
    for cap in [10, 700, 3000, 20_000] {
        let blobs = [1, 2, 5].map(|threads| {
            let builder = domain.builder().solver_calls(40).audit(5).max_regions(2000).threads(threads);
            let built = builder.cost_calls(cap).build();
            assert!(domain.take_calls() <= cap);
            built.map(|built| (loss(domain, &built.library), built.library.to_bytes().unwrap())).map_err(|error| {
                error.journal().map(std::fs::remove_file);
                assert!(cap < 20_000 && error.to_string().contains("cost_calls"), "{cap}: {error}");
                assert!(!matches!(error.reason(), BuildError::Proof(_)));
            })
        });
        assert!(blobs[0] == blobs[1] && blobs[0] == blobs[2], "{cap}");
    }
}

#[test]
fn the_cap_is_never_passed_and_the_threads_change_nothing() {
    assert_capped(&cones());
    assert_capped(&depots(50));
    assert_capped(&lanes(0.0).clearing(&[1.0, 1.0], lane_clearance));
    assert_capped(&crate::support::toys::proven_parcels(Axis::real("cm", 0.0..=90.0, 900)));
}

#[test]
fn a_higher_cap_loses_less() {
    let domain = lanes(0.0).clearing(&[1.0, 1.0], lane_clearance);
    let losses = [1500, 6000, 100_000].map(|cap| {
        let built = domain.builder().solver_calls(40).cost_calls(cap).build().unwrap();
        assert_eq!(built.report.compile_end == CompileEnd::CallLimit, cap < 100_000);
        loss(&domain, &built.library)
    });
    assert!(losses.is_sorted_by(|fewer, more| fewer > more), "{losses:?}");
}

#[test]
fn surrogates_make_regions_for_fewer_calls_than_one_look_at_each() {
    let domain = cones();
    let built = domain.builder().approximator(Sss::default()).solver_calls(300).max_regions(8000).cost_calls(30_000);
    let built = built.build().unwrap();
    let (regions, loss) = (built.report.regions, loss(&domain, &built.library));
    // A grid of 8,000 cells, each with the plan that is best at its centre, is the yardstick.
    let mut rng = random::rng(1);
    let (mut lost, mut total) = (0.0, 0.0);
    for at in (0..3000).map(|_| random::point(&domain.space, &mut rng)) {
        let centre: Vec<f64> = at.iter().map(|value| ((value * 20.0).floor() + 0.5) / 20.0).collect();
        let least = domain.cheapest(&domain.plans, &at).unwrap().1;
        (lost, total) = (lost + domain.cost_at(&domain.solve(&centre).unwrap(), &at).unwrap() - least, total + least);
    }
    assert!(regions > 4000 && loss < lost / total, "{regions} regions lose {loss}, and the grid {}", lost / total);
}

#[test]
fn a_region_says_that_no_plan_is_known_only_if_no_call_found_one_there() {
    use std::sync::{Arc, Mutex};
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = Arc::clone(&seen);
    let domain = Toy::new(unit_cube(2), 0..12, move |&plan: &usize, at| {
        let is_feasible = (at[0] - random::noise(plan, &[0.0])).hypot(at[1] - random::noise(plan, &[1.0])) < 0.1;
        record.lock().unwrap().extend(is_feasible.then(|| (plan, at.to_vec())));
        is_feasible.then_some(1.0)
    });
    let library = domain.builder().max_regions(300).checked_at_run_time().build().unwrap().library;
    let seen = std::mem::take(&mut *seen.lock().unwrap());
    let known = seen.iter().filter(|(plan, _)| library.plans().contains(plan));
    assert!(known.clone().count() > 300);
    assert!(known.into_iter().all(|(_, at)| library.lookup(at.as_slice()) == Err(Miss::NotShownFeasible)));
}

#[test]
fn a_cap_that_leaves_answers_unproven_is_named() {
    // Without `holds_over`, each of the 90,000 points takes a call.
    let domain = Toy::new(grid(300), [0], |_: &u8, _| Some(1.0));
    for cap in [20_000, 60_000, 90_000] {
        match domain.builder().solver_calls(5).cost_calls(cap).build() {
            Ok(built) => assert_eq!(built.report.compile_end, CompileEnd::CallLimit),
            Err(error) => assert_mentions(error.reason(), &["cost_calls"]),
        }
    }
}

/// Eleven lanes as in [`lanes`], with a third axis that is a price. Above `closing`, the middle lane is shut.
fn priced_lanes(closing: f64) -> Toy<u8> {
    let axes = ["x", "y", "price"].map(|name| Axis::real(name, 0.0..=1.0, 128));
    let cost = move |&lane: &u8, at: &[f64]| {
        let is_open = lane_clearance(&lane, at) > 0.0 && (lane != 5 || at[2] <= closing);
        is_open.then(|| 10.0 + (f64::from(lane) - 4.0 - 2.0 * at[2]).abs())
    };
    Toy::new(axes, 0..=10, cost).holding(move |&lane, region| {
        let nearest = [0.5, f64::from(lane) / 10.0];
        let nearest = [0, 1].map(|axis| nearest[axis].clamp(region.min()[axis], region.max()[axis]));
        lane_clearance(&lane, &nearest) > 0.0 && (lane != 5 || region.max()[2] <= closing)
    })
}

#[test]
fn an_axis_that_seems_to_change_only_costs_never_gets_an_infeasible_answer() {
    for closing in [1.0, 0.99, 0.5] {
        let domain = priced_lanes(closing);
        let library = domain.builder().solver_calls(30).max_regions(4000).build().unwrap().library;
        assert!(loss(&domain, &library) < 0.005, "{} at {closing}", loss(&domain, &library));
        assert!(closing == 1.0 || library.lookup(&[0.0, 0.0, 0.999]).is_ok_and(|&lane| lane != 5));
    }
}

#[test]
fn lookup_best_finds_a_plan_in_nearly_all_the_slivers_that_proofs_leave() {
    // Each plan serves a disc, and the discs do not cover the square.
    let room = |&plan: &usize, at: &[f64]| {
        0.12 - (at[0] - random::noise(plan, &[0.0])).hypot(at[1] - random::noise(plan, &[1.0]))
    };
    let domain = Toy::new(unit_cube(2), 0..25, move |plan, at| (room(plan, at) > 0.0).then_some(1.0));
    let domain = domain.clearing(&[1.0, 1.0], room);
    let (library, mut rng) = (domain.builder().max_regions(1500).build().unwrap().library, random::rng(1));
    let servable = |at: &Point| library.lookup(at).is_err() && domain.cheapest(library.plans(), at).is_some();
    let slivers: Vec<Point> = (0..50_000).map(|_| random::point(&domain.space, &mut rng)).filter(servable).collect();
    let missed = slivers.iter().filter(|&at| library.lookup_best(at, |plan| domain.cost_at(plan, at)).is_err()).count();
    assert!(slivers.len() > 500 && 100 * missed < slivers.len(), "{missed} of {}", slivers.len());
}

#[test]
fn a_region_where_a_clearance_was_positive_does_not_say_that_no_plan_is_known() {
    use std::sync::{Arc, Mutex};
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = Arc::clone(&seen);
    let room = |at: &[f64]| 0.3 - (at[0] - 0.5).hypot(at[1] - 0.5);
    let axes = ["x", "y"].map(|name| Axis::real(name, 0.0..=1.0, 64));
    let domain = Toy::new(axes, [0_u8], move |_, at| (room(at) > 0.0).then_some(1.0));
    let domain = domain.clearing(&[1.0, 1.0], move |_, at| {
        record.lock().unwrap().extend((room(at) > 0.0).then(|| at.to_vec()));
        room(at)
    });
    let library = domain.builder().solver_calls(20).build().unwrap().library;
    let misses = Vec::from_iter(seen.lock().unwrap().iter().filter_map(|at| library.lookup(at.as_slice()).err()));
    assert!(!misses.is_empty() && misses.iter().all(|&miss| miss == Miss::NotShownFeasible), "{misses:?}");
}
