//! The command line of a call, and how a launched job reports back.
//!
//! `srun` exits with 0 when a node dies, so a job frames its own output: one line as it starts, and one that says how
//! it ended. Output that has the last line is whole. The job keeps its own time limit too, since from here a dead node
//! looks like a slow program.

use std::{
    ffi::{OsStr, OsString},
    io,
    path::{self, Path, PathBuf},
    process::Command,
    time::Duration,
};

use super::{Settings, group::SHELL};

/// The program and its arguments are `"$@"`, which the shell hands on without reading them.
const FRAME: &str = include_str!("frame.sh");
const STARTED: &[u8] = b"planlib-job-started\n";
const ENDED: &[u8] = b"\nplanlib-job-ended ";

/// The shell's codes for a program that cannot be run, or is not there.
pub(super) const NOT_RUN: [i32; 2] = [126, 127];
/// How long a job's last line may take to arrive, once its time limit and grace are over.
pub(super) const REPORTING_TIME: Duration = Duration::from_secs(5);

/// What a job's last line says.
pub(super) enum JobEnd {
    Exited(i32),
    TimedOut,
    NoDirectory,
}

pub(super) fn command(settings: &Settings, directory: &Path, own_args: &[OsString]) -> io::Result<Command> {
    let program = located(&settings.program)?;
    let mut command = match settings.launcher.split_first() {
        None => Command::new(program),
        Some((launcher, options)) => {
            let mut command = Command::new(located(launcher)?);
            let seconds = |time: Duration| format!("{:.3}", time.as_secs_f64());
            let limit = if settings.time_limit == Duration::MAX { String::new() } else { seconds(settings.time_limit) };
            command.args(options).args([SHELL, "-c", FRAME, "planlib-job"]).arg(path::absolute(directory)?);
            command.args([limit, seconds(settings.grace)]).arg(program);
            command
        }
    };
    command.args(&settings.args).args(own_args).envs(settings.env.iter().cloned()).current_dir(directory);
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

/// Cuts a launcher's output down to the job's own. Returns how the job ended, or `None` if the job was lost.
pub(super) fn unframe(stdout: &mut Vec<u8>) -> Option<JobEnd> {
    stdout.drain(..job_start(stdout).unwrap_or(stdout.len()));
    let end = stdout.windows(ENDED.len()).rposition(|window| window == ENDED)?;
    let last_line = stdout.split_off(end);
    match String::from_utf8_lossy(&last_line[ENDED.len()..]).split_once('\n')?.0 {
        "timed-out" => Some(JobEnd::TimedOut),
        "no-directory" => Some(JobEnd::NoDirectory),
        code => code.parse().ok().map(JobEnd::Exited),
    }
}
