//! Spaces that cannot be listed: real, periodic, very wide, and of many axes.

use planlib::{Axis, Point, Space};

use super::{roster, watch::Watched};
use crate::support::{random, toy::Toy};

/// Each plan costs the squared distance to its site, and is feasible everywhere.
pub fn sites(axes: Vec<Axis>, count: usize) -> Toy<usize> {
    let (space, mut rng) = (Space::new(axes.clone()), random::rng(5));
    let sites: Vec<Point> = (0..count).map(|_| random::point(&space, &mut rng)).collect();
    Toy::new(axes, 0..count, move |&plan, at| Some(space.distance_squared(&sites[plan], at))).holding(|_, _| true)
}

pub fn queries(space: &Space, count: usize) -> Vec<Point> {
    let mut rng = random::rng(6);
    (0..count).map(|_| random::point(space, &mut rng)).collect()
}

pub fn unlistable_planes() -> [Vec<Axis>; 4] {
    [
        vec![Axis::real("x", -1e-3..=1e-3, 65_536), Axis::real("y", 0.0..=1e9, 65_536)],
        vec![Axis::int("x", 0..=1 << 50), Axis::int("y", -(1 << 40)..=0)],
        vec![Axis::periodic("heading", -180.0..=180.0, 720), Axis::real("x", 0.0..=1.0, 100)],
        vec![Axis::choice("load", ["a", "b", "c"]), Axis::real("x", 0.0..=1.0, 4096)],
    ]
}

#[test]
fn each_learns_the_best_plan_on_every_kind_of_axis() {
    for axes in unlistable_planes() {
        let toy = sites(axes, 4);
        let queries = queries(&toy.space, 400);
        for approximator in roster::all(2).iter().filter(|it| it.name() != "Careless") {
            let watched = Watched::new(approximator, Vec::new(), queries.clone());
            toy.builder().approximator(&watched).solver_calls(100).max_regions(16).build().unwrap();
            let right =
                queries.iter().zip(watched.choices(&toy)).filter(|(at, choice)| toy.solve(at) == *choice).count();
            assert!(right >= 340, "{} is right at {right} of 400 on {:?}", approximator.name(), toy.space);
        }
    }
}

#[test]
fn random_spaces_of_up_to_32_axes_build_repeatably_and_feasibly() {
    let mut rng = random::rng(8);
    for axes in [1, 2, 5, 32] {
        let toy = random::domain(axes, &mut rng);
        for approximator in roster::all(axes) {
            let [one, two] = [1, 2].map(|threads| {
                let builder = toy.builder().approximator(&approximator).solver_calls(24).threads(threads);
                builder.max_regions(32).proof_budget(1 << 12).min_coverage(0.0).build().unwrap()
            });
            let name = approximator.name();
            assert!(one.library.to_bytes().unwrap() == two.library.to_bytes().unwrap(), "{name} on {:?}", toy.space);
            assert_eq!(one.report.solver_calls as u128, toy.space.point_count().unwrap_or(24).min(24), "{name}");
            for query in queries(&toy.space, 200) {
                assert!(
                    one.library.lookup(query.as_slice()).ok().is_none_or(|plan| toy.cost_at(plan, &query).is_some())
                );
            }
        }
    }
}
