//! Gives a box its answer and short list, and drops the candidates that cannot win in it.

use smallvec::SmallVec;
use std::sync::Arc;

use super::{
    Job,
    branch::Branch,
    listing::{find_point, point_count},
    node::{Node, rng_for},
    probes::{Kind, Probes},
    regret::Regrets,
    table::{Entry, SPREAD, Table},
};
use crate::{PlanId, Point, Pool, sampler::surrogate::Surrogate};

/// How many plans are put to the proof in a box, if it has a proven one to fall back on and if it has none.
const PROOF_ATTEMPTS: [usize; 2] = [4, 16];
/// The halves inherit the best few plans at each probe, and over the box as a whole.
const KEPT_PER_PROBE: usize = 3;
const KEPT_PER_BOX: usize = 6;
/// Without an answer they inherit more: a dear plan may be the first to hold over one of them.
const KEPT_WITHOUT_ANSWER: usize = 16;
/// And this many, over the number of axes, that win only if their surrogates err. On many axes nearly any plan might.
const KEPT_IN_DOUBT: usize = 1024;
/// A box with this much effort is looked at again before it is believed to be settled.
const EFFORT_FOR_SECOND_LOOK: usize = 64;

pub(super) type Plans = SmallVec<[PlanId; 4]>;

/// What a box gets if it becomes a region.
#[derive(Clone, Default)]
pub(super) struct Verdict {
    pub(super) answer: Option<PlanId>,
    /// The answer once it is proven, and until then the best plan that is.
    pub(super) proven: Option<PlanId>,
    /// Of the answer's cost.
    pub(super) model: Option<Arc<Surrogate>>,
    pub(super) runners_up: Plans,
    /// The share of all instances that fall here.
    pub(super) mass: f64,
    /// The part of that where some plan is feasible.
    pub(super) servable: f64,
}

/// A box as its table shows it.
pub(super) struct Bound<'a> {
    pub(super) table: Table<'a>,
    pub(super) regrets: Regrets,
    /// The columns, least regret first.
    pub(super) ranking: Vec<usize>,
    pub(super) answer: Option<usize>,
    pub(super) runners_up: SmallVec<[usize; 4]>,
    /// At each probe, the regret of what a lookup would return.
    pub(super) losses: Vec<f64>,
    /// At each probe, what wrong surrogates may add to that.
    pub(super) doubts: Vec<f64>,
}

/// What the search will pay, as of the current round.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// The regret, over the whole space, that a call must be expected to save.
    pub(super) price: f64,
    /// The most points that one box may cost to prove its answer before the search ends.
    pub(super) proof_points: f64,
}

/// The box's verdict, and how to split it unless it is settled.
pub(super) fn bound(job: &Job<'_>, pool: Pool<'_>, mut node: Node, budget: Budget) -> (Verdict, Option<Branch>) {
    let (region, mut rng) = (job.space.region(&node.cells), rng_for(job.seed, &node.cells));
    let mut probes = Probes::new(job, &node, &region, false, &mut rng);
    let mut may_look_again = job.listing.is_none()
        && (probes.omits_known_points || job.is_exact() || node.effort(job) >= EFFORT_FOR_SECOND_LOOK);
    loop {
        let mut bound = Bound::new(Table::new(job, pool, &node, (&region, &probes), budget.price, &mut rng));
        let is_settled = bound.losses.iter().chain(&bound.doubts).all(|&regret| regret == 0.0);
        if is_settled && !probes.is_exhaustive && node.cells.can_split() {
            let counterexample = if may_look_again { None } else { bound.counterexample(budget) };
            if may_look_again || counterexample.is_some() {
                node.candidates = bound.table.columns.into_iter().map(|column| column.candidate).collect();
                match counterexample {
                    Some(point) => probes.add_counterexample(job, point),
                    None => (probes, may_look_again) = (Probes::new(job, &node, &region, true, &mut rng), false),
                }
                continue;
            }
        }
        return (bound.verdict(node.mass), Branch::new(&bound, node, &mut rng));
    }
}

impl<'a> Bound<'a> {
    fn new(mut table: Table<'a>) -> Self {
        let (settings, mut regrets) = (&table.job.settings, Regrets::new(&table));
        let totals: Vec<f64> = (0..table.columns.len()).map(|column| regrets.of(column).iter().sum()).collect();
        let mut ranking = Vec::from_iter(0..totals.len());
        // A tie goes to a plan that holds already, and so holds beyond the box too.
        let is_open = |column: usize| !table.columns[column].candidate.holds;
        ranking.sort_by(|&a, &b| totals[a].total_cmp(&totals[b]).then(is_open(a).cmp(&is_open(b))));
        let answer = settings.proves.then(|| first_provable(&mut table, &ranking)).flatten();
        if let Some(answer) = answer {
            let is_guessed = |row: &usize| !table.columns[answer].entries[*row].is_real;
            let solved = table.rows().filter(|&row| matches!(table.probes.list[row].kind, Kind::Solved { .. }));
            let guessed: Vec<usize> = solved.filter(is_guessed).collect();
            if !guessed.is_empty() {
                guessed.into_iter().for_each(|row| table.ask(answer, row));
                regrets = Regrets::new(&table);
            }
        }
        let (mut losses, mut doubts) = (regrets.of_answer(answer), vec![0.0; table.rows().len()]);
        table.doubts(|_, row, doubt| doubts[row] += doubt);
        let is_likely = Vec::from_iter(table.columns.iter().map(|it| it.may_hold() || table.slopes().is_some()));
        let usable = |column: usize, row: usize| is_likely[column] || table.columns[column].entries[row].is_seen();
        let (mut of_list, room) = (losses.clone(), settings.short_list - usize::from(answer.is_some()));
        let runners_up = regrets.greedy_list(&mut of_list, room, usable);
        if !settings.proves {
            losses = of_list;
        }
        Self { table, regrets, ranking, answer, runners_up, losses, doubts }
    }

    pub(super) fn plan(&self, column: usize) -> PlanId {
        self.table.columns[column].candidate.plan
    }

    /// A point beyond the probes where the answer is infeasible, or too far from the listed choice.
    fn counterexample(&mut self, budget: Budget) -> Option<Point> {
        let Table { job, pool, region, probes, .. } = self.table;
        let offered = self.runners_up.iter().filter(|_| !job.settings.proves).chain(&self.answer);
        let offered: Plans = offered.map(|&column| self.plan(column)).collect();
        let is_new = |point: &[f64]| probes.list.iter().all(|probe| probe.point.as_slice() != point);
        let dissent = job.listing.as_ref().and_then(|listing| {
            find_point(region, |point| {
                let Some(choice) = listing.at(point).filter(|choice| !offered.contains(choice)) else { return false };
                let is_tolerated = || {
                    let costs = pool.cost(choice, point).zip(pool.cheapest_among(&offered, point));
                    costs.is_some_and(|(target, (_, cost))| job.excess(cost, target) == 0.0)
                };
                job.focus.admits(point) && (job.settings.tolerance == 0.0 || !is_tolerated()) && is_new(point)
            })
        });
        let Some(answer) = self.answer.filter(|_| dissent.is_none()) else { return dissent };
        let candidate = &mut self.table.columns[answer].candidate;
        if candidate.holds || point_count(region) > budget.proof_points {
            return None;
        }
        let infeasible = job.infeasible_point(pool, candidate.plan, region);
        candidate.holds = infeasible.is_none();
        infeasible.filter(|point| is_new(point))
    }

    fn verdict(&self, mass: f64) -> Verdict {
        let Table { probes, columns, .. } = &self.table;
        let weights = || probes.list.iter().map(|probe| probe.weight);
        let served: f64 = weights().zip(&self.regrets.targets).filter(|(_, it)| it.is_some()).map(|it| it.0).sum();
        // Corners and solved points add a little weight beyond the box's own.
        let admitted: f64 = weights().sum();
        let mut by_merit = self.answer.iter().chain(&self.ranking).map(|&column| &columns[column].candidate);
        let mut runners_up: Plans = self.runners_up.iter().map(|&column| self.plan(column)).collect();
        if self.answer.is_none() && served > 0.0 {
            // With no plan to fall back on, `lookup_best` needs all the chances that its list has room for.
            let spare = self.ranking.iter().filter(|it| !self.runners_up.contains(it) && self.is_seen_to_serve(**it));
            let room = self.table.job.settings.short_list - runners_up.len();
            runners_up.extend(spare.take(room).map(|&column| self.plan(column)));
        }
        Verdict {
            answer: self.answer.map(|column| self.plan(column)),
            proven: by_merit.find(|candidate| candidate.holds).map(|candidate| candidate.plan),
            model: self.answer.and_then(|column| columns[column].candidate.model.clone()),
            runners_up,
            mass: mass * admitted.min(1.0),
            servable: mass * served / admitted.max(1.0),
        }
    }

    fn is_seen_to_serve(&self, column: usize) -> bool {
        self.table.columns[column].entries.iter().any(|entry| entry.cost < f64::INFINITY)
    }

    /// The columns that may still win in some part of the box.
    pub(super) fn survivors(&self) -> Vec<usize> {
        let (table, columns) = (&self.table, &self.table.columns);
        let mut kept = vec![false; columns.len()];
        let mut best = vec![[(f64::INFINITY, 0); KEPT_PER_PROBE]; table.rows().len()];
        let mut upper_bounds = vec![f64::INFINITY; best.len()];
        for (index, column) in columns.iter().enumerate() {
            for ((best, bound), &Entry { cost, .. }) in best.iter_mut().zip(&mut upper_bounds).zip(&column.entries) {
                if cost < best[KEPT_PER_PROBE - 1].0 {
                    let place = best.partition_point(|&(better, _)| better <= cost);
                    best[place..].rotate_right(1);
                    best[place] = (cost, index);
                    *bound = bound.min(cost + column.error());
                }
            }
        }
        best.iter().flatten().filter(|(cost, _)| *cost < f64::INFINITY).for_each(|&(_, index)| kept[index] = true);
        self.regrets.targets.iter().flatten().for_each(|target| kept[target.column] = true);
        let may_win = |&index: &usize| {
            let slack = SPREAD * columns[index].error();
            !kept[index] && columns[index].entries.iter().zip(&upper_bounds).any(|(it, &bound)| it.cost - slack < bound)
        };
        let room = KEPT_IN_DOUBT / table.region.min().len();
        let in_doubt = Vec::from_iter(self.ranking.iter().copied().filter(may_win).take(room));
        let count = if self.answer.is_some() { KEPT_PER_BOX } else { KEPT_WITHOUT_ANSWER };
        let overall = self.ranking.iter().filter(|&&index| self.is_seen_to_serve(index)).take(count);
        let proven = self.ranking.iter().find(|&&index| columns[index].candidate.holds);
        overall
            .chain(&in_doubt)
            .chain(&self.runners_up)
            .chain(&self.answer)
            .chain(proven)
            .for_each(|&index| kept[index] = true);
        (0..columns.len()).filter(|&index| kept[index] || columns[index].sits_out).collect()
    }
}

/// The first column that is proven, or that costing every point of the box could prove.
fn first_provable(table: &mut Table<'_>, ranking: &[usize]) -> Option<usize> {
    let has_fallback = table.columns.iter().any(|column| column.candidate.holds);
    let mut attempts = PROOF_ATTEMPTS[usize::from(!has_fallback)];
    let can_cost_all = table.job.can_cost_all(table.region);
    ranking.iter().copied().find(|&index| {
        let column = &table.columns[index];
        if !column.may_hold() || !column.candidate.holds && !column.was_tried && attempts == 0 {
            return false;
        }
        attempts -= usize::from(!column.candidate.holds && !column.was_tried);
        if !(table.probes.is_exhaustive && column.entries.iter().all(|entry| entry.is_real)) {
            table.try_proof(index);
        }
        if table.probes.is_exhaustive && !table.columns[index].candidate.holds {
            table.columns[index].candidate.holds = table.rows().all(|row| {
                table.ask(index, row);
                table.columns[index].entries[row].cost.is_finite()
            });
        }
        table.columns[index].candidate.holds || can_cost_all && table.columns[index].may_hold()
    })
}
