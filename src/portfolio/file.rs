//! The file that holds a model or a portfolio. docs/format.md describes it.
//!
//! It keeps the runs, not the trees. Loading trains again, so nothing that it builds has to be trusted. Training
//! must therefore round alike on every platform: it sums in a fixed order, and takes logarithms from `libm`.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

use super::{Model, Runs, Strategy};
use crate::{
    runtime::encoding::{decode, encode},
    runtime::frame::{Frame, FrameError},
};

/// The version of the portfolio file that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

const FRAME: Frame = Frame { magic: *b"\x89PLANPFO", version: FORMAT_VERSION };

/// Why a model or a portfolio could not be saved or loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum FileError {
    #[error("not a portfolio: the bytes do not start with its magic number")]
    NotAPortfolio,
    #[error("the portfolio has a newer format, {found}, and this program reads up to {supported}; upgrade planlib")]
    NewerFormat { found: u32, supported: u32 },
    #[error("the portfolio is cut short: it needs {expected} bytes and has {found}; copy it again")]
    CutShort { expected: usize, found: usize },
    #[error("the portfolio is corrupt: {0}; copy or record it again")]
    Corrupt(String),
    #[error("the file is for other solvers: expected {expected:?}, found {found:?}; add the same ones in its order")]
    OtherSolvers { expected: Vec<String>, found: Vec<String> },
    #[error("the runs have another cutoff: expected {expected} s, found {found} s; use theirs, or record again")]
    OtherCutoff { expected: f64, found: f64 },
    #[error("the file holds runs but no model; load it into a portfolio and train that")]
    Untrained,
    #[error("the runs are too many to load again: {0}; keep fewer instances or features")]
    TooLarge(String),
    #[error("the runs cannot be kept in {}: {cause}", path.display())]
    Io { path: PathBuf, cause: String },
    #[error("a portfolio is already recording to {}; wait for it, or name another file", .0.display())]
    InUse(PathBuf),
    #[error("the portfolio's runs and the file's would replace each other; use a new portfolio for this file")]
    WouldLoseRuns,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    /// Empty for a model alone.
    pub(super) solvers: Vec<String>,
    pub(super) runs: Runs,
    training: Option<Training>,
}

#[derive(Serialize, Deserialize)]
struct Training {
    strategy: Strategy,
    seed: u64,
    /// The model learned from this many of the runs. The rest were recorded later.
    instances: usize,
}

fn corrupt(cause: impl ToString) -> FileError {
    FileError::Corrupt(cause.to_string())
}

impl Contents {
    /// The model's runs must be the first of `runs`.
    pub(super) fn new(solvers: Vec<String>, runs: Runs, model: Option<&Model>) -> Self {
        let training =
            model.map(|it| Training { strategy: it.strategy(), seed: it.seed(), instances: it.runs().records().len() });
        Self { solvers, runs, training }
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        // Decoding has limits, and a file past them would be lost work.
        let body = encode(self).and_then(|body| decode::<Self>(&body).map(|_| body));
        let body = body.map_err(|error| FileError::TooLarge(error.to_string()))?;
        Ok(FRAME.wrap(&body))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let (_, body) = FRAME.open(bytes).map_err(|error| match error {
            FrameError::OtherMagic => FileError::NotAPortfolio,
            FrameError::NewerFormat { found } => FileError::NewerFormat { found, supported: FORMAT_VERSION },
            FrameError::CutShort { expected, found } => FileError::CutShort { expected, found },
            FrameError::Corrupt(cause) => FileError::Corrupt(cause.into()),
        })?;
        decode(body).map_err(corrupt)
    }

    pub(super) fn model(&self) -> Result<Option<Model>, FileError> {
        let train = |it: &Training| Model::train_with(&self.runs.subset(|n| n < it.instances), it.strategy, it.seed);
        self.training.as_ref().map(train).transpose().map_err(corrupt)
    }
}

impl Model {
    /// The model as a file's contents: its runs, strategy and seed.
    ///
    /// # Errors
    /// [`FileError::TooLarge`] if the runs would be past the [limit](crate::limits::MAX_DECODED_BYTES) of a load.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        Contents::new(Vec::new(), self.runs().clone(), Some(self)).to_bytes()
    }

    /// Loads a model, or the model of a saved portfolio. It takes as long as training did.
    ///
    /// # Errors
    /// If the file is damaged, is of a newer format, or was saved untrained.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        Contents::from_bytes(bytes)?.model()?.ok_or(FileError::Untrained)
    }
}
