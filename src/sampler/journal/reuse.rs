//! Spends a journal's paid-for points before new ones are bought.
//!
//! While a build asks only for points that the journal has, it is retracing an earlier build, and is left to do so.
//! When it first asks for another while some lie unused, it *turns* to those: they join that batch, ahead of the new
//! points. The journal notes the turn, so that a resumed build takes the same points at the same batch.

use serde::{Serialize, de::DeserializeOwned};
use std::{collections::HashSet, iter::once};

use super::{Journal, format::Record, history::Entry};
use crate::{
    BuildError, Point,
    runtime::encoding::content_digest,
    sampler::{
        Log, OldPlan,
        random::{PointKey, point_key, seed_at, seed_for},
    },
};

pub(crate) struct Reuse<'a, P> {
    journal: &'a Journal<P>,
    /// The entries that the build has not asked for, in an order that owes nothing to the threads that wrote them.
    unused: Vec<&'a Entry<P>>,
    /// A digest of the batches so far.
    requests: u64,
    /// How many more unknown points may be gaps that damage left, and so no reason to turn.
    gaps: usize,
}

impl<'a, P: Clone + Serialize + DeserializeOwned> Reuse<'a, P> {
    /// Also gives the plans that can join the pool at once. The build must not learn from the audit's points, which
    /// are `held_out`.
    pub(crate) fn new(journal: &'a Journal<P>, held_out: &[Point]) -> (Self, Vec<OldPlan<P>>) {
        let (history, author, held_out) = (&journal.history, &journal.author, keys(held_out));
        let usable = history.entries.iter().filter(|(key, entry)| !held_out.contains(*key) && !history.is_void(entry));
        let mut unused: Vec<_> = usable.map(|(_, entry)| entry).collect();
        unused.sort_by_cached_key(|entry| seed_at(0, &entry.point));
        let requests = content_digest(&(&author.solver, author.axes)).unwrap_or_default() as u64;
        let mut loose_plans = history.loose_plans.clone();
        loose_plans.retain(|old| !held_out.contains(&point_key(&old.homes[0])));
        loose_plans.sort_by_cached_key(|old| seed_at(0, &old.homes[0]));
        (Self { journal, unused, requests, gaps: history.lost_records }, loose_plans)
    }

    /// The batch, with any paid-for points that are still `wanted` ahead of its new ones.
    pub(crate) fn widen(
        &mut self,
        batch: Vec<Point>,
        wanted: &dyn Fn(&[f64]) -> bool,
    ) -> Result<Vec<Point>, BuildError> {
        if self.unused.is_empty() || batch.is_empty() {
            return Ok(batch);
        }
        let (history, asked) = (&self.journal.history, keys(&batch));
        let values = batch.iter().flatten().map(|value| value.to_bits());
        self.requests = seed_for(self.requests, once(batch.len() as u64).chain(values));
        let is_extra = |entry: &Entry<P>| wanted(&entry.point) && !asked.contains(&point_key(&entry.point));
        let unknown = asked.iter().filter(|key| !history.entries.contains_key(*key)).count();
        let has_strayed = unknown > self.gaps;
        self.gaps = self.gaps.saturating_sub(unknown);

        let mut horizon = history.turns.get(&self.requests).copied().unwrap_or(0);
        if has_strayed && self.unused.iter().any(|entry| entry.first_place >= horizon && is_extra(entry)) {
            self.journal.append(&Record::Turn { requests: self.requests })?;
            horizon = history.records;
        }
        if horizon == 0 {
            return Ok(batch);
        }
        let is_paid = |entry: &Entry<P>| entry.first_place < horizon && !history.is_void(entry);
        let extra = self.unused.iter().filter(|entry| is_paid(entry) && is_extra(entry));
        let (paid, new): (Vec<_>, Vec<_>) =
            batch.into_iter().partition(|point| history.entries.get(&point_key(point)).is_some_and(is_paid));
        Ok(paid.into_iter().chain(extra.map(|entry| entry.point.clone())).chain(new).collect())
    }

    /// The plans at the points that sampling left unsolved.
    pub(crate) fn leftovers(self, log: &Log) -> Vec<OldPlan<P>> {
        let plan_of =
            |entry: &Entry<P>| Some(OldPlan { plan: entry.answer.clone().ok()??, homes: vec![entry.point.clone()] });
        self.unused.into_iter().filter(|entry| log.outcome_at(&entry.point).is_none()).filter_map(plan_of).collect()
    }
}

fn keys(points: &[Point]) -> HashSet<PointKey> {
    points.iter().map(|point| point_key(point)).collect()
}
