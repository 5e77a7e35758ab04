//! What a build did.

use pyo3::prelude::*;

/// What a build did. It prints as a short table.
#[pyclass(module = "planlib", frozen)]
#[derive(Clone)]
pub struct Report(pub planlib::Report);

#[pymethods]
impl Report {
    /// Solver calls, with the audit's and those that the journal answered.
    #[getter]
    fn solver_calls(&self) -> usize {
        self.0.solver_calls
    }

    /// Solver calls that the journal answered.
    #[getter]
    fn replayed_calls(&self) -> usize {
        self.0.replayed_calls
    }

    /// Solver calls that raised `SolverFailed`, or gave a plan that `cost` calls infeasible.
    #[getter]
    fn failed_calls(&self) -> usize {
        self.0.failed_calls
    }

    /// Calls of `cost`, `holds_over` and `clearance`.
    #[getter]
    fn domain_calls(&self) -> u64 {
        self.0.domain_calls
    }

    /// The time that those calls took.
    #[getter]
    fn domain_seconds(&self) -> f64 {
        self.0.domain_time.as_secs_f64()
    }

    /// The estimated share of readings, 0 to 1, that `lookup` answers.
    #[getter]
    fn coverage(&self) -> f64 {
        self.0.coverage
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}
