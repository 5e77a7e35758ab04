use std::io;

use crate::limits::MAX_JOURNAL_RECORD_BYTES;

/// Why a [journal](crate::Builder::journal) cannot be used. A journal that is refused is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The file cannot be opened, read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Another build holds the file's lock.
    #[error("it is in use by another build")]
    InUse,
    /// The file is something else.
    #[error("the file is not a journal; give another path")]
    NotAJournal,
    /// The file has a format version that this release does not read.
    #[error("it has format version {0}, and this release reads up to version {VERSION}", VERSION = super::format::VERSION)]
    OtherVersion(u32),
    /// The header is damaged, or what follows passes its checksums and is still no series of records.
    #[error("it is corrupt at byte {0}; give another path")]
    Corrupt(usize),
    /// The journal's calls were made in another world.
    #[error("it belongs to another world; give another path, and reuse old plans with warm_start")]
    OtherWorld,
    /// No build returns this: a journal serves every space of its world.
    #[deprecated = "a journal of another space is no longer refused"]
    #[error("it belongs to another space")]
    OtherSpace,
    /// The journal's plans are not of the domain's plan type.
    #[error("it holds another plan type; give another path")]
    OtherPlanType,
    /// A plan takes more than [`MAX_JOURNAL_RECORD_BYTES`]. The journal keeps what came before it.
    #[error("a plan needs a record of {0} bytes, and the limit is {MAX_JOURNAL_RECORD_BYTES}")]
    RecordTooLarge(usize),
}
