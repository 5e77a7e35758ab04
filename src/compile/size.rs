//! How many splits a library gets, within the limits on regions, bytes and time.

use super::{Compiled, Job, finish, tree::Tree};
use crate::{
    BuildError, CompileEnd, Domain, SaveError,
    sampler::{DomainPlans, Threads},
};

/// Joining halves frees regions, so a tree may take this many splits for each region allowed.
pub(super) const MAX_SPLITS_PER_REGION: usize = 4;
/// A library within this share of a size limit is full.
const FULL: f64 = 0.98;
/// With a limit on bytes, the library is weighed at this many splits, and again each time that they double.
const FIRST_WEIGHING: usize = 256;

pub(super) struct Grown<P> {
    /// How many of the tree's splits stay within the limit on regions.
    pub(super) splits: usize,
    pub(super) end: CompileEnd,
    /// The library of all the tree's splits, if time ran out.
    pub(super) hasty: Option<Compiled<P>>,
}

/// Grows the tree until it is complete, has `max_regions`, or is late with a library that `will_do`.
pub(super) fn grow_within<D: Domain>(
    max_regions: usize,
    will_do: &dyn Fn(&Compiled<D::Plan>) -> bool,
    job: &Job<'_>,
    plans: &mut DomainPlans<'_, D>,
    threads: &Threads,
    tree: &mut Tree,
) -> Result<Grown<D::Plan>, BuildError> {
    let (mut aim, mut next_try) = (tree.split_count().max(max_regions - 1), 0);
    loop {
        tree.grow(job, plans, threads, aim, &|splits| splits >= next_try && (job.is_late)())?;
        let (splits, mut hasty) = (tree.split_count(), None);
        if splits < aim && !tree.is_complete() {
            hasty = Some(finish(job, plans, threads, tree, splits)?).filter(will_do);
            next_try = 2 * splits + 1;
            if hasty.is_none() {
                continue;
            }
        }
        let regions_after = |splits| tree.partition(job, splits).leaves.len();
        let regions = regions_after(splits);
        let (splits, end) = if regions > max_regions {
            let fullness = |splits| Ok(regions_after(splits) as f64 / max_regions as f64);
            (longest_prefix(splits, fullness)?, CompileEnd::RegionLimit)
        } else if hasty.is_some() {
            (splits, CompileEnd::Stopped)
        } else if tree.is_complete() {
            (splits, CompileEnd::Settled)
        } else if regions == max_regions || aim >= MAX_SPLITS_PER_REGION * max_regions + 512 {
            (splits, CompileEnd::RegionLimit)
        } else {
            aim += ((max_regions - regions) * aim / regions).clamp(1 + aim / 64, aim);
            continue;
        };
        return Ok(Grown { splits, end, hasty });
    }
}

pub(super) fn splits_within_max_bytes<D: Domain>(
    job: &Job<'_>,
    plans: &DomainPlans<'_, D>,
    threads: &Threads,
    tree: &Tree,
    all: usize,
) -> Result<usize, BuildError> {
    let fullness = |splits| share_of_max_bytes(job, plans, threads, tree, splits);
    job.settings.max_bytes.map_or(Ok(all), |_| longest_prefix(all, fullness))
}

/// The limit on regions, or fewer if the tree is grown and found to pass the limit on bytes sooner.
pub(super) fn regions_worth_making<D: Domain>(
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
