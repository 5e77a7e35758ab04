use alloc::{string::String, vec::Vec};

use crate::runtime::{WorldId, encoding::message, space::Quoted};

/// Why a blob was refused.
///
/// ```
/// use planlib::{LoadError, PlanMap};
///
/// assert_eq!(PlanMap::from_bytes(b"x,y\n31,58\n").err(), Some(LoadError::NotALibrary));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not start as a library does.
    #[error("not a plan library: the bytes do not start with its magic number")]
    NotALibrary,
    /// A later release wrote the blob.
    #[error("the library has a newer format, {found}, and this program reads up to {supported}; upgrade planlib")]
    NewerFormat {
        /// The blob's format version.
        found: u32,
        /// The newest version that this release reads.
        supported: u32,
    },
    /// The end of the blob is missing.
    #[error("the library is cut short: it needs {expected} bytes and has {found}; copy it again")]
    CutShort {
        /// The length that the header states, or the header's own length.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// The checksum fails, or the contents contradict each other or a limit.
    #[error("the library is corrupt: {0}; copy or build it again")]
    Corrupt(String),
    /// The library's plans rely on another world.
    #[error("the library is for another world: expected {expected}, found {found}; rebuild it for this world")]
    OtherWorld {
        /// The world that the caller gave.
        expected: alloc::boxed::Box<WorldId>,
        /// The world that the library was built for.
        found: alloc::boxed::Box<WorldId>,
    },
    /// The library's axes have other names, or another order.
    #[error(
        "the library has other axes: expected {}, found {}; pass features in its order, or rebuild it",
        Quoted(&expected[..]), Quoted(&found[..])
    )]
    OtherAxes {
        /// The names that the caller gave.
        expected: Vec<String>,
        /// The library's names.
        found: Vec<String>,
    },
    /// An axis of the library has another kind, range, number of cells, margin or list of labels.
    #[error("the library is for another space: its axis {} {difference}; rebuild it for this space", Quoted(axis))]
    OtherSpace {
        /// The name of the first axis that differs.
        axis: String,
        /// How it differs from the caller's.
        difference: String,
    },
    /// The plans were not written from the type that they are being read as.
    #[error("the library holds another plan type: {0}; load it as the type that it was built with, or rebuild it")]
    OtherPlanType(String),
    /// The heap cannot hold a section of the blob, the index or the list of plans.
    #[error("the library needs a block of {0} bytes, and the heap has none")]
    OutOfMemory(usize),
}

impl LoadError {
    pub(super) fn corrupt(cause: impl core::fmt::Display) -> Self {
        Self::Corrupt(message(cause))
    }
}

/// Why a library could not be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// A plan failed to serialise.
    #[error("a plan cannot be serialised: {0}")]
    Unserializable(String),
    /// The blob or image would be past the limit that loading enforces.
    #[error("a section of the library takes {0} bytes, past the limit of {max}; keep fewer regions or plans", max = crate::runtime::limits::MAX_DECODED_BYTES)]
    TooLarge(usize),
}

impl From<crate::runtime::encoding::EncodingError> for SaveError {
    fn from(error: crate::runtime::encoding::EncodingError) -> Self {
        Self::Unserializable(message(error))
    }
}

/// Why a blob could not be exported as an image.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The blob does not load.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The image would be past a limit.
    #[error(transparent)]
    Save(#[from] SaveError),
    /// The blob is of format 1, which does not say where each plan ends.
    #[error("a blob of format 1 does not say where each plan ends; load it as its plan type, and export or save that")]
    NeedsPlanType,
    /// A header for C cannot spell an axis's name.
    #[error("an axis's name holds a NUL, which a C string cannot")]
    NulInName,
}
