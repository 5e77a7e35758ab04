//! A process group that cannot outlive this process.
//!
//! A terminal's Ctrl-C does not reach a group of our own making, a library must not take over its host's signal
//! handlers, and no handler sees `SIGKILL`. So each group is led by a guard that reads a pipe from this process. The
//! pipe closes however this process ends, and the guard then ends the group. Until it is reaped, the guard also keeps
//! the group's id from being given to anyone else.

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::{
    io,
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, Stdio},
};

pub(super) const SHELL: &str = "/bin/sh";

/// `SIGTERM` comes first, so that a launcher can cancel its job. `$1` is the call's directory.
const GUARD: &str =
    r#"trap '' HUP INT TERM; read -r _; kill -s TERM 0; kill -s CONT 0; sleep 1; rm -rf -- "$1"; kill -s KILL 0"#;

pub(super) struct Group {
    guard: Child,
}

impl Group {
    /// An empty group. If this process dies, `directory` is removed with it.
    pub(super) fn new(directory: &Path) -> io::Result<Self> {
        let mut guard = Command::new(SHELL);
        guard.args(["-c", GUARD, "planlib-guard"]).arg(directory).process_group(0);
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(|guard| Self { guard })
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.id().as_raw_pid()).spawn()
    }

    pub(super) fn signal(&self, signal: Signal) {
        // It fails only if no member is left to signal.
        _ = kill_process_group(self.id(), signal);
        if signal == Signal::STOP {
            _ = kill_process(self.id(), Signal::CONT);
        }
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.guard)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        _ = self.guard.wait();
    }
}
