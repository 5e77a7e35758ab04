use planlib::portfolio::{Model, Runs, Scenario, Score, Strategy, cross_validate, time_to_solve};
use std::fs;

use super::data_path;

/// The share of the gap that the default must close.
const TARGETS: [(&str, f64); 2] = [("IPC2018", 0.45), ("SAT11-HAND", 0.75)];

fn scenario(name: &str) -> Scenario {
    Scenario::read(data_path(&format!("aslib/{name}"))).unwrap()
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn the_single_best_and_the_oracle_match_the_table_of_baselines() {
    let table = fs::read_to_string(data_path("aslib/baselines.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() >= 2);
    for row in rows {
        let Scenario { instances, solvers, runs, .. } = scenario(row[0]);
        let sizes = format!("{} {} {} {}", instances.len(), solvers.len(), runs.cutoff(), solvers[runs.single_best()]);
        let scores =
            [Score::single_best(&runs), Score::oracle(&runs)].map(|it| format!("{:.2} {}", it.par10(), it.solved()));
        assert_eq!(format!("{sizes} {}", scores.join(" ")), row[1..9].join(" "));
    }
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn the_default_closes_its_share_of_the_gap() {
    for (name, share) in TARGETS {
        let Scenario { runs, folds, .. } = scenario(name);
        let score = |seed| cross_validate(&runs, folds.as_ref().unwrap(), &[Strategy::default()], seed).unwrap();
        let gap = Score::gap_closed(&(0..3).flat_map(score).collect::<Vec<_>>(), &runs).unwrap();
        println!("{name}: {gap:.3}");
        assert!(gap.mean >= share, "{name}: {gap:.3}");
    }
}

/// The model is not told what the features cost, but they are paid for, and cut its schedules short.
#[test]
#[ignore = "needs PLANLIB_DATA"]
fn the_default_does_well_without_knowing_the_costs() {
    for (name, share) in TARGETS {
        let Scenario { runs, folds, .. } = scenario(name);
        let folds = folds.unwrap();
        let without = |fold: u32| {
            let mut training = Runs::new(runs.cutoff());
            let others = runs.records().iter().zip(&folds).filter(|&(_, &other)| other != fold);
            others.for_each(|(record, _)| training.push(&record.features, &record.times));
            Model::train(&training).unwrap()
        };
        let (models, mut folds) = ((1..=10).map(without).collect::<Vec<_>>(), folds.iter());
        let score = Score::new(&runs, |record| {
            let schedule = models[*folds.next()? as usize - 1].schedule(&record.features);
            Some(record.feature_cost + time_to_solve(&schedule, &record.times)?)
        });
        let gap = Score::gap_closed(&[score], &runs).unwrap();
        println!("{name}: {gap:.3}");
        assert!(gap.mean >= share, "{name}: {gap:.3}");
    }
}
