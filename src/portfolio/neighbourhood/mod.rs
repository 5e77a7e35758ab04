//! The default strategy: weigh the training instances by their likeness, and schedule for that mixture.
//!
//! 1. `forest`: extremely randomised trees learn all solvers' log times at once, less their mean, so that splits follow
//!    who wins and not how hard an instance is. A training instance weighs as much as it shares leaves with the new
//!    one.
//! 2. `outlook`: the new instance is taken to be a neighbour made easier or harder, which gives each solver's chance of
//!    success in a given time.
//! 3. `shares`: a local search finds the shares of the time that are likeliest to solve it.
//! 4. `order`: the turn with the most chance of success per second always comes next.
//! 5. `novelty`: far from all training instances, time is set aside for the single best solver.
//!
//! There is no pre-solver, since on the scenarios of docs/figures.md it would save 4 s an instance or less.

mod forest;
mod novelty;
mod order;
mod outlook;
mod shares;

use forest::Forest;
use novelty::Novelty;
use outlook::Outlook;

use super::{Record, Runs, Slot, ranks::Ranks};

/// All training instances together weigh as much as this many, beside the forest's weights.
const PRIOR_INSTANCES: f64 = 3.0;
/// For a wholly novel instance: how much of the forest's weight is spread evenly instead.
const NOVEL_FLATTENING: f64 = 0.5;
/// For a wholly novel instance: the share of the time that is set aside for the single best solver.
const NOVEL_RESERVE: f64 = 0.75;
/// About this many training instances enter one schedule, which bounds the time to make it.
const NEIGHBOURS: f64 = 200.0;
/// The least share of the cutoff that is planned for, however dear the features are expected to be.
const LEAST_BUDGET: f64 = 0.1;

pub(super) struct Neighbourhood {
    ranks: Ranks,
    forest: Forest,
    novelty: Novelty,
    single_best: usize,
    /// The instances that some solver solved. The others say nothing about which to run.
    solvable: Vec<usize>,
}

/// A training instance and its weight.
type Neighbour<'a> = (&'a Record, f64);

impl Neighbourhood {
    /// Some run must have succeeded.
    pub(super) fn train(runs: &Runs, seed: u64) -> Self {
        let ranks = Ranks::new(runs);
        let rows = ranks.rows(runs);
        let profiles: Vec<_> = runs.records().iter().map(|record| profile(record, runs.cutoff())).collect();
        let (forest, importance) = Forest::grow(&rows, &profiles, seed);
        let solvable = (0..rows.len()).filter(|&instance| runs.records()[instance].best_time().is_some()).collect();
        Self { ranks, forest, novelty: Novelty::new(rows, importance), single_best: runs.single_best(), solvable }
    }

    pub(super) fn novelty(&self, features: &[f64]) -> f64 {
        self.novelty.of(&self.ranks.of(features), &self.ranks.gaps(features))
    }

    pub(super) fn schedule(&self, runs: &Runs, features: &[f64], time_left: Option<f64>) -> Vec<Slot> {
        let novelty = self.novelty(features);
        let neighbours = self.neighbours(runs, features, novelty);
        let expected = || (runs.cutoff() - median_cost(&neighbours)).max(LEAST_BUDGET * runs.cutoff());
        let budget = time_left.unwrap_or_else(expected);
        let outlook = Outlook::new(&neighbours, runs, budget);
        let shares = shares::best(&outlook, self.single_best, novelty * NOVEL_RESERVE);
        let turns = order::turns(&outlook, &shares).into_iter();
        let mut slots: Vec<_> = turns.map(|(solver, share)| Slot { solver, seconds: share * budget }).collect();
        // Whatever the features or rounding leave over goes to the solver that is likeliest to need it.
        let longest = (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        slots.extend(longest.map(|solver| Slot { solver, seconds: runs.cutoff() }));
        slots
    }

    fn neighbours<'a>(&self, runs: &'a Runs, features: &[f64], novelty: f64) -> Vec<Neighbour<'a>> {
        let count = runs.records().len() as f64;
        let likeness = self.forest.likeness(&self.ranks.of(features));
        let trust = count / (count + PRIOR_INSTANCES) * (1.0 - novelty * NOVEL_FLATTENING);
        let weight = |instance: usize| trust * likeness[instance] + (1.0 - trust) / count;
        let scale = NEIGHBOURS / self.solvable.iter().map(|&instance| weight(instance)).sum::<f64>();
        // Light instances are sampled systematically: each one kept stands for those skipped before it.
        let mut skipped = 0.5;
        let kept = self.solvable.iter().filter_map(|&instance| {
            let (record, weight) = (&runs.records()[instance], weight(instance) * scale);
            if weight >= 1.0 {
                return Some((record, weight));
            }
            skipped += weight;
            let is_due = skipped >= 1.0;
            skipped = skipped.fract();
            is_due.then_some((record, 1.0))
        });
        kept.collect()
    }
}

/// What the forest learns to predict: log times less their mean, so who wins and not how hard the instance is.
fn profile(record: &Record, cutoff: f64) -> Vec<f32> {
    /// Differences below this share of the cutoff hardly change a schedule.
    const NEGLIGIBLE: f64 = 0.002;
    const UNSOLVED_LOG_TIME: f64 = 1.0;
    let log = |time: &Option<f64>| time.map_or(UNSOLVED_LOG_TIME, |time| libm::log(time / cutoff + NEGLIGIBLE));
    let mean = record.times.iter().map(log).sum::<f64>() / record.times.len() as f64;
    record.times.iter().map(|time| (log(time) - mean) as f32).collect()
}

fn median_cost(neighbours: &[Neighbour<'_>]) -> f64 {
    let mut costs: Vec<_> = neighbours.iter().map(|(record, weight)| (record.feature_cost, weight)).collect();
    costs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut to_go = costs.iter().map(|cost| cost.1).sum::<f64>() / 2.0;
    let median = costs.into_iter().find(|&(_, weight)| {
        to_go -= weight;
        to_go <= 0.0
    });
    median.map_or(0.0, |(cost, _)| cost)
}
