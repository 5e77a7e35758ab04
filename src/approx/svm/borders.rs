use std::collections::HashSet;

use super::{Labelled, Svm, solved};
use crate::{
    Approximator, Axis, BuildError, Point, Policy, Pool, Sampler, Space,
    approx::{
        geometry::{length, snap},
        settings::solve_random_share,
    },
    sampler::random::point_key,
};

/// The most points with other plans that a random point is paired with.
const RIVALS: usize = 16;

/// A support vector machine with solution border estimation (Holder 2016, section 3.6): solve some random points,
/// spend the other calls on both sides of the borders between their plans, and train an [`Svm`] on them all. It needs
/// the feature `svm`.
///
/// What the thesis leaves open is settled like this:
/// - The binary search between two points only costs their two plans. The solver is called at the two neighbouring
///   points where it ends, as section 3.8 counts it, and the machine learns the solver's plans there. On a real axis,
///   neighbours are at most a cell apart.
/// - The budget seldom reaches every pair. Each random point is paired with the nearest that has another plan, then
///   each with its second nearest, and so on up to the sixteenth. The last call may solve one side only.
/// - Algorithm 6 trains on the border of every pair, so pairing goes on, among all solved points, when the budget is
///   spent. Those [border points](Self::costed_points) take the cheapest known plan, at no solver call.
/// - A pair is passed over if one plan is as good as the other at both points, and so is a border point that the build
///   [rules out](Sampler::admits). A call that failed or found no plan is in no pair.
/// - When no pair is left, a batch of [`Sampler::batch_size`] random points makes new ones.
///
/// ```
/// use planlib::approx::{Kernel, Svm, SvmSbe};
///
/// let mostly_borders = SvmSbe::default().alpha(0.2).svm(Svm::default().kernel(Kernel::Linear));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct SvmSbe {
    alpha: f64,
    costed_points: usize,
    svm: Svm,
}

impl Default for SvmSbe {
    fn default() -> Self {
        Self { alpha: 0.8, costed_points: 512, svm: Svm::default() }
    }
}

impl SvmSbe {
    /// The share of the calls that are random, above 0 and up to 1. The default is 0.8; the thesis uses 0.2
    /// and 0.5.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// The most border points that are labelled by cost once the budget is spent. The default is 512. With 0, the
    /// machine learns from the solver alone.
    pub fn costed_points(self, costed_points: usize) -> Self {
        Self { costed_points, ..self }
    }

    /// The machine to train. The default is that of [`Svm`].
    pub fn svm(self, svm: Svm) -> Self {
        Self { svm, ..self }
    }
}

impl Approximator for SvmSbe {
    fn name(&self) -> &str {
        "SvmSbe"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        self.svm.check()?;
        solve_random_share(sampler, self.alpha)?;
        let (mut random, mut seen_calls) = (Vec::new(), 0);
        // The second test ends the loop when the weighting admits no more points.
        while sampler.remaining() > 0 && seen_calls < sampler.samples().len() {
            let paired = random.len();
            random.extend(solved(&sampler.samples()[seen_calls..]));
            let borders = border_points(&random[paired..], &random, sampler.remaining(), sampler);
            sampler.solve(&borders)?;
            seen_calls = sampler.samples().len();
            sampler.solve_random(sampler.batch_size())?;
        }
        let (all, pool) = (solved(sampler.samples()), sampler.pool());
        let unsolved = border_points(&all, &all, self.costed_points, sampler).into_iter();
        let costed: Vec<Labelled> =
            unsolved.filter_map(|point| pool.cheapest(&point).map(|plan| (point, plan))).collect();
        self.svm.train(&costed, sampler)
    }
}

/// Up to `most` unsolved points on the borders between each of `fresh` and its rivals among `all`.
fn border_points(fresh: &[Labelled], all: &[Labelled], most: usize, sampler: &Sampler<'_>) -> Vec<Point> {
    let (space, pool) = (sampler.space(), sampler.pool());
    let rivals = sampler.map(fresh, |solved| nearest_rivals(space, solved, all));
    let pairs =
        (0..RIVALS).flat_map(|rank| fresh.iter().zip(&rivals).filter_map(move |(a, b)| Some((a, *b.get(rank)?))));
    let (mut searched, mut taken) = (HashSet::new(), HashSet::new());
    pairs
        .filter(|(a, b)| {
            let mut ends = [point_key(&a.0), point_key(&b.0)];
            ends.sort_unstable();
            searched.insert(ends)
        })
        .filter_map(|(a, b)| search(space, pool, a, b).or_else(|| search(space, pool, b, a)))
        .flatten()
        .filter(|point| sampler.outcome_at(point).is_none() && sampler.admits(point) && taken.insert(point_key(point)))
        .take(most)
        .collect()
}

fn nearest_rivals<'a>(space: &Space, (point, plan): &Labelled, all: &'a [Labelled]) -> Vec<&'a Labelled> {
    let others = all.iter().filter(|(_, other)| other != plan);
    let mut rivals: Vec<_> = others.map(|rival| (space.distance_squared(point, &rival.0), rival)).collect();
    rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
    rivals.iter().take(RIVALS).map(|&(_, rival)| rival).collect()
}

/// Two neighbouring points between the ends, where the plan of `from` stops being the cheaper. It wins ties.
fn search(space: &Space, pool: Pool<'_>, from: &Labelled, to: &Labelled) -> Option<[Point; 2]> {
    let plans = [from.1, to.1];
    let is_home = |point: &[f64]| pool.cheapest_among(&plans, point).is_some_and(|(plan, _)| plan == plans[0]);
    let (mut home, mut away) = (from.0.clone(), to.0.clone());
    if !is_home(&home) || is_home(&away) {
        return None;
    }
    while let Some(middle) = halfway(space, &home, &away) {
        let end = if is_home(&middle) { &mut home } else { &mut away };
        *end = middle;
    }
    Some([home, away])
}

/// A point between two others, or `None` if they are neighbours: one step apart on one axis.
fn halfway(space: &Space, from: &Point, to: &Point) -> Option<Point> {
    // Axes with no value in between take turns to follow each end.
    let mut follows_from = false;
    let middle: Point = (space.axes().iter().zip(from).zip(to))
        .map(|((axis, &from), &to)| {
            value_between(axis, from, to).unwrap_or_else(|| {
                follows_from ^= from != to;
                if follows_from { from } else { to }
            })
        })
        .collect();
    (middle != *from && middle != *to).then_some(middle)
}

fn value_between(axis: &Axis, from: f64, to: f64) -> Option<f64> {
    let step = if axis.value_count().is_some() { 1.0 } else { length(axis) / f64::from(axis.cells()) };
    let mut gap = to - from;
    if axis.is_periodic() && gap.abs() > length(axis) / 2.0 {
        gap -= length(axis).copysign(gap);
    }
    (!axis.is_choice() && gap.abs() > step).then(|| snap(axis, from + gap / 2.0))
}
