//! From a pool of plans and a policy to regions, by branch and bound.
//!
//! The *regret* of a box is what its answer loses against the policy's choice, weighted by how often instances fall
//! there. The search keeps splitting the box with the most regret:
//!
//! 1. [`table`] costs a box's candidate plans at its [`probes`]. Surrogates give most entries; the domain is asked
//!    only where that could change which plan wins, and not at all where a [`clearance`] can stand in.
//! 2. [`bound`] gives the box the best plan that has a [`proof`], and drops the candidates that cannot win in it.
//! 3. [`branch`] picks the axis to halve, and [`tree`] queues the box by its regret.
//! 4. [`finish`] joins like halves, makes the borders [`steady`], adds the short lists and makes the library;
//!    [`spot_check`] tries its proofs.
//!
//! Each box has a proven answer or none, so the search can stop anywhere. A finite space that is cheap to list is
//! compiled exactly, from its [`listing`].

mod assemble;
mod bound;
mod branch;
mod catalogue;
mod clearance;
mod diversify;
mod finish;
mod job;
mod listing;
mod mesh;
mod node;
mod partition;
mod probes;
mod proof;
mod recorded;
mod reduce;
mod regret;
mod repair;
mod settings;
mod spot_check;
mod steady;
mod table;
mod tree;
mod unanswered;
mod unlike;

pub(crate) use finish::Compiled;
use finish::{Finished, finish};
pub(crate) use job::Inputs;
use job::Job;
pub(crate) use recorded::{Evidence, compile_recorded};
pub use settings::CompileEnd;
pub(crate) use settings::Settings;
use tree::Tree;

use crate::{
    BuildError, Pool, SaveError,
    sampler::{Plans, Threads},
};

/// The search's share of the calls and the time. The rest is for short lists and spot checks.
const SEARCH_SHARE: f64 = 0.85;
/// With a limit on bytes, the library is weighed at this many splits, and again each time that they double.
const FIRST_WEIGHING: usize = 256;
/// A library within this share of a size limit is full.
const FULL: f64 = 0.98;

/// Spends no more than the oracle's current stage allows.
pub(crate) fn compile(
    inputs: &Inputs<'_>,
    plans: &mut dyn Plans,
    threads: &Threads,
) -> Result<(Compiled, CompileEnd), BuildError> {
    let job = Job::new(inputs, Pool(plans), threads);
    let (tree, mut end) = search(&job, plans)?;
    if matches!(end, CompileEnd::Settled | CompileEnd::RegionLimit) {
        diversify::diversify(&job, plans)?;
    }
    let max_regions = job.settings.max_regions;
    let by_regions = |splits| Ok((tree.partition(&job, splits).leaves.len() as f64 / max_regions as f64, splits));
    let (splits, _) = longest_prefix(tree.splits(), by_regions)?;
    if splits < tree.splits() {
        end = CompileEnd::RegionLimit;
    }
    // Steady borders get the room that answers leave.
    let most_regions = |prefix| if prefix == splits && end != CompileEnd::ByteLimit { max_regions } else { 0 };
    let ((compiled, limit), fitting) =
        longest_prefix(splits, |prefix| weigh(&job, plans, &tree, prefix, most_regions(prefix)))?;
    spot_check::spot_check(&job, Pool(plans), &compiled);
    Ok((compiled, if fitting < splits { CompileEnd::ByteLimit } else { limit.unwrap_or(end) }))
}

/// Grows the tree until it is settled or has reached a limit.
fn search(job: &Job<'_>, plans: &mut dyn Plans) -> Result<(Tree, CompileEnd), BuildError> {
    job.meter.release(SEARCH_SHARE);
    let mut tree = Tree::new(job, Pool(plans));
    if job.meter.has_refused() {
        return Ok((tree, job.limit_reached()));
    }
    job.meter.release(tree.search_share(job));
    let mut next_weighing = job.settings.max_bytes.map_or(usize::MAX, |_| FIRST_WEIGHING);
    loop {
        if let Some(end) = tree.grow(job, plans, next_weighing)? {
            return Ok((tree, end));
        }
        if weigh(job, plans, &tree, tree.splits(), 0)?.0 > 1.0 {
            return Ok((tree, CompileEnd::ByteLimit));
        }
        job.meter.release(tree.search_share(job));
        next_weighing *= 2;
    }
}

/// The library of the tree's first splits, and its size as a share of the limit on bytes.
fn weigh(
    job: &Job<'_>,
    plans: &mut dyn Plans,
    tree: &Tree,
    splits: usize,
    most_regions: usize,
) -> Result<(f64, Finished), BuildError> {
    let finished = finish(job, plans, tree.partition(job, splits), most_regions)?;
    Ok((fullness(plans.blob(&finished.0.map, &finished.0.pool_ids), &job.settings)?, finished))
}

/// A blob's size as a share of the limit on bytes.
fn fullness(blob: Result<Vec<u8>, SaveError>, settings: &Settings) -> Result<f64, SaveError> {
    match blob {
        Err(SaveError::TooLarge(_)) => Ok(f64::INFINITY),
        blob => Ok(blob?.len() as f64 / settings.max_bytes.unwrap_or(usize::MAX) as f64),
    }
}

/// Every prefix of the splits is a library. This finds about the longest whose fullness is at most 1, or else the
/// empty one, and returns what `measure` made of it, with its length.
fn longest_prefix<T>(
    all: usize,
    mut measure: impl FnMut(usize) -> Result<(f64, T), BuildError>,
) -> Result<(T, usize), BuildError> {
    let (fullness, whole) = measure(all)?;
    if fullness <= 1.0 {
        return Ok((whole, all));
    }
    let (mut fits, mut too_many, mut best) = ((0, 0.0), (all, fullness), None);
    while fits.1 < FULL && too_many.0 - fits.0 > 1 {
        // Size is close to linear in the splits. The bounds keep the search short where it is not.
        let along = ((FULL.midpoint(1.0) - fits.1) / (too_many.1 - fits.1)).clamp(0.05, 0.95);
        let splits = fits.0 + (((too_many.0 - fits.0) as f64 * along) as usize).max(1);
        match measure(splits)? {
            (fullness, made) if fullness <= 1.0 => (fits, best) = ((splits, fullness), Some(made)),
            (fullness, _) => too_many = (splits, fullness),
        }
    }
    Ok((best.map_or_else(|| measure(0).map(|(_, made)| made), Ok)?, fits.0))
}

#[cfg(test)]
mod tests {
    use super::longest_prefix;

    #[test]
    fn the_prefix_nearly_fills_the_limit_whatever_the_shape_of_the_sizes() {
        for power in [0.3, 1.0, 4.0] {
            let fullness = |splits: usize| (splits as f64 / 7000.0).powf(power);
            let (made, splits) = longest_prefix(50_000, |splits| Ok((fullness(splits), splits))).unwrap();
            assert!(made == splits && (0.98..=1.0).contains(&fullness(splits)), "{splits}");
        }
        assert_eq!(longest_prefix(90, |splits| Ok((2.0, splits))).unwrap(), (0, 0));
    }
}
