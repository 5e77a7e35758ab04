//! Turns a policy into regions: split the box with the most regret first, until none has any or the library is full.

mod assemble;
mod assess;
mod catalogue;
mod choices;
mod finish;
mod job;
mod lattice;
mod probes;
mod proof;
mod reduce;
mod repair;
mod scout;
mod split;
mod steady;
mod survey;
mod tree;
mod unlike;
mod zone;

pub(crate) use finish::Compiled;
use finish::finish;
use job::{DEFAULT_MAX_REGIONS, Job};
pub(crate) use job::{Inputs, Settings};
use tree::Tree;

use super::CompileEnd;
use crate::{
    BuildError, Domain, Pool, SaveError,
    sampler::{DomainPlans, Plans, Threads},
};

/// Joining halves frees regions, so a tree may take this many splits for each region allowed.
const MAX_SPLITS_PER_REGION: usize = 4;
/// A library within this share of a size limit is full.
const FULL: f64 = 0.98;
/// With a limit on bytes, the library is weighed at this many splits, and again each time that they double.
const FIRST_WEIGHING: usize = 256;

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
    let mut split_count = tree.split_count().max(max_regions - 1);
    let mut end = CompileEnd::RegionLimit;
    let (mut next_try, mut hasty) = (0, None);
    let mut fitting = loop {
        tree.grow(&job, plans, threads, split_count, &|splits| splits >= next_try && (job.is_late)())?;
        if tree.split_count() < split_count && !tree.is_complete() {
            hasty = Some(finish(&job, plans, threads, &tree, tree.split_count())?).filter(will_do);
            next_try = 2 * tree.split_count() + 1;
            if hasty.is_none() {
                continue;
            }
        }
        let regions = tree.partition(&job, tree.split_count()).leaves.len();
        if regions > max_regions {
            break longest_prefix(tree.split_count(), |splits| {
                Ok(tree.partition(&job, splits).leaves.len() as f64 / max_regions as f64)
            })?;
        }
        if hasty.is_some() {
            end = CompileEnd::Stopped;
            break tree.split_count();
        }
        if tree.is_complete() {
            end = CompileEnd::Settled;
        }
        if tree.is_complete() || regions == max_regions || split_count >= MAX_SPLITS_PER_REGION * max_regions + 512 {
            break tree.split_count();
        }
        split_count += ((max_regions - regions) * split_count / regions).clamp(1 + split_count / 64, split_count);
    };
    if job.settings.max_bytes.is_some() {
        let all = fitting;
        fitting = longest_prefix(all, |splits| share_of_max_bytes(&job, plans, threads, &tree, splits))?;
        if fitting < all {
            end = CompileEnd::ByteLimit;
        }
    }
    if hasty.is_none() {
        scout::scout(&job, plans, threads)?;
    }
    let ready = hasty.filter(|_| fitting == tree.split_count());
    let compiled = ready.map_or_else(|| finish(&job, plans, threads, &tree, fitting), Ok)?;
    plans.check_costs()?;
    Ok((compiled, end))
}

/// The limit on regions, or fewer if the tree is grown and found to pass the limit on bytes sooner.
fn regions_worth_making<D: Domain>(
    job: &Job<'_>,
    plans: &mut DomainPlans<'_, D>,
    threads: &Threads,
    tree: &mut Tree,
) -> Result<usize, BuildError> {
    let (max_regions, mut weighing) = (job.settings.max_regions, FIRST_WEIGHING);
    while job.settings.max_bytes.is_some() && weighing < max_regions {
        tree.grow(job, plans, threads, max_regions - 1, &|splits| splits >= weighing || (job.is_late)())?;
        if tree.split_count() < weighing {
            break;
        }
        if share_of_max_bytes(job, plans, threads, tree, tree.split_count())? > 1.0 {
            return Ok(tree.partition(job, tree.split_count()).leaves.len());
        }
        weighing *= 2;
    }
    Ok(max_regions)
}

fn share_of_max_bytes<D: Domain>(
    job: &Job<'_>,
    plans: &DomainPlans<'_, D>,
    threads: &Threads,
    tree: &Tree,
    splits: usize,
) -> Result<f64, BuildError> {
    match finish(job, plans, threads, tree, splits)?.library.to_bytes() {
        Err(SaveError::TooLarge(_)) => Ok(f64::INFINITY),
        blob => Ok(blob?.len() as f64 / job.settings.max_bytes.unwrap_or(usize::MAX) as f64),
    }
}

/// About the most splits, up to `all`, at which `fullness` is at most 1; or 0 if there are none.
fn longest_prefix(all: usize, fullness: impl Fn(usize) -> Result<f64, BuildError>) -> Result<usize, BuildError> {
    let (mut fits, mut too_many) = ((0, 0.0), (all, fullness(all)?));
    if too_many.1 <= 1.0 {
        return Ok(all);
    }
    while fits.1 < FULL && too_many.0 - fits.0 > 1 {
        // Size is close to linear in the splits. The bounds keep the search short where it is not.
        let along = ((FULL.midpoint(1.0) - fits.1) / (too_many.1 - fits.1)).clamp(0.05, 0.95);
        let splits = fits.0 + (((too_many.0 - fits.0) as f64 * along) as usize).max(1);
        let tried = (splits, fullness(splits)?);
        *(if tried.1 <= 1.0 { &mut fits } else { &mut too_many }) = tried;
    }
    Ok(fits.0)
}
