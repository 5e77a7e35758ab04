//! Lookups on an array of readings, with a number for each plan or miss.

use planlib::{Miss, PlanMap};
use pyo3::prelude::*;
use std::{collections::BTreeMap, thread};

/// These take far longer to look up than a thread takes to start.
const ROWS_PER_THREAD: usize = 1 << 16;

/// The index of a plan, or the code of a miss, for each row of numbers. Unlike a pool, its threads suit a `fork`.
pub fn ids(map: &PlanMap, numbers: &[f64]) -> Vec<i32> {
    let axes = map.space().axes().len();
    let mut ids = vec![0; numbers.len() / axes];
    let threads = match ids.len() / ROWS_PER_THREAD {
        0 | 1 => 1,
        most => thread::available_parallelism().map_or(1, usize::from).min(most),
    };
    let rows = ids.len().div_ceil(threads).max(1);
    thread::scope(|scope| {
        let mut shares = ids.chunks_mut(rows).zip(numbers.chunks(rows * axes));
        let own = shares.next();
        shares.for_each(|(ids, numbers)| drop(scope.spawn(|| fill(map, ids, numbers))));
        own.into_iter().for_each(|(ids, numbers)| fill(map, ids, numbers));
    });
    ids
}

fn fill(map: &PlanMap, ids: &mut [i32], numbers: &[f64]) {
    let mut row = 0;
    map.lookup_rows(numbers, move |answer| {
        ids[row] = answer.map_or_else(code, |id| id.index() as i32);
        row += 1;
    });
}

/// So far below zero that `plans[code]` raises, where -1 would give the last plan.
fn code(miss: Miss) -> i32 {
    i32::MIN
        + match miss {
            Miss::WrongFeatureCount { .. } => 1,
            Miss::NotANumber { .. } => 2,
            Miss::OutsideAxis { .. } => 3,
            Miss::BetweenValues { .. } => 4,
            Miss::NoPlanKnown => 5,
            Miss::NotShownFeasible => 6,
        }
}

/// The name of each miss that `lookup_many` may give.
#[pyfunction]
pub fn miss_names() -> BTreeMap<i32, &'static str> {
    let (axis, in_space) = (0, [Miss::NoPlanKnown, Miss::NotShownFeasible]);
    let misses = [Miss::NotANumber { axis }, Miss::OutsideAxis { axis }, Miss::BetweenValues { axis }];
    misses.into_iter().chain(in_space).map(|miss| (code(miss), miss.name())).collect()
}
