use planlib::{
    Builder,
    domains::elevators::{Elevators, Experiment, Search, Starts},
    portfolio::Portfolio,
};
use std::time::Duration;

use super::{fast_downward::fast_downward, validator::Task};

fn three_searches(elevators: &Elevators) -> Portfolio<'_, Elevators> {
    let floors = |starts: &Starts| starts.floors().iter().map(|&floor| f64::from(floor)).collect();
    Portfolio::new(elevators, Duration::from_secs(600), floors)
        .solver("optimal", fast_downward(Search::Optimal).solver(elevators))
        .solver("LAMA in 16 MiB", fast_downward(Search::Lama { memory_mib: 16 }).solver(elevators))
        .solver("LAMA in 20 MiB", fast_downward(Search::Lama { memory_mib: 20 }).solver(elevators))
}

#[test]
#[ignore = "needs Fast Downward and unified-planning"]
fn three_searches_are_recorded_and_then_build_a_library_as_one_solver() {
    let elevators = Elevators::thesis(Experiment::TwelveFloors);
    let mut recording = three_searches(&elevators);
    Builder::with_solver(&elevators, recording.recorder()).solver_calls(3).min_coverage(0.0).build().unwrap();
    let runs = recording.runs();
    assert_eq!(runs.records().iter().flat_map(|record| &record.times).flatten().count(), 3 * 3, "{runs:?}");
    recording.train().unwrap();

    let mut portfolio = three_searches(&elevators);
    portfolio.load(&recording.to_bytes().unwrap()).unwrap();
    let built = Builder::with_solver(&elevators, &portfolio).solver_calls(8).build().unwrap();
    let answers = Task::written(&elevators).check_library(&elevators, &built.library);
    assert!(answers > 169 / 2, "{}", built.report);
}
