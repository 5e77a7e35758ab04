//! An independent PDDL validator, for elevator plans.

use planlib::{
    Call, CommandSolver, Domain, PlanLibrary,
    domains::elevators::{DOMAIN_PDDL, Elevators, Schedule},
};
use serde::Serialize;
use std::collections::BTreeMap;

/// A PDDL domain and problem, and the predicate that gives a passenger's floor in them.
#[derive(Serialize)]
pub struct Task {
    pub domain: String,
    pub problem: String,
    pub predicate: &'static str,
}

/// A plan, and the passengers who start elsewhere than the problem says.
#[derive(Serialize)]
pub struct Case {
    pub starts: BTreeMap<String, String>,
    pub plan: String,
}

impl Task {
    /// The building as this crate writes it.
    pub fn written(elevators: &Elevators) -> Self {
        Self { domain: DOMAIN_PDDL.into(), problem: elevators.building().to_pddl(), predicate: "waits" }
    }

    /// The cost of each plan, or `None` for one that is not valid.
    pub fn costs(&self, cases: &[Case]) -> Vec<Option<f64>> {
        let python = std::env::var_os("PLANLIB_PYTHON").expect("set PLANLIB_PYTHON: see .ci/planners");
        let mut request = serde_json::to_value(self).unwrap();
        request["cases"] = serde_json::to_value(cases).unwrap();
        let command = CommandSolver::new(
            python,
            |request: &String, input| input.stdin(request),
            |_, output| serde_json::from_str(&output.stdout()),
        );
        let command = command.args(["-c", include_str!("validate_plans.py")]);
        command.run(&request.to_string(), &Call::default()).unwrap_or_else(|error| panic!("{error}")).unwrap()
    }

    /// Checks the library's answer at every point, and its cost. Gives the number of answers.
    pub fn check_library(&self, elevators: &Elevators, library: &PlanLibrary<Schedule>) -> usize {
        let space = elevators.space();
        let answers = space.points().filter_map(|point| {
            let (schedule, starts) = (library.lookup(&point[..]).ok()?, elevators.instance(&point));
            let plan = elevators.building_at(&starts).unwrap().plan_to_pddl(schedule).unwrap();
            let floors = space.names().into_iter().zip(starts.floors());
            let case = Case { starts: floors.map(|(name, floor)| (name.into(), format!("n{floor}"))).collect(), plan };
            Some((case, elevators.cost(schedule, &starts)))
        });
        let (cases, stated): (Vec<_>, Vec<_>) = answers.unzip();
        assert_eq!(self.costs(&cases), stated);
        cases.len()
    }
}
