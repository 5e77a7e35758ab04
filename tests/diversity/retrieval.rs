//! Table 1 of Coman and Muñoz-Avila, and cases small enough to work out on paper.

use planlib::diversity::{Retrieval, Thresholds};
use std::collections::BTreeSet;

/// Soldiers and peasants. Each state has four cases, one for each strategy.
const STATES: [[u32; 2]; 4] = [[8, 3], [3, 2], [4, 0], [5, 5]];
const QUERY: [u32; 2] = [10, 9];
/// How often each plan has Attack, AttackMove, Move and Patrol.
#[rustfmt::skip]
const PLANS: [[u32; 4]; 16] = [
    [0, 11, 0, 0], [0, 0, 8, 8], [0, 6, 2, 2], [0, 4, 4, 4],
    [0, 5, 0, 0], [0, 0, 3, 3], [0, 2, 1, 1], [0, 1, 2, 2],
    [0, 4, 0, 0], [0, 0, 4, 4], [0, 3, 1, 1], [0, 2, 2, 2],
    [0, 10, 0, 0], [0, 0, 5, 5], [0, 3, 2, 2], [0, 2, 3, 3],
];
const SEEDS: u64 = 4000;

/// Formulas 6 and 7, with 0/0 as 1.
fn mean_ratio<const N: usize>(a: [u32; N], b: [u32; N]) -> f64 {
    let ratio = |(a, b): (u32, u32)| if a == b { 1.0 } else { f64::from(a.min(b)) / f64::from(a.max(b)) };
    a.into_iter().zip(b).map(ratio).sum::<f64>() / N as f64
}

fn by_state(a: usize, b: usize) -> f64 {
    mean_ratio(STATES[a / 4], STATES[b / 4])
}

fn by_plan(a: usize, b: usize) -> f64 {
    mean_ratio(PLANS[a], PLANS[b])
}

fn table(seed: u64) -> Retrieval<usize> {
    Retrieval::new(0..16, |case| mean_ratio(STATES[case / 4], QUERY), seed)
}

/// The share of seeds for which a method returns all four strategies.
fn share_with_every_strategy(method: impl Fn(Retrieval<usize>) -> Vec<usize>) -> f64 {
    let strategies = |seed| method(table(seed)).iter().map(|case| case % 4).collect::<BTreeSet<_>>().len();
    (0..SEEDS).filter(|&seed| strategies(seed) == 4).count() as f64 / SEEDS as f64
}

fn states(cases: &[usize]) -> Vec<[u32; 2]> {
    cases.iter().map(|case| STATES[case / 4]).collect()
}

#[test]
fn plan_diversity_finds_every_strategy_for_every_seed() {
    let thresholds = Thresholds { diversity: 0.3, similarity: 0.5 };
    assert_eq!(share_with_every_strategy(|table| table.greedy_selection(4, thresholds, by_plan)), 1.0);
    assert_eq!(share_with_every_strategy(|table| table.bounded_greedy(4, 0.5, by_plan)), 1.0);
}

#[test]
fn bounded_greedy_by_state_finds_every_strategy_only_by_chance() {
    assert_eq!(states(&table(0).bounded_greedy(4, 0.5, by_state)), [[8, 3], [4, 0], [5, 5], [8, 3]]);
    // Those states leave 4 × 4 × 4 × 3 choices of cases, and 4! of them have every strategy.
    let share = share_with_every_strategy(|table| table.bounded_greedy(4, 0.5, by_state));
    println!("bounded greedy by state: {share}");
    assert!((share - 24.0 / 192.0).abs() < 0.015, "{share}");
}

#[test]
fn similarity_clusters_give_a_random_case_of_each_state() {
    assert_eq!(states(&table(0).similarity_clusters(9)), [[8, 3], [5, 5], [3, 2], [4, 0]]);
    assert_eq!(states(&table(0).similarity_clusters(2)), [[8, 3], [5, 5]]);
    let share = share_with_every_strategy(|table| table.similarity_clusters(4));
    println!("similarity clusters: {share}");
    assert!((share - 24.0 / 256.0).abs() < 0.015, "{share}");
}

#[test]
fn a_seed_repeats_its_ties_and_seeds_reach_every_order() {
    let order = |seed| table(seed).greedy_selection(4, Thresholds::default(), by_plan);
    assert_eq!(order(5), order(5));
    assert_eq!((0..500).map(order).collect::<BTreeSet<_>>().len(), 24);
}

/// A case is its similarity to the query, and a place on a line.
const LINE: [(f64, f64); 4] = [(1.0, 0.0), (0.875, 0.5), (0.75, 0.25), (0.25, 1.0)];

fn line() -> Retrieval<usize> {
    Retrieval::new(0..LINE.len(), |case| LINE[case].0, 0)
}

fn on_line(a: usize, b: usize) -> f64 {
    1.0 - (LINE[a].1 - LINE[b].1).abs()
}

#[test]
fn greedy_selection_stops_at_the_first_case_that_does_not_exceed_a_threshold() {
    let select = |diversity, similarity| line().greedy_selection(4, Thresholds { diversity, similarity }, on_line);
    assert_eq!(select(0.0, 0.0), [0, 1, 2, 3]);
    assert_eq!(select(0.25, 0.0), [0, 1]);
    assert_eq!(select(0.0, 0.25), [0, 1, 2]);
    assert_eq!(select(1.0, 1.0), [0]);
}

#[test]
fn alpha_and_the_bound_trade_similarity_for_diversity() {
    assert_eq!(line().bounded_greedy(2, 1.0, on_line), [0, 1]);
    assert_eq!(line().bounded_greedy(2, 0.5, on_line), [0, 1]);
    assert_eq!(line().bounded_greedy(2, 0.25, on_line), [0, 3]);
    assert_eq!(line().nearest(3).bounded_greedy(2, 0.25, on_line), [0, 1]);
}

#[test]
fn every_method_copes_with_any_count_and_with_nan() {
    let open = Thresholds { diversity: -1.0, similarity: -1.0 };
    for (cases, k, expected) in [(0, 3, 0), (4, 0, 0), (4, usize::MAX, 3)] {
        let retrieval = Retrieval::new(0..cases, |case| if case == 1 { f64::NAN } else { LINE[case].0 }, 0);
        let expected = &[0, 2, 3][..expected];
        assert_eq!(retrieval.similarity_clusters(k), expected);
        assert_eq!(retrieval.greedy_selection(k, open, |_, _| f64::NAN), expected);
        assert_eq!(retrieval.bounded_greedy(k, 0.5, |_, _| f64::NAN), expected);
    }
}
