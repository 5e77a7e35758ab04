//! Measures jobs, and prints a row for each.

use std::{
    env, fs,
    hint::black_box,
    io,
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

const MOST_RUNS: usize = 9;
/// A job is run again until it has taken this long in all.
const ENOUGH: Duration = Duration::from_millis(200);

pub struct Table {
    words: Vec<String>,
    scratch: TempDir,
}

/// A job's name, the size of its small input, and what that size counts.
#[derive(Clone, Copy)]
pub struct Job<'a>(pub &'a str, pub usize, pub &'a str);

impl Table {
    pub fn start() -> Self {
        println!("| Job | Through | Small input | Small | Ten times that | Growth | Wall clock, large |");
        println!("|---|---|---|---|---|---|---|");
        let words = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        // Beside the build, so that a journal meets a real disk.
        Self { words, scratch: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// `prepare` makes the input of a size, untimed, and returns the work.
    pub fn library<W: FnMut() -> T, T>(&self, job: Job<'_>, prepare: impl Fn(usize) -> W) {
        self.row(job, "library", prepare);
    }

    /// `prepare` writes the input of a size, and returns the command's arguments.
    pub fn command(&self, job: Job<'_>, prepare: impl Fn(usize) -> String) {
        self.row(job, "command", |size| {
            let arguments = prepare(size);
            move || self.run(&arguments)
        });
    }

    /// Runs the command in the scratch directory, and reads all that it prints through a pipe.
    pub fn run(&self, arguments: &str) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planlib"));
        command.args(arguments.split(' ')).current_dir(&self.scratch).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        io::copy(&mut io::BufReader::with_capacity(1 << 16, child.stdout.take().unwrap()), &mut io::sink()).unwrap();
        assert!(child.wait().unwrap().success(), "planlib {arguments} failed");
    }

    pub fn row<W: FnMut() -> T, T>(&self, Job(name, size, unit): Job<'_>, through: &str, prepare: impl Fn(usize) -> W) {
        if !self.words.is_empty() && !self.words.iter().any(|word| name.contains(word)) {
            return;
        }
        let [[small, _], [large, wall]] = [size, 10 * size].map(|size| least_times(&mut prepare(size)));
        let growth = large.div_duration_f64(small);
        println!("| {name} | {through} | {size} {unit} | {small:.1?} | {large:.1?} | {growth:.1} | {wall:.1?} |");
    }
}

/// The least processor time and the least wall-clock time of a few runs.
fn least_times<T>(work: &mut impl FnMut() -> T) -> [Duration; 2] {
    let (mut least, first) = ([Duration::MAX; 2], processor_time());
    for _ in 0..MOST_RUNS {
        let (before, started) = (processor_time(), Instant::now());
        black_box(work());
        least = [least[0].min(processor_time() - before), least[1].min(started.elapsed())];
        if processor_time() - first > ENOUGH {
            break;
        }
    }
    least
}

/// Of all this process's threads, and of the children that it has waited for.
#[cfg(unix)]
fn processor_time() -> Duration {
    use nix::sys::{
        resource::{UsageWho, getrusage},
        time::TimeValLike,
    };
    let usages = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN].map(|who| getrusage(who).unwrap());
    Duration::from_micros(usages.iter().map(|it| (it.user_time() + it.system_time()).num_microseconds() as u64).sum())
}

/// The wall clock stands in.
#[cfg(not(unix))]
fn processor_time() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap()
}
