//! The command line of a call, and how a launched job reports back.
//!
//! `srun` exits with 0 when a node dies, so a job frames its own output: one line as it starts, and one that says how
//! it ended. Output that has the last line is whole. The job keeps its own time limit too, since from here a dead node
//! looks like a slow program.
//!
//! The program's arguments and variables travel in a file. `srun` would take a lone `:` for its own, may be told to export
//! no variables, and shows its command line to every user of the cluster.

use std::{
    ffi::{OsStr, OsString},
    fs::File,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{self, Path, PathBuf},
    process::Command,
    time::Duration,
};

use super::{Settings, group::SHELL, line};

const FRAME: &str = include_str!("frame.sh");
/// The script that the frame runs, in the call's directory.
const SCRIPT: &str = ".planlib-job";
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
    let args = settings.args.iter().chain(own_args).map(OsString::as_os_str);
    let mut command = Command::new(settings.launcher.first().map_or(Ok(program.clone()), |it| located(it))?);
    if let [_, options @ ..] = &settings.launcher[..] {
        let script = path::absolute(directory)?.join(SCRIPT);
        let text = line::script(&settings.env, [program.as_os_str()].into_iter().chain(args))?;
        File::options().write(true).create_new(true).mode(0o600).open(&script)?.write_all(&text)?;
        let seconds = |time: Duration| format!("{:.3}", time.as_secs_f64());
        let limit = if settings.time_limit == Duration::MAX { String::new() } else { seconds(settings.time_limit) };
        command.args(options).args([SHELL, "-c", FRAME, "planlib-job"]).arg(script);
        command.args([limit, seconds(settings.grace)]);
    } else {
        command.args(args);
    }
    command.envs(settings.env.iter().cloned()).current_dir(directory);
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
