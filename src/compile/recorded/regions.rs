//! Halves the space along the tree, and further wherever that lets a better plan be proven.
//!
//! Features say nothing of what they leave out, so only `holds_over` proves. Labels that have no plan, as when they
//! were never recorded together, get one from `repair_over`: each its own if there is room, or else one for a box.
//! Boxes with more instances are halved first, and any first splits make a library.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use super::{Evidence, tree::Tree};
use crate::{
    BuildError, CompileEnd, Domain, PlanId, Pool, ProofError, Region,
    compile::{
        Compiled,
        assemble::{ShortList, assemble},
        bound::Plans,
    },
    limits::MAX_REGIONS,
    runtime::{encoding::encode, library::splits::REGION, space::CellBox},
    sampler::{
        MAX_BYTES_BY_REPAIR,
        interner::{Interner, Stored},
    },
};

/// The rows of a box at which proofs are sought, and at which one is doubted.
const WITNESSES: usize = 4;
/// This many of the pool's first plans are tried for labels that were never recorded.
const FALLBACK_PLANS: usize = 64;
/// About the most by which plans shrink in a blob.
const COMPRESSION: usize = 8;

pub(super) struct Regions<'a, D: Domain> {
    domain: &'a D,
    pool: Pool<'a>,
    plans: Vec<&'a D::Plan>,
    /// Their ids follow the pool's.
    pub(super) repaired: Interner<D::Plan>,
    evidence: &'a Evidence<'a>,
    tree: &'a Tree,
    /// The whole space, and then the halves of each split.
    parts: Vec<Part>,
    has_proofs: bool,
}

struct Part {
    cells: CellBox,
    node: usize,
    /// Its rows, until it is halved.
    rows: Vec<usize>,
    /// A row of each class whose labels lie in it, and that has any plan.
    classes: Vec<usize>,
    /// How many rows it has.
    mass: usize,
    list: ShortList,
    is_ruled_out: bool,
    /// The axis, and the number of the lower half.
    split: Option<(usize, usize)>,
}

impl<'a, D: Domain> Regions<'a, D> {
    pub(super) fn new(
        domain: &'a D,
        pool: Pool<'a>,
        plans: Vec<&'a D::Plan>,
        evidence: &'a Evidence<'a>,
        tree: &'a Tree,
    ) -> Self {
        Self { domain, pool, plans, repaired: Interner::new(), evidence, tree, parts: Vec::new(), has_proofs: false }
    }

    pub(super) fn splits(&self) -> usize {
        self.parts.len() / 2
    }

    /// Returns the limit that ended the halving, if one did.
    pub(super) fn cut(&mut self) -> Result<Option<CompileEnd>, BuildError> {
        let Evidence { history, table, settings, .. } = self.evidence;
        let served =
            |class: &Vec<usize>| class.iter().copied().find(|&row| row < table.len() && !table.costs(row).is_empty());
        let classes = history.classes.iter().filter_map(served).collect();
        self.add(CellBox::whole(&history.space), 0, (0..table.len()).collect(), classes, None)?;
        let first_bytes = self.plans.first().and_then(|plan| encode(plan).ok()).map_or(0, |bytes| bytes.len());
        let mut queue = BinaryHeap::from([(0, 0, Reverse(0))]);
        while let Some((.., Reverse(number))) = queue.pop() {
            if self.pool.oracle().meter.is_late() {
                return Ok(Some(CompileEnd::Stopped));
            }
            let Some(axis) = self.axis_to_halve(&self.parts[number]) else { continue };
            if self.parts[number].classes.is_empty() && !self.has_room_to_halve(queue.len() + 1, first_bytes) {
                let region = history.space.region(&self.parts[number].cells);
                if let Some(plan) = self.plan_for_new_labels(self.parts[number].node, &region)? {
                    self.parts[number].list = self.short_list(&self.parts[number], Some(plan), &region);
                    continue;
                }
            }
            if self.splits() + 1 >= settings.max_regions.min(MAX_REGIONS) {
                return Ok(Some(CompileEnd::RegionLimit));
            }
            let lower = self.parts.len();
            let Part { cells, node, rows, classes, list, split, .. } = &mut self.parts[number];
            *split = Some((axis, lower));
            let (node, answer, rows, classes) = (*node, list.answer, std::mem::take(rows), std::mem::take(classes));
            for half in cells.halves(axis).into_iter().flatten() {
                let is_inside =
                    |row: &usize| (half.first[axis]..=half.last[axis]).contains(&self.tree.cells[*row][axis]);
                let has_labels_inside = |row: &usize| !history.space.axes()[axis].is_choice() || is_inside(row);
                let rows: Vec<usize> = rows.iter().copied().filter(is_inside).collect();
                let classes = classes.iter().copied().filter(has_labels_inside).collect();
                let number = self.parts.len();
                self.add(half, node, rows, classes, answer)?;
                let part = &self.parts[number];
                queue.extend(self.labels_to_part(part).map(|labels| (part.mass, labels, Reverse(number))));
            }
        }
        Ok(None)
    }

    /// `inherited` was proven over a box around this one.
    fn add(
        &mut self,
        cells: CellBox,
        node: usize,
        rows: Vec<usize>,
        classes: Vec<usize>,
        inherited: Option<PlanId>,
    ) -> Result<(), BuildError> {
        let (node, region) = (self.tree.descend(node, &cells), self.evidence.history.space.region(&cells));
        let (list, is_ruled_out) =
            (ShortList { is_barren: true, ..ShortList::default() }, self.domain.rules_out(&region));
        let mut part = Part { cells, node, mass: rows.len(), rows, classes, list, is_ruled_out, split: None };
        if !is_ruled_out {
            let mut answer = self.candidates(&part).into_iter().find(|&plan| self.holds(plan, &region)).or(inherited);
            // If a limit left the table empty, there is nothing to part labels by.
            let is_last = self.evidence.table.len() == 0 || self.wide_choices(&part).next().is_none();
            if answer.is_none() && part.classes.is_empty() && is_last {
                answer = self.plan_for_new_labels(node, &region)?;
            }
            answer
                .filter(|plan| plan.index() < self.plans.len())
                .map_or(Ok(()), |plan| self.doubt(plan, &part, &region))?;
            self.has_proofs |= answer.is_some();
            part.list = self.short_list(&part, answer, &region);
        }
        self.parts.push(part);
        Ok(())
    }

    fn plan(&self, id: PlanId) -> &D::Plan {
        self.plans.get(id.index()).copied().unwrap_or_else(|| &self.repaired.plans()[id.index() - self.plans.len()])
    }

    fn holds(&self, plan: PlanId, region: &Region) -> bool {
        let (Evidence { history, settings, .. }, meter) = (self.evidence, &self.pool.oracle().meter);
        let mut holds = |piece: &Region| meter.search(|| self.domain.holds_over(self.plan(plan), piece)) == Some(true);
        settings.proves && history.space.all_with_margins(region, &mut holds)
    }

    /// The plans that may be its answer, best first.
    fn candidates(&self, part: &Part) -> Vec<PlanId> {
        let own = part.rows.iter().take(WITNESSES).filter_map(|&row| Some(self.evidence.table.cheapest(row)?.0));
        let mut seen = HashSet::new();
        self.tree.nodes[part.node].ranking.iter().copied().chain(own).filter(|&plan| seen.insert(plan)).collect()
    }

    fn wide_choices(&self, part: &Part) -> impl Iterator<Item = usize> {
        self.evidence.history.choice_axes().filter(|&axis| part.cells.width(axis) > 1)
    }

    /// The choices of labels in a box, or `None` if it is settled. Boxes with recorded labels outrank all others.
    fn labels_to_part(&self, part: &Part) -> Option<u64> {
        let labels = self.wide_choices(part).map(|axis| part.cells.width(axis).into()).reduce(u64::saturating_mul);
        if part.classes.is_empty() {
            labels.filter(|_| !part.is_ruled_out && part.list.answer.is_none())
        } else {
            Some(u64::MAX)
        }
    }

    fn bytes_for_repairs(&self) -> usize {
        MAX_BYTES_BY_REPAIR.min(self.evidence.settings.max_bytes.unwrap_or(usize::MAX).saturating_mul(COMPRESSION))
    }

    fn has_room_for_repairs(&self) -> bool {
        self.repaired.bytes < self.bytes_for_repairs()
    }

    /// Whether both halves of so many boxes could each have a region and a repair. A quarter of the room is spared for
    /// boxes that no one repair serves.
    fn has_room_to_halve(&self, boxes: usize, first_bytes: usize) -> bool {
        let plan_bytes = (first_bytes + self.repaired.bytes) / (1 + self.repaired.plans().len());
        self.repaired.bytes.saturating_add(plan_bytes.saturating_mul(2 * boxes)) < self.bytes_for_repairs() / 4 * 3
            && self.splits() + boxes < self.evidence.settings.max_regions.min(MAX_REGIONS) / 4 * 3
    }

    fn plan_for_new_labels(&mut self, node: usize, region: &Region) -> Result<Option<PlanId>, BuildError> {
        if let Some(plan) = self.pool.ids().take(FALLBACK_PLANS).find(|&plan| self.holds(plan, region)) {
            return Ok(Some(plan));
        }
        let is_due = self.evidence.settings.proves && self.has_room_for_repairs() && !self.pool.is_spent();
        let nearest = self.tree.nodes[node].ranking.first().filter(|_| is_due);
        let Some(repaired) = nearest.and_then(|&plan| self.domain.repair_over(self.plan(plan), region)) else {
            return Ok(None);
        };
        let stored = Stored::new(&self.domain.normalize(repaired));
        let stored = stored.map_err(|cause| BuildError::PlanDoesNotSurvive(cause.to_string()))?;
        let id = PlanId::in_pool((self.plans.len() + self.repaired.intern(stored).index()) as u32);
        Ok(Some(id).filter(|&plan| self.holds(plan, region)))
    }

    /// Fails if a recorded instance contradicts the plan's proof.
    fn doubt(&self, plan: PlanId, part: &Part, region: &Region) -> Result<(), ProofError> {
        let Evidence { history, table, log, .. } = self.evidence;
        let doubted = part.rows.iter().filter(|&&row| !table.serves(plan, row)).take(WITNESSES);
        let fails = |key: &[f64]| !self.pool.is_feasible_uncached(plan, key) && !self.pool.is_spent();
        let Some(row) = doubted.map(|&row| &history.rows[row]).find(|row| fails(&row.key)) else { return Ok(()) };
        let place = log.samples.iter().find(|it| it.outcome.plan() == Some(plan)).map(|it| it.point[0]);
        let home = history.rows.iter().find(|row| Some(row.key[0]) == place).unwrap_or(row);
        let (found_for, point) = (home.features.to_vec(), row.features.to_vec());
        Err(ProofError::HoldsOver { plan, found_for, region: Box::new(region.clone()), point })
    }

    fn short_list(&self, part: &Part, answer: Option<PlanId>, region: &Region) -> ShortList {
        let (Evidence { history, table, settings, .. }, node) = (self.evidence, &self.tree.nodes[part.node]);
        let (mut seen, room) =
            (HashSet::<PlanId>::from_iter(answer), settings.short_list - usize::from(answer.is_some()));
        let others = node.cover.iter().chain(&node.ranking).copied().filter(|&plan| seen.insert(plan)).take(room);

        let widened = history.space.past_f32_ends(region);
        let holds = |plan: &PlanId| self.holds(*plan, widened.as_ref().unwrap_or(region));
        let is_steady = |plan: &PlanId| answer.is_some() && node.nearly_best.contains(plan) && holds(plan);
        let (steady, runners_up) = others.partition(is_steady);
        let stops_at_ends = widened.is_some() && answer.is_some_and(|plan| !holds(&plan));
        let is_unserved = part.mass > 0 && part.rows.iter().all(|&row| table.costs(row).is_empty());
        ShortList {
            answer,
            groups: [steady, runners_up, Plans::new()],
            past_ends: stops_at_ends.then(|| node.ranking.iter().copied().find(holds)),
            is_barren: answer.is_none() && (part.classes.is_empty() || is_unserved),
        }
    }

    /// Labels are parted before features, so that the features' splits are not repeated for labels that never come.
    fn axis_to_halve(&self, part: &Part) -> Option<usize> {
        let is_choice = |&axis: &usize| self.evidence.history.space.axes()[axis].is_choice();
        let by_tree = self.tree.nodes[part.node].split.map(|(cut, _)| cut.axis);
        if part.is_ruled_out {
            None
        } else if part.classes.is_empty() {
            let may_gain = self.has_proofs && self.has_room_for_repairs() && !self.pool.is_spent();
            self.wide_choices(part).next().filter(|_| may_gain && part.list.answer.is_none())
        } else {
            by_tree.filter(is_choice).or_else(|| {
                let in_the_way = self.axis_in_the_way(part);
                in_the_way.filter(is_choice).or(by_tree).or(in_the_way)
            })
        }
    }

    /// An axis that keeps a better plan than the answer from being proven, though it is at some row.
    fn axis_in_the_way(&self, part: &Part) -> Option<usize> {
        let history = self.evidence.history;
        let better = self.candidates(part).into_iter().take_while(|&plan| Some(plan) != part.list.answer);
        let around = |row: usize| {
            let cells = self.tree.cells[row].as_slice();
            history.space.region(&CellBox { first: cells.into(), last: cells.into() })
        };
        let (plan, near) = better.into_iter().find_map(|plan| {
            let rows = part.rows.iter().filter(|&&row| self.evidence.table.serves(plan, row)).take(WITNESSES);
            rows.map(|&row| (plan, around(row))).find(|(_, near)| self.holds(plan, near))
        })?;
        let (axes, whole) = (history.space.axes(), history.space.region(&part.cells));
        let mut wide: Vec<usize> = (0..axes.len()).filter(|&axis| part.cells.width(axis) > 1).collect();
        let share = |axis: usize| (u64::from(part.cells.width(axis)) << 16) / u64::from(axes[axis].cells());
        wide.sort_by_key(|&axis| Reverse(if axes[axis].is_choice() { u64::MAX } else { share(axis) }));
        // The region grows, narrowest axis first, as far as the proof bears.
        let (mut region, mut in_the_way) = (near, None);
        for axis in wide.into_iter().rev() {
            let mut wider = region.clone();
            (wider.min[axis], wider.max[axis]) = (whole.min[axis], whole.max[axis]);
            if self.holds(plan, &wider) { region = wider } else { in_the_way = Some(axis) }
        }
        in_the_way.filter(|_| !self.pool.is_spent())
    }

    /// The library of the first splits.
    pub(super) fn library(&self, splits: usize) -> Result<(Compiled, Vec<D::Plan>), BuildError> {
        let Evidence { history, table, .. } = self.evidence;
        let (mut nodes, mut lists) = (Vec::new(), Vec::new());
        let answered = self.write(0, 2 * splits, &mut nodes, &mut lists);
        let (map, pool_ids) = assemble(self.domain.world(), &history.space, &[], &nodes, lists)?;
        let plans = pool_ids.iter().map(|&id| self.plan(id).clone()).collect();
        let share = |rows: usize| rows as f64 / table.len().max(1) as f64;
        let served = (0..table.len()).filter(|&row| !table.costs(row).is_empty()).count();
        let (covered, servable) = (share(answered), share(served.max(answered)));
        Ok((Compiled { map, pool_ids, proven: Vec::new(), covered, servable }, plans))
    }

    /// Writes a part in preorder, with equal halves joined and no part past `last`. Returns its rows with an answer.
    fn write(&self, number: usize, last: usize, nodes: &mut Vec<u8>, lists: &mut Vec<ShortList>) -> usize {
        let Part { split, list, mass, .. } = &self.parts[number];
        let Some((axis, lower)) = split.filter(|&(_, lower)| lower < last) else {
            nodes.push(REGION);
            lists.push(list.clone());
            return if list.answer.is_some() { *mass } else { 0 };
        };
        let start = nodes.len();
        nodes.push(axis as u8);
        let answered = self.write(lower, last, nodes, lists) + self.write(lower + 1, last, nodes, lists);
        if nodes.len() == start + 3 && matches!(&lists[..], [.., lower, upper] if lower == upper) {
            nodes.splice(start.., [REGION]);
            lists.pop();
        }
        answered
    }
}
