//! The command line of a call, and how a launched job reports back.
//!
//! `srun` exits with 0 when a node dies, so a job frames its own output: one line as it starts, and one with its exit
//! code as it ends. Output that has the last line is whole.

use std::{
    ffi::{OsStr, OsString},
    io,
    path::{self, Path, PathBuf},
    process::Command,
};

use super::{Settings, group::SHELL};

/// The program and its arguments are `"$@"`, which the shell hands on without reading them.
const FRAME: &str = r#"echo planlib-job-started; (exec "$@"); printf '\nplanlib-job-ended %d\n' "$?""#;
const STARTED: &[u8] = b"planlib-job-started\n";
const ENDED: &[u8] = b"\nplanlib-job-ended ";

/// The shell's codes for a program that cannot be run, or is not there.
pub(super) const NOT_RUN: [i32; 2] = [126, 127];
/// The shell's codes for a death by `SIGKILL` or `SIGTERM`, which is how a scheduler takes a job away.
const TAKEN_AWAY: [i32; 2] = [128 + 9, 128 + 15];

pub(super) fn command(settings: &Settings, own_args: &[OsString]) -> io::Result<Command> {
    let program = located(&settings.program)?;
    let mut command = match settings.launcher.split_first() {
        None => Command::new(program),
        Some((launcher, options)) => {
            let mut command = Command::new(located(launcher)?);
            command.args(options).args([SHELL, "-c", FRAME, "planlib-job"]).arg(program);
            command
        }
    };
    command.args(&settings.args).args(own_args).envs(settings.env.iter().cloned());
    Ok(command)
}

/// A program's name in a form that holds in another directory.
fn located(program: &OsStr) -> io::Result<PathBuf> {
    if Path::new(program).components().count() > 1 { path::absolute(program) } else { Ok(program.into()) }
}

/// Where the job's own output begins, once it has left the queue.
pub(super) fn job_start(stdout: &[u8]) -> Option<usize> {
    stdout.windows(STARTED.len()).position(|window| window == STARTED).map(|at| at + STARTED.len())
}

/// Cuts a launcher's output down to the job's own. Returns the job's exit code, or `None` if the job was lost.
pub(super) fn unframe(stdout: &mut Vec<u8>) -> Option<i32> {
    stdout.drain(..job_start(stdout).unwrap_or(stdout.len()));
    let end = stdout.windows(ENDED.len()).rposition(|window| window == ENDED)?;
    let last_line = stdout.split_off(end);
    let code = String::from_utf8_lossy(&last_line[ENDED.len()..]).split_once('\n')?.0.parse().ok()?;
    (!TAKEN_AWAY.contains(&code)).then_some(code)
}
