//! Tells the faults of this machine that may pass from those that stay.

use rustix::io::Errno;
use std::{
    fmt::Display,
    io::{Error, ErrorKind::*},
};

use crate::SolverError;

/// A missing file stays missing, but a lack of space, memory, descriptors or processes may pass.
pub(super) fn may_pass(error: &Error) -> bool {
    let by_number = matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE | Errno::IO));
    let is_shortage = matches!(error.kind(), StorageFull | QuotaExceeded | OutOfMemory | WouldBlock);
    by_number || is_shortage || matches!(error.kind(), Interrupted | ExecutableFileBusy | StaleNetworkFileHandle)
}

/// Why a directory could not be made, or a process started.
pub(super) fn start_failure(what: impl Display, error: &Error) -> SolverError {
    let failure = match error.kind() {
        NotFound | PermissionDenied | NotADirectory | ReadOnlyFilesystem => SolverError::CannotStart,
        _ if Errno::from_io_error(error) == Some(Errno::NOEXEC) => SolverError::CannotStart,
        // These come of one instance's arguments.
        InvalidInput | ArgumentListTooLong => SolverError::Failed,
        _ => SolverError::Unavailable,
    };
    failure(format!("{what}: {error}"))
}

/// The closure that writes the input may also refuse an instance, and would do so again.
pub(super) fn input_failure(error: Error) -> SolverError {
    let failure = if may_pass(&error) { SolverError::Unavailable } else { SolverError::Failed };
    failure(format!("its input cannot be written: {error}"))
}

pub(super) fn watch_failure(error: Error) -> SolverError {
    SolverError::Unavailable(format!("its process cannot be watched: {error}"))
}
