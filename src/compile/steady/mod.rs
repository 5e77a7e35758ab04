//! Keeps sensor noise at a border from switching plans back and forth.
//!
//! `lookup_keeping` keeps a plan where a region lists it as steady, and else takes the region's answer. So a border is
//! *steady* if the answer of one side is listed on the other. Where neither is, as when two paths pass an obstacle on
//! either hand, it is no use to list a third plan that holds on both sides: the controller would never be given it.
//! [`bridge`] makes such a plan the answer of a thin region along the border.

mod bridge;
mod finder;
mod tract;

use std::collections::BTreeMap;

use super::{
    Job,
    bound::{Plans, Verdict},
    mesh::{Mesh, Reach},
    partition::{Leaf, Partition},
};
use crate::{Axis, BuildError, PlanId, Pool, sampler};
use tract::{Modelled, Tract};

/// The most plans that a region lets a controller keep, beside its answer.
const MAX_STEADY: usize = 16;
/// A region lists the answers up to this many cells away, or as far as the margins say that readings scatter.
const LISTED_REACH: u32 = 4;
/// With more, a thin region would have too many neighbours.
const MAX_REACH: u32 = 16;

/// The regions, as steadying changes them.
struct Borders<'a> {
    job: &'a Job<'a>,
    leaves: &'a [Leaf],
    mesh: Mesh<'a>,
    /// For each node of the mesh. A split has none, and nor has a region without an answer.
    tracts: Vec<Option<Tract>>,
}

/// Each region's steady plans. For their sake it may halve regions, and change answers.
pub(super) fn steady_plans(
    job: &Job<'_>,
    plans: &mut dyn sampler::Plans,
    partition: &mut Partition,
    most_regions: usize,
) -> Result<Vec<Plans>, BuildError> {
    if job.settings.hysteresis == 0.0 {
        return Ok(vec![Plans::new(); partition.leaves.len()]);
    }
    let (mesh, regions) = Mesh::new(job.space, &partition.splits);
    let (mut tracts, mut origins) = (vec![None; mesh.node_count()], vec![0; mesh.node_count()]);
    for (origin, (&region, Leaf { verdict, .. })) in regions.iter().zip(&partition.leaves).enumerate() {
        let answer = verdict.answer.map(|plan| Modelled { plan, model: verdict.model.clone() });
        tracts[region] =
            answer.map(|answer| Tract { origin, cheapest: answer.clone(), answer, tried: Default::default() });
        origins[region] = origin;
    }
    let mut borders = Borders { job, leaves: &partition.leaves, mesh, tracts };
    borders.list(Pool(plans), &reach(job, 1));
    bridge::bridge(&mut borders, plans, most_regions)?;
    let mut listed = borders.list(Pool(plans), &reach(job, LISTED_REACH));
    let (splits, regions) = borders.mesh.preorder();
    let finished = regions.into_iter().map(|region| match &borders.tracts[region] {
        Some(tract) => borders.finished(region, tract, listed.remove(&region)),
        None => (partition.leaves[origins[region]].clone(), Plans::new()),
    });
    let (leaves, steady) = finished.unzip();
    *partition = Partition { splits, leaves };
    Ok(steady)
}

/// At least `cells` on each axis. A label has no neighbours.
fn reach(job: &Job<'_>, cells: u32) -> Reach {
    let along = |axis: &Axis| {
        let scatter = 2.0 * axis.margin() * f64::from(axis.cells()) / (axis.range().end() - axis.range().start());
        if axis.is_choice() { 0 } else { (scatter.ceil() as u32).clamp(cells, MAX_REACH) }
    };
    job.space.axes().iter().map(along).collect()
}

impl Borders<'_> {
    fn tract(&self, region: usize) -> &Tract {
        self.tracts[region].as_ref().expect("only regions with an answer have borders")
    }

    /// The neighbours that have an answer, with their contacts, the greatest first.
    fn answered_neighbours(&self, region: usize, reach: &Reach) -> Vec<(usize, f64)> {
        let mut neighbours = self.mesh.neighbours(region, reach);
        neighbours.retain(|&(other, _)| self.tracts[other].is_some());
        neighbours
    }

    /// The distinct answers of these regions.
    fn answers(&self, regions: &[(usize, f64)]) -> Vec<&Modelled> {
        let mut answers: Vec<&Modelled> = Vec::new();
        for Tract { answer, .. } in regions.iter().map(|&(region, _)| self.tract(region)) {
            answers.extend(answers.iter().all(|it| it.plan != answer.plan).then_some(answer));
        }
        answers
    }

    /// The neighbours' answers that each region may keep, for as many regions as there are calls, the likeliest first.
    fn list(&mut self, pool: Pool<'_>, reach: &Reach) -> BTreeMap<usize, Plans> {
        let tracts = self.tracts.iter().enumerate().filter_map(|(region, tract)| Some((region, tract.as_ref()?)));
        let mut order: Vec<_> = tracts.map(|(region, tract)| (self.mass(region, tract), region, tract)).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let found = self.job.in_rounds(pool, &order, |&(_, region, tract)| {
            let (mut tract, own) = (tract.clone(), tract.answer.plan);
            let rivals = self.answers(&self.answered_neighbours(region, reach)).into_iter().filter(|it| it.plan != own);
            let kept = rivals.filter(|rival| tract.keeps(self.job, pool, self.mesh.cells(region), rival));
            (region, kept.map(|it| it.plan).take(MAX_STEADY).collect::<Plans>(), tract)
        });
        let noted = found.into_iter().map(|(region, kept, tract)| {
            self.tracts[region] = Some(tract);
            (region, kept)
        });
        noted.collect()
    }

    /// The region's share of the one that it was cut from.
    fn share(&self, region: usize, tract: &Tract) -> f64 {
        let (part, whole) = (self.mesh.cells(region), &self.leaves[tract.origin].cells);
        (0..part.first.len()).map(|axis| f64::from(part.width(axis)) / f64::from(whole.width(axis))).product()
    }

    fn mass(&self, region: usize, tract: &Tract) -> f64 {
        self.leaves[tract.origin].verdict.mass * self.share(region, tract)
    }

    /// A region that calls ran out before lists what was found for it on the way.
    fn finished(&self, region: usize, tract: &Tract, listed: Option<Plans>) -> (Leaf, Plans) {
        let (whole, share) = (&self.leaves[tract.origin].verdict, self.share(region, tract));
        let Modelled { plan: answer, model } = tract.answer.clone();
        let listed = listed.unwrap_or_else(|| tract.tried.iter().filter(|it| it.1).map(|it| it.0).collect());
        let others = listed.into_iter().filter(|&plan| plan != tract.cheapest.plan);
        let steady = [tract.cheapest.plan].into_iter().chain(others).filter(|&plan: &PlanId| plan != answer);
        // At a point of `solve_at`, a kept plan must be as good as the solver's too.
        let mut required = self.job.anchors.iter().take_while(|anchor| anchor.is_required);
        let is_required = required.any(|it| self.job.space.region(self.mesh.cells(region)).contains(it.point));
        let (answer, mass, servable) = (Some(answer), whole.mass * share, whole.servable * share);
        let verdict = Verdict { answer, proven: answer, model, mass, servable, ..whole.clone() };
        (
            Leaf { cells: self.mesh.cells(region).clone(), verdict, unproven: Vec::new() },
            steady.take(if is_required { 0 } else { MAX_STEADY }).collect(),
        )
    }
}
