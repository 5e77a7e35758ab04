//! Tries a finished library's proofs against `cost`. Wrong ones show at corners first.

use rand::{RngExt, seq::SliceRandom};

use super::{Compiled, Job};
use crate::{
    PlanId, Point, Pool, Space,
    runtime::space::CellBox,
    sampler::random::{Stream, corners, stream},
};

const MAX_CHECKS: usize = 8192;
const CORNERS: u32 = 8;
/// A large region gets this many checks times its share of the space, beside its corners.
const CHECKS_PER_VOLUME: f64 = 2048.0;

/// Costs each plan at points of its region, as far as the calls go. The oracle keeps what contradicts a proof.
pub(super) fn spot_check(job: &Job<'_>, pool: Pool<'_>, compiled: &Compiled) {
    job.meter.release(1.0);
    let (space, axes, mut rng) = (job.space, job.space.axes(), stream(job.seed, Stream::SpotChecks));
    let by_plan = compiled.proven.iter().flat_map(|(cells, plans)| plans.iter().map(move |&plan| (cells, plan)));
    let proven: Vec<(&CellBox, PlanId)> = by_plan.collect();
    // Regions are drawn without replacement, the larger ones likelier first.
    let mut drawn: Vec<_> = proven.iter().map(|it| (rng.random::<f64>() / volume(space, it.0).sqrt(), it)).collect();
    drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = MAX_CHECKS.min(usize::try_from(pool.calls_left()).unwrap_or(usize::MAX));
    let (mut at_corners, mut inside): (Vec<(PlanId, Point)>, Vec<_>) = Default::default();
    for (_, (cells, plan)) in drawn {
        let region = space.region(cells);
        if at_corners.len() >= count / 2 {
            break;
        }
        let value = |axis: usize, fraction: f64| {
            let (margin, range) = (axes[axis].margin(), axes[axis].range());
            let (min, max) = (region.min()[axis] - margin, region.max()[axis] + margin);
            let value = if fraction < 1.0 { (min + fraction * (max - min)).min(max) } else { max };
            let value = if axes[axis].value_count().is_some() { value.round() } else { axes[axis].wrap(value) };
            value.clamp(*range.start(), *range.end())
        };
        let ends = corners(axes.len(), CORNERS, &mut rng, |axis, upper| value(axis, f64::from(u8::from(upper))));
        at_corners.extend(ends.map(|point| (*plan, point)));
        for _ in 0..=(CHECKS_PER_VOLUME * volume(space, cells)) as usize {
            inside.push((*plan, (0..axes.len()).map(|axis| value(axis, rng.random())).collect()));
        }
    }
    inside.shuffle(&mut rng);
    let checks: Vec<_> = at_corners.into_iter().chain(inside).take(count).collect();
    job.in_rounds(pool, &checks, |(plan, point)| {
        if pool.cost(*plan, point).is_none() && !pool.is_spent() {
            pool.oracle().note_failure(*plan, point);
        }
    });
}

fn volume(space: &Space, cells: &CellBox) -> f64 {
    space
        .axes()
        .iter()
        .enumerate()
        .map(|(index, axis)| f64::from(cells.width(index)) / f64::from(axis.cells()))
        .product()
}
