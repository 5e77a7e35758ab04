//! Picks the fewest plans that keep every point within the tolerance (Holder 2016, section 6.5).

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Job, job::points_per_round};
use crate::{
    PlanId, Point, Pool,
    sampler::{
        Threads,
        random::{Stream, stream},
    },
};

/// Points that the cover must serve. Compile adds plans for any others that need them.
const COVERED_POINTS: usize = 1 << 14;

/// The plans of a greedy cover, in order of id.
pub(super) fn cover(job: &Job<'_>, pool: Pool<'_>, threads: &Threads) -> Vec<PlanId> {
    let points: Vec<Point> = if job.point_count <= COVERED_POINTS as f64 {
        job.space.points().filter(|point| job.focus.admits(point)).collect()
    } else {
        let mut rng = stream(job.seed, Stream::Reduction);
        let drawn = (0..COVERED_POINTS).map(|_| job.focus.draw(job.space, &mut rng));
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
    let rounds = points.chunks(points_per_round(pool)).take_while(|_| !(job.is_late)());
    for (point, plans) in rounds.flat_map(|round| threads.map(round, serving)).enumerate() {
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
