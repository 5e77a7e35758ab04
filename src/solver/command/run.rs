//! One call of a command, from its input to its verdict.

use rustix::process::Signal;
use std::{
    io::{self, ErrorKind},
    mem,
    process::{ExitStatus, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

use super::{CommandInput, CommandOutput, CommandSolver, Exit, group::Group, launch, process::Process};
use crate::{Call, Run, SolverError, Step, solver::error::quoted};

pub(super) struct CommandRun<'a, I, P> {
    solver: &'a CommandSolver<'a, I, P>,
    instance: &'a I,
    call: Call,
    attempt: Option<Attempt>,
    attempts: u32,
    running_time: Duration,
}

/// The process comes first, so that it has ended before its directory is removed.
struct Attempt {
    process: Process,
    directory: TempDir,
}

/// What an attempt's program came to.
enum End {
    Exited(ExitStatus),
    Stopped,
}

impl<'a, I, P> CommandRun<'a, I, P> {
    pub(super) fn new(solver: &'a CommandSolver<'a, I, P>, instance: &'a I, call: &Call) -> Self {
        Self { solver, instance, call: call.clone(), attempt: None, attempts: 0, running_time: Duration::ZERO }
    }

    /// Lets the program run until the call is done or the turn is over. It is left running in the latter case.
    pub(super) fn work(&mut self, turn: &Call) -> Step<P> {
        loop {
            match self.work_on_attempt(turn) {
                Ok(Step::Done(Err(SolverError::Lost { .. }))) if self.attempts <= self.solver.settings.retries => {}
                step => return step.unwrap_or_else(|error| Step::Done(Err(error))),
            }
        }
    }

    /// Ends the program, and takes its best plan so far.
    pub(super) fn end(&mut self) -> Result<Option<P>, SolverError> {
        let attempt = self.attempt.take().ok_or_else(SolverError::timed_out)?;
        self.conclude(attempt, End::Stopped)
    }

    fn work_on_attempt(&mut self, turn: &Call) -> Result<Step<P>, SolverError> {
        if turn.cancelled() {
            return Ok(Step::Suspended);
        }
        let settings = &self.solver.settings;
        let mut attempt = self.attempt.take().map_or_else(|| self.begin(), Ok)?;
        let mut clock = Instant::now();
        let end = loop {
            let left = settings.time_limit.saturating_sub(self.running_time);
            if left.is_zero() || attempt.process.has_overflowed() {
                break End::Stopped;
            }
            if turn.cancelled() {
                self.attempt = Some(attempt);
                return Ok(Step::Suspended);
            }
            let is_queued = !settings.launcher.is_empty() && launch::job_start(&attempt.process.stdout).is_none();
            let status = attempt.process.attend(turn.time_left().map_or(left, |turn| turn.min(left)));
            let since = mem::replace(&mut clock, Instant::now());
            self.running_time += if is_queued { Duration::ZERO } else { clock - since };
            if let Some(status) = status.map_err(SolverError::failed)? {
                break End::Exited(status);
            }
        };
        Ok(Step::Done(self.conclude(attempt, end)))
    }

    fn begin(&mut self) -> Result<Attempt, SolverError> {
        let settings = &self.solver.settings;
        (self.attempts, self.running_time) = (self.attempts + 1, Duration::ZERO);
        let scratch = settings.scratch.clone().unwrap_or_else(std::env::temp_dir);
        let directory = (tempfile::Builder::new().prefix("planlib-").tempdir_in(&scratch))
            .map_err(|error| start_failure(format!("no directory can be made in {}", scratch.display()), &error))?;
        let group = Group::new(directory.path()).map_err(|error| start_failure(super::group::SHELL, &error))?;
        let mut input = CommandInput { directory: directory.path(), call: &self.call, args: Vec::new(), stdin: None };
        (self.solver.write)(self.instance, &mut input)
            .map_err(|error| SolverError::failed(format!("its input cannot be written: {error}")))?;
        let process = launch::command(settings, &input.args).and_then(|mut command| {
            command.current_dir(input.directory).stdin(input.stdin.map_or_else(Stdio::null, Stdio::from));
            Process::spawn(group, &mut command, settings.max_output)
        });
        let name = settings.launcher.first().unwrap_or(&settings.program).display();
        Ok(Attempt { process: process.map_err(|error| start_failure(name, &error))?, directory })
    }

    fn conclude(&self, Attempt { directory, mut process }: Attempt, end: End) -> Result<Option<P>, SolverError> {
        let settings = &self.solver.settings;
        if let End::Stopped = end {
            process.terminate(settings.grace).map_err(SolverError::failed)?;
        }
        if process.has_overflowed() {
            return Err(SolverError::failed(format!("it printed more than max_output, {} bytes", settings.max_output)));
        }
        let (mut stdout, stderr) = (mem::take(&mut process.stdout), process.stderr());
        // Nothing may still be writing while the plan is read.
        drop(process);
        let job_code = (!settings.launcher.is_empty()).then(|| launch::unframe(&mut stdout));
        let meaning = |code| settings.exits.iter().rfind(|it| Some(it.0) == code).map_or(Exit::Crashed, |it| it.1);
        let (exit, status) = match (end, job_code) {
            (End::Stopped, _) => (Exit::TimedOut, String::new()),
            (End::Exited(status), None) => (meaning(status.code()), status.to_string()),
            (_, Some(None)) => return Err(SolverError::Lost { attempts: self.attempts, stderr }),
            (_, Some(Some(code))) if launch::NOT_RUN.contains(&code) => return Err(SolverError::CannotStart(stderr)),
            (_, Some(Some(code))) => (meaning(Some(code)), format!("exit status: {code}")),
        };
        self.verdict(&CommandOutput { directory, exit, stdout, stderr, max_bytes: settings.max_output }, status)
    }

    fn verdict(&self, output: &CommandOutput, status: String) -> Result<Option<P>, SolverError> {
        let (read, stderr) = (|| (self.solver.read)(self.instance, output), output.stderr.clone());
        let failed = |cause: String| SolverError::Failed(cause + &quoted(&output.stderr));
        let best_or = |failure| read().ok().flatten().ok_or(failure).map(Some);
        match output.exit {
            Exit::Finished => read().map_err(|cause| failed(format!("its output cannot be read: {cause}"))),
            Exit::NoPlan => Ok(None),
            Exit::TimedOut => best_or(SolverError::TimedOut { stderr }),
            Exit::GaveUp => best_or(failed(format!("it gave up ({status})"))),
            Exit::Crashed => Err(SolverError::Crashed { status, stderr }),
        }
    }

    fn signal(&self, signal: Signal) {
        self.attempt.iter().for_each(|attempt| attempt.process.group.signal(signal));
    }
}

/// A missing file stays missing, but a lack of memory or of processes may pass.
fn start_failure(what: impl std::fmt::Display, error: &io::Error) -> SolverError {
    let lasts = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::NotADirectory);
    (if lasts { SolverError::CannotStart } else { SolverError::Failed })(format!("{what}: {error}"))
}

impl<I, P> Run<P> for CommandRun<'_, I, P> {
    fn resume(&mut self, turn: &Call) -> Step<P> {
        self.signal(Signal::CONT);
        let step = self.work(turn);
        self.signal(Signal::STOP);
        step
    }

    fn stop(mut self: Box<Self>) -> Result<Option<P>, SolverError> {
        self.end()
    }

    fn running_time(&self) -> Duration {
        self.running_time
    }
}
