use planlib::{
    Domain, Region,
    domains::tsp::{Area, EXACT_STOPS, Metric, NewCities, Route, Tour, Town, Tsp, TspError},
};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

const ROUTES: [Route; 2] = [Route::Closed, Route::Open];

fn problem(cities: usize, new: usize, route: Route, seed: u64) -> Tsp {
    Tsp::random(cities, seed).unwrap().with_new_cities(new).unwrap().with_route(route)
}

fn instance(tsp: &Tsp, seed: u64) -> NewCities {
    NewCities::new(Town::random(tsp.new_city_count(), !seed).unwrap().cities())
}

fn shuffled(tsp: &Tsp, seed: u64) -> Tour {
    let mut order: Vec<u16> = (0..(tsp.town().cities().len() + tsp.new_city_count()) as u16).collect();
    order[1..].shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    Tour::new(order)
}

/// The length by its definition, with unrounded distances.
fn walked(tsp: &Tsp, order: &[u16], instance: &NewCities) -> f64 {
    let places = [tsp.town().cities(), instance.places()].concat();
    let home = (tsp.route() == Route::Closed).then_some(&order[0]);
    let visited: Vec<_> = order.iter().chain(home).map(|&stop| places[usize::from(stop)]).collect();
    visited.windows(2).map(|leg| (leg[0][0] - leg[1][0]).hypot(leg[0][1] - leg[1][1])).sum()
}

/// The shortest way to finish `order`, by trying every place for each of `left`.
fn brute_force(tsp: &Tsp, order: &[u16], left: std::ops::Range<u16>, instance: &NewCities) -> f64 {
    if left.is_empty() {
        return walked(tsp, order, instance);
    }
    let inserted = (1..=order.len()).map(|at| [&order[..at], &[left.start], &order[at..]].concat());
    inserted.map(|order| brute_force(tsp, &order, left.start + 1..left.end, instance)).fold(f64::MAX, f64::min)
}

#[track_caller]
fn assert_costs(tsp: &Tsp, tour: &Tour, instance: &NewCities, expected: f64) {
    let cost = tsp.cost(tour, instance).unwrap();
    assert!((cost - expected).abs() < 1e-8, "{tour:?} costs {cost}, not {expected}");
}

#[test]
fn cost_is_the_length_walked_in_whichever_town_is_asked() {
    for (seed, (cities, new)) in (0..).zip([(1, 1), (2, 3), (30, 1), (5, 16), (300, 2)]) {
        let tour = shuffled(&problem(cities, new, Route::Closed, seed), seed);
        for (route, town_seed) in [(Route::Closed, seed), (Route::Open, seed), (Route::Closed, seed + 1)] {
            let tsp = problem(cities, new, route, town_seed);
            for instance in [instance(&tsp, 0), instance(&tsp, 1)] {
                assert_costs(&tsp, &tour, &instance, walked(&tsp, tour.order(), &instance));
            }
        }
        let larger = problem(cities + 1, new, Route::Closed, seed);
        assert_eq!(larger.cost(&tour, &instance(&larger, 0)), None);
    }
}

#[test]
fn small_problems_are_solved_exactly() {
    for (seed, route) in (0..28).flat_map(|seed| ROUTES.map(|route| (seed, route))) {
        let (cities, new) = (1 + seed as u16 % 7, 1 + seed as u16 % 2);
        let tsp = problem(cities.into(), new.into(), route, seed);
        let instance = instance(&tsp, seed);
        assert_costs(
            &tsp,
            &tsp.solve(&instance).unwrap(),
            &instance,
            brute_force(&tsp, &[0], 1..cities + new, &instance),
        );
    }
}

/// Doubling cities leaves the optimum as it was, and takes a problem out of the exact solver's reach.
#[test]
fn the_search_finds_what_the_exact_solver_does() {
    for (seed, route) in (0..15).flat_map(|seed| ROUTES.map(|route| (seed, route))) {
        let small = problem(EXACT_STOPS - 3, 3, route, seed);
        let doubled = Town::new(small.town().cities().repeat(2), Metric::Euclidean).unwrap();
        let large = Tsp::new(doubled).with_new_cities(3).unwrap().with_route(route);
        let instance = instance(&small, seed);
        let optimum = small.cost(&small.solve(&instance).unwrap(), &instance).unwrap();
        assert_costs(&large, &large.solve(&instance).unwrap(), &instance, optimum);
    }
}

#[test]
fn cities_on_a_circle_are_visited_in_turn() {
    let count = 1100;
    let on_circle = |step: f64| (step * std::f64::consts::TAU / f64::from(count)).sin_cos().into();
    let cities: Vec<[f64; 2]> = (0..count).map(|city| on_circle(f64::from(city * 7 % count))).collect();
    let tsp = Tsp::new(Town::new(cities, Metric::Euclidean).unwrap());
    let instance = NewCities::new(&[on_circle(3.0)]);
    let perimeter = f64::from(count) * 2.0 * (std::f64::consts::PI / f64::from(count)).sin();
    assert_costs(&tsp, &tsp.solve(&instance).unwrap(), &instance, perimeter);
}

#[test]
fn the_thesis_figure_3_1_has_eight_plans() {
    let cities = [[0.0, 0.0], [10.0, 10.0], [20.0, 30.0], [5.0, 35.0], [35.0, 25.0]];
    let tsp = Tsp::new(Town::new(cities, Metric::Euclidean).unwrap()).with_route(Route::Open);
    let tsp = tsp.with_area(Area::Grid { x: -55..=55, y: -55..=55 }).unwrap();
    let plan_at = |point: planlib::Point| tsp.solve(&tsp.instance(&point)).unwrap().order().to_vec();
    assert_eq!(tsp.space().points().map(plan_at).collect::<BTreeSet<_>>().len(), 8);
}

#[test]
fn the_baselines_insert_where_they_say() {
    // The new city is nearest to the tip of a notch, but almost on the long edge opposite.
    let notched = [[0.0, 0.0], [100.0, 0.0], [100.0, 20.0], [50.0, 10.0], [0.0, 20.0]];
    let tsp = Tsp::new(Town::new(notched, Metric::Euclidean).unwrap());
    let called_in = NewCities::new(&[[48.0, 1.0]]);
    assert_eq!(tsp.old_tour(), [0, 1, 2, 3, 4]);
    assert_eq!(tsp.cheapest_insertion(&called_in).unwrap().order(), [0, 5, 1, 2, 3, 4]);
    assert_eq!(tsp.nearest_insertion(&called_in).unwrap().order(), [0, 1, 2, 3, 5, 4]);
    let by_the_depot = NewCities::new(&[[0.0, 1.0]]);
    assert_eq!(tsp.nearest_insertion(&by_the_depot).unwrap().order(), [0, 1, 2, 3, 4, 5]);
    assert_eq!(tsp.with_route(Route::Open).nearest_insertion(&by_the_depot).unwrap().order()[..2], [0, 5]);

    for route in ROUTES {
        let tsp = problem(25, 1, route, 3);
        for instance in (0..100).map(|seed| instance(&tsp, seed)) {
            let best = brute_force(&tsp, tsp.old_tour(), 25..26, &instance);
            assert_costs(&tsp, &tsp.cheapest_insertion(&instance).unwrap(), &instance, best);
        }
    }
}

#[test]
fn repair_never_lengthens_a_tour() {
    for (seed, route) in (0..600).flat_map(|seed| ROUTES.map(|route| (seed, route))) {
        let tsp = problem(1 + seed as usize % 25, 1 + seed as usize % 4, route, seed);
        let (tour, instance) = (shuffled(&tsp, seed), instance(&tsp, seed));
        let repaired = tsp.repair(&tour, &instance).unwrap();
        assert!(tsp.cost(&repaired, &instance).unwrap() <= walked(&tsp, tour.order(), &instance) + 1e-8);
    }
}

#[test]
fn repair_recovers_much_of_what_insertion_loses() {
    let tsp = problem(60, 1, Route::Closed, 5);
    let elsewhere = tsp.cheapest_insertion(&instance(&tsp, 1000)).unwrap();
    let (mut repair_loss, mut insertion_loss) = (0.0, 0.0);
    for instance in (0..100).map(|seed| instance(&tsp, seed)) {
        let cost = |tour: Option<Tour>| tsp.cost(&tour.unwrap(), &instance).unwrap();
        let solved = cost(tsp.solve(&instance));
        repair_loss += cost(tsp.repair(&elsewhere, &instance)) - solved;
        insertion_loss += cost(tsp.cheapest_insertion(&instance)) - solved;
    }
    assert!(repair_loss < 0.75 * insertion_loss, "{repair_loss} against {insertion_loss}");
}

#[test]
fn the_solver_repeats_itself_and_gains_from_effort() {
    let [first, second] = [(); 2].map(|()| problem(40, 16, Route::Closed, 2));
    let instances = [0, 1, 2].map(|seed| instance(&first, seed));
    assert!(instances.iter().all(|instance| first.solve(instance) == second.solve(instance)));
    let total = |tsp: Tsp| instances.iter().map(|at| tsp.cost(&tsp.solve(at).unwrap(), at).unwrap()).sum::<f64>();
    assert!(total(first) < total(second.with_effort(0)));
}

#[test]
fn every_spelling_of_a_tour_normalizes_alike() {
    for (cities, new) in [(1, 3), (2, 2), (3, 1), (12, 2)] {
        let tsp = problem(cities, new, Route::Closed, 1);
        let (tour, instance) = (shuffled(&tsp, 4), instance(&tsp, 0));
        let mut order = tour.order().to_vec();
        for turn in 0..2 * order.len() {
            if turn == order.len() {
                order.reverse()
            } else {
                order.rotate_left(1)
            }
            let spelling = Tour::new(order.clone());
            assert_eq!(tsp.cost(&spelling, &instance), tsp.cost(&tour, &instance));
            assert_eq!(tsp.normalize(spelling), tsp.normalize(tour.clone()));
        }
        assert_costs(&tsp, &tsp.normalize(tour), &instance, walked(&tsp, &order, &instance));
    }
    assert_eq!(problem(3, 1, Route::Open, 1).normalize(Tour::new([0, 3, 2, 1])).order(), [0, 3, 2, 1]);
}

#[test]
fn malformed_tours_and_instances_are_infeasible() {
    let tsp = problem(3, 1, Route::Open, 1);
    let (good, at, everywhere) = (Tour::new([0, 1, 2, 3]), instance(&tsp, 0), tsp.space().bounds());
    assert!(tsp.holds_over(&good, &everywhere));
    assert!(!tsp.holds_over(&good, &Region::new(&[0.0, 0.0], &[1.0, f64::INFINITY])));
    for order in [&[][..], &[0, 1, 2], &[0, 1, 2, 2], &[0, 1, 2, 4], &[0, 1, 2, 3, 4], &[1, 0, 2, 3]] {
        let tour = tsp.normalize(Tour::new(order));
        assert!(tsp.cost(&tour, &at).is_none() && tsp.repair(&tour, &at).is_none(), "{order:?}");
        assert!(!tsp.holds_over(&tour, &everywhere), "{order:?}");
    }
    for point in [&[][..], &[1.0], &[1.0; 3], &[1.0; 4], &[f64::NAN, 1.0], &[1.0, 1e200]] {
        let at = tsp.instance(point);
        let tours = [tsp.solve(&at), tsp.repair(&good, &at), tsp.cheapest_insertion(&at), tsp.nearest_insertion(&at)];
        assert!(tsp.cost(&good, &at).is_none() && tours.iter().all(Option::is_none), "{point:?}");
    }
}

#[test]
fn a_tour_saves_as_a_byte_or_two_a_stop() {
    let config = bincode::config::standard();
    let decode = |bytes: &[u8]| bincode::serde::decode_from_slice::<Tour, _>(bytes, config).ok().map(|read| read.0);
    for (order, bytes) in [(&[0, 255, 1][..], &[4, 1, 0, 255, 1][..]), (&[0, 258], &[5, 2, 0, 0, 2, 1])] {
        let tour = Tour::new(order);
        assert_eq!(bincode::serde::encode_to_vec(&tour, config).unwrap(), bytes);
        assert_eq!(serde_json::from_str::<Tour>(&serde_json::to_string(&tour).unwrap()).unwrap(), tour);
        assert_eq!(decode(bytes), Some(tour));
    }
    assert_eq!([decode(&[0]), decode(&[2, 3, 0]), decode(&[2, 2, 0])], [None, None, None]);
}

#[test]
fn towns_without_an_area_still_work() {
    for cities in [vec![[5.0, 5.0]], vec![[1e15, -1e15]; 40], (0..40).map(|x| [f64::from(x), 0.0]).collect()] {
        for route in ROUTES {
            let tsp = Tsp::new(Town::new(cities.clone(), Metric::Rounded).unwrap()).with_route(route);
            assert_eq!(tsp.space().validate(), Ok(()));
            assert_eq!(tsp.landmarks().len(), cities.len());
            let span = cities[cities.len() - 1][0] - cities[0][0];
            let at = NewCities::new(&cities[..1]);
            assert_costs(&tsp, &tsp.solve(&at).unwrap(), &at, if route == Route::Open { span } else { 2.0 * span });
        }
    }
}

#[test]
fn axes_and_landmarks_follow_the_area() {
    let town = Town::new([[1.2, 2.0], [7.0, 3.6], [50.0, 1.0]], Metric::Euclidean).unwrap();
    let tsp = Tsp::new(town);
    assert_eq!(tsp.space().bounds(), Region::new(&[1.2, 1.0], &[50.0, 3.6]));
    assert_eq!(tsp.space().names(), ["x", "y"]);
    let tsp = tsp.with_area(Area::Grid { x: 0..=9, y: 0..=9 }).unwrap().with_new_cities(2).unwrap();
    assert_eq!(tsp.space().names(), ["x1", "y1", "x2", "y2"]);
    assert_eq!(tsp.landmarks(), [[1.0, 2.0, 7.0, 4.0], [7.0, 4.0, 1.0, 2.0]]);
}

#[test]
fn bad_settings_are_refused() {
    assert_eq!(Town::random(0, 1), Err(TspError::CityCount(0)));
    assert_eq!(Town::random(usize::MAX, 1), Err(TspError::CityCount(usize::MAX)));
    assert_eq!(Town::new([[0.0, 0.0], [f64::NAN, 0.0]], Metric::Att), Err(TspError::Coordinate(1)));
    let tsp = || Tsp::random(5, 1).unwrap();
    for count in [0, 17] {
        assert_eq!(tsp().with_new_cities(count).unwrap_err(), TspError::NewCityCount(count));
    }
    let with_x = |x| tsp().with_area(Area::Real { x, y: 0.0..=1.0, cells: 8 }).unwrap_err();
    assert!(with_x(1.0..=0.0).to_string().contains("reversed"));
    assert_eq!(with_x(0.0..=1e200), TspError::AreaTooLarge);
}
