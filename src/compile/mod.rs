//! Turns a policy into regions: split the box with the most regret first, until none has any or the library is full.

mod assemble;
mod assess;
mod catalogue;
mod choices;
mod end;
mod finish;
mod job;
mod lattice;
mod probes;
mod proof;
mod reduce;
mod repair;
mod scout;
mod size;
mod split;
mod spot_check;
mod steady;
mod survey;
mod tree;
mod unlike;
mod zone;

pub use end::CompileEnd;
pub(crate) use finish::Compiled;
use finish::finish;
use job::{DEFAULT_MAX_REGIONS, Job};
pub(crate) use job::{Inputs, Settings};
use size::{Grown, MAX_SPLITS_PER_REGION, grow_within, regions_worth_making, splits_within_max_bytes};
use tree::Tree;

use crate::{
    BuildError, Domain, Pool,
    sampler::{DomainPlans, Threads},
};

/// `will_do` says whether the build would accept a library that time has cut short. A late library is better than none.
pub(crate) fn compile<D: Domain>(
    inputs: &Inputs<'_>,
    will_do: &dyn Fn(&Compiled<D::Plan>) -> bool,
    plans: &mut DomainPlans<'_, D>,
    threads: &Threads,
) -> Result<(Compiled<D::Plan>, CompileEnd), BuildError> {
    let job = Job::new(inputs, Pool(plans), threads);
    let mut tree = Tree::new(&job, Pool(plans));
    let max_regions = regions_worth_making(&job, plans, threads, &mut tree)?;
    let Grown { splits, end, hasty } = grow_within(max_regions, will_do, &job, plans, threads, &mut tree)?;
    let fitting = splits_within_max_bytes(&job, plans, threads, &tree, splits)?;
    if hasty.is_none() {
        scout::scout(&job, plans, threads)?;
    }
    let ready = hasty.filter(|_| fitting == tree.split_count());
    let compiled = ready.map_or_else(|| finish(&job, plans, threads, &tree, fitting), Ok)?;
    let proven = compiled
        .library
        .map
        .regions()
        .filter_map(|(region, plan)| Some((region, compiled.pool_ids[plan.ok()?.index()])));
    spot_check::spot_check(job.space, Pool(plans), threads, job.seed, proven.collect());
    plans.check_proofs()?;
    Ok((compiled, if fitting < splits { CompileEnd::ByteLimit } else { end }))
}
