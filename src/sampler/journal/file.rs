//! The locked file under a journal.

use std::{
    fs::{File, TryLockError},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
    sync::{Mutex, PoisonError},
    thread::sleep,
    time::Duration,
};

use super::{JournalError, format};

/// A killed build's lock lasts a moment longer if it was just starting a program, so a lock is tried for 0.25 s.
const LOCK_TRIES: usize = 25;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

pub(super) struct JournalFile {
    file: File,
    /// Where the next record goes.
    end: Mutex<u64>,
}

impl JournalFile {
    /// Opens or creates the file, locks it, and reads it if its header is of the same world as `header`. It writes nothing.
    pub(super) fn open(path: &Path, header: &[u8]) -> Result<(Self, Vec<u8>), JournalError> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(JournalError::NotAJournal);
        }
        lock(&file)?;
        let (this, mut bytes) = (Self { file, end: Mutex::new(0) }, Vec::new());
        (&this.file).take(header.len() as u64).read_to_end(&mut bytes)?;
        format::check_header(&bytes, header)?;
        (&this.file).read_to_end(&mut bytes)?;
        Ok((this, bytes))
    }

    /// Makes the file a journal without records.
    pub(super) fn begin(&self, path: &Path, header: &[u8]) -> io::Result<()> {
        self.append(header)?;
        // A new file's name is durable only once its directory is. Not every system can sync one.
        if let Some(directory) = std::path::absolute(path)?.parent() {
            _ = File::open(directory).and_then(|directory| directory.sync_all());
        }
        Ok(())
    }

    /// Drops what follows the last whole record, and goes on from there, under a new header if one is given.
    pub(super) fn resume_at(&mut self, end: u64, header: Option<Vec<u8>>) -> io::Result<()> {
        header.map_or(Ok(()), |header| self.append(&header))?;
        self.end = Mutex::new(end);
        if self.file.metadata()?.len() > end {
            self.file.set_len(end)?;
        }
        // The last build may have died between writing a record and syncing it.
        self.file.sync_data()
    }

    /// Returns once the bytes are on disk. After a failed write, the next one takes its place.
    pub(super) fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let (mut end, mut file) = (self.end.lock().unwrap_or_else(PoisonError::into_inner), &self.file);
        file.seek(SeekFrom::Start(*end))?;
        file.write_all(bytes)?;
        *end += bytes.len() as u64;
        // Threads that finish together can share one flush.
        drop(end);
        file.sync_data()
    }
}

impl Drop for JournalFile {
    fn drop(&mut self) {
        // Closing alone leaves the lock with any child that another thread has forked.
        _ = self.file.unlock();
    }
}

fn lock(file: &File) -> Result<(), JournalError> {
    for _ in 0..LOCK_TRIES {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::WouldBlock) => sleep(LOCK_PAUSE),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    Err(JournalError::InUse)
}
