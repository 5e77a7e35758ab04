//! Python's functions as a domain and a solver.

use planlib::{Call, Cancellation, Domain, Point, Region, Solver, SolverError, Space, WorldId};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyFloat, PyInt, PyTuple},
};
use std::{
    panic::resume_unwind,
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use crate::{errors::SolverFailed, plan::Plan};

pub struct Functions {
    pub world: WorldId,
    pub space: Space,
    pub solve: Py<PyAny>,
    pub cost: Py<PyAny>,
    pub holds_over: Option<Py<PyAny>>,
    pub clearance: Option<Py<PyAny>>,
    pub clearance_slopes: Vec<f64>,
    pub run: Run,
}

/// What the calls so far have led to.
#[derive(Default)]
pub struct Run {
    pub stop: Cancellation,
    /// The first exception, which stopped the build.
    pub raised: OnceLock<PyErr>,
    pub has_plans: AtomicBool,
    dimensions: OnceLock<usize>,
    /// The threads that wait for an executor also check its plans, and a domain need not be safe for that.
    in_domain: Mutex<()>,
}

impl Functions {
    /// `None` once the build is stopped, as an exception from `call` does.
    fn attempt<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.run.stop.is_cancelled() {
            return None;
        }
        let answer = Python::attach(call).map_err(|error| _ = self.run.raised.set(error)).ok();
        if answer.is_none() {
            self.run.stop.cancel();
        }
        answer
    }

    /// A domain cannot fail, and no made-up answer is safe. So this unwinds the build, which prints nothing.
    fn ask<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
        let _alone = self.run.in_domain.lock();
        self.attempt(call).unwrap_or_else(|| resume_unwind(Box::new("the build was stopped")))
    }

    /// Integer and choice axes give ints, which can index.
    fn tuple<'py>(&self, py: Python<'py>, point: &[f64]) -> PyResult<Bound<'py, PyTuple>> {
        let values = self.space.axes().iter().zip(point).map(|(axis, &value)| match axis.value_count() {
            Some(_) => Value::Int(value as i64),
            None => Value::Float(value),
        });
        PyTuple::new(py, values)
    }

    fn measure(&self, name: &str, function: &Py<PyAny>, plan: &Plan, point: &[f64]) -> Option<f64> {
        self.ask(|py| {
            self.check_dimensions(plan)?; // It may come from a journal.
            let answer = function.bind(py).call1((plan.argument(py)?, self.tuple(py, point)?))?;
            // `fits and length` gives False, which must not pass for a cost of 0.
            let is_plain =
                answer.is_none() || answer.is_instance_of::<PyFloat>() || answer.is_exact_instance_of::<PyInt>();
            let number = if is_plain || answer.extract::<bool>().is_err() { answer.extract().ok() } else { None };
            number.ok_or_else(|| PyTypeError::new_err(format!("{name} must return a number or None, not {answer:?}")))
        })
    }

    /// Fails if the object is no plan, or has other dimensions than the plans before it.
    pub fn plan(&self, object: &Bound<'_, PyAny>) -> PyResult<Plan> {
        Plan::of(object).and_then(|plan| self.check_dimensions(&plan).map(|()| plan))
    }

    fn check_dimensions(&self, plan: &Plan) -> PyResult<()> {
        match plan.dimensions() {
            Some(found) if found != *self.run.dimensions.get_or_init(|| found) => {
                Err(PyTypeError::new_err("some plans are flat and others have rows; give all the same dimensions"))
            }
            _ => Ok(()),
        }
    }
}

#[derive(IntoPyObject)]
enum Value {
    Int(i64),
    Float(f64),
}

impl Domain for Functions {
    type Instance = Point;
    type Plan = Plan;

    fn world(&self) -> WorldId {
        self.world
    }

    fn space(&self) -> Space {
        self.space.clone()
    }

    fn instance(&self, point: &[f64]) -> Point {
        point.into()
    }

    fn cost(&self, plan: &Plan, point: &Point) -> Option<f64> {
        self.measure("cost", &self.cost, plan, point)
    }

    fn clearance(&self, plan: &Plan, point: &Point) -> Option<f64> {
        self.measure("clearance", self.clearance.as_ref()?, plan, point)
    }

    fn clearance_slopes(&self) -> Vec<f64> {
        self.clearance_slopes.clone()
    }

    fn holds_over(&self, plan: &Plan, region: &Region) -> bool {
        let Some(holds_over) = &self.holds_over else { return false };
        self.ask(|py| {
            let arguments = (plan.argument(py)?, self.tuple(py, region.min())?, self.tuple(py, region.max())?);
            let answer = holds_over.bind(py).call1(arguments)?;
            // A truthy number or generator is a slip, and must not pass for a proof.
            answer.extract().map_err(|_| PyTypeError::new_err(format!("holds_over must return a bool, not {answer:?}")))
        })
    }
}

impl Solver<Self> for Functions {
    fn solve(&self, point: &Point, _: &Call) -> Result<Option<Plan>, SolverError> {
        let answer = self.attempt(|py| match self.solve.bind(py).call1((self.tuple(py, point)?,)) {
            Ok(plan) if plan.is_none() => Ok(Ok(None)),
            Ok(plan) => Ok(Ok(Some(self.plan(&plan)?))),
            Err(error) if error.is_instance_of::<SolverFailed>(py) => Ok(Err(SolverError::failed(error.value(py)))),
            Err(error) => Err(error),
        });
        self.run.has_plans.fetch_or(matches!(answer, Some(Ok(Some(_)))), Relaxed);
        // A journal does not record a cancelled call, so the next build makes it again.
        answer.unwrap_or(Err(SolverError::Cancelled))
    }
}
