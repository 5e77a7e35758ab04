//! Builds in a process of their own, which gets `SIGKILL` or Ctrl-C. That process is the same test, started again.

use planlib::{Axis, Builder, Cancellation, Point, SamplingEnd, Stage, approx};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::{Pid, Signal, kill_process_group};
use std::{
    cell::Cell,
    collections::HashSet,
    env, fs,
    io::Write,
    os::unix::process::{CommandExt, ExitStatusExt},
    path::{Path, PathBuf},
    process::{self, Child, Command, ExitStatus, Stdio},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread::{self, sleep},
    time::Duration,
};

use crate::{
    scripts::{lines, script, state, wait_until},
    support::{toy::Toy, toys::parcels},
    watched::{Site, bytes, sites},
};

const FOLDER: &str = "PLANLIB_TEST_FOLDER";
const ROLE: &str = "PLANLIB_TEST_ROLE";

/// The running test again, leading a process group as it would in a terminal.
struct Victim(Child);

impl Victim {
    fn start(folder: &Path, role: &str) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", thread::current().name().unwrap()]).env(FOLDER, folder).env(ROLE, role);
        Self(command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap())
    }

    /// The folder and the role, if this process is a victim.
    fn orders() -> Option<(PathBuf, String)> {
        Some((env::var_os(FOLDER)?.into(), env::var(ROLE).ok()?))
    }

    fn end(mut self, signal: Signal) -> ExitStatus {
        kill_process_group(Pid::from_child(&self.0), signal).unwrap();
        wait_until("the build has ended", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Drop for Victim {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

const KILLS: usize = 20;
const THREADS: usize = 3;
/// A victim hangs after this many calls, so that a slow test cannot miss its moment.
const CALLS_A_LIFE: usize = 8;

fn settings<'a>(builder: Builder<'a, Toy<Site>>, is_default: bool) -> Builder<'a, Toy<Site>> {
    let builder = builder.solver_calls(KILLS * CALLS_A_LIFE).threads(THREADS).seed(5);
    if is_default { builder } else { builder.approximator(approx::Sss::default()) }
}

/// Logs each call as it begins, and again once the build has taken its result.
fn logged_build(folder: &Path, role: &str, is_default: bool) {
    thread_local!(static IN_FLIGHT: Cell<Option<Point>> = const { Cell::new(None) });
    let log = fs::File::options().create(true).append(true).open(folder.join("log")).unwrap();
    let note = |line: String| (&log).write_all((line + "\n").as_bytes()).unwrap();
    let hang = || {
        sleep(Duration::from_secs(60));
        process::exit(1)
    };
    let (toy, calls) = (sites(30), AtomicUsize::new(0));
    let builder = Builder::new(&toy, |point| {
        if role == "sampling" && calls.fetch_add(1, Relaxed) >= CALLS_A_LIFE {
            hang();
        }
        note(format!("began {point:?}"));
        sleep(Duration::from_micros(100 * point[0] as u64));
        IN_FLIGHT.set(Some(point.clone()));
        toy.solve(point)
    });
    let builder = settings(builder, is_default).journal(folder.join("journal")).on_progress(|progress| {
        IN_FLIGHT.take().into_iter().for_each(|point| note(format!("taken {point:?}")));
        if progress.stage == Stage::Compiling {
            note("compiling".into());
        }
    });
    let blob = bytes(&builder.build().unwrap());
    if role == "last" { fs::write(folder.join("blob"), blob).unwrap() } else { hang() }
}

fn kill_and_resume(is_default: bool) {
    if let Some((folder, role)) = Victim::orders() {
        return logged_build(&folder, &role, is_default);
    }
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(is_default.into()));
    let (folder, log) = (folder.path(), folder.path().join("log"));
    let logged = |word| lines(&log).iter().filter(|line| line.starts_with(word)).count();
    let in_flight = || logged("began") - logged("taken");
    for kill in 1..=KILLS {
        let (in_flight_before, calls) = (in_flight(), logged("began") + rng.random_range(0..CALLS_A_LIFE));
        let victim = Victim::start(folder, if kill < KILLS { "sampling" } else { "compiling" });
        wait_until("the moment has come", || {
            if kill < KILLS { logged("began") >= calls } else { logged("compiling") > 0 }
        });
        sleep(Duration::from_micros(rng.random_range(0..3000)));
        assert_eq!(victim.end(Signal::KILL).signal(), Some(Signal::KILL.as_raw()));
        assert!(in_flight() - in_flight_before <= THREADS);
    }
    assert!(in_flight() > 0, "no kill met a call");
    assert!(Victim::start(folder, "last").0.wait().unwrap().success());

    let alone = settings(sites(30).builder(), is_default).build().unwrap();
    assert!(fs::read(folder.join("blob")).unwrap() == bytes(&alone));
    let (mut begun, mut taken, log) = (HashSet::new(), HashSet::new(), lines(&log));
    for (event, point) in log.iter().filter_map(|line| line.split_once(' ')) {
        assert!(!taken.contains(point), "{point} was solved again, though it was not in flight");
        if event == "taken" { &mut taken } else { &mut begun }.insert(point.to_owned());
    }
    assert_eq!(begun, alone.report.samples.iter().map(|sample| format!("{:?}", sample.point)).collect());
}

#[test]
fn twenty_kills_change_no_byte_and_repeat_only_calls_in_flight() {
    kill_and_resume(true);
}

#[test]
fn twenty_kills_within_one_large_batch_do_the_same() {
    kill_and_resume(false);
}

/// Two programs at a time, each with a plan, and with a child that ignores every signal that it can.
fn hanging_build(folder: &Path, role: &str) {
    let cancellation = Cancellation::new();
    if role == "handled" {
        let switch = cancellation.clone();
        ctrlc::set_handler(move || switch.cancel()).unwrap();
    } else {
        // SAFETY: it installs no code. A shell has its background jobs ignore the signal, and that is inherited.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
    }
    let solver = script(r#"echo 80; trap '' HUP INT TERM; sleep 600 & printf '%s\n' $$ $! >> "$LOG"; wait"#);
    let solver = solver.env("LOG", folder.join("pids")).scratch_dir(folder.join("scratch"));
    let toy = parcels(Axis::int("cm", 1..=80));
    let built = Builder::with_solver(&toy, solver).threads(2).cancellation(cancellation).build().unwrap();
    assert_eq!((built.library.lookup(&[33]), built.report.sampling_end), (Ok(&80), SamplingEnd::Cancelled));
}

#[test]
fn ctrl_c_and_sigkill_leave_no_program_and_no_directory_behind() {
    if let Some((folder, role)) = Victim::orders() {
        return hanging_build(&folder, &role);
    }
    for (role, signal) in [("unhandled", Signal::INT), ("unhandled", Signal::KILL), ("handled", Signal::INT)] {
        let folder = tempfile::tempdir().unwrap();
        let [pids, scratch] = ["pids", "scratch"].map(|name| folder.path().join(name));
        fs::create_dir(&scratch).unwrap();
        let victim = Victim::start(folder.path(), role);
        wait_until("both programs run", || lines(&pids).len() == 4);
        let status = victim.end(signal);
        assert!(
            if role == "handled" { status.success() } else { status.signal() == Some(signal.as_raw()) },
            "{status}"
        );
        wait_until("all have ended", || lines(&pids).iter().all(|pid| state(pid).is_none()));
        assert_eq!(fs::read_dir(&scratch).unwrap().count(), 0);
    }
}
