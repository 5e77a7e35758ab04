//! Readings for the checks and the benchmark, end to end.

use planlib::{
    PlanMap,
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
    rand_chacha::ChaCha8Rng,
};

const READINGS: usize = 10_000;

/// Spread evenly over the space.
pub fn uniform(map: &PlanMap) -> Vec<f64> {
    let (mut rng, axes) = (ChaCha8Rng::seed_from_u64(0), map.space().axes());
    axes.iter().cycle().take(READINGS * axes.len()).map(|axis| axis.at_fraction(rng.random())).collect()
}

/// In each region in turn. Most values are on one of its borders or one float beyond, as `f64` or as `f32`.
pub fn at_borders(map: &PlanMap) -> Vec<f64> {
    let (mut rng, mut readings) = (ChaCha8Rng::seed_from_u64(0), Vec::new());
    let regions: Vec<_> = map.regions().map(|(region, _)| region).collect();
    for region in regions.iter().cycle().take(READINGS) {
        for ((axis, &min), &max) in map.space().axes().iter().zip(region.min()).zip(region.max()) {
            let anywhere = axis.at_fraction(rng.random());
            let odd = [f64::NAN, f64::INFINITY, -0.0, 1e300, min + 0.5, min - 360.0, max + 720.0];
            let singles = [min as f32, max as f32].map(|end| [end.next_down(), end.next_up()].map(f64::from));
            let choices = match (rng.random_range(0..20), axis.value_count()) {
                (0, _) => &odd[..],
                (1..=3, _) => &[anywhere],
                (4..=9, Some(_)) => &[min - 1.0, max + 1.0],
                (4..=6, None) => &[min.next_down(), max.next_up()],
                (7..=10, None) => singles.as_flattened(),
                _ => &[min, max],
            };
            readings.extend(choices.choose(&mut rng));
        }
    }
    readings
}
