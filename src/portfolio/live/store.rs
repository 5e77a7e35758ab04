//! The file in which a portfolio keeps its runs while it records.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Read, Write},
    path::{self, Path, PathBuf},
};

use crate::{limits::MAX_DECODED_BYTES, portfolio::FileError};

/// No saved portfolio is longer, so the wrong file is not read to its end.
const LONGEST_FILE: u64 = 2 * MAX_DECODED_BYTES as u64;

pub(super) struct Store {
    path: PathBuf,
    /// A file beside it, since each write replaces the file itself.
    lock: File,
}

impl Store {
    /// Claims the path, and reads what is there: nothing, if the file is new.
    pub(super) fn open(given: &Path) -> Result<(Self, Vec<u8>), FileError> {
        let failed = |cause| io_error(given, cause);
        // Writing must replace a link's target, not the link.
        let path = fs::canonicalize(given).or_else(|_| path::absolute(given)).map_err(failed)?;
        if (path.exists() || path.is_symlink()) && !path.is_file() {
            return Err(failed(io::Error::other("it is not a regular file")));
        }
        let lock = File::options().append(true).create(true).open(beside(&path, ".lock")).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => FileError::InUse(given.into()),
            TryLockError::Error(cause) => failed(cause),
        })?;
        let (store, mut bytes) = (Self { path, lock }, Vec::new());
        match File::open(&store.path).and_then(|file| file.take(LONGEST_FILE).read_to_end(&mut bytes)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(failed(cause)),
            _ => Ok((store, bytes)),
        }
    }

    /// A kill at any moment leaves the old contents or the new.
    pub(super) fn replace(&self, bytes: &[u8]) -> Result<(), FileError> {
        let write = || {
            let draft = beside(&self.path, ".planlib-draft");
            let mut file = File::create(&draft)?;
            if let Ok(old) = fs::metadata(&self.path) {
                file.set_permissions(old.permissions())?;
            }
            file.write_all(bytes)?;
            file.sync_all()?;
            fs::rename(draft, &self.path)
        };
        write().map_err(|cause| io_error(&self.path, cause))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // A child that was just forked would else hold the lock on.
        _ = self.lock.unlock();
    }
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn io_error(path: &Path, cause: io::Error) -> FileError {
    FileError::Io { path: path.into(), cause: cause.to_string() }
}
