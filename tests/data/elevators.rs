use planlib::{
    Builder, Domain,
    domains::elevators::{Building, Elevators, Speed},
};
use std::fs;

use super::data_path;

/// Each problem, checked against its listed size.
fn problems() -> Vec<(String, Building)> {
    let table = fs::read_to_string(data_path("elevators/instances.tsv")).unwrap();
    let problems = table.lines().skip(1).map(|row| {
        let [name, _, sizes @ ..] = &row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let building = Building::read_pddl(data_path(&format!("elevators/{name}"))).unwrap();
        let lifts = |speed| building.lifts().iter().filter(|lift| lift.speed == speed).count();
        let found = [building.floors(), building.passengers().len(), lifts(Speed::Slow), lifts(Speed::Fast)];
        assert_eq!(found.map(|count| count.to_string()), sizes, "{name}");
        (name.to_string(), building)
    });
    let problems: Vec<_> = problems.collect();
    assert!(problems.len() >= 9);
    problems
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn every_problem_is_read_with_the_ipc_fares_and_solved() {
    for (name, building) in problems() {
        assert_eq!(Building::new(building.floors(), building.lifts(), building.passengers()).unwrap(), building);
        assert_eq!(Building::parse_pddl(&building.to_pddl()).as_ref(), Ok(&building), "{name}");
        let plan = building.plan_to_pddl(&building.solve().unwrap()).unwrap();
        let schedule = building.schedule_of(&building.parse_plan(&plan).unwrap());
        assert!(plan.ends_with(&format!("; cost = {} (general cost)\n", building.cost(&schedule).unwrap())), "{name}");
    }
}

/// The optima are those that Fast Downward's `astar(ipdb())` finds for the files.
#[test]
#[ignore = "needs PLANLIB_DATA"]
fn the_built_in_solver_reaches_the_known_optima() {
    for (name, optimum) in [("opt08-p01", 42), ("opt08-p04", 40), ("opt08-p11", 56), ("opt08-p27", 82)] {
        let building = Building::read_pddl(data_path(&format!("elevators/{name}.pddl"))).unwrap();
        assert_eq!(building.cost(&building.solve().unwrap()), Some(optimum), "{name}");
    }
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn a_library_for_a_large_problem_answers_feasibly() {
    let elevators = Elevators::new(Building::read_pddl(data_path("elevators/sat08-p21.pddl")).unwrap());
    let library = Builder::new(&elevators, |starts| elevators.solve(starts)).solver_calls(20).build().unwrap().library;
    let starts: Vec<_> = elevators.space().points().map(|point| elevators.instance(&point)).collect();
    let costs: Vec<_> = starts.iter().filter_map(|at| Some(elevators.cost(library.lookup(at).ok()?, at))).collect();
    assert!(costs.len() > starts.len() / 2 && costs.iter().all(Option::is_some));
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn the_domain_file_is_not_taken_for_a_problem() {
    let error = Building::read_pddl(data_path("elevators/domain.pddl")).unwrap_err().to_string();
    assert!(error.contains("line 1: expected a PDDL problem"), "{error}");
}
