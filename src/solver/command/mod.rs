//! Another program as a solver.
//!
//! `run` takes one call from its input to its verdict. `files` is what the user's closures see, `process` and `group`
//! watch and end the program, and `launch` frames it as a job. `faults` tells which failures may pass.

mod faults;
mod files;
mod group;
mod launch;
mod line;
mod process;
mod run;

use std::{ffi::OsString, fmt::Display, io, path::PathBuf, time::Duration};

pub use files::{CommandInput, CommandOutput};
use run::CommandRun;

use super::{Call, DEFAULT_TIME_LIMIT, Run, Solver, SolverError, Step};
use crate::Domain;

/// A [`Solver`] that runs a program for each instance, in a fresh directory that is removed afterwards. Unix only.
///
/// Arguments reach the program as they are; no shell reads them. The program and its children form a process group,
/// which ends with the call, and also when this process ends in any way, Ctrl-C and `SIGKILL` included. No signal
/// handler is installed for that.
///
/// | The program | The call gives |
/// |---|---|
/// | exits with 0, or a code given as [`Exit::Finished`] | what `read` makes of its output |
/// | exits with a code given as [`Exit::NoPlan`] | "no plan exists" |
/// | passes its time limit, or exits as [`Exit::TimedOut`] or [`Exit::GaveUp`] | its best plan so far if `read` finds one, or else a failure |
/// | dies of `SIGKILL`, as when memory runs out | its best plan so far, or else [`SolverError::Crashed`] |
/// | exits with any other code, or dies of another signal | [`SolverError::Crashed`], with the last 2 KiB of its stderr |
/// | prints more than [`max_output`](Self::max_output) | a failure |
/// | is missing, or may not be run | [`SolverError::CannotStart`], which ends a build at once |
/// | cannot be run for now, for lack of disk space, memory, descriptors or processes | [more tries](Self::retries), and then [`SolverError::Unavailable`] |
///
/// At a time limit or a cancellation the group gets `SIGTERM`, and `SIGKILL` after the [`grace`](Self::grace). What has
/// no plan left to give, such as a child that outlives its program, gets `SIGKILL` alone. A child that leaves the
/// group, as a daemon does, is out of reach.
///
/// ```
/// # use planlib::{Axis, Builder, CommandSolver, Domain, Space, WorldId};
/// # struct Packing;
/// # impl Domain for Packing {
/// #     type Instance = f64;
/// #     type Plan = u32;
/// #     fn world(&self) -> WorldId { WorldId::new("acme.packing/1", &()) }
/// #     fn space(&self) -> Space { Space::new([Axis::int("parcel_cm", 1..=80)]) }
/// #     fn instance(&self, point: &[f64]) -> f64 { point[0] }
/// #     fn cost(&self, &size: &u32, &cm: &f64) -> Option<f64> { (cm <= size.into()).then_some(size.into()) }
/// # }
/// let solver = CommandSolver::new(
///     "awk",
///     |parcel_cm: &f64, input| input.stdin(format!("{parcel_cm}\n")),
///     |_, output| output.stdout().trim().parse::<u32>().map(Some),
/// )
/// .args(["{ print ($1 <= 40 ? 40 : 80) }"])
/// .time_limit(std::time::Duration::from_secs(60));
/// let built = Builder::with_solver(&Packing, solver).solver_calls(20).build()?;
/// assert_eq!(built.library.lookup(&[33]), Ok(&40));
/// # Ok::<(), planlib::BuildError>(())
/// ```
#[must_use]
pub struct CommandSolver<'a, I, P> {
    settings: Settings,
    write: Box<Write<'a, I>>,
    read: Box<Read<'a, I, P>>,
}

type Write<'a, I> = dyn Fn(&I, &mut CommandInput<'_>) -> io::Result<()> + Send + Sync + 'a;
type Read<'a, I, P> = dyn Fn(&I, &CommandOutput) -> Result<Option<P>, String> + Send + Sync + 'a;

#[derive(Debug)]
struct Settings {
    name: Option<String>,
    program: OsString,
    args: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    launcher: Vec<OsString>,
    retries: u32,
    retry_pause: Duration,
    exits: Vec<(i32, Exit)>,
    time_limit: Duration,
    grace: Duration,
    max_output: usize,
    scratch: Option<PathBuf>,
}

/// What a program's exit code means. See [`CommandSolver::exit_codes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// It finished, and its output holds the answer.
    Finished,
    /// It showed that no plan exists. Its output is not read.
    NoPlan,
    /// It ran out of time. A plan that it left counts.
    TimedOut,
    /// It gave up, as when memory runs out. A plan that it left counts.
    GaveUp,
    /// It failed. Its output is not read.
    Crashed,
}

impl<'a, I, P> CommandSolver<'a, I, P> {
    /// `write` gives the program an instance, and `read` takes the plan from what the program left.
    ///
    /// If the program [finished](Exit::Finished), `Ok(None)` from `read` says that no plan exists. If it was cut
    /// short, `read` should return the best whole plan so far; without one the call fails.
    ///
    /// A bare name is looked up in `PATH`, and a relative path starts at this process's current directory.
    pub fn new<E: Display>(
        program: impl Into<OsString>,
        write: impl Fn(&I, &mut CommandInput<'_>) -> io::Result<()> + Send + Sync + 'a,
        read: impl Fn(&I, &CommandOutput) -> Result<Option<P>, E> + Send + Sync + 'a,
    ) -> Self {
        let settings = Settings {
            name: None,
            program: program.into(),
            args: Vec::new(),
            env: Vec::new(),
            launcher: Vec::new(),
            retries: 2,
            retry_pause: Duration::from_secs(1),
            exits: vec![(0, Exit::Finished)],
            time_limit: DEFAULT_TIME_LIMIT,
            grace: Duration::from_secs(1),
            max_output: 64 << 20,
            scratch: None,
        };
        let read = move |instance: &I, output: &CommandOutput| read(instance, output).map_err(|e| e.to_string());
        Self { settings, write: Box::new(write), read: Box::new(read) }
    }

    /// Adds arguments to every call. A relative path among them starts at the call's own directory.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.settings.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Sets a variable, on top of this process's environment. It reaches a launched job whatever the launcher exports.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.settings.env.push((name.into(), value.into()));
        self
    }

    /// Sets its [name](Solver::name), for a command whose answers depend on more than its line: on the arguments that
    /// `write` adds, say. The line is the program with its [`args`](Self::args) and a digest of each [`env`](Self::env).
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.settings.name = Some(name.into());
        self
    }

    /// Says what these exit codes mean. By default 0 is [`Exit::Finished`], and all else is a crash.
    ///
    /// A death by a signal has the code that a shell gives it: 128 plus the signal's number. Unless 137 is given a
    /// meaning, a program that dies of `SIGKILL`, as when memory runs out, keeps the plan that it left.
    pub fn exit_codes(mut self, meaning: Exit, codes: impl IntoIterator<Item = i32>) -> Self {
        self.settings.exits.extend(codes.into_iter().map(|code| (code, meaning)));
        self
    }

    /// How long one call may run, not counting time suspended or in a launcher's queue. The default is an hour,
    /// and `Duration::MAX` is no limit.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = limit;
        self
    }

    /// The time between `SIGTERM` and `SIGKILL`, in which a program may still write its plan. The default is 1 s.
    pub fn grace(mut self, time: Duration) -> Self {
        self.settings.grace = time;
        self
    }

    /// The most bytes of standard output, and of each file read. A program that prints more is ended, and the call
    /// fails. The default is 64 MiB.
    pub fn max_output(mut self, bytes: usize) -> Self {
        self.settings.max_output = bytes;
        self
    }

    /// Where the calls' directories are made. The default is the system's temporary directory. A launcher needs
    /// one that every node shares.
    pub fn scratch_dir(mut self, directory: impl Into<PathBuf>) -> Self {
        self.settings.scratch = Some(directory.into());
        self
    }

    /// Runs each call as a job through this command, such as `["srun", "-Q", "--exact", "-N1", "-n1"]`.
    ///
    /// The launcher must wait for the job, and pass on its arguments unchanged and its standard streams.
    /// Its exit code is not trusted: the job reports its own end, and one that does not is launched again.
    ///
    /// - Arguments and variables reach the node in a file, in the [`scratch_dir`](Self::scratch_dir). A job that cannot
    ///   enter its directory is not run, and once its retries are spent the build ends.
    /// - A job whose program dies of `SIGTERM` or `SIGKILL` is lost, unless 143 or 137 is given a meaning. If the last
    ///   try dies of `SIGKILL`, its best plan so far counts. After the last retry the error is [`SolverError::Lost`].
    /// - A job keeps its time limit and grace on its node. One that has not reported 5 s after both is lost, not timed
    ///   out. A cancellation signals the launcher, which decides what grace its job gets.
    pub fn launcher(mut self, command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.settings.launcher = command.into_iter().map(Into::into).collect();
        self
    }

    /// How often a call is tried again after a lost job, or a fault of this machine that may pass, such as a full
    /// disk. The default is 2.
    pub fn retries(mut self, retries: u32) -> Self {
        self.settings.retries = retries;
        self
    }

    /// The pause before the first retry. Each later one is four times as long, up to 64 times the first. The default
    /// is 1 s.
    pub fn retry_pause(mut self, pause: Duration) -> Self {
        self.settings.retry_pause = pause;
        self
    }

    /// Runs the program on one instance. It is [`Solver::solve`], without the need to name a domain.
    ///
    /// # Errors
    /// If the program neither gives a plan nor shows that none exists: see [the table](Self).
    pub fn run(&self, instance: &I, call: &Call) -> Result<Option<P>, SolverError> {
        let mut run = CommandRun::new(self, instance, call);
        match run.work(call) {
            Step::Done(result) => result,
            Step::Suspended => run.end().map_err(|error| match error {
                SolverError::TimedOut { .. } if call.is_called_off() => SolverError::Cancelled,
                mishap if mishap.is_mishap() && call.is_called_off() => SolverError::Cancelled,
                other => other,
            }),
        }
    }
}

impl<I, P> std::fmt::Debug for CommandSolver<'_, I, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("CommandSolver").field(&self.settings).finish()
    }
}

impl<D: Domain> Solver<D> for CommandSolver<'_, D::Instance, D::Plan> {
    fn solve(&self, instance: &D::Instance, call: &Call) -> Result<Option<D::Plan>, SolverError> {
        self.run(instance, call)
    }

    /// `None` with a launcher, since a signal would suspend the launcher and not its job.
    fn start<'a>(&'a self, instance: &'a D::Instance, call: &Call) -> Option<Box<dyn Run<D::Plan> + 'a>> {
        self.settings.launcher.is_empty().then(|| Box::new(CommandRun::new(self, instance, call)) as _)
    }

    fn name(&self) -> Option<String> {
        Some(self.settings.name.clone().unwrap_or_else(|| line::name(&self.settings)))
    }
}
