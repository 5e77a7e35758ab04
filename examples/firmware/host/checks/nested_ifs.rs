//! The benchmark's baseline: a library's tree as nested `if`s in C, as dtControl and emlearn emit theirs.

use planlib::{Miss, PlanId, PlanMap, Region};

/// A function from `float` readings to a plan's index, or -1. It has no range checks.
pub fn function(name: &str, map: &PlanMap) -> String {
    format!("int {name}(const float *x) {{\n{}\n}}\n", subtree(&map.regions().collect::<Vec<_>>()))
}

/// The regions of one box come in the tree's order, so its split is where they part along some axis.
fn subtree(regions: &[(Region, Result<PlanId, Miss>)]) -> String {
    let (first, answer) = &regions[0];
    if regions.iter().all(|(_, other)| other.ok() == answer.ok()) {
        return format!("return {};", answer.map_or(-1, |id| id.index() as i64));
    }
    let mut reach = first.max().to_vec();
    let mut splits = Vec::new();
    for (place, (region, _)) in regions.iter().enumerate().skip(1) {
        for (axis, reach) in reach.iter_mut().enumerate() {
            if regions[place..].iter().all(|(later, _)| later.min()[axis] > *reach) {
                splits.push((place, axis, region.min()[axis]));
            }
            *reach = reach.max(region.max()[axis]);
        }
    }
    let (place, axis, cut) = splits.into_iter().min_by_key(|split| split.0.abs_diff(regions.len() / 2)).unwrap();
    let cut = if f64::from(cut as f32) < cut { (cut as f32).next_up() } else { cut as f32 };
    let (lower, upper) = (subtree(&regions[..place]), subtree(&regions[place..]));
    format!("if (x[{axis}] < {cut:e}f) {{\n{lower}\n}} else {{\n{upper}\n}}")
}
