//! Solver results on disk, so that no build repeats a call.
//!
//! A [`Journal`] answers calls from what earlier builds recorded, and records the rest. [`Reuse`] brings in the
//! records that a build would not ask for by itself.

mod error;
mod file;
mod format;
mod history;
mod reuse;

use serde::{Serialize, de::DeserializeOwned};
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

pub use error::JournalError;
use file::JournalFile;
use format::{EncodedPlan, HEADER_BYTES, Record, Solved};
pub(crate) use history::Author;
use history::History;
pub(crate) use reuse::Reuse;

use super::{BuildError, calls::Answer, random::point_key};
use crate::{
    SolverError,
    runtime::encoding::{EncodingError, encode, shape_digest},
    sampler::interner::Stored,
};

/// The most of a failure's message that is kept.
const MAX_MESSAGE_CHARS: usize = 1 << 14;

pub(crate) struct Journal<P> {
    author: Author,
    store: Store,
    history: History<P>,
    pub(crate) damaged_bytes: usize,
}

enum Store {
    File(PathBuf, JournalFile),
    /// A build that was given no journal keeps one here, to hand back if it fails.
    Memory {
        bytes: Mutex<Vec<u8>>,
        has_plans: AtomicBool,
    },
}

impl<P: Clone + Serialize + DeserializeOwned> Journal<P> {
    pub(crate) fn in_memory(author: Author) -> Self {
        let store = Store::Memory { bytes: Mutex::new(author.header()), has_plans: AtomicBool::new(false) };
        Self { author, store, history: History::new(), damaged_bytes: 0 }
    }

    pub(crate) fn open(path: &Path, author: Author) -> Result<Self, BuildError> {
        Self::read(path, author).map_err(|cause| BuildError::Journal { path: path.into(), cause })
    }

    fn read(path: &Path, author: Author) -> Result<Self, JournalError> {
        let header = author.header();
        let (mut file, bytes) = JournalFile::open(path, &header)?;
        let mut history = History::new();
        let began_in_this_space = format::space_of(&bytes) == format::space_of(&header);
        let extent = format::scan(&bytes, |record| history.add(record, &author, began_in_this_space))?;
        history.lost_records = extent.lost_records();
        match bytes.get(..HEADER_BYTES) {
            Some(found) => file.resume_at(extent.end as u64, format::upgraded(found)),
            None => file.begin(path, &header),
        }?;
        Ok(Self { author, store: Store::File(path.into(), file), history, damaged_bytes: extent.damaged })
    }

    /// What this solver said at the point, once `check` has seen it. With `retries`, only a plan counts.
    pub(super) fn recall(
        &self,
        point: &[f64],
        retries: bool,
        check: impl Fn(Answer<P>) -> Answer<P>,
    ) -> Option<Answer<P>> {
        let entry = self.history.entries.get(&point_key(point))?;
        Some(check(entry.answer.clone())).filter(|answer| match answer {
            Ok(Some(_)) => true,
            Ok(None) => !retries,
            Err(_) => !retries && !self.history.forgets(entry),
        })
    }

    /// Returns once the answer is on disk.
    pub(super) fn record(&self, point: &[f64], seed: Option<u64>, answer: &Answer<P>) -> Result<(), BuildError> {
        let recorded = self.try_record(point, seed, answer);
        let Store::Memory { has_plans, .. } = &self.store else { return recorded };
        // A journal that nobody asked for fails no build.
        has_plans.fetch_or(recorded.is_ok() && matches!(answer, Ok(Some(_))), Relaxed);
        Ok(())
    }

    fn try_record(&self, point: &[f64], seed: Option<u64>, answer: &Answer<P>) -> Result<(), BuildError> {
        let answer = match answer {
            Ok(plan) => Ok((plan.as_ref().map(encoded).transpose())
                .map_err(|cause| BuildError::PlanDoesNotSurvive(cause.to_string()))?),
            Err(failure) => Err(clipped(failure)),
        };
        let (solver, axes) = (self.author.solver.clone(), self.author.axes);
        self.append(&Record::Call { solver, axes, call: Solved { point: point.into(), seed, answer } })
    }

    /// The error of a failed build, with the file that holds its work if it was given none.
    pub(crate) fn hand_back(&self, error: BuildError) -> BuildError {
        use BuildError::{NoPlans, SolverKeepsFailing, SolverStoppedWorking};
        if matches!(error, NoPlans { .. } | SolverKeepsFailing { .. } | SolverStoppedWorking { .. }) {
            // The solver will be mended, and the next build must then call it.
            if let Err(unwritten) = self.append(&Record::ForgetFailures) {
                return unwritten;
            }
        }
        match &self.store {
            // Where no file can be written, the build's own error still matters most.
            Store::Memory { bytes, has_plans } if has_plans.load(Relaxed) => {
                let saved = save(&bytes.lock().unwrap_or_else(PoisonError::into_inner));
                saved.into_iter().fold(error, BuildError::with_journal)
            }
            _ => error,
        }
    }

    fn append(&self, record: &Record) -> Result<(), BuildError> {
        let framed = format::framed(record);
        match &self.store {
            Store::File(path, file) => (framed.and_then(|framed| Ok(file.append(&framed)?)))
                .map_err(|cause| BuildError::Journal { path: path.clone(), cause }),
            Store::Memory { bytes, .. } => {
                bytes.lock().unwrap_or_else(PoisonError::into_inner).extend(framed.unwrap_or_default());
                Ok(())
            }
        }
    }
}

fn save(journal: &[u8]) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new().prefix("planlib-").suffix(".journal").tempfile()?;
    file.write_all(journal)?;
    Ok(file.keep()?.1)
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
