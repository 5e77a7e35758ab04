//! One call of a command, from its input to its verdict.

use rustix::process::Signal;
use std::{
    mem,
    os::unix::process::ExitStatusExt,
    process::{ExitStatus, Stdio},
    sync::OnceLock,
    thread::sleep,
    time::{Duration, Instant},
};
use tempfile::TempDir;

use super::{
    CommandInput, CommandOutput, CommandSolver, Exit,
    faults::{input_failure, start_failure, watch_failure},
    group::Group,
    launch::{self, JobEnd},
    process::Process,
};
use crate::{Call, Run, SolverError, Step, solver::error::quoted};

/// A shell adds this to the number of the signal that a program died of.
const SIGNALLED: i32 = 128;
const KILLED: i32 = SIGNALLED + Signal::KILL.as_raw();
const TERMINATED: i32 = SIGNALLED + Signal::TERM.as_raw();
/// How often a pause looks for a cancellation.
const PAUSE_STEP: Duration = Duration::from_millis(10);

pub(super) struct CommandRun<'a, I, P> {
    solver: &'a CommandSolver<'a, I, P>,
    instance: &'a I,
    call: Call,
    attempt: Option<Attempt>,
    attempts: u32,
    running_time: Duration,
    /// What ended the last attempt and when, until the next begins.
    mishap: Option<(SolverError, Instant)>,
}

/// The process comes first, so that it has ended before its directory is removed.
struct Attempt {
    process: Process,
    directory: TempDir,
}

/// What an attempt's program came to.
enum End {
    Exited(ExitStatus),
    /// The caller stopped it, or it printed too much.
    Stopped,
    /// Its time ran out, by this machine's clock.
    Overdue,
}

impl<'a, I, P> CommandRun<'a, I, P> {
    pub(super) fn new(solver: &'a CommandSolver<'a, I, P>, instance: &'a I, call: &Call) -> Self {
        let call = call.clone();
        Self { solver, instance, call, attempt: None, attempts: 0, running_time: Duration::ZERO, mishap: None }
    }

    /// Lets the program run until the call is done or the turn is over. It is left running in the latter case.
    pub(super) fn work(&mut self, turn: &Call) -> Step<P> {
        loop {
            match self.work_on_attempt(turn).unwrap_or_else(|error| Step::Done(Err(error))) {
                Step::Done(Err(error)) if error.is_mishap() && self.may_retry() => {
                    self.mishap = Some((error, Instant::now()));
                }
                step => return step,
            }
        }
    }

    /// Ends the program, and takes its best plan so far.
    pub(super) fn end(&mut self) -> Result<Option<P>, SolverError> {
        match self.attempt.take() {
            Some(attempt) => self.conclude(attempt, End::Stopped),
            None => Err(self.mishap.take().map_or_else(SolverError::timed_out, |(mishap, _)| mishap)),
        }
    }

    fn may_retry(&self) -> bool {
        self.attempts <= self.solver.settings.retries
    }

    fn pause_after_mishap(&self, turn: &Call) {
        let Some((_, since)) = &self.mishap else { return };
        let pause = self.solver.settings.retry_pause.saturating_mul(4u32.pow((self.attempts - 1).min(3)));
        while since.elapsed() < pause && !turn.cancelled() {
            sleep(PAUSE_STEP.min(pause));
        }
    }

    fn work_on_attempt(&mut self, turn: &Call) -> Result<Step<P>, SolverError> {
        self.pause_after_mishap(turn);
        if turn.cancelled() {
            return Ok(Step::Suspended);
        }
        let settings = &self.solver.settings;
        // A launched job keeps its own limit, so this clock only notices one that has fallen silent.
        let is_launched = !settings.launcher.is_empty();
        let extra = if is_launched { settings.grace.saturating_add(launch::REPORTING_TIME) } else { Duration::ZERO };
        let limit = settings.time_limit.saturating_add(extra);
        let mut attempt = self.attempt.take().map_or_else(|| self.begin(), Ok)?;
        let mut clock = Instant::now();
        let end = loop {
            let left = limit.saturating_sub(self.running_time);
            if attempt.process.has_overflowed() {
                break End::Stopped;
            }
            if left.is_zero() {
                break End::Overdue;
            }
            if turn.cancelled() {
                self.attempt = Some(attempt);
                return Ok(Step::Suspended);
            }
            let is_queued = is_launched && launch::job_start(&attempt.process.stdout).is_none();
            let status = attempt.process.attend(turn.time_left().map_or(left, |turn| turn.min(left)));
            let since = mem::replace(&mut clock, Instant::now());
            self.running_time += if is_queued { Duration::ZERO } else { clock - since };
            if let Some(status) = status.map_err(watch_failure)? {
                break End::Exited(status);
            }
        };
        Ok(Step::Done(self.conclude(attempt, end)))
    }

    fn begin(&mut self) -> Result<Attempt, SolverError> {
        let settings = &self.solver.settings;
        (self.attempts, self.running_time, self.mishap) = (self.attempts + 1, Duration::ZERO, None);
        let scratch = settings.scratch.clone().unwrap_or_else(std::env::temp_dir);
        let directory = (tempfile::Builder::new().prefix("planlib-").tempdir_in(&scratch))
            .map_err(|error| start_failure(format!("no directory can be made in {}", scratch.display()), &error))?;
        let group = Group::new(directory.path()).map_err(|error| start_failure(super::group::SHELL, &error))?;
        let mut input = CommandInput { directory: directory.path(), call: &self.call, args: Vec::new(), stdin: None };
        (self.solver.write)(self.instance, &mut input).map_err(input_failure)?;
        let process = launch::command(settings, input.directory, &input.args).and_then(|mut command| {
            command.stdin(input.stdin.map_or_else(Stdio::null, Stdio::from));
            Process::spawn(group, &mut command, settings.max_output)
        });
        let name = settings.launcher.first().unwrap_or(&settings.program).display();
        Ok(Attempt { process: process.map_err(|error| start_failure(name, &error))?, directory })
    }

    fn conclude(&self, Attempt { directory, mut process }: Attempt, end: End) -> Result<Option<P>, SolverError> {
        let settings = &self.solver.settings;
        if let End::Stopped | End::Overdue = end {
            process.terminate(settings.grace).map_err(watch_failure)?;
        }
        if process.has_overflowed() {
            return Err(SolverError::failed(format!("it printed more than max_output, {} bytes", settings.max_output)));
        }
        let (mut stdout, stderr) = (mem::take(&mut process.stdout), process.stderr());
        // Nothing may still be writing while the plan is read.
        drop(process);
        let job = (!settings.launcher.is_empty()).then(|| launch::unframe(&mut stdout));
        let lost = SolverError::Lost { attempts: self.attempts, stderr: stderr.clone() };
        let crashed = |status| SolverError::Crashed { status, stderr: stderr.clone() };
        let meaning = |code| settings.exits.iter().rfind(|it| it.0 == code).map(|it| it.1);
        let explained = |exit, status: String| match exit {
            Exit::TimedOut => (exit, SolverError::TimedOut { stderr: stderr.clone() }),
            Exit::GaveUp => (exit, SolverError::Failed(format!("it gave up ({status}){}", quoted(&stderr)))),
            _ => (exit, crashed(status)),
        };
        let (exit, failure) = match (end, job) {
            (End::Stopped, _) | (End::Overdue, None) | (_, Some(Some(JobEnd::TimedOut))) => {
                explained(Exit::TimedOut, String::new())
            }
            (End::Exited(status), None) => {
                let code = status.code().or(status.signal().map(|signal| SIGNALLED + signal));
                match code.and_then(meaning) {
                    None if code == Some(KILLED) => (Exit::GaveUp, crashed(status.to_string())),
                    exit => explained(exit.unwrap_or(Exit::Crashed), status.to_string()),
                }
            }
            (_, Some(None)) => return Err(lost),
            (_, Some(Some(JobEnd::NoDirectory))) => return Err(self.unshared(&directory, &stderr)),
            (_, Some(Some(JobEnd::Exited(code)))) => match meaning(code) {
                None if launch::NOT_RUN.contains(&code) => return Err(SolverError::CannotStart(stderr)),
                // A scheduler takes a job away with these signals, but one that is killed every time lacks memory.
                None if code == KILLED && !self.may_retry() => (Exit::GaveUp, lost),
                None if code == KILLED || code == TERMINATED => return Err(lost),
                exit => explained(exit.unwrap_or(Exit::Crashed), format!("exit status: {code}")),
            },
        };
        let (max_bytes, mishap) = (settings.max_output, OnceLock::new());
        self.verdict(&CommandOutput { directory, exit, stdout, stderr, max_bytes, mishap }, failure)
    }

    /// A network file system may be slow to show a new directory, so only the last attempt ends the build.
    fn unshared(&self, directory: &TempDir, stderr: &str) -> SolverError {
        let failure = if self.may_retry() { SolverError::Unavailable } else { SolverError::CannotStart };
        let path = directory.path().display();
        failure(format!("its job cannot enter {path}; set a scratch_dir that every node shares{}", quoted(stderr)))
    }

    /// `failure` is the verdict on a program that did not finish and left no plan that counts.
    fn verdict(&self, output: &CommandOutput, failure: SolverError) -> Result<Option<P>, SolverError> {
        let read = || (self.solver.read)(self.instance, output);
        let unreadable =
            |cause| SolverError::Failed(format!("its output cannot be read: {cause}{}", quoted(&output.stderr)));
        let answer = match output.exit {
            Exit::Finished => read().map_err(unreadable),
            Exit::NoPlan => Ok(None),
            Exit::TimedOut | Exit::GaveUp => read().ok().flatten().ok_or(failure).map(Some),
            Exit::Crashed => Err(failure),
        };
        answer.map_err(|failure| output.mishap.get().cloned().map_or(failure, SolverError::Unavailable))
    }

    fn signal(&self, signal: Signal) {
        self.attempt.iter().for_each(|attempt| attempt.process.group.signal(signal));
    }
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
