//! A domain whose solver notes each call, and the approximators to try it with.

use planlib::{Approximator, Builder, Built, Point, approx};
use std::{mem, path::PathBuf, sync::Mutex};
use tempfile::TempDir;

use crate::support::{toy::Toy, toys::grid};

pub type Site = (i64, i64);

/// The nearest of 100 sites, so that each call that goes missing is likely to show in the library.
pub fn sites(side: i64) -> Toy<Site> {
    let sites = (0..100).map(|site| ((site * 37 + 5) % 97 * side / 97, (site * site * 53 + 11) % 89 * side / 89));
    Toy::new(grid(side), sites, |&(x, y), at| Some(1.0 + (at[0] - x as f64).hypot(at[1] - y as f64)))
}

pub fn approximators() -> Vec<Box<dyn Approximator>> {
    let mut all = approx::from_thesis();
    all.insert(0, Box::new(approx::Adaptive::default()));
    all
}

pub fn bytes(built: &Built<Site>) -> Vec<u8> {
    built.library.to_bytes().unwrap()
}

pub struct Watched {
    pub toy: Toy<Site>,
    pub journal: PathBuf,
    calls: Mutex<Vec<Point>>,
    _folder: TempDir,
}

impl Watched {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { toy: sites(20), journal: folder.path().join("journal"), calls: Mutex::default(), _folder: folder }
    }

    pub fn solve(&self, point: &Point) -> Option<Site> {
        self.calls.lock().unwrap().push(point.clone());
        self.toy.solve(point)
    }

    /// A journalled build on one thread, so that its records are in the order of its calls.
    pub fn builder(&self, calls: usize) -> Builder<'_, Toy<Site>> {
        Builder::new(&self.toy, |point| self.solve(point)).solver_calls(calls).threads(1).journal(&self.journal)
    }

    /// Where the solver was called since this was last asked.
    pub fn take_calls(&self) -> Vec<Point> {
        mem::take(&mut self.calls.lock().unwrap())
    }
}
