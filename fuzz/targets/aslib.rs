//! Any ASlib folder is refused, or gives runs that a model can learn from. A form feed parts one file from the next.
#![no_main]

use planlib::portfolio::{Model, ReadError, Scenario, Strategy};
use std::fs;

const FILES: [&str; 6] = [
    "description.txt",
    "algorithm_runs.arff",
    "feature_values.arff",
    "feature_runstatus.arff",
    "feature_costs.arff",
    "cv.arff",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in FILES.iter().zip(bytes.split(|&byte| byte == b'\x0C')) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    match planlib_fuzz::within_memory_cap(|| Scenario::read(folder.path())) {
        Ok(scenario) => {
            let (runs, instances) = (&scenario.runs, scenario.instances.len());
            assert_eq!([runs.solver_count(), runs.feature_count()], [scenario.solvers.len(), scenario.features.len()]);
            assert_eq!([runs.records().len(), scenario.family_folds().len()], [instances; 2]);
            assert!(scenario.folds.as_ref().is_none_or(|folds| folds.len() == instances));
            Model::train_with(runs, Strategy::SingleBest, 0).unwrap();
        }
        Err(ReadError::Parse { cause, .. }) => assert!(cause.line > 0, "{cause}"),
        Err(_) => {}
    }
});
