//! Alternatives out of built libraries, on a road where the right answers are plain.

use planlib::{Axis, Builder, Domain, Miss, PlanLibrary, Region, Space, WorldId, approx::Sss};
use std::collections::BTreeSet;

use crate::support::reloaded;

const LANES: i32 = 100;

/// A plan is a lane, and costs its distance from the wanted one. Lanes from `open` on are closed.
struct Road {
    similarity: fn(i32, i32) -> Option<f64>,
}

fn by_gap(a: i32, b: i32) -> Option<f64> {
    Some(1.0 - f64::from((a - b).abs()) / f64::from(LANES))
}

const ROAD: Road = Road { similarity: by_gap };

impl Domain for Road {
    type Instance = [i32; 2];
    type Plan = i32;

    fn world(&self) -> WorldId {
        WorldId::new("road/1", &())
    }

    fn space(&self) -> Space {
        Space::new([Axis::int("wanted", 0..=99), Axis::int("open", 0..=100)])
    }

    fn instance(&self, point: &[f64]) -> [i32; 2] {
        [point[0] as i32, point[1] as i32]
    }

    fn cost(&self, &lane: &i32, &[wanted, open]: &[i32; 2]) -> Option<f64> {
        (lane < open).then_some(f64::from(1 + (lane - wanted).abs()))
    }

    fn holds_over(&self, &lane: &i32, region: &Region) -> bool {
        f64::from(lane) < region.min()[1]
    }

    fn similarity(&self, &a: &i32, &b: &i32) -> Option<f64> {
        (self.similarity)(a, b)
    }
}

impl Road {
    fn builder(&self) -> Builder<'_, Self> {
        let solve = |&[wanted, open]: &[i32; 2]| (open > 0).then(|| wanted.min(open - 1));
        Builder::new(self, solve).approximator(Sss::default()).solver_calls(600)
    }

    fn lanes(&self, library: &PlanLibrary<i32>, at: [i32; 2], k: usize) -> Result<Vec<i32>, Miss> {
        let lanes = library.alternatives(&at, k, |lane| self.cost(lane, &at), |a, b| self.similarity(a, b))?;
        Ok(lanes.into_iter().copied().collect())
    }
}

fn instances(least_open: i32) -> impl Iterator<Item = [i32; 2]> {
    (0..LANES).flat_map(move |wanted| (least_open..=LANES).step_by(3).map(move |open| [wanted, open]))
}

fn least_gap(lanes: &[i32]) -> i32 {
    let mut lanes = lanes.to_vec();
    lanes.sort_unstable();
    lanes.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(0)
}

#[test]
fn alternatives_are_distinct_feasible_and_best_first_before_and_after_saving() {
    for builder in [ROAD.builder(), ROAD.builder().checked_at_run_time(), ROAD.builder().max_regions(60)] {
        let built = builder.build().unwrap().library;
        let loaded = reloaded(&built);
        for at in instances(40) {
            let lanes = ROAD.lanes(&built, at, 4).unwrap();
            assert_eq!(ROAD.lanes(&loaded, at, 4).unwrap(), lanes);
            assert!(lanes.len() >= 3, "{at:?}: {lanes:?}");
            assert_eq!(lanes.iter().collect::<BTreeSet<_>>().len(), lanes.len(), "{at:?}: {lanes:?}");
            assert!(lanes.iter().all(|&lane| lane < at[1]), "{at:?}: {lanes:?}");
            let best = built.lookup_best(&at, |lane| ROAD.cost(lane, &at)).unwrap();
            let first_cost = ROAD.cost(&lanes[0], &at);
            assert!(lanes.iter().chain([best]).all(|lane| first_cost <= ROAD.cost(lane, &at)), "{at:?}: {lanes:?}");
        }
    }
}

#[test]
fn alternatives_spread_over_the_open_lanes_only_if_the_build_lists_unlike_plans() {
    // Four lanes are at best a third of the open road apart.
    let mean_share_of_best_gap = |builder: Builder<'_, Road>| {
        let library = reloaded(&builder.build().unwrap().library);
        let share = |at: [i32; 2]| f64::from(3 * least_gap(&ROAD.lanes(&library, at, 4).unwrap())) / f64::from(at[1]);
        instances(10).map(share).sum::<f64>() / instances(10).count() as f64
    };
    let (with, without) =
        (mean_share_of_best_gap(ROAD.builder()), mean_share_of_best_gap(ROAD.builder().unlike_plans(0)));
    assert!(with > 0.6 && without < 0.15, "{with} and {without}");
}

#[test]
fn fewer_alternatives_are_the_start_of_more_and_a_build_can_list_more() {
    let library = ROAD.builder().unlike_plans(16).build().unwrap().library;
    let all = ROAD.lanes(&library, [30, 100], usize::MAX).unwrap();
    assert!(all.len() >= 17, "{all:?}");
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), all.len(), "{all:?}");
    for k in 0..all.len() {
        assert_eq!(ROAD.lanes(&library, [30, 100], k).unwrap(), all[..k]);
    }
}

#[test]
fn without_a_usable_similarity_alternatives_come_in_order_of_cost() {
    let (library, at) = (ROAD.builder().build().unwrap().library, [30, 100]);
    let mut by_cost = ROAD.lanes(&library, at, usize::MAX).unwrap();
    by_cost.sort_by_key(|lane| (lane - 30).abs());
    let costs = |lanes: &[i32]| lanes.iter().map(|lane| ROAD.cost(lane, &at)).collect::<Vec<_>>();
    for similarity in [|_, _| None, |_, _| Some(f64::NAN), |_, _| Some(7.0), |_, _| Some(f64::NEG_INFINITY)] {
        assert_eq!(costs(&Road { similarity }.lanes(&library, at, usize::MAX).unwrap()), costs(&by_cost));
    }
}

#[test]
fn misses_have_their_names() {
    let library = ROAD.builder().build().unwrap().library;
    assert_eq!(ROAD.lanes(&library, [30, 101], 4), Err(Miss::OutsideAxis { axis: 1 }));
    assert_eq!(ROAD.lanes(&library, [30, 0], 4), Err(Miss::NoPlanKnown));
    assert_eq!(library.alternatives(&[30, 100], 4, |_| Some(f64::NAN), |_, _| 0.0), Err(Miss::NotShownFeasible));
}

#[test]
fn unlike_plans_change_no_answer_and_add_nothing_without_a_similarity() {
    let bare = ROAD.builder().unlike_plans(0).build().unwrap().library;
    let library = ROAD.builder().build().unwrap().library;
    assert!(instances(0).all(|at| library.lookup(&at) == bare.lookup(&at)));
    for similarity in [|_, _| None, |_, _| Some(f64::NAN), |_, _| Some(1.0)] {
        let library = Road { similarity }.builder().build().unwrap().library;
        assert_eq!(library.to_bytes().unwrap(), bare.to_bytes().unwrap());
    }
}

#[test]
fn unlike_plans_keep_to_a_tolerance_and_a_byte_limit() {
    let plan_count = |builder: Builder<'_, Road>| builder.tolerance(2.0).build().unwrap().library.plans().len();
    assert_eq!(plan_count(ROAD.builder()), plan_count(ROAD.builder().unlike_plans(0)));
    let library = ROAD.builder().max_bytes(4000).build().unwrap().library;
    assert!(library.to_bytes().unwrap().len() <= 4000);
    assert!(least_gap(&ROAD.lanes(&library, [30, 100], 4).unwrap()) >= 15);
}

#[test]
fn the_work_is_bounded_by_the_short_list_and_allocates_nothing() {
    let library = ROAD.builder().build().unwrap().library;
    assert!(library.plans().len() > 80);
    let heap = allocation_counter::measure(|| {
        for at in instances(40) {
            let (mut costs, mut similarities) = (0, 0);
            let cost = |lane: &i32| {
                costs += 1;
                ROAD.cost(lane, &at)
            };
            let similarity = |&a: &i32, &b: &i32| {
                similarities += 1;
                by_gap(a, b)
            };
            assert!(library.alternatives(&at, 4, cost, similarity).is_ok());
            assert!(costs <= 12 && similarities <= 30, "{costs} and {similarities}");
        }
    });
    assert_eq!(heap.count_total, 0);
}
