//! What a journal's records mean to the build that reads them.

use serde::{Serialize, de::DeserializeOwned};
use std::{collections::HashMap, mem};

use super::{
    JournalError,
    format::{self, EncodedPlan, Record, Solved},
};
use crate::{
    AxisKind, Point, Space, WorldId,
    runtime::encoding::{content_digest, decode, shape_digest},
    sampler::{
        OldPlan,
        calls::Answer,
        random::{PointKey, point_key, seed_at},
    },
};

/// The build that reads and writes a journal.
pub(crate) struct Author {
    world: WorldId,
    space: Space,
    seed: u64,
    pub(super) solver: Option<String>,
    /// A digest of what a point means: the axes' names and labels, without their ranges, cells and margins.
    pub(super) axes: u128,
}

impl Author {
    pub(crate) fn new(world: WorldId, space: &Space, solver: Option<String>, seed: u64) -> Self {
        let meaning = space.axes().iter().map(|axis| match axis.kind() {
            AxisKind::Choice { labels } => (axis.name(), &labels[..]),
            _ => (axis.name(), &[][..]),
        });
        let axes = content_digest(&meaning.collect::<Vec<_>>()).unwrap_or_default();
        Self { world, space: space.clone(), seed, solver, axes }
    }

    pub(super) fn header(&self) -> Vec<u8> {
        format::header(self.world.digest(), content_digest(&self.space).unwrap_or_default())
    }
}

/// A record's place is the number of records before it.
pub(super) struct History<P> {
    /// This solver's answers within this space.
    pub(super) entries: HashMap<PointKey, Entry<P>>,
    /// Plans that stand for no call of this build: another solver's, or from a point that it cannot ask about.
    pub(super) loose_plans: Vec<OldPlan<P>>,
    /// For each series of requests at which a build turned to the earlier records, the place of the latest such turn.
    pub(super) turns: HashMap<u64, usize>,
    pub(super) records: usize,
    /// About the most records that damage has taken from between the others.
    pub(super) lost_records: usize,
    /// The failures before this place no longer count.
    forgotten: usize,
}

pub(super) struct Entry<P> {
    pub(super) point: Point,
    pub(super) answer: Answer<P>,
    /// Where the point was first paid for.
    pub(super) first_place: usize,
    place: usize,
    has_other_seed: bool,
}

impl<P: Serialize + DeserializeOwned> History<P> {
    pub(super) fn new() -> Self {
        let (entries, turns) = (HashMap::new(), HashMap::new());
        Self { entries, loose_plans: Vec::new(), turns, records: 0, lost_records: 0, forgotten: 0 }
    }

    /// A call of format 1 was made in the space that the header names.
    pub(super) fn add(
        &mut self,
        record: Record,
        reader: &Author,
        began_in_its_space: bool,
    ) -> Result<(), JournalError> {
        match record {
            Record::UnsignedCall(call) => self.add_call(call, reader, true, began_in_its_space)?,
            Record::Call { solver, axes, call } => {
                self.add_call(call, reader, solver.is_none() || solver == reader.solver, axes == reader.axes)?;
            }
            Record::ForgetFailures => self.forgotten = self.records,
            Record::Turn { requests } => _ = self.turns.insert(requests, self.records),
        }
        self.records += 1;
        Ok(())
    }

    /// Whether the entry, if it is a failure, no longer counts.
    pub(super) fn forgets(&self, entry: &Entry<P>) -> bool {
        entry.place < self.forgotten
    }

    pub(super) fn is_void(&self, entry: &Entry<P>) -> bool {
        entry.answer.is_err() && self.forgets(entry)
    }

    fn add_call(
        &mut self,
        call: Solved,
        reader: &Author,
        same_solver: bool,
        same_axes: bool,
    ) -> Result<(), JournalError> {
        let answer = match call.answer {
            Ok(plan) => Ok(plan.as_ref().map(decoded).transpose()?),
            Err(failure) => Err(failure),
        };
        let point = Point::from_vec(call.point);
        let has_other_seed = call.seed.is_some_and(|seed| seed != seed_at(reader.seed, &point));
        // A plan is a plan whatever its seed, but another seed may succeed where this one did not.
        let stands = same_solver && (!has_other_seed || matches!(answer, Ok(Some(_))));
        let (key, place) = (point_key(&point), self.records);
        let mut entry = Entry { point, answer, first_place: place, place, has_other_seed };
        if !(stands && same_axes && reader.space.contains(&entry.point)) {
            self.loosen(entry);
            return Ok(());
        }
        if let Some(mut other) = self.entries.remove(&key).filter(|earlier| !self.is_void(earlier)) {
            entry.first_place = other.first_place;
            if entry.has_other_seed && !other.has_other_seed {
                mem::swap(&mut entry, &mut other);
            }
            // The plan of another seed is worth having beside this one's, unless a retry has replaced it.
            if other.has_other_seed && call.seed.is_some() {
                self.loosen(other);
            }
        }
        self.entries.insert(key, entry);
        Ok(())
    }

    fn loosen(&mut self, Entry { point, answer, .. }: Entry<P>) {
        self.loose_plans.extend(answer.ok().flatten().map(|plan| OldPlan { plan, homes: vec![point] }));
    }
}

fn decoded<P: Serialize + DeserializeOwned>(EncodedPlan { shape, bytes }: &EncodedPlan) -> Result<P, JournalError> {
    decode(bytes).ok().filter(|plan| shape_digest(plan) == Ok(*shape)).ok_or(JournalError::OtherPlanType)
}
