//! Solver results on disk, so that no build repeats a call.

mod error;
mod file;
mod format;

use serde::{Serialize, de::DeserializeOwned};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub use error::JournalError;
use file::JournalFile;
use format::{EncodedPlan, HEADER_BYTES, Record};

use super::{
    BuildError,
    calls::Answer,
    random::{PointKey, point_key},
};
use crate::{
    SolverError, Space, WorldId,
    runtime::encoding::{EncodingError, content_digest, decode, encode, shape_digest},
    sampler::interner::Stored,
};

/// The most of a failure's message that is kept.
const MAX_MESSAGE_CHARS: usize = 1 << 14;

/// A point, and the seed if the answer may depend on it.
type Key = (PointKey, Option<u64>);

pub(crate) struct Journal<P> {
    path: PathBuf,
    file: JournalFile,
    /// What earlier builds recorded, each with the round in which they did.
    answers: HashMap<Key, (Answer<P>, usize)>,
    /// How often failures have been forgotten. Only those of this round count.
    round: usize,
    pub(crate) damaged_bytes: usize,
}

impl<P: Clone + Serialize + DeserializeOwned> Journal<P> {
    pub(crate) fn open(path: &Path, world: WorldId, space: &Space) -> Result<Self, BuildError> {
        let header = format::header(world.digest(), content_digest(space).unwrap_or_default());
        Self::read(path, &header).map_err(|cause| BuildError::Journal { path: path.into(), cause })
    }

    fn read(path: &Path, header: &[u8]) -> Result<Self, JournalError> {
        let (mut file, bytes) = JournalFile::open(path, header)?;
        let (mut answers, mut round) = (HashMap::new(), 0);
        let extent = format::scan(&bytes, |record| {
            match record {
                Record::Call { point, seed, answer } => {
                    let answer = match answer {
                        Ok(plan) => Ok(plan.as_ref().map(decoded).transpose()?),
                        Err(failure) => Err(failure),
                    };
                    answers.insert((point_key(&point), seed), (answer, round));
                }
                Record::ForgetFailures => round += 1,
            }
            Ok(())
        })?;
        if bytes.len() < HEADER_BYTES { file.begin(path, header) } else { file.resume_at(extent.end as u64) }?;
        Ok(Self { path: path.into(), file, answers, round, damaged_bytes: extent.damaged })
    }

    /// What the solver said at this point with this seed, or without looking at its seed.
    /// A plan that `check` turns into a failure is forgotten like any other.
    pub(super) fn recall(&self, point: &[f64], seed: u64, check: impl Fn(Answer<P>) -> Answer<P>) -> Option<Answer<P>> {
        [Some(seed), None].into_iter().find_map(|seed| {
            let (answer, round) = self.answers.get(&(point_key(point), seed))?;
            Some(check(answer.clone())).filter(|answer| answer.is_ok() || *round == self.round)
        })
    }

    /// Returns once the answer is on disk.
    pub(super) fn record(&self, point: &[f64], seed: Option<u64>, answer: &Answer<P>) -> Result<(), BuildError> {
        let answer = match answer {
            Ok(plan) => Ok((plan.as_ref().map(encoded).transpose())
                .map_err(|cause| BuildError::PlanDoesNotSurvive(cause.to_string()))?),
            Err(failure) => Err(clipped(failure)),
        };
        self.append(&Record::Call { point: point.into(), seed, answer })
    }

    /// Has this build and later ones call the solver again wherever it has failed so far.
    pub(crate) fn forget_failures(&mut self) -> Result<(), BuildError> {
        self.round += 1;
        self.append(&Record::ForgetFailures)
    }

    fn append(&self, record: &Record) -> Result<(), BuildError> {
        let written = format::framed(record).and_then(|bytes| Ok(self.file.append(&bytes)?));
        written.map_err(|cause| BuildError::Journal { path: self.path.clone(), cause })
    }
}

/// A solver's words can be of any length, and must not cost the build its journal.
fn clipped(failure: &SolverError) -> SolverError {
    let message = failure.to_string();
    let end = message.char_indices().nth(MAX_MESSAGE_CHARS);
    end.map_or_else(|| failure.clone(), |(end, _)| SolverError::failed(&message[..end]))
}

fn encoded<P: Serialize + DeserializeOwned>(plan: &P) -> Result<EncodedPlan, EncodingError> {
    // A plan that cannot be read back would have the whole journal refused.
    let Stored { plan, .. } = Stored::new(plan)?;
    Ok(EncodedPlan { shape: shape_digest(&plan)?, bytes: encode(&plan)? })
}

fn decoded<P: Serialize + DeserializeOwned>(EncodedPlan { shape, bytes }: &EncodedPlan) -> Result<P, JournalError> {
    decode(bytes).ok().filter(|plan| shape_digest(plan) == Ok(*shape)).ok_or(JournalError::OtherPlanType)
}
