//! Compile for recorded instances: a cost-sensitive [`tree`] over their features says which plans to list where, and
//! [`regions`] cuts it into a library's boxes and proves their answers.

mod regions;
mod tree;

use super::{CompileEnd, Compiled, Settings, fullness, longest_prefix};
use crate::{
    BuildError, Domain, Pool,
    sampler::{DomainPlans, History, Log, MAX_BYTES_BY_REPAIR, Table, Threads},
};
use regions::Regions;
use tree::Tree;

/// The shares of the calls and the time left that go to the table, and then to the tree.
const TABLE_SHARE: f64 = 0.7;
const TREE_SHARE: f64 = 0.5;

/// What each step of this compile reads.
pub(crate) struct Evidence<'a> {
    pub(crate) history: &'a History,
    pub(crate) table: Table,
    pub(crate) log: &'a Log,
    pub(crate) settings: &'a Settings,
    pub(crate) threads: &'a Threads,
}

/// The plans, some of which `repair_over` made and the pool lacks.
pub(crate) struct Made<P> {
    /// Those of the map.
    pub(crate) kept: Vec<P>,
    pub(crate) repairs: usize,
    pub(crate) repair_was_cut_short: bool,
}

/// `plans` knows instances by their keys, and `domain` regions by their features.
pub(crate) fn compile_recorded<D: Domain>(
    domain: &D,
    plans: &DomainPlans<'_, impl Domain<Plan = D::Plan>>,
    mut evidence: Evidence<'_>,
) -> Result<(Compiled, CompileEnd, Made<D::Plan>), BuildError> {
    let pool = Pool(plans);
    let (meter, is_capped) = (&pool.oracle().meter, evidence.settings.cost_calls.is_some());
    let limit = || if meter.is_late() || !is_capped { CompileEnd::Stopped } else { CompileEnd::CallLimit };
    meter.release(TABLE_SHARE);
    let mut end = (!evidence.table.fill(evidence.history, pool, evidence.log, evidence.threads)).then(limit);
    pool.check_proofs()?;

    meter.release(TREE_SHARE);
    let tree = Tree::grow(&evidence, &|| meter.is_late());
    end = end.or(meter.is_late().then_some(CompileEnd::Stopped));

    meter.release(1.0);
    let mut regions = Regions::new(domain, pool, pool.ids().map(|id| plans.plan(id)).collect(), &evidence, &tree);
    let end = regions.cut()?.or(meter.has_refused().then(limit)).or(end);
    let ((compiled, kept), fitting) = longest_prefix(regions.splits(), |splits| {
        let (compiled, kept) = regions.library(splits)?;
        Ok((fullness(compiled.map.write(&kept), evidence.settings)?, (compiled, kept)))
    })?;
    let end = if fitting < regions.splits() { CompileEnd::ByteLimit } else { end.unwrap_or(CompileEnd::Settled) };
    let repair_was_cut_short = regions.repaired.bytes >= MAX_BYTES_BY_REPAIR;
    Ok((compiled, end, Made { kept, repairs: regions.repaired.plans().len(), repair_was_cut_short }))
}
