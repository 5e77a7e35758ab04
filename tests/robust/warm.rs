//! Builds that start from an old library's plans.

use planlib::{Axis, PlanLibrary, approx};
use std::time::Duration;

use crate::{
    support::{
        reloaded,
        toy::Toy,
        toys::{grid, parcels},
    },
    watched::{Site, approximators, bytes, sites},
};

const SIDE: i64 = 40;

/// [`sites`] after a change: those on every 13th column have closed, one has opened, and going east costs more.
fn changed() -> Toy<Site> {
    let open = sites(SIDE).plans.into_iter().chain([(20, 21)]);
    Toy::new(grid(SIDE), open, |&(x, y), at| {
        (x % 13 != 0).then(|| 1.0 + (1.1 * (at[0] - x as f64)).hypot(at[1] - y as f64))
    })
}

fn old_library() -> PlanLibrary<Site> {
    reloaded(&sites(SIDE).builder().solver_calls(600).approximator(approx::Sss::default()).build().unwrap().library)
}

/// By brute force. Every point must have a feasible answer.
fn loss(toy: &Toy<Site>, library: &PlanLibrary<Site>) -> f64 {
    let answered = toy.space.points().map(|at| toy.cost_at(library.lookup(&at[..]).unwrap(), &at).unwrap());
    answered.sum::<f64>() / toy.space.points().map(|at| toy.cheapest(&toy.plans, &at).unwrap().1).sum::<f64>() - 1.0
}

#[test]
fn five_calls_after_a_warm_start_beat_fifty_from_cold() {
    let (old, toy) = (old_library(), changed());
    let warm = toy.builder().solver_calls(5).warm_start(&old).build().unwrap();
    let cold = toy.builder().solver_calls(50).build().unwrap();
    let (warm_loss, cold_loss) = (loss(&toy, &warm.library), loss(&toy, &cold.library));
    assert!(warm_loss < 0.02 && warm_loss < cold_loss / 2.0, "{warm_loss} against {cold_loss}");
    let still_open = old.plans().iter().filter(|(x, _)| x % 13 != 0).count();
    assert!(still_open < old.plans().len());
    assert_eq!((warm.report.warm_plans, warm.report.solver_calls), (still_open, 5));
}

#[test]
fn every_approximator_takes_a_warm_start_and_stays_repeatable() {
    let (old, toy) = (old_library(), changed());
    for approximator in approximators() {
        let builder = || toy.builder().solver_calls(12).approximator(&approximator).warm_start(&old);
        let [one, three] = [1, 3].map(|threads| builder().threads(threads).build().unwrap());
        assert!(bytes(&one) == bytes(&three) && loss(&toy, &one.library).is_finite(), "{}", approximator.name());
    }
}

#[test]
fn old_plans_make_a_library_even_if_there_is_no_time_for_a_call() {
    let (old, toy) = (old_library(), changed());
    for approximator in approximators() {
        let builder = toy.builder().approximator(&approximator).warm_start(&old);
        let built = builder.time_limit(Duration::ZERO).build().unwrap();
        assert!(built.report.solver_calls == 0 && loss(&toy, &built.library).is_finite(), "{}", approximator.name());
    }
}

#[test]
fn plans_from_another_space_or_from_a_list_are_tried_all_over_the_new_one() {
    let old = parcels(Axis::int("cm", 11..=80)).builder().build().unwrap().library;
    let toy = parcels(Axis::int("cm", 25..=35));
    let built = planlib::Builder::new(&toy, |_| Some(500)).solver_calls(1).warm_start(&old).warm_plans([30, 30, 5]);
    let built = built.build().unwrap();
    // 20 and 5 fit nothing now; 30, 40 and 80 do.
    assert_eq!(built.report.warm_plans, 3);
    assert_eq!([25, 30, 31, 35].map(|cm| *built.library.lookup(&[cm]).unwrap()), [30, 30, 40, 40]);
}

#[cfg(feature = "domains")]
#[test]
fn tours_survive_a_city_that_moves_but_not_one_that_is_added() {
    use planlib::{
        Builder, Domain,
        domains::tsp::{Town, Tsp},
    };
    let before = Tsp::random(12, 1).unwrap();
    let old =
        Builder::new(&before, |stop| before.solve(stop)).solver_calls(40).max_regions(500).build().unwrap().library;
    let mut cities = before.town().cities().to_vec();
    cities[3][0] += 2.0;
    let moved = Tsp::new(Town::new(cities, before.town().metric()).unwrap());
    for (tsp, kept) in [(moved, old.plans().len()), (Tsp::random(13, 1).unwrap(), 0)] {
        let builder = Builder::new(&tsp, |stop| tsp.solve(stop)).solver_calls(2).max_regions(500);
        let built = builder.warm_start(&old).build().unwrap();
        assert_eq!(built.report.warm_plans, kept);
        for point in tsp.landmarks() {
            assert!(tsp.cost(built.library.lookup(&point[..]).unwrap(), &tsp.instance(&point)).is_some());
        }
    }
}
