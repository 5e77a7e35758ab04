//! What goes into a program and what comes out.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::Path,
    sync::OnceLock,
};
use tempfile::TempDir;

use super::{Exit, faults::may_pass};
use crate::Call;

/// The input of one call of a [`CommandSolver`](crate::CommandSolver).
#[derive(Debug)]
pub struct CommandInput<'a> {
    pub(super) directory: &'a Path,
    pub(super) call: &'a Call,
    pub(super) args: Vec<OsString>,
    pub(super) stdin: Option<File>,
}

impl CommandInput<'_> {
    /// Writes a file into the call's directory.
    ///
    /// # Errors
    /// If the file cannot be written. Return that error: after one that may pass, such as a full disk, the call is
    /// tried again.
    pub fn file(&mut self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
        fs::write(self.directory.join(name), contents)
    }

    /// Sets the program's standard input, which is otherwise empty.
    ///
    /// # Errors
    /// As for [`file`](Self::file).
    pub fn stdin(&mut self, contents: impl AsRef<[u8]>) -> io::Result<()> {
        // Unlike a pipe, a file cannot block on a program that does not read.
        let file = self.stdin.insert(tempfile::tempfile_in(self.directory)?);
        file.write_all(contents.as_ref())?;
        file.rewind()
    }

    /// Adds an argument after those that every call has.
    pub fn arg(&mut self, arg: impl Into<OsString>) -> &mut Self {
        self.args.push(arg.into());
        self
    }

    /// The call's directory, in which the program starts.
    pub fn directory(&self) -> &Path {
        self.directory
    }

    /// The call, for its seed and deadline.
    pub fn call(&self) -> &Call {
        self.call
    }
}

/// What one call of a [`CommandSolver`](crate::CommandSolver) left behind.
#[derive(Debug)]
pub struct CommandOutput {
    pub(super) directory: TempDir,
    pub(super) exit: Exit,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: String,
    pub(super) max_bytes: usize,
    /// A fault of this machine that kept a file from being read.
    pub(super) mishap: OnceLock<String>,
}

impl CommandOutput {
    /// How the program ended. Unless it [finished](Exit::Finished), its output may break off anywhere.
    pub fn exit(&self) -> Exit {
        self.exit
    }

    /// Standard output as text, with U+FFFD for what is not UTF-8.
    pub fn stdout(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    /// Standard output as it came.
    pub fn stdout_bytes(&self) -> &[u8] {
        &self.stdout
    }

    /// The last 2 KiB of standard error.
    pub fn stderr(&self) -> &str {
        &self.stderr
    }

    /// The text of a file in the call's directory, or `None` if there is no such file.
    ///
    /// # Errors
    /// If it cannot be read, is not UTF-8, or is longer than [`max_output`](crate::CommandSolver::max_output).
    pub fn file(&self, name: impl AsRef<Path>) -> io::Result<Option<String>> {
        self.read(name.as_ref()).inspect_err(|error| {
            if may_pass(error) {
                self.mishap.get_or_init(|| format!("{} cannot be read: {error}", name.as_ref().display()));
            }
        })
    }

    fn read(&self, name: &Path) -> io::Result<Option<String>> {
        let file = match File::open(self.directory().join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        if file.metadata()?.len() > self.max_bytes as u64 {
            let cause = format!("{} is longer than max_output, {} bytes", name.display(), self.max_bytes);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        io::read_to_string(file.take(self.max_bytes as u64)).map(Some)
    }

    /// The call's directory. It is removed once the plan has been read.
    pub fn directory(&self) -> &Path {
        self.directory.path()
    }
}
