//! Where the solver is called among recorded instances.
//!
//! First comes a plan for each instance that has none. Then, if the domain can blend instances, each class is solved
//! whole and in clusters, which are refined as in Lloyd's algorithm: give each instance to the plan that suits it best,
//! and solve each plan's instances together. Any calls left go to single instances, at random.

use std::{cell::RefCell, collections::HashSet, iter::zip};

use super::{Approximator, Cheapest, Policy};
use crate::{
    BuildError, Point, Sampler,
    sampler::{History, MAX_DRAWN_BATCH, Savings, Table, random::point_key},
};

/// How often the clusters are solved.
const ROUNDS: usize = 2;
/// A plan for fewer instances fits them too closely to serve others.
const LEAST_CLUSTER: usize = 8;
const K_MEANS_STEPS: usize = 8;
/// Instances without a plan come first until this many more of their calls have found none than have found one.
const PATIENCE: isize = 4;

pub(crate) struct Clusters<'a> {
    pub(crate) history: &'a History,
    pub(crate) table: &'a RefCell<Table>,
    /// The key of a blend of these rows, if the domain has one.
    pub(crate) blend: &'a dyn Fn(&[usize]) -> Option<Point>,
}

impl Approximator for Clusters<'_> {
    fn name(&self) -> &str {
        "clusters of recorded instances"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        let History { rows, classes, .. } = self.history;
        sampler.solve((self.blend)(&Vec::from_iter(0..rows.len())).as_slice())?;
        let wholes: Vec<_> = classes.iter().map(|class| (self.blend)(class)).collect();
        self.serve_all(sampler, &wholes)?;
        sampler.solve(&Vec::from_iter(wholes.iter().flatten()))?;
        if wholes.iter().any(Option::is_some) {
            (0..ROUNDS).try_for_each(|round| self.solve_clusters(sampler, round))?;
        }
        let [free, held_back] = [false, true].map(|held| rows.iter().filter(move |row| row.is_held_back == held));
        let singles: Vec<_> = free.chain(held_back).map(|row| &row.key).collect();
        singles.chunks(MAX_DRAWN_BATCH).try_for_each(|batch| sampler.solve(batch).map(drop))?;
        self.repair_for_the_rest(sampler)?;
        Ok(Box::new(Cheapest))
    }
}

impl Clusters<'_> {
    /// The rows that have been costed and have no plan.
    fn unserved(&self, sampler: &Sampler<'_>) -> Vec<usize> {
        let mut table = self.table.borrow_mut();
        table.fill(self.history, sampler.pool(), &sampler.log, sampler.threads);
        (0..table.len()).filter(|&row| table.costs(row).is_empty()).collect()
    }

    fn serve_all(&self, sampler: &mut Sampler<'_>, wholes: &[Option<Point>]) -> Result<(), BuildError> {
        let mut patience = PATIENCE;
        while sampler.remaining() > 0 && patience > 0 {
            let (is_new, mut taken) = (|key: &&Point| sampler.outcome_at(key).is_none(), HashSet::new());
            let keys = self
                .unserved(sampler)
                .into_iter()
                .map(|row| &self.history.rows[row])
                .filter_map(|row| wholes[row.class].as_ref().filter(is_new).or(Some(&row.key).filter(is_new)));
            let batch: Vec<_> = keys.filter(|key| taken.insert(point_key(key))).take(sampler.batch_size()).collect();
            if batch.is_empty() {
                break;
            }
            let outcomes = sampler.solve(&batch)?;
            patience += outcomes.iter().map(|outcome| if outcome.plan().is_some() { 1 } else { -1 }).sum::<isize>();
            patience = patience.min(PATIENCE);
        }
        Ok(())
    }

    /// Shares the round's calls among the classes by their sizes.
    fn solve_clusters(&self, sampler: &mut Sampler<'_>, round: usize) -> Result<(), BuildError> {
        let History { rows, classes, .. } = self.history;
        let calls = sampler.remaining().div_ceil(ROUNDS - round).min(rows.len());
        self.unserved(sampler);
        let (mut rows_so_far, mut keys) = (0, Vec::new());
        for class in classes {
            rows_so_far += class.len();
            let free: Vec<usize> = class.iter().copied().filter(|&row| !rows[row].is_held_back).collect();
            let count = ((calls * rows_so_far).div_ceil(rows.len()) - keys.len()).min(free.len() / LEAST_CLUSTER);
            if count == 0 || sampler.is_stopped() {
                continue;
            }
            // One cluster would be the whole class again.
            let wanted = count.max(2);
            let nearest = if round == 0 { self.by_features(&free, wanted) } else { self.by_plans(&free, wanted) };
            let cluster = |number| Vec::from_iter(zip(&free, &nearest).filter(|it| *it.1 == number).map(|it| *it.0));
            let blends = (0..wanted).rev().filter_map(|number| (self.blend)(&cluster(number)));
            keys.extend(blends.filter(|key| sampler.outcome_at(key).is_none()).take(count));
        }
        sampler.solve(&keys).map(drop)
    }

    /// Each row's cluster by k-means, with every feature scaled to the same spread.
    fn by_features(&self, rows: &[usize], count: usize) -> Vec<usize> {
        let mut points: Vec<Point> = rows.iter().map(|&row| self.history.rows[row].features.clone()).collect();
        let centre = mean(points.iter());
        for (axis, centre) in centre.into_iter().enumerate() {
            let spread = points.iter().map(|point| (point[axis] - centre).powi(2)).sum::<f64>().sqrt();
            points.iter_mut().for_each(|point| point[axis] = (point[axis] - centre) / spread.max(f64::MIN_POSITIVE));
        }
        let (mut centres, mut nearest) = (Vec::from_iter(points.iter().take(count).cloned()), Vec::new());
        for _ in 0..K_MEANS_STEPS {
            let closeness = |a: &Point, b: &Point| 1.0 / zip(a, b).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
            let closest = |point| Savings::greatest(centres.iter().map(|centre| closeness(point, centre))).0;
            nearest = points.iter().map(closest).collect();
            let members = |number| zip(&points, &nearest).filter(move |it| *it.1 == number).map(|it| it.0);
            centres = (0..count).map(|number| mean(members(number))).filter(|centre| !centre.is_empty()).collect();
        }
        nearest
    }

    /// Each row's best among the plans that cover the rows best. One without a plan gets no cluster.
    fn by_plans(&self, rows: &[usize], count: usize) -> Vec<usize> {
        let savings = self.table.borrow().savings(rows);
        let cover = savings.cover(count);
        let best = |row| Savings::greatest(cover.iter().map(|&column| savings.at(row, column)));
        (0..rows.len()).map(best).map(|(number, saving)| if saving > 0.0 { number } else { count }).collect()
    }

    /// Each class with a row that has no plan gets a repair of the best plan of the class most like it.
    fn repair_for_the_rest(&self, sampler: &mut Sampler<'_>) -> Result<(), BuildError> {
        let (History { rows, classes, .. }, mut seen) = (self.history, HashSet::new());
        let mut unserved = self.unserved(sampler);
        unserved.retain(|&row| seen.insert(rows[row].class));
        if unserved.is_empty() {
            return Ok(());
        }
        let leader = |class: &Vec<usize>| {
            let savings = self.table.borrow().savings(class);
            Some((&rows[class[0]].features, savings.plans[*savings.cover(1).first()?]))
        };
        let leaders: Vec<_> = classes.iter().filter_map(leader).collect();
        let job = |row: usize| {
            let differences = |other: &Point| {
                self.history.choice_axes().filter(|&axis| other[axis] != rows[row].features[axis]).count()
            };
            Some((leaders.iter().min_by_key(|leader| differences(leader.0))?.1, rows[row].key.clone()))
        };
        sampler.repair(&Vec::from_iter(unserved.into_iter().filter_map(job))).map(drop)
    }
}

/// It is empty if there are no points.
fn mean<'a>(points: impl Iterator<Item = &'a Point>) -> Point {
    let (mut sum, mut count) = (Point::new(), 0.0);
    for point in points {
        sum.resize(point.len(), 0.0);
        zip(&mut sum, point).for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    sum.into_iter().map(|sum| sum / count).collect()
}
