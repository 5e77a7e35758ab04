use pathfinding::directed::dijkstra::dijkstra;
use planlib::{
    Builder, Domain, Region,
    domains::elevators::{
        Action, Building, Elevators, ElevatorsError, Experiment, Floor, Lift, MAX_FLOORS, MAX_LIFTS, MAX_PASSENGERS,
        Passenger, Schedule, Speed, Starts, Step,
        Task::{self, DropOff, PickUp, Transfer},
    },
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
    rand_chacha::ChaCha8Rng,
};

fn lift(name: &str, stops: impl IntoIterator<Item = Floor>, start: Floor, capacity: u8) -> Lift {
    Lift { name: name.into(), speed: Speed::Slow, stops: stops.into_iter().collect(), start, capacity }
}

fn passengers(journeys: &[(Floor, Floor)]) -> Vec<Passenger> {
    let numbered = journeys.iter().enumerate();
    numbered.map(|(number, &(start, goal))| Passenger { name: format!("p{number}"), start, goal }).collect()
}

fn schedule(steps: &[(u8, Task, u8)]) -> Schedule {
    Schedule::new(Vec::from_iter(steps.iter().map(|&(lift, task, passenger)| Step { lift, passenger, task })))
}

/// Floors 0 to 6 have one lift, and 6 to 12 another.
fn two_blocks(journeys: &[(Floor, Floor)]) -> Elevators {
    let lifts = [lift("low", 0..=6, 6, 2), lift("high", 6..=12, 8, 2)];
    Elevators::new(Building::new(13, lifts, passengers(journeys)).unwrap())
}

/// Five floors and three passengers, with lifts that may leave floors out, and fares that may make a stopover pay.
fn random_problem(seed: u64) -> Elevators {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let lifts = [("a", Speed::Slow), ("b", Speed::Fast)].map(|(name, speed)| {
        let start = rng.random_range(0..5);
        let stops = (0..5).filter(|&floor| floor == start || rng.random_bool(0.7)).collect();
        Lift { name: name.into(), speed, stops, start, capacity: rng.random_range(1..=2) }
    });
    let journeys = [(); 3].map(|()| (rng.random_range(0..5), rng.random_range(0..5)));
    let fares = [(); 50].map(|()| rng.random_range(0..20));
    let fare = |speed, low: Floor, high: Floor| Some(fares[25 * speed as usize + usize::from(5 * low + high)]);
    Elevators::new(Building::with_fares(5, lifts, passengers(&journeys), fare).unwrap())
}

fn instances(elevators: &Elevators) -> Vec<Starts> {
    elevators.space().points().map(|point| elevators.instance(&point)).collect()
}

/// A state of the PDDL problem, with none of the crate's abstraction.
#[derive(Clone, PartialEq, Eq, Hash)]
struct World {
    lifts: Vec<Floor>,
    /// A floor, or else a lift.
    people: Vec<Result<Floor, u8>>,
}

impl World {
    fn new(building: &Building) -> Self {
        let people = building.passengers().iter().map(|it| Ok(it.start)).collect();
        Self { lifts: building.lifts().iter().map(|it| it.start).collect(), people }
    }

    fn is_goal(&self, building: &Building) -> bool {
        self.people.iter().zip(building.passengers()).all(|(&place, it)| place == Ok(it.goal))
    }

    /// Each action that can be taken, with the next state and its cost.
    fn options(&self, building: &Building) -> Vec<(Action, Self, u64)> {
        let mut options = Vec::new();
        for ((lift, spec), &floor) in (0..).zip(building.lifts()).zip(&self.lifts) {
            for (to, fare) in spec.stops.iter().filter_map(|&to| Some((to, building.fare(lift, floor, to)?))) {
                let mut next = self.clone();
                next.lifts[usize::from(lift)] = to;
                options.push((Action::Move { lift, from: floor, to }, next, fare.into()));
            }
            let load = self.people.iter().filter(|&&place| place == Err(lift)).count() as u8;
            for (passenger, &place) in (0..).zip(&self.people) {
                let (action, place) = match place {
                    Ok(at) if at == floor && load < spec.capacity => {
                        (Action::Board { lift, passenger, floor, load: load + 1 }, Err(lift))
                    }
                    Err(own) if own == lift => (Action::Leave { lift, passenger, floor, load: load - 1 }, Ok(floor)),
                    _ => continue,
                };
                let mut next = self.clone();
                next.people[usize::from(passenger)] = place;
                options.push((action, next, 0));
            }
        }
        options
    }
}

fn optimum(building: &Building) -> Option<u64> {
    let successors = |world: &World| world.options(building).into_iter().map(|(_, next, cost)| (next, cost));
    dijkstra(&World::new(building), successors, |world| world.is_goal(building)).map(|(_, cost)| cost)
}

fn replay(building: &Building, actions: &[Action]) -> Option<u64> {
    let (end, cost) = actions.iter().try_fold((World::new(building), 0), |(world, total), action| {
        let (_, next, cost) = world.options(building).into_iter().find(|option| option.0 == *action)?;
        Some((next, total + cost))
    })?;
    end.is_goal(building).then_some(cost)
}

/// A valid ground plan full of needless moves and changes: a random walk, and then the shortest way home.
fn rambling_plan(building: &Building, rng: &mut ChaCha8Rng) -> Option<Vec<Action>> {
    let (mut world, mut actions) = (World::new(building), Vec::new());
    for _ in 0..25 {
        let (action, next, _) = world.options(building).choose(rng)?.clone();
        actions.push(action);
        world = next;
    }
    let successors = |world: &World| world.options(building).into_iter().map(|(_, next, _)| (next, 1));
    let (home, _) = dijkstra(&world, successors, |world| world.is_goal(building))?;
    let between = |pair: &[World]| pair[0].options(building).into_iter().find(|it| it.1 == pair[1]).unwrap().0;
    Some(actions.into_iter().chain(home.windows(2).map(between)).collect())
}

/// Random problems that have a plan, each with a rambling schedule.
fn rambles() -> impl Iterator<Item = (Elevators, Schedule)> {
    (0..60).filter_map(|seed| {
        let elevators = random_problem(seed);
        let building = elevators.building();
        let actions = rambling_plan(building, &mut ChaCha8Rng::seed_from_u64(seed))?;
        let schedule = building.schedule_of(&actions);
        assert!(building.cost(&schedule).unwrap() <= replay(building, &actions).unwrap());
        Some((elevators, schedule))
    })
}

#[test]
fn the_thesis_example_is_abstracted_and_grounded_again() {
    let raw = "(move-down-slow slow0-0 n6 n0)\n(board p0 slow0-0 n0 n0 n1)\n\
               (move-up-slow slow0-0 n0 n3)\n(leave p0 slow0-0 n3 n1 n0)\n";
    let building = Building::new(7, [lift("slow0-0", 0..=6, 6, 2)], passengers(&[(0, 3)])).unwrap();
    let schedule = building.schedule_of(&building.parse_plan(raw).unwrap());
    assert_eq!(building.describe(&schedule).unwrap(), "slow0-0 picks up p0\nslow0-0 drops off p0\n");
    assert_eq!(building.plan_to_pddl(&schedule).unwrap(), format!("{raw}; cost = 19 (general cost)\n"));
    for (bad, cause) in [("(board p7 slow0-0 n0 n0 n1)", "a passenger"), ("(fly slow0-0)", "a move"), ("(a", "closed")]
    {
        let error = building.parse_plan(&format!("{raw}{bad}")).unwrap_err();
        assert!(error.line == 5 && error.message.contains(cause), "{error}");
    }
}

#[test]
fn the_thesis_problems_have_its_sizes() {
    let sizes = Experiment::ALL.map(Elevators::thesis).map(|elevators| {
        let building = elevators.building();
        let fast = building.lifts().iter().filter(|lift| lift.speed == Speed::Fast).count();
        [
            building.floors(),
            building.lifts().len() - fast,
            fast,
            building.passengers().len(),
            instances(&elevators).len(),
        ]
    });
    assert_eq!(sizes, [[13, 2, 1, 3, 169], [25, 6, 3, 6, 216], [25, 4, 0, 6, 216]]);
    assert_eq!(Elevators::thesis(Experiment::TwelveFloors).building().lifts()[0].stops, [0, 3, 6, 9, 12]);
}

#[test]
fn the_solver_is_nearly_always_optimal_and_knows_when_there_is_no_plan() {
    let (mut solvable, mut optimal) = (0, 0);
    for elevators in (0..150).map(random_problem) {
        let building = elevators.building();
        let (found, best) = (building.solve().map(|it| building.cost(&it).unwrap()), optimum(building));
        assert!(found >= best && found.is_some() == best.is_some(), "{building:?}");
        solvable += usize::from(best.is_some());
        optimal += usize::from(best.is_some() && found == best);
    }
    assert!((50..150).contains(&solvable) && 10 * optimal >= 9 * solvable, "{optimal} of {solvable}");
}

#[test]
fn grounded_plans_replay_at_their_cost_and_normalising_keeps_it() {
    let mut feasible = 0;
    for (elevators, schedule) in rambles() {
        let normal = elevators.normalize(schedule.clone());
        assert_eq!(elevators.normalize(normal.clone()), normal);
        for starts in instances(&elevators) {
            let (building, cost) = (elevators.building_at(&starts).unwrap(), elevators.cost(&schedule, &starts));
            assert_eq!(elevators.cost(&normal, &starts), cost);
            let replayed = building.ground(&normal).map(|actions| replay(&building, &actions).unwrap() as f64);
            assert_eq!(replayed, cost);
            feasible += usize::from(cost.is_some());
        }
    }
    assert!(feasible > 200);
}

#[test]
fn swapping_independent_steps_gives_the_same_normal_form() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    for (elevators, schedule) in rambles().filter(|(_, schedule)| schedule.steps().len() > 1) {
        let mut steps = schedule.steps().to_vec();
        for at in Vec::from_iter((0..100).map(|_| rng.random_range(1..steps.len()))) {
            if steps[at - 1].lift != steps[at].lift && steps[at - 1].passenger != steps[at].passenger {
                steps.swap(at - 1, at);
            }
        }
        assert_eq!(elevators.normalize(Schedule::new(steps)), elevators.normalize(schedule));
    }
}

#[test]
fn normalising_groups_lifts_and_sorts_halts() {
    let elevators = two_blocks(&[(0, 3), (7, 9)]);
    let interleaved = schedule(&[(1, PickUp, 1), (0, PickUp, 0), (1, DropOff, 1), (0, Transfer(3), 0)]);
    let grouped = schedule(&[(0, PickUp, 0), (0, DropOff, 0), (1, PickUp, 1), (1, DropOff, 1)]);
    assert_eq!(elevators.normalize(interleaved), grouped);

    // Both leave on floor 3 in either order, but the order of fetching them matters once their floors differ.
    let elevators = two_blocks(&[(0, 3), (0, 3)]);
    let leaving =
        |first, second| schedule(&[(0, PickUp, 1), (0, PickUp, 0), (0, DropOff, first), (0, DropOff, second)]);
    assert_eq!(elevators.normalize(leaving(1, 0)), leaving(0, 1));
}

#[test]
fn holds_over_is_exact() {
    let spans = || (0..5).flat_map(|low| (low..5).map(move |high| (f64::from(low), f64::from(high))));
    for (elevators, schedule) in rambles() {
        for (x, y) in spans().flat_map(|x| spans().map(move |y| (x, y))) {
            let (region, space) = (Region::new(&[x.0, y.0], &[x.1, y.1]), elevators.space());
            let mut inside = space.points().filter(|point| region.contains(point));
            let holds = inside.all(|point| elevators.cost(&schedule, &elevators.instance(&point)).is_some());
            assert_eq!(elevators.holds_over(&schedule, &region), holds);
        }
        for (low, high) in [(-1.0, 0.0), (0.0, 5.0), (0.0, 1e9), (0.0, f64::NAN)] {
            assert!(!elevators.holds_over(&schedule, &Region::new(&[low; 2], &[high; 2])));
        }
    }
}

#[test]
fn both_repairs_find_a_plan_wherever_one_exists_and_spoil_none() {
    for (elevators, old) in rambles() {
        for starts in instances(&elevators) {
            let cost = |schedule: Schedule| elevators.cost(&schedule, &starts).unwrap();
            let local = elevators.repair(&old, &starts).map(cost);
            let replanned = elevators.unrefine_and_refine(&old, &starts, Building::solve).map(cost);
            // No repair can have a plan that `cost` accepts where none exists, so only failures need the oracle.
            if local.is_none() || replanned.is_none() {
                assert_eq!(optimum(&elevators.building_at(&starts).unwrap()), None);
            }
            if let Some(kept) = elevators.cost(&old, &starts) {
                assert!(local.unwrap() <= kept && replanned == Some(kept));
            }
        }
    }
}

#[test]
fn the_planner_is_asked_only_about_stranded_passengers() {
    let elevators = two_blocks(&[(0, 3), (7, 9)]);
    let old = schedule(&[(0, PickUp, 0), (0, DropOff, 0), (1, PickUp, 1), (1, DropOff, 1)]);
    assert_eq!(elevators.unrefine_and_refine(&old, &Starts::new(&[5, 12]), |_| panic!()), Some(old.clone()));
    let moved = Starts::new(&[10, 7]);
    let new = elevators.unrefine_and_refine(&old, &moved, |rest| {
        assert_eq!((rest.passengers(), rest.lifts()[1].start), (&passengers(&[(10, 3), (9, 9)])[..], 9));
        rest.solve()
    });
    let words = "high picks up p1\nhigh drops off p1\nhigh picks up p0\nhigh drops off p0 on floor 6\n\
                 low picks up p0\nlow drops off p0\n";
    assert_eq!(elevators.building().describe(&new.unwrap()).unwrap(), words);
    assert_eq!(elevators.unrefine_and_refine(&old, &moved, |_| Some(Schedule::default())), None);
}

#[test]
fn schedules_from_elsewhere_are_infeasible_or_rightly_costed_and_can_be_repaired() {
    let (elevators, rng) = (Elevators::thesis(Experiment::TwelveFloors), &mut ChaCha8Rng::seed_from_u64(0));
    let (starts, building) = (elevators.old_starts(), elevators.building());
    let mut strangers: Vec<_> = rambles().map(|(_, schedule)| schedule).collect();
    strangers.extend(Experiment::ALL.map(|it| Elevators::thesis(it).building().solve().unwrap()));
    strangers.extend((0..2000).map(|_| {
        let mut number = || *[0, 0, 1, 1, 2, 3, 64, 128, 255].choose(rng).unwrap();
        let mut step = || (number(), [PickUp, DropOff, Transfer(number())][usize::from(number() % 3)], number());
        schedule(&[(); 6].map(|()| step()))
    }));
    for stranger in strangers {
        let replayed = building.ground(&stranger).map(|actions| replay(building, &actions).unwrap() as f64);
        assert_eq!(elevators.cost(&elevators.normalize(stranger.clone()), &starts), replayed);
        assert!(!elevators.holds_over(&stranger, &elevators.space().bounds()));
        assert!(elevators.cost(&elevators.repair(&stranger, &starts).unwrap(), &starts).is_some());
        assert_eq!(elevators.similarity(&stranger, &stranger), Some(1.0));
    }
    let good = building.solve().unwrap();
    for point in [&[10.0][..], &[10.0, 1.0, 2.0], &[10.0, 1.5], &[13.0, 1.0], &[10.0, -1.0], &[f64::NAN, 1.0]] {
        let starts = elevators.instance(point);
        assert!(elevators.cost(&good, &starts).is_none() && elevators.solve(&starts).is_none(), "{point:?}");
    }
}

#[test]
fn similarity_counts_assignments_and_order() {
    let ride = |lift, passenger| [(lift, PickUp, passenger), (lift, DropOff, passenger)];
    let [first, swapped, shared] = [[ride(0, 0), ride(0, 1)], [ride(0, 1), ride(0, 0)], [ride(0, 0), ride(1, 1)]]
        .map(|rides| schedule(rides.as_flattened()));
    // Each of the first two has 4 steps and 3 pairs, of which one pair differs.
    assert_eq!((first.similarity(&swapped), first.similarity(&shared)), (6.0 / 8.0, 3.0 / 10.0));
}

#[test]
fn a_library_that_solved_every_point_answers_as_well_as_the_solver() {
    let elevators = Elevators::thesis(Experiment::TwelveFloors);
    let library = Builder::new(&elevators, |at| elevators.solve(at)).solver_calls(169).build().unwrap().library;
    for starts in instances(&elevators) {
        let cost = |schedule: &Schedule| elevators.cost(schedule, &starts).unwrap();
        assert!(cost(library.lookup(&starts).unwrap()) <= cost(&elevators.solve(&starts).unwrap()));
    }
}

#[test]
fn the_world_is_everything_but_the_varied_starts() {
    let world = |journeys: [_; 3]| two_blocks(&journeys).world();
    assert_eq!(world([(0, 3), (7, 9), (1, 2)]), world([(5, 3), (2, 9), (1, 2)]));
    assert_ne!(world([(0, 3), (7, 9), (1, 2)]), world([(0, 3), (7, 9), (4, 2)]));
    assert_ne!(world([(0, 3), (7, 9), (1, 2)]), world([(0, 4), (7, 9), (1, 2)]));
    let with_fare =
        |fare| Building::with_fares(2, [lift("a", 0..=1, 0, 1)], passengers(&[(0, 1)]), |_, _, _| Some(fare));
    assert_ne!(Elevators::new(with_fare(1).unwrap()).world(), Elevators::new(with_fare(2).unwrap()).world());
}

#[test]
fn bad_buildings_are_refused_with_the_cause() {
    let build = |floors, lift: Lift, goal| Building::new(floors, [lift], passengers(&[(0, goal)])).map(drop);
    let fared =
        |fare| Building::with_fares(2, [lift("a", 0..=1, 0, 1)], passengers(&[(0, 1)]), |_, _, _| fare).map(drop);
    let vary = |passengers: &[_]| two_blocks(&[(0, 3)]).with_varied(passengers.to_vec()).map(drop);
    let refusals: [(Result<(), ElevatorsError>, _); 12] = [
        (build(usize::MAX, lift("a", 0..=1, 0, 1), 1), "1 to 128 floors"),
        (build(2, lift("a) (b", 0..=1, 0, 1), 1), "is not a name"),
        (build(2, lift("n1", 0..=1, 0, 1), 1), "n1 is used twice"),
        (build(2, lift("a", 0..=2, 0, 1), 1), "a refers to floor 2"),
        (build(2, lift("a", 0..=1, 0, 1), 2), "p0 refers to floor 2"),
        (build(3, lift("a", 0..=1, 2, 1), 1), "where it does not stop"),
        (fared(None), "no travel costs join"),
        (fared(Some(u32::MAX)), "the limit is"),
        (vary(&[("p1", 0..=1)]), "no passenger \"p1\""),
        (vary(&[("p0", 0..=13)]), "top floor is 12"),
        (vary(&[("p0", 0..=1), ("p0", 0..=1)]), "varied passengers"),
        (vary(&[]), "varied passengers"),
    ];
    for (refusal, cause) in refusals {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

const PROBLEM: &str = "(define (problem small) (:domain elevators-sequencedstrips)
(:objects n2 n0 n1 - count p0 - passenger a - slow-elevator)
(:init (next n0 n1) (next n1 n2) (above n0 n1) (above n0 n2) (above n1 n2) ; ) a comment
  (lift-at a n2) (passengers a n0) (can-hold a n1)
  (reachable-floor a n0)(reachable-floor a n1)(reachable-floor a n2)
  (passenger-at p0 n0)
  (= (travel-slow n0 n1) 6) (= (travel-slow n0 n2) 7) (= (travel-slow n1 n2) 6) (= (total-cost) 0))
(:goal (and (passenger-at p0 n1)))
(:metric minimize (total-cost)))
";

#[test]
fn a_problem_reads_the_same_however_it_was_saved() {
    let expected = Building::new(3, [lift("a", 0..=2, 2, 1)], passengers(&[(0, 1)])).unwrap();
    let windows = format!("\u{feff}{}", PROBLEM.replace('\n', "\r\n\r\n"));
    let tabs = PROBLEM.replace(' ', "\t");
    for text in [PROBLEM, PROBLEM.trim_end(), &windows, &tabs, &PROBLEM.to_uppercase(), &PROBLEM.replace('\n', "\r")] {
        assert_eq!(Building::parse_pddl(text).unwrap(), expected);
    }
    // Without a direct move, the lift goes by way of floor 1.
    let indirect = Building::parse_pddl(&PROBLEM.replace("(above n0 n2)", "")).unwrap();
    assert_eq!(replay(&indirect, &indirect.ground(&indirect.solve().unwrap()).unwrap()), Some(18));
}

#[test]
fn a_faulty_problem_is_refused_at_its_line() {
    let faults = [
        ("(problem small)", "(domain small)", 1, "a PDDL problem"),
        ("- passenger", "- robot", 2, "\"robot\""),
        (" - slow-elevator", "", 2, "no type"),
        ("(next n1 n2)", "(next n1 n0)", 3, "one chain"),
        ("(above n0 n1)", "(above n1 n0)", 3, "lower floor first"),
        ("(lift-at a n2)", "", 3, "no lift-at"),
        ("(passengers a n0)", "(passengers a n1)", 4, "start empty"),
        ("(passenger-at p0 n0)", "(passenger-at p0 n9)", 6, "\"n9\""),
        ("(passenger-at p0 n0)", "(passenger-at p0 n0) (passenger-at p0 n2)", 6, "agrees"),
        ("n2) 7", "n2) -7", 7, "whole number"),
        ("(passenger-at p0 n1)", "", 8, "p0 has no goal"),
        ("(passenger-at p0 n1)", "(lift-at a n1)", 8, "passenger-at goal"),
        ("minimize", "maximize", 9, "minimize"),
        ("(:metric", &"(".repeat(100_000), 9, "nest"),
    ];
    for (old, new, line, cause) in faults {
        let error = Building::parse_pddl(&PROBLEM.replace(old, new)).unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{error}, not {cause}");
    }
}

#[test]
fn a_problem_cut_short_is_refused_at_its_last_line() {
    for cut in (1..PROBLEM.trim_end().len()).map(|end| &PROBLEM[..end]) {
        let error = Building::parse_pddl(cut).unwrap_err();
        assert!(error.line == cut.trim_end().lines().count() && error.message.contains("never closed"), "{error}");
    }
    assert!(Building::parse_pddl("").unwrap_err().message.contains("found nothing"));
}

#[test]
fn a_problem_past_a_limit_is_refused() {
    let names = |count: usize| String::from_iter((0..count).map(|number| format!("x{number} ")));
    let excesses = [
        ("- count", MAX_FLOORS - 2, "1 to 128 floors, not 129"),
        ("- passenger", MAX_PASSENGERS, "1 to 128 passengers, not 129"),
        ("- slow-elevator", MAX_LIFTS, "1 to 64 lifts, not 65"),
        ("- count", 1 << 20, "more than 1048576 words"),
    ];
    for (kind, count, cause) in excesses {
        let error = Building::parse_pddl(&PROBLEM.replace(kind, &(names(count) + kind))).unwrap_err();
        assert!(error.line == 2 && error.message.contains(cause), "{error}");
    }
}

#[test]
fn a_building_is_read_back_from_its_own_pddl() {
    let roomy = Building::new(3, [lift("big", 0..=2, 1, u8::MAX)], passengers(&[(0, 2)])).unwrap();
    let others = (0..20).map(random_problem).chain([two_blocks(&[(0, 12)])]);
    for building in others.map(|it| it.building().clone()).chain([roomy]) {
        assert_eq!(Building::parse_pddl(&building.to_pddl()), Ok(building));
    }
    let swapped = two_blocks(&[(0, 12)]).building().to_pddl().replacen("n5 n6 n7", "n6 n5 n7", 1);
    assert!(Building::parse_pddl(&swapped).unwrap_err().message.contains("rising order"));
}
