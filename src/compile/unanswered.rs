//! Fills the short list of each region that has no answer, since that is all that `lookup_best` has to go on there.

use std::collections::BTreeSet;

use super::{Job, assemble::ShortList, mesh::Mesh, partition::Partition};
use crate::{PlanId, Pool, runtime::library::short_lists::Group};

/// Adds the plans that were seen to work at a point of the region, and then those of its neighbours. That takes no call.
pub(super) fn fill_lists(job: &Job<'_>, pool: Pool<'_>, partition: &Partition, lists: &mut [ShortList]) {
    let has_room = |list: &ShortList| list.answer.is_none() && list.plans().count() < job.settings.short_list;
    let offer = |list: &mut ShortList, plan: PlanId| {
        if has_room(list) && list.plans().all(|listed| listed != plan) {
            list.groups[Group::RunnersUp as usize].push(plan);
        }
    };
    if !lists.iter().any(has_room) {
        return;
    }
    let (mesh, regions) = Mesh::new(job.space, &partition.splits);
    let (mut leaves, mut seen) = (vec![0; mesh.node_count()], BTreeSet::new());
    regions.iter().enumerate().for_each(|(leaf, &region)| leaves[region] = leaf);
    let mut note = |point: &[f64], plan| {
        seen.extend(Some((leaves[mesh.locate(point)], plan)).filter(|&(leaf, _)| has_room(&lists[leaf])));
    };
    job.anchors.iter().for_each(|anchor| note(anchor.point, anchor.plan));
    pool.oracle().for_each_success(&mut note);
    seen.into_iter().for_each(|(leaf, plan)| offer(&mut lists[leaf], plan));

    let (own, touching) = (lists.to_vec(), mesh.touching());
    for (leaf, list) in lists.iter_mut().enumerate().filter(|(_, list)| has_room(list)) {
        list.is_barren = list.leader().is_none();
        // A finite space is looked at point by point, and a small library spends no bytes on long shots.
        if job.listing.is_none() && !job.reduces() {
            let near = Vec::from_iter(mesh.neighbours(regions[leaf], &touching).iter().map(|it| &own[leaves[it.0]]));
            // Each neighbour's leader, then each one's next plan, and so on.
            let by_place = |place| near.iter().filter_map(move |other| other.plans().nth(place));
            (0..job.settings.short_list).flat_map(by_place).for_each(|plan| offer(list, plan));
        }
    }
}
