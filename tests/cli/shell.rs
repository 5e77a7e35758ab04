//! A scratch directory in which to run the command.

use planlib::{Axis, PlanLibrary};
use serde_json::Value;
use std::{
    fs,
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
    sync::LazyLock,
};
use tempfile::TempDir;

use crate::support::{assert_mentions, toy::Toy};

pub const TOWN: &str = "NAME: six\nTYPE: TSP\nDIMENSION: 6\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
    1 0 0\n2 100 0\n3 100 100\n4 0 100\n5 50 20\n6 30 70\nEOF\n";

/// A user's own domain: the smallest box for a parcel, with more room for one that is fragile. Past 80 cm there is none.
pub static PARCELS: LazyLock<PlanLibrary<u32>> = LazyLock::new(|| {
    let axes = [Axis::int("cm", -5..=100), Axis::choice("kind", ["plain", "very fragile", "a,b"])];
    let domain = Toy::new(axes, [20, 40, 80], |&size, at| (at[0] + 10.0 * at[1] <= size.into()).then_some(size.into()));
    domain.builder().solver_calls(400).build().unwrap().library
});

pub struct Shell(TempDir);

impl Shell {
    /// It holds `town.tsp` and `parcels.plans`.
    pub fn new() -> Self {
        let shell = Self(TempDir::new().unwrap());
        shell.write("town.tsp", TOWN);
        shell.write("parcels.plans", PARCELS.to_bytes().unwrap());
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    pub fn spawn(&self, arguments: &str, input: impl Into<Stdio>) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planlib"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.spawn(arguments, Stdio::null()).wait_with_output().unwrap()
    }

    /// What a command prints when it succeeds without a word on standard error.
    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!((String::from_utf8_lossy(&output.stderr).as_ref(), output.status.code()), ("", Some(0)));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Vec<Value> {
        json_lines(self.text(arguments).as_bytes())
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, code: i32, parts: &[&str]) {
        let output = self.run(arguments);
        assert_one_error(&output, code, parts);
        assert_eq!(output.stdout, b"");
    }
}

pub fn json_lines(bytes: &[u8]) -> Vec<Value> {
    str::from_utf8(bytes).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
pub fn assert_one_error(output: &Output, code: i32, parts: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.starts_with("error: ") && message.lines().count() == 1, "{message:?}");
    assert_mentions(&message, parts);
    assert_eq!(output.status.code(), Some(code), "{message}");
}
