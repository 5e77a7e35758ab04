//! Adds plans to the pool that differ more from each other than the solver's do.
//!
//! The solver's plan for an instance gets round what is in the way there, and nothing else. A plan that is repaired
//! at one instance after another keeps some of each change, and so drifts away from the rest.

use super::{
    Job,
    catalogue::{sample_of_pool, spread},
};
use crate::{
    BuildError, Pool,
    sampler::{
        Plans, Repair,
        random::{Stream, stream},
    },
};

const ROUNDS: usize = 16;
/// In a round, each plan is repaired at this many points, if it is infeasible at as many of those drawn for it.
const REPAIRS: usize = 4;
const DRAWS: usize = 256;

/// Repairs the most unlike plans where they are infeasible, and goes on from the most unlike of the old and the new.
pub(super) fn diversify(job: &Job<'_>, plans: &mut dyn Plans) -> Result<(), BuildError> {
    if !job.repair_has_helped || job.reduces() || !job.lists_unlike_plans(Pool(plans)) {
        return Ok(());
    }
    job.meter.release(0.15);
    let mut rng = stream(job.seed, Stream::Diversifying);
    let mut unlike = sample_of_pool(job, Pool(plans));
    for _ in 0..ROUNDS {
        let pool = Pool(plans);
        unlike = spread(pool, &unlike);
        let mut jobs: Vec<Repair> = Vec::new();
        for &plan in unlike.iter().filter(|&&plan| !pool.holds_everywhere(plan)) {
            let points = (0..DRAWS).map(|_| job.focus.draw(job.space, &mut rng));
            jobs.extend(points.filter(|point| pool.cost(plan, point).is_none()).take(REPAIRS).map(|point| Repair {
                plan,
                point,
                rival: plan,
            }));
        }
        let known = pool.len();
        unlike.extend(plans.repair(&jobs, job.threads)?.into_iter().flatten().map(|(plan, _)| plan));
        if plans.len() == known || job.meter.calls_left() == 0 {
            break;
        }
    }
    Ok(())
}
