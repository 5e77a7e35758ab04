//! `only_where` and `recorded`, on a router with 31 links of which at most two fail.

use planlib::{Axis, BuildError, Builder, Point, rand::seq::IndexedRandom};

use super::truth::{Truth, optima, sites};
use crate::support::{assert_mentions, random, refusal, toy::Toy};

const COLUMNS: usize = 5;
const NODES: usize = 20;
const LINKS: usize = 31;

/// A mesh of 4 by 5 nodes. A plan is a route from corner to corner, and the solver tries every one.
fn router() -> Toy<Vec<usize>> {
    let across = (0..NODES).filter(|node| (node + 1) % COLUMNS != 0).map(|node| [node, node + 1]);
    let links: Vec<_> = across.chain((COLUMNS..NODES).map(|node| [node - COLUMNS, node])).collect();
    let (mut routes, mut open) = (Vec::new(), vec![(vec![0], Vec::new())]);
    while let Some((nodes, route)) = open.pop() {
        let last = nodes[nodes.len() - 1];
        if last == NODES - 1 {
            routes.push(route);
            continue;
        }
        for (link, ends) in links.iter().enumerate().filter(|(_, ends)| ends.contains(&last)) {
            let next = ends[0] + ends[1] - last;
            if !nodes.contains(&next) {
                open.push(([&nodes[..], &[next]].concat(), [&route[..], &[link]].concat()));
            }
        }
    }
    assert_eq!((links.len(), routes.len()), (LINKS, 976));
    let axes = (0..LINKS).map(|link| Axis::choice(format!("link{link}"), ["up", "down"]));
    let delay = |link: usize| (1 + link * link * 7 % 23) as f64;
    Toy::new(axes, routes, move |route, down| route.iter().map(|&link| (down[link] == 0.0).then(|| delay(link))).sum())
        .holding(|route, region| route.iter().all(|&link| region.max()[link] == 0.0))
}

fn at_most_two_fail(down: &[f64]) -> bool {
    down.iter().sum::<f64>() <= 2.0
}

fn failures() -> Vec<Point> {
    let pairs = (0..=LINKS).flat_map(|a| (0..a).map(move |b| [a, b])).chain([[LINKS; 2]]);
    pairs.map(|pair| (0..LINKS).map(|link| f64::from(pair.contains(&link))).collect()).collect()
}

fn small(toy: &Toy<Vec<usize>>) -> Builder<'_, Toy<Vec<usize>>> {
    toy.builder().solver_calls(60).max_regions(64).min_coverage(0.0)
}

#[test]
fn a_rule_puts_calls_and_regions_where_failures_happen() {
    let toy = router();
    let optima = optima(&toy, failures());
    assert_eq!((failures().len(), optima.len()), (497, 495));
    let (mut blind, mut ruled) = (0.0, 0.0);
    for seed in 0..3 {
        blind += Truth::of(&toy, &small(&toy).seed(seed).build().unwrap().library, &optima).loss;
        let built = small(&toy).seed(seed).only_where(at_most_two_fail).build().unwrap();
        assert!(built.report.solver_calls == 60 && built.report.samples.iter().all(|it| at_most_two_fail(&it.point)));
        let truth = Truth::of(&toy, &built.library, &optima);
        let answered = (1.0 - truth.miss_rate) * 495.0 / 497.0;
        assert!((built.report.coverage - answered).abs() < 0.02, "{truth:?}\n{}", built.report);
        ruled += truth.loss;

        // Whatever else happens, an answer is still feasible.
        let mut rng = random::rng(seed);
        for point in (0..5000).map(|_| random::point(&toy.space, &mut rng)) {
            super::truth::answered(&toy, &built.library, &point);
        }
    }
    println!("loss {:.4} falls to {:.4}", blind / 3.0, ruled / 3.0);
    assert!(ruled < blind / 3.0, "{ruled} against {blind}");
}

#[test]
fn recorded_failures_do_the_same_for_those_not_yet_seen() {
    let (toy, all, mut rng) = (router(), failures(), random::rng(1));
    let log: Vec<Point> = (0..300).map(|_| all.choose(&mut rng).unwrap().clone()).collect();
    let unseen = optima(&toy, all.into_iter().filter(|point| !log.contains(point)));
    let built = small(&toy).recorded(&log).build().unwrap();
    assert!(built.report.samples.iter().filter(|it| at_most_two_fail(&it.point)).count() >= 54);
    let [blind, informed] = [small(&toy).build().unwrap(), built].map(|it| Truth::of(&toy, &it.library, &unseen).loss);
    println!("loss {blind:.4} falls to {informed:.4}");
    assert!(informed < blind / 2.0, "{informed} against {blind}");
}

#[test]
fn the_audit_weighs_the_space_as_the_build_does() {
    let toy = router();
    let optima = optima(&toy, failures());
    let log: Vec<Point> = failures().into_iter().cycle().take(3 * 497).collect();
    for builder in [small(&toy).only_where(at_most_two_fail), small(&toy).recorded(&log)] {
        let library = builder.solver_calls(405).audit(400).max_regions(8).build().unwrap().library;
        let (audit, truth) = (library.audit().unwrap(), Truth::of(&toy, &library, &optima));
        // Of uniform points, most would cut the network in two.
        assert!(audit.misses.trials >= 390 && truth.miss_rate > 0.02, "{audit} against {truth:?}");
        assert!((audit.misses.observed() - truth.miss_rate).abs() < 0.06, "{audit} against {truth:?}");
    }
}

#[test]
fn compile_spends_scarce_regions_where_instances_fall() {
    let toy = sites(40, 99.0);
    let in_corner = |at: &[f64]| at[0] < 12.0 && at[1] < 12.0;
    let corner: Vec<Point> = toy.space.points().filter(|at| in_corner(at)).collect();
    let optima = optima(&toy, corner.clone());
    // Every plan that matters is found in each build, so only the regions differ.
    let builder = || toy.builder().solver_calls(1600).max_regions(32);
    let [blind, ruled, informed] = [builder(), builder().only_where(in_corner), builder().recorded(&corner)]
        .map(|builder| Truth::of(&toy, &builder.build().unwrap().library, &optima).loss);
    assert!(ruled < blind / 4.0 && informed < blind / 4.0, "{blind} {ruled} {informed}");
}

#[test]
fn a_rule_or_a_record_that_cannot_be_used_is_refused() {
    let toy = sites(40, 99.0);
    assert_mentions(refusal(toy.builder().only_where(|_| false)), &["only_where", "landmark"]);
    assert_mentions(refusal(toy.builder().recorded([[0.0; 2]; 0])), &["recorded", "at least 1"]);
    assert_mentions(refusal(toy.builder().recorded([[1, 1]; 5]).audit(5)), &["recorded", "at least 6"]);
    assert_mentions(
        refusal(toy.builder().recorded([[1, 1]]).only_where(|at| at[0] > 1.0)),
        &["recorded", "can happen"],
    );
    for instance in [vec![1.0], vec![1.0, 1.0, 1.0], vec![1.0, 40.0], vec![1.0, 0.5], vec![f64::NAN, 1.0]] {
        assert!(matches!(refusal(toy.builder().recorded([instance])), BuildError::PointOutsideSpace(_)));
    }
}
