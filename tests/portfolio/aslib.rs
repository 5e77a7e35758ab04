//! The ASlib reader, on a small scenario saved in many ways.

use planlib::portfolio::{MAX_ATTRIBUTES, MAX_DESCRIPTION_BYTES, MAX_LINE_VALUES, ReadError, Scenario};
use std::fs;

use crate::support::assert_mentions;

const DESCRIPTION: &str = "scenario_id: TOY
algorithm_cutoff_time: 100
performance_measures:
- runtime
performance_type:
- runtime
default_steps:
- probe
feature_steps:
  base:
    provides:
    - size
  probe:
    provides:
    - depth
    requires:
    - base
  dear:
    provides:
    - width
";
const RUNS: &str = "@RELATION runs
@ATTRIBUTE instance_id STRING
@ATTRIBUTE repetition NUMERIC
@ATTRIBUTE algorithm STRING
@ATTRIBUTE runtime NUMERIC
@ATTRIBUTE runstatus {ok,timeout,crash}
@DATA
lift_2,1,wide,7.5,ok
lift_2,1,deep,3,crash
lift_1,1,wide,100,timeout
lift_1,1,deep,0.25,ok
van_1,1,wide,101,ok
van_1,1,deep,?,crash
";
const ROWS: &str = "@RELATION rows\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n";

fn files() -> [(&'static str, String); 6] {
    let table = |names: &[&str], kind: &str, rows: &str| {
        let attributes: String = names.iter().map(|name| format!("@ATTRIBUTE {name} {kind}\n")).collect();
        format!("{ROWS}{attributes}@DATA\n{rows}")
    };
    let steps = ["dear", "probe", "base"];
    [
        ("description.txt", DESCRIPTION.into()),
        ("algorithm_runs.arff", RUNS.into()),
        (
            "feature_values.arff",
            table(&["size", "width", "depth"], "NUMERIC", "van_1,1,?,9,5\nlift_1,1,1,9,2\nlift_2,1,3,9,4\n"),
        ),
        (
            "feature_runstatus.arff",
            table(&steps, "{ok,crash}", "lift_1,1,crash,ok,ok\nlift_2,1,ok,crash,ok\nvan_1,1,ok,ok,ok\n"),
        ),
        ("feature_costs.arff", table(&steps, "NUMERIC", "lift_1,1,50,1,0.5\nlift_2,1,50,?,2\nvan_1,1,50,4,4\n")),
        ("cv.arff", table(&["fold"], "NUMERIC", "lift_1,2,2\nlift_1,1,1\nlift_2,1,2\nvan_1,1,1\n")),
    ]
}

/// Reads the scenario after editing each file. `None` leaves a file out.
fn read(edit: impl Fn(&str, String) -> Option<String>) -> Result<Scenario, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files() {
        edit(name, text).into_iter().for_each(|text| fs::write(folder.path().join(name), text).unwrap());
    }
    Scenario::read(folder.path())
}

fn with(file: &str, old: &str, new: &str) -> Result<Scenario, ReadError> {
    read(|name, text| Some(if name.starts_with(file) { text.replace(old, new) } else { text }))
}

#[test]
fn it_takes_the_default_steps_with_their_costs_and_failures() {
    let scenario = read(|_, text| Some(text)).unwrap();
    assert_eq!((scenario.name.as_str(), scenario.runs.cutoff()), ("TOY", 100.0));
    assert_eq!(scenario.instances, ["lift_1", "lift_2", "van_1"]);
    assert_eq!([&scenario.solvers[..], &scenario.features].concat(), ["deep", "wide", "depth", "size"]);
    let rows = scenario.runs.records().iter().map(|it| format!("{:?} {:?} {}", it.features, it.times, it.feature_cost));
    let expected = ["[2.0, 1.0] [Some(0.25), None] 1.5", "[NaN, 3.0] [None, Some(7.5)] 2", "[5.0, NaN] [None, None] 8"];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert_eq!((scenario.family_folds(), scenario.folds), (vec![1, 1, 2], Some(vec![1, 2, 1])));
}

#[test]
fn default_steps_that_describe_the_solvers_are_passed_over() {
    let clean = format!("{:?}", read(|_, text| Some(text)));
    let with_defaults = |steps: &str| {
        let of_solvers = "algorithm_feature_steps:\n  code:\n    provides:\n    - lines\n";
        with("description", "default_steps:\n", &format!("{of_solvers}default_steps:\n{steps}"))
    };
    assert_eq!(format!("{:?}", with_defaults("- code\n")), clean);
    assert_mentions(with_defaults("- tree\n").unwrap_err(), &["no step", "tree"]);
}

#[test]
fn a_variant_of_a_family_is_held_out_with_it() {
    let folds = |name| with("", "van_1", name).unwrap().family_folds();
    assert_eq!(["lift-split_1", "lift_split_1", "lift-split-2_1"].map(folds), [[1, 1, 1]; 3]);
    assert_eq!(["lifter_1", "van-lift_1"].map(folds), [[1, 1, 2]; 2]);
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let clean = format!("{:?}", read(|_, text| Some(text)));
    let any_file = [("\n", "\r\n"), ("\n", "\r"), ("\n", "  \n\n"), ("runtime", "PAR10")];
    let tables = [
        (",", " , "),
        (",", "\t"),
        (" ", "\t"),
        ("\n", " % a remark, with 'quotes\n% another\n"),
        ("\n", ",,\n,,,\n"),
        ("@ATTRIBUTE", "@attribute"),
        ("lift_1", "'lift_1'"),
        ("size", "\"size\""),
        (",1,", ",1.0,"),
        ("?", "NA"),
        ("?", ""),
        ("0.25", "2.5E-1"),
        (",ok", ",OK"),
        (" {", "{"),
    ];
    let description = [
        ("algorithm_cutoff", "Algorithm_CUTOFF"),
        ("provides", "Provides"),
        ("100", "'100.0'"),
        ("100", "1e2 # s"),
        (":\n- runtime", ": runtime"),
        (":\n    - base", ": [base]"),
    ];
    for (ending, edits) in [("", &any_file[..]), (".arff", &tables), (".txt", &description)] {
        for (old, new) in edits {
            let edit = |text: String| text.replace(old, new).replace("type:\n- PAR10", "type:\n- runtime");
            let scenario = read(|name, text| Some(if name.ends_with(ending) { edit(text) } else { text }));
            assert_eq!(format!("{scenario:?}"), clean, "{old:?} as {new:?}");
        }
    }
    assert_eq!(format!("{:?}", read(|_, text| Some(format!("\u{feff}{}", text.trim_end())))), clean);
}

#[test]
fn a_name_in_quotes_may_hold_anything() {
    assert_eq!(with("", "van_1", r"'van, 50% \'full\''").unwrap().instances[2], "van, 50% 'full'");
}

#[test]
fn repeated_runs_count_by_their_median() {
    let scenario = with("algorithm", "7.5,ok\n", "7.5,ok\nlift_2,2,wide,100,timeout\nlift_2,3,wide,9,ok\n").unwrap();
    assert_eq!(scenario.runs.records()[1].times, [None, Some(9.0)]);
}

#[test]
fn only_three_files_are_needed() {
    let needed = ["description.txt", "algorithm_runs.arff", "feature_values.arff"];
    let scenario = read(|name, text| needed.contains(&name).then_some(text)).unwrap();
    let record = &scenario.runs.records()[1];
    assert_eq!((&scenario.folds, &record.features[..], record.feature_cost), (&None, &[4.0, 3.0][..], 0.0));
    for missing in needed {
        assert_mentions(read(|name, text| (name != missing).then_some(text)).unwrap_err(), &["cannot read", missing]);
    }
}

#[test]
fn a_fault_is_reported_with_its_file_and_line() {
    for (file, old, new, line, cause) in [
        ("description.txt", "100", "'?'", 2, "cutoff in seconds"),
        ("description.txt", "type:\n- runtime", "type: [solution_quality]", 5, "runtime"),
        ("description.txt", "- base", "- bass", 17, "bass"),
        ("description.txt", "  probe:", " probe:", 13, ""),
        ("description.txt", "default_steps", "steps", 20, "default_steps"),
        ("algorithm_runs.arff", "7.5", "7,5", 8, "expected 5 values"),
        ("algorithm_runs.arff", "7.5", "-7.5", 8, "seconds from 0 up"),
        ("algorithm_runs.arff", "7.5", "?", 8, "a run that is ok"),
        ("algorithm_runs.arff", "0.25,ok", "0.25,okay", 11, "okay"),
        ("algorithm_runs.arff", "lift_1,1,deep", "lift_1,1,wide", 11, "twice"),
        ("algorithm_runs.arff", "van_1,1,deep,?,crash\n", "", 12, "\"deep\" on \"van_1\""),
        ("algorithm_runs.arff", "@DATA\n", "", 7, "@data"),
        ("feature_values.arff", "3,9,4", "3,9,four", 10, "\"depth\", found \"four\""),
        ("feature_values.arff", "size", "length", 7, "size"),
        ("feature_values.arff", "width", "size", 5, "twice"),
        ("feature_values.arff", "lift_1", "'lift_1", 9, "not closed"),
        ("feature_values.arff", "lift_1,1,1,9,2", "{0 lift_1, 1 1}", 9, "sparse"),
        ("feature_costs.arff", "van_1", "van_2", 10, "van_2"),
        ("feature_costs.arff", "van_1,1,50,4,4\n", "", 9, "van_1"),
        ("cv.arff", "lift_2,1,2", "lift_2,1,2.5", 8, "whole number"),
    ] {
        assert_mentions(with(file, old, new).unwrap_err(), &[&format!("{file}, line {line}:"), cause]);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let attributes: String = (0..MAX_ATTRIBUTES).map(|number| format!("@ATTRIBUTE a{number} NUMERIC\n")).collect();
    for (file, old, more) in [
        ("cv", "@DATA", attributes),
        ("cv", "van_1", ",".repeat(MAX_LINE_VALUES)),
        ("description", "scenario_id", "\n".repeat(MAX_DESCRIPTION_BYTES)),
    ] {
        assert_mentions(with(file, old, &(more + old)).unwrap_err(), &[file, "than the limit"]);
    }
}

#[test]
fn aliases_are_read_unless_they_expand_past_the_limit() {
    let aliased =
        with("description", ":\n- runtime\nperformance_type:\n- runtime", ": &a [runtime]\nperformance_type: *a");
    assert_eq!(format!("{aliased:?}"), format!("{:?}", read(|_, text| Some(text))));

    let long = "x".repeat(100_000);
    for small in [
        format!("a: &a {long}\nb: [{}]\n", "*a,".repeat(1000)),
        format!("a: {}{}{}\n", "&a [".repeat(100), "x,".repeat(20_000), "]".repeat(100)),
        format!("%TAG !t! {long}\n---\na: [{}]\n", "!t!x x,".repeat(1000)),
    ] {
        let error = with("description", "scenario_id", &(small + "scenario_id")).unwrap_err();
        assert_mentions(error, &["description.txt, line", "expands past the limit"]);
    }
}

#[test]
fn runs_that_lack_a_listed_solver_are_cut_short() {
    let listing = |solvers: &str| with("description", "scenario_id", &format!("{solvers}\nscenario_id"));
    assert!(listing("metainfo_algorithms: {deep: {}, wide: {}}").is_ok());
    assert!(listing("algorithms_deterministic: [deep, wide]\nalgorithms_stochastic: '?'").is_ok());
    for three in [
        "metainfo_algorithms: {deep: {}, wide: {}, x: {}}",
        "algorithms_deterministic: [deep, wide]\nalgorithms_stochastic: x",
    ] {
        assert_mentions(listing(three).unwrap_err(), &["algorithm_runs.arff, line 13", "1 of the 3 solvers"]);
    }
}
