//! Seeded random spaces, domains and queries.

use planlib::{
    Axis, BuildError, PlanLibrary, Point, Space,
    approx::Sss,
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
    rand_chacha::ChaCha8Rng,
};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::toy::Toy;

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// From 0 to 1, and unrelated between any two plans or points.
pub fn noise(plan: usize, point: &[f64]) -> f64 {
    let mut hasher = DefaultHasher::new();
    plan.hash(&mut hasher);
    point.iter().for_each(|value| (value + 0.0).to_bits().hash(&mut hasher));
    hasher.finish() as f64 / u64::MAX as f64
}

/// An axis of any kind, with one cell or up to the most, and with awkward ends.
pub fn axis(name: String, rng: &mut ChaCha8Rng) -> Axis {
    let cells = *[1, 2, 3, 7, 16, 100, 257, 4096, 65_535, 65_536].choose(rng).unwrap();
    let scale = *[1e-300, 1e-9, 0.1, 1.0, 360.0, 1e12, 1e300].choose(rng).unwrap();
    let min = scale * [0.0, -0.5, -1.0, 1e3, rng.random_range(-3.0..3.0)].choose(rng).unwrap();
    let first = rng.random_range(-1000..1000);
    match rng.random_range(0..8) {
        0 | 1 => Axis::int(name, first..=first + i64::from(cells) - 1),
        2 => Axis::int(name, first..=first + [65_536, 1_000_003, 1 << 50].choose(rng).unwrap()),
        3 => Axis::choice(name, (0..cells.min(9)).map(|label| label.to_string())),
        4 => Axis::periodic(name, min..=min + scale, cells),
        _ => Axis::real(name, min..=min + scale, cells),
    }
}

pub fn point(space: &Space, rng: &mut ChaCha8Rng) -> Point {
    space.axes().iter().map(|axis| axis.at_fraction(rng.random())).collect()
}

/// Each plan is feasible on one side of a cliff, which makes deep trees. Costs grow with the distance from a site or,
/// to make broad trees, are noise.
pub fn domain(axis_count: usize, rng: &mut ChaCha8Rng) -> Toy<usize> {
    let space = Space::new((0..axis_count).map(|index| axis(format!("axis{index}"), rng)));
    let plan_count = rng.random_range(2..10);
    let sites: Vec<Point> = (0..plan_count).map(|_| point(&space, rng)).collect();
    let cliffs: Vec<_> = (sites.iter())
        .map(|site| {
            let axis = rng.random_range(0..axis_count);
            (axis, if rng.random() { site[axis]..=f64::INFINITY } else { f64::NEG_INFINITY..=site[axis] })
        })
        .collect();
    let (noisy, proof_cliffs) = (rng.random(), cliffs.clone());
    Toy::new(space.axes().to_vec(), 0..plan_count, move |&plan, at| {
        let (axis, side) = &cliffs[plan];
        side.contains(&at[*axis])
            .then(|| if noisy { noise(plan, at) } else { space.distance_squared(&sites[plan], at) })
    })
    .holding(move |&plan, region| {
        let (axis, side) = &proof_cliffs[plan];
        side.contains(&region.min()[*axis]) && side.contains(&region.max()[*axis])
    })
}

pub fn library(domain: &Toy<usize>, max_regions: usize) -> PlanLibrary<usize> {
    try_library(domain, max_regions).expect("some plan holds over some region")
}

/// `None` if no plan holds over any region, as when a cliff cuts through an axis of one cell.
pub fn try_library(domain: &Toy<usize>, max_regions: usize) -> Option<PlanLibrary<usize>> {
    let builder = domain.builder().approximator(Sss::default()).solver_calls(60).max_regions(max_regions);
    let builder = builder.cost_calls(30_000 + 300 * max_regions as u64).proof_budget(1 << 16);
    let built = builder.min_coverage(0.0).threads(1).build().map_err(super::reason);
    match built {
        Err(BuildError::TooLittleShown { .. } | BuildError::LimitReached { .. }) => None,
        built => Some(built.unwrap().library),
    }
}

/// Random points, and for some regions: their far corners, mixed corners, and the values next to each face.
pub fn queries<P>(library: &PlanLibrary<P>, rng: &mut ChaCha8Rng) -> Vec<Point> {
    let space = library.space();
    let regions: Vec<_> = library.map().regions().map(|(region, _)| region).collect();
    let mut queries: Vec<Point> = (0..200).map(|_| point(space, rng)).collect();
    for region in regions.sample(rng, 40).chain([&space.bounds()]) {
        let (min, max) = (region.min(), region.max());
        let corner: Point = min.iter().zip(max).map(|(&min, &max)| if rng.random() { min } else { max }).collect();
        for (index, axis) in space.axes().iter().enumerate() {
            let (min, max) = (min[index], max[index]);
            let whole_steps = axis.value_count().map(|_| [min - 1.0, max + 1.0]).into_iter().flatten();
            for value in [min.next_down(), min, min.next_up(), max.next_down(), max, max.next_up()]
                .into_iter()
                .chain(whole_steps)
            {
                let mut query = corner.clone();
                query[index] = value;
                queries.push(query);
            }
        }
        queries.extend([min.into(), max.into()]);
    }
    queries
}
