//! Reading blobs, and writing files so that a reader sees the old one or the new one, whole.

use anyhow::{Context, Result, ensure};
use planlib::{LoadError, PlanMap};
use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{self, Path, PathBuf},
};
use tempfile::NamedTempFile;

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn load<T>(path: &Path, from_bytes: impl FnOnce(&[u8]) -> Result<T, LoadError>) -> Result<T> {
    let mut file = BufReader::new(open(path)?);
    let read_and_load = move || -> Result<T> {
        // The wrong file may be huge, so look at its start first.
        if let Err(error @ LoadError::NotALibrary) = PlanMap::from_bytes(file.fill_buf()?) {
            return Err(error.into());
        }
        let mut bytes = Vec::new();
        file.take(u32::MAX.into()).read_to_end(&mut bytes)?;
        Ok(from_bytes(&bytes)?)
    };
    read_and_load().with_context(|| format!("cannot load {}", path.display()))
}

/// Refuses, before any work is done, an output that cannot be written or that is one of the inputs.
pub fn check_output<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let check = || {
        let target = resolved(output)?;
        let is_input = inputs.into_iter().any(|input| resolved(input).is_ok_and(|input| input == target));
        ensure!(!is_input, "it is also an input; name another output");
        ensure!(!target.is_dir() && !output.to_string_lossy().ends_with(path::is_separator), "it names a directory");
        if !is_stream(output) {
            draft_beside(&target)?;
        }
        Ok(())
    };
    check().with_context(|| format!("cannot write {}", output.display()))
}

pub fn replace(output: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        if is_stream(output) {
            return fs::write(output, bytes);
        }
        let target = resolved(output)?;
        let mut draft = draft_beside(&target)?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", output.display()))
}

/// A device or a pipe is written to, never replaced.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// The path with its links followed. The file need not exist yet, but its directory must.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| match (path::absolute(path)?.parent(), path.file_name()) {
        (Some(directory), Some(name)) => Ok(directory.canonicalize()?.join(name)),
        _ => Err(error),
    })
}

fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    // Made by `File`, it gets the permissions of any new file and not a temporary one's.
    tempfile::Builder::new()
        .prefix(".planlib")
        .make_in(target.parent().unwrap_or(target), |path| File::create_new(path))
}
