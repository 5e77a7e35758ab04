//! Scenarios of the algorithm selection library, ASlib.
//!
//! `description` reads the cutoff and the feature steps from `yaml`, `arff` reads the tables, and `times` turns one of
//! them into run times.

mod arff;
mod description;
mod times;
mod yaml;

use std::{
    collections::{BTreeMap, BTreeSet},
    io::ErrorKind,
    path::Path,
};

pub use arff::{MAX_ATTRIBUTES, MAX_LINE_VALUES};
use arff::{Row, Table};
pub use description::MAX_DESCRIPTION_BYTES;
use description::{Description, FeatureStep};
use times::Times;
pub use yaml::MAX_EXPANDED_DESCRIPTION_BYTES;

use super::Runs;
use crate::text::{ParseError, ReadError, read_file};

/// Past this many, families share folds, which bounds the time to cross-validate.
const MOST_FAMILY_FOLDS: usize = 20;

/// An ASlib scenario whose measure is run time, with the features and costs of its default steps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// Its `scenario_id`.
    pub name: String,
    /// The instances' names, sorted. The runs and the folds have this order.
    pub instances: Vec<String>,
    /// The solvers' names, sorted.
    pub solvers: Vec<String>,
    /// The features' names, sorted.
    pub features: Vec<String>,
    /// Features, their costs, and times.
    pub runs: Runs,
    /// Each instance's fold in the scenario's first cross-validation, if it has a cv.arff.
    pub folds: Option<Vec<u32>>,
}

impl Scenario {
    /// Reads a scenario's folder.
    ///
    /// | File | What is taken |
    /// |---|---|
    /// | description.txt | The cutoff, the first run-time measure, the number of solvers that must have runs, and the default feature steps with those that they require. Steps under `algorithm_feature_steps` describe solvers, and are passed over. |
    /// | `algorithm_runs.arff` | A run is solved if it is `ok` within the cutoff. Repetitions count by their median. |
    /// | `feature_values.arff` | The features of those steps, from the first repetition |
    /// | `feature_runstatus.arff`, optional | A step that is not `ok` leaves its features missing. `presolved` earns no credit. |
    /// | `feature_costs.arff`, optional | The sum over those steps, failed ones too. A missing cost is 0. |
    /// | `cv.arff`, optional | The folds of the first repetition |
    ///
    /// Rows and columns may have any order. `?`, `NA`, `NaN` or nothing marks a missing number.
    ///
    /// # Errors
    /// With the file and the line, if a file that is needed is missing or past a limit, a row is missing, doubled or
    /// sparse, or a value is undeclared.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = |file: &str| folder.as_ref().join(file);
        let Description { name, cutoff, measure, solver_count, steps } =
            read_file(&path("description.txt"), Description::parse)?;
        let Times { instances, solvers, seconds } =
            read_file(&path("algorithm_runs.arff"), |text| Times::parse(&Table::parse(text)?, &measure, solver_count))?;
        let features: BTreeSet<&String> = steps.iter().flat_map(|step| &step.provides).collect();
        let features: Vec<String> = features.into_iter().cloned().collect();
        let step_names: Vec<String> = steps.iter().map(|step| step.name.clone()).collect();

        let number = |row: &Row<'_>, column| Ok(row.number(column)?.unwrap_or(f64::NAN));
        let mut values = read_columns(&path("feature_values.arff"), &instances, &features, number)?;
        let is_ok = |row: &Row<'_>, column| Ok(row.text(column)?.eq_ignore_ascii_case("ok"));
        let statuses = if_present(read_columns(&path("feature_runstatus.arff"), &instances, &step_names, is_ok))?;
        let cost = |row: &Row<'_>, column| Ok(row.seconds(column)?.unwrap_or(0.0));
        let costs = if_present(read_columns(&path("feature_costs.arff"), &instances, &step_names, cost))?;
        let folds = if_present(read_columns(&path("cv.arff"), &instances, &["fold".into()], |row, at| row.whole(at)))?;

        for (values, statuses) in values.iter_mut().zip(statuses.iter().flatten()) {
            let failed = steps.iter().zip(statuses).filter(|&(_, is_ok)| !is_ok);
            let lost = failed.flat_map(|(FeatureStep { provides, .. }, _)| provides);
            lost.flat_map(|feature| features.binary_search(feature)).for_each(|place| values[place] = f64::NAN);
        }
        let mut runs = Runs::new(cutoff);
        for (instance, (values, seconds)) in values.iter().zip(&seconds).enumerate() {
            runs.push_with_cost(values, seconds, costs.as_ref().map_or(0.0, |costs| costs[instance].iter().sum()));
        }
        Ok(Self { name, instances, solvers, features, runs, folds: folds.map(|folds| folds.concat()) })
    }

    /// Folds that each hold out whole families of instances, such as planning domains. There are at most 20.
    ///
    /// An instance's family is the folder in its name. Without one, it is the name up to its last `_`, or else `-`.
    /// A variant such as `caldera-split` or `caldera_split` belongs to `caldera`, if that is a family too.
    pub fn family_folds(&self) -> Vec<u32> {
        let cut = |name: &str| name.rfind(['/', '\\']).or(name.rfind('_')).or(name.rfind('-')).unwrap_or(name.len());
        let stems: BTreeSet<&str> = self.instances.iter().map(|name| &name[..cut(name)]).collect();
        let families = || {
            self.instances.iter().map(|name| {
                let stem = &name[..cut(name)];
                let mut prefixes = stem.match_indices(['-', '_']).map(|(end, _)| &stem[..end]);
                prefixes.find(|prefix| stems.contains(prefix)).unwrap_or(stem)
            })
        };
        let sorted = families().collect::<BTreeSet<_>>().into_iter();
        let folds: BTreeMap<_, _> = sorted.zip((1..).take(MOST_FAMILY_FOLDS).cycle()).collect();
        families().map(|family| folds[family]).collect()
    }
}

/// The named columns for each of the sorted `instances`, from its first repetition.
fn read_columns<T>(
    path: &Path,
    instances: &[String],
    names: &[String],
    value: impl Fn(&Row<'_>, usize) -> Result<T, ParseError>,
) -> Result<Vec<Vec<T>>, ReadError> {
    read_file(path, |text| {
        let table = Table::parse(text)?;
        let (instance, repetition) = (table.column("instance_id")?, table.column("repetition")?);
        let columns = names.iter().map(|name| table.column(name)).collect::<Result<Vec<_>, _>>()?;
        let mut found: Vec<BTreeMap<u32, Vec<T>>> = instances.iter().map(|_| BTreeMap::new()).collect();
        for row in table.rows() {
            let row = row?;
            let name = row.text(instance)?;
            let place = (instances.binary_search_by(|other| other.as_str().cmp(name)))
                .map_err(|_| row.line.error(format!("algorithm_runs.arff has no instance {name:?}")))?;
            let values = columns.iter().map(|&column| value(&row, column)).collect::<Result<_, _>>()?;
            if found[place].insert(row.whole(repetition)?, values).is_some() {
                return Err(row.line.error(format!("this repetition of {name:?} is given twice")));
            }
        }
        let first = |(rows, name): (BTreeMap<_, _>, &String)| {
            rows.into_values().next().ok_or_else(|| table.lacks(format_args!("a row for {name:?}")))
        };
        found.into_iter().zip(instances).map(first).collect()
    })
}

fn if_present<T>(read: Result<T, ReadError>) -> Result<Option<T>, ReadError> {
    match read {
        Err(ReadError::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
