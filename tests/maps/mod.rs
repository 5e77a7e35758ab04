//! The analysis and the pictures of a built library, against looking up every cell.

mod analysis;
#[cfg(feature = "plot")]
mod plots;

use crate::support::{random, toy::Toy};
use planlib::{Axis, PlanLibrary, Space, approx::Sss, rand::RngExt};

/// A library over a few small axes of every kind, with several plans and both kinds of miss.
fn small_library(seed: u64) -> PlanLibrary<usize> {
    let rng = &mut random::rng(seed);
    let axes =
        (0..1 + seed % 4).map(|index| match (format!("a{index}"), rng.random_range(2..12), rng.random_range(0..4)) {
            (name, cells, 0) => Axis::int(name, -3..=i64::from(cells) - 4),
            (name, cells, 1) => Axis::real(name, -0.7..=0.1, cells),
            (name, cells, 2) => Axis::periodic(name, -180.0..=180.0, cells),
            (name, cells, _) => Axis::choice(name, (0..cells).map(|label| format!("label {label}"))),
        });
    let space = Space::new(axes);
    let sites: Vec<_> = (0..7).map(|_| random::point(&space, rng)).collect();
    let [hole, doubt] = [(); 2].map(|()| random::point(&space, rng));
    let (axes, outside_hole) = (space.axes().to_vec(), hole.clone());
    let domain = Toy::new(axes, 0..sites.len(), move |&plan, at| {
        let in_hole = at.iter().zip(&hole).take(2).all(|(value, corner)| value > corner);
        (!in_hole).then(|| 1.0 + space.distance_squared(&sites[plan], at))
    });
    let domain = domain.holding(move |_, region| {
        region.max().iter().zip(&outside_hole).take(2).any(|(max, corner)| max <= corner) && !region.contains(&doubt)
    });
    let builder = domain.builder().approximator(Sss::default()).solver_calls(40).min_coverage(0.0).threads(1);
    builder.build().map_or_else(|_| small_library(seed + 1000), |built| built.library)
}
