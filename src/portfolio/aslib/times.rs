//! A scenario's algorithm_runs.arff, which names its instances and solvers.

use std::collections::{BTreeMap, BTreeSet};

use super::arff::Table;
use crate::text::{ParseError, quoted};

/// Instances and solvers are sorted by name, so that the order of the rows changes nothing.
pub(super) struct Times {
    pub(super) instances: Vec<String>,
    pub(super) solvers: Vec<String>,
    /// For each instance, each solver's seconds.
    pub(super) seconds: Vec<Vec<Option<f64>>>,
}

/// The seconds of each repetition, infinite where it failed.
type Repetitions = BTreeMap<u32, f64>;

impl Times {
    pub(super) fn parse(table: &Table<'_>, measure: &str, listed_solvers: usize) -> Result<Self, ParseError> {
        let (instance, repetition) = (table.column("instance_id")?, table.column("repetition")?);
        let (solver, time, status) = (table.column("algorithm")?, table.column(measure)?, table.column("runstatus")?);
        let mut runs: BTreeMap<String, BTreeMap<String, Repetitions>> = BTreeMap::new();
        for row in table.rows() {
            let row = row?;
            let seconds = if row.text(status)?.eq_ignore_ascii_case("ok") {
                row.seconds(time)?.ok_or_else(|| row.unexpected(time, "the seconds of a run that is ok"))?
            } else {
                f64::INFINITY
            };
            let (instance, solver) = (row.text(instance)?, row.text(solver)?);
            let repetitions = runs.entry(instance.into()).or_default().entry(solver.into()).or_default();
            if repetitions.insert(row.whole(repetition)?, seconds).is_some() {
                return Err(row.line.error(format!("this run of {} on {instance:?} is given twice", quoted(solver))));
            }
        }
        let solvers: BTreeSet<&String> = runs.values().flat_map(BTreeMap::keys).collect();
        if solvers.is_empty() {
            return Err(table.lacks("any run"));
        }
        if solvers.len() < listed_solvers {
            let lacking = listed_solvers - solvers.len();
            return Err(
                table.lacks(format_args!("runs of {lacking} of the {listed_solvers} solvers in description.txt"))
            );
        }
        let seconds = runs.iter().map(|(instance, runs)| {
            let lacking = |solver| table.lacks(format_args!("a run of {} on {instance:?}", quoted(solver)));
            solvers.iter().map(|&solver| runs.get(solver).map(median).ok_or_else(|| lacking(solver))).collect()
        });
        Ok(Self {
            seconds: seconds.collect::<Result<_, _>>()?,
            solvers: solvers.into_iter().cloned().collect(),
            instances: runs.into_keys().collect(),
        })
    }
}

/// The middle repetition, or the slower of the two in the middle.
fn median(repetitions: &Repetitions) -> Option<f64> {
    let mut seconds: Vec<f64> = repetitions.values().copied().collect();
    seconds.sort_by(f64::total_cmp);
    Some(seconds[seconds.len() / 2]).filter(|seconds| seconds.is_finite())
}
