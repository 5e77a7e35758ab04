//! A running program and what it has printed.

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::{Errno, ioctl_fionbio},
    process::Signal,
};
use std::{
    io::{self, PipeReader, Read},
    os::fd::OwnedFd,
    process::{Child, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

use super::group::Group;

const STDERR_BYTES: usize = 2 << 10;
/// The most that is read from a pipe before the clock is looked at again. No pipe holds more.
const PIPE_BYTES: u64 = 1 << 20;
/// An exit follows closely on the last output, so pauses start short and then grow.
const PAUSES: [Duration; 2] = [Duration::from_micros(50), Duration::from_millis(10)];

pub(super) struct Process {
    pub(super) group: Group,
    child: Child,
    /// Standard output and standard error, while they are open.
    pipes: [Option<PipeReader>; 2],
    pub(super) stdout: Vec<u8>,
    stderr: Vec<u8>,
    max_stdout: usize,
    pause: Duration,
}

impl Process {
    pub(super) fn spawn(group: Group, command: &mut Command, max_stdout: usize) -> io::Result<Self> {
        let mut child = group.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        let pipes = pipes.map(|pipe| pipe.map(PipeReader::from));
        let process = Self { group, child, pipes, stdout: vec![], stderr: vec![], max_stdout, pause: PAUSES[1] };
        process.pipes.iter().flatten().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        Ok(process)
    }

    /// Waits a moment, `at_most` or less, for output or the program's exit.
    pub(super) fn attend(&mut self, at_most: Duration) -> io::Result<Option<ExitStatus>> {
        let mut open: Vec<_> = self.pipes.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        let pause = Timespec::try_from(self.pause.min(at_most)).map_err(io::Error::other)?;
        self.pause = match poll(&mut open, Some(&pause)) {
            Ok(0) | Err(Errno::INTR) => (self.pause * 2).min(PAUSES[1]),
            Ok(_) => PAUSES[0],
            Err(error) => return Err(error.into()),
        };
        // In this order, all that an exited program wrote has been read, even if a child of it holds the pipes open.
        let status = self.child.try_wait()?;
        self.read_pipes()?;
        Ok(status)
    }

    /// Asks the group to end, and waits up to `grace` for the program and for all that share its output.
    pub(super) fn terminate(&mut self, grace: Duration) -> io::Result<()> {
        self.group.signal(Signal::TERM);
        self.group.signal(Signal::CONT);
        let asked = Instant::now();
        while let Some(left) = grace.checked_sub(asked.elapsed()) {
            if self.attend(left)?.is_some() && self.pipes.iter().all(Option::is_none) {
                break;
            }
        }
        self.read_pipes()
    }

    pub(super) fn has_overflowed(&self) -> bool {
        self.stdout.len() > self.max_stdout
    }

    pub(super) fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.stderr).trim().into()
    }

    fn read_pipes(&mut self) -> io::Result<()> {
        for (slot, bytes) in self.pipes.iter_mut().zip([&mut self.stdout, &mut self.stderr]) {
            match slot.as_ref().map(|pipe| pipe.take(PIPE_BYTES).read_to_end(bytes)) {
                Some(Ok(count)) if (count as u64) < PIPE_BYTES => *slot = None,
                Some(Err(error)) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
        }
        self.stdout.truncate(self.max_stdout.saturating_add(1));
        self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_BYTES));
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The program may have left the group, and waiting for it must not hang.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
