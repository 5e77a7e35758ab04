//! Shell scripts as solvers, and ways to watch them.

use planlib::{Call, CommandSolver, Point, SolverError};
use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

pub type Script = CommandSolver<'static, Point, u32>;

/// Gets the point on stdin. Its plan is the last number that it prints, and "none" says that there is no plan.
pub fn script(text: &str) -> Script {
    let solver = CommandSolver::new(
        "sh",
        |point: &Point, input| input.stdin(format!("{}\n", point[0])),
        |_, output| match output.stdout().lines().last().unwrap_or_default() {
            "none" => Ok(None),
            plan => plan.parse().map(Some),
        },
    );
    solver.args(["-c", text, "script"]).retry_pause(Duration::from_millis(1))
}

pub fn run(solver: &Script) -> Result<Option<u32>, SolverError> {
    solver.run(&point(), &Call::new(0))
}

pub fn point() -> Point {
    Point::from_slice(&[33.0])
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "still waiting until {what}");
        sleep(Duration::from_millis(2));
    }
}

/// The whole lines of a file, which need not exist yet.
pub fn lines(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')).map(Into::into).collect()
}

/// The first letter of a process's state, such as `T` for stopped, or `None` if it has ended.
pub fn state(pid: &str) -> Option<char> {
    let output = Command::new("ps").args(["-o", "stat=", "-p", pid]).stdin(Stdio::null()).output().unwrap();
    String::from_utf8_lossy(&output.stdout).trim().chars().next().filter(|&state| state != 'Z')
}
