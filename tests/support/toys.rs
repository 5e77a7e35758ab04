//! Small domains whose right answers are plain to see.

use planlib::Axis;

use super::toy::{Plan, Toy};

/// The smallest box, of 20, 40 or 80 cm, that fits a parcel. It has no `holds_over`.
pub fn parcels(axis: Axis) -> Toy<u32> {
    Toy::new([axis], [20, 40, 80], |&size, cm| (cm[0] <= size.into()).then_some(size.into()))
}

/// [`parcels`], with an exact `holds_over`.
pub fn proven_parcels(axis: Axis) -> Toy<u32> {
    parcels(axis).holding(|&size, region| region.max()[0] <= size.into())
}

/// The nearest of 12 depots, on a square grid with the axes "x" and "y". It has no `holds_over`.
pub fn depots(side: i64) -> Toy<(i64, i64)> {
    let depots = (0..12).map(|depot| ((depot * 37 + 5) % 97 * side / 97, (depot * depot * 53 + 11) % 89 * side / 89));
    Toy::new(grid(side), depots, |&(x, y), at| Some((at[0] - x as f64).hypot(at[1] - y as f64)))
}

pub fn grid(side: i64) -> [Axis; 2] {
    ["x", "y"].map(|name| Axis::int(name, 0..=side - 1))
}

/// The axis "x" has a value for each plan, and that plan is the best there.
pub fn one_plan_a_point<P: Plan + PartialEq>(plans: Vec<P>) -> Toy<P> {
    let axis = Axis::int("x", 0..=plans.len() as i64 - 1);
    Toy::new([axis], plans.clone(), move |plan, at| Some(if *plan == plans[at[0] as usize] { 1.0 } else { 2.0 }))
}

/// A plan is a point, and costs 1 more than its squared distance. Repair moves it to the instance, so each repair
/// makes a plan that was never seen before. Its solver is [`stay`].
pub fn reach(axes: impl IntoIterator<Item = Axis>) -> Toy<Vec<f64>> {
    let cost = |plan: &Vec<f64>, at: &[f64]| Some(1.0 + plan.iter().zip(at).map(|(a, b)| (a - b).powi(2)).sum::<f64>());
    let mut toy = Toy::new(axes, [], cost).holding(|_, _| true);
    toy.repair = |at| Some(at.to_vec());
    toy
}

pub fn stay(at: &planlib::Point) -> Option<Vec<f64>> {
    Some(at.to_vec())
}

pub fn unit_cube(axes: usize) -> impl Iterator<Item = Axis> {
    (0..axes).map(|axis| Axis::real(format!("x{axis}"), 0.0..=1.0, 1000))
}

/// How far a lane, which runs along x at a height of its number in tenths, is from a disc at the point.
pub fn lane_clearance(&lane: &u8, disc: &[f64]) -> f64 {
    (disc[1] - f64::from(lane) / 10.0).hypot((disc[0] - 0.5).abs().max(0.2) - 0.2) - 0.23
}

/// Eleven lanes, the dearer the farther from the middle, which a disc may block. It has no proofs.
pub fn lanes(margin: f64) -> Toy<u8> {
    let axes = ["x", "y"].map(|name| Axis::real(name, 0.0..=1.0, 512).with_margin(margin));
    Toy::new(axes, 0..=10, |lane, at| (lane_clearance(lane, at) > 0.0).then(|| 10.0 + (f64::from(*lane) - 5.1).abs()))
}
