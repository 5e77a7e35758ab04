//! Picks the fewest plans that keep every point within the tolerance (Holder 2016, section 6.5).

use std::{cmp::Reverse, collections::BinaryHeap};

use super::Job;
use crate::{
    PlanId, Point, Pool,
    sampler::random::{Stream, stream},
};

/// Points that the cover must serve. Compile adds plans for any others that need them.
const COVERED_POINTS: usize = 1 << 14;

/// The plans of a greedy cover, in order of id.
pub(super) fn cover(job: &Job<'_>, pool: Pool<'_>) -> Vec<PlanId> {
    let affordable = (job.pace / 4.0) as usize / pool.len().max(1);
    let count = if job.listing.is_some() { COVERED_POINTS } else { COVERED_POINTS.min(affordable) };
    let points: Vec<Point> = if job.space.point_count().is_some_and(|all| all <= count as u128) {
        job.space.points().filter(|point| job.focus.admits(point)).collect()
    } else {
        let mut rng = stream(job.seed, Stream::Reduction);
        let drawn = (0..count).map(|_| job.focus.draw(job.space, &mut rng));
        drawn.chain(job.samples.iter().map(|sample| sample.point.clone())).collect()
    };
    let plans: Vec<PlanId> = pool.ids().collect();
    let serving = |point: &Point| {
        let mut costs = vec![0.0; plans.len()];
        pool.costs(&plans, point, &mut costs);
        let chosen = job.choice(pool, point).map(|plan| costs[plan.index()]).filter(|cost| cost.is_finite());
        let target = chosen.unwrap_or_else(|| costs.iter().copied().fold(f64::INFINITY, f64::min));
        let serves = |plan: &PlanId| target.is_finite() && job.excess(costs[plan.index()], target) == 0.0;
        plans.iter().copied().filter(serves).collect::<Vec<_>>()
    };
    let mut served = vec![Vec::new(); plans.len()];
    for (point, plans) in job.in_rounds(pool, &points, serving).into_iter().enumerate() {
        plans.iter().for_each(|plan| served[plan.index()].push(point as u32));
    }
    greedy_cover(&served, points.len()).into_iter().map(|set| plans[set]).collect()
}

fn greedy_cover(sets: &[Vec<u32>], element_count: usize) -> Vec<usize> {
    let mut times_covered = vec![0u32; element_count];
    let mut queue: BinaryHeap<_> = sets.iter().enumerate().map(|(index, set)| (set.len(), Reverse(index))).collect();
    let mut picked = Vec::new();
    // A set's gain only falls, so one that is still as good as when it was queued is the best.
    while let Some((queued_gain @ 1.., Reverse(index))) = queue.pop() {
        let gain = sets[index].iter().filter(|&&element| times_covered[element as usize] == 0).count();
        if gain < queued_gain {
            queue.push((gain, Reverse(index)));
        } else {
            sets[index].iter().for_each(|&element| times_covered[element as usize] += 1);
            picked.push(index);
        }
    }
    // Later picks may have made an early one needless.
    picked.retain(|&index| {
        let needed = sets[index].iter().any(|&element| times_covered[element as usize] == 1);
        sets[index].iter().for_each(|&element| times_covered[element as usize] -= u32::from(!needed));
        needed
    });
    picked.sort_unstable();
    picked
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_first_pick_that_later_ones_make_needless_is_dropped() {
        assert_eq!(super::greedy_cover(&[vec![0, 1, 2], vec![1, 2, 3, 4], vec![3, 4, 5]], 6), [0, 2]);
    }
}
