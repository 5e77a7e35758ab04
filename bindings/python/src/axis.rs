//! The things that may change.

use planlib::{AxisKind, Space};
use pyo3::{prelude::*, types::PyTuple};

/// One thing that may change, and the values that it may take. Both ends of its range belong to it.
#[pyclass(module = "planlib", frozen, eq, from_py_object)]
#[derive(Clone, PartialEq)]
pub struct Axis(pub planlib::Axis);

#[pymethods]
impl Axis {
    /// Real numbers, cut into equal cells. An answer is feasible at every true value within `margin` of the reading.
    #[staticmethod]
    #[pyo3(signature = (name, low, high, cells = 256, margin = 0.0))]
    fn real(name: &str, low: f64, high: f64, cells: u32, margin: f64) -> Self {
        Self(planlib::Axis::real(name, low..=high, cells).with_margin(margin))
    }

    /// Real numbers on a circle, such as a heading, where `high` means the same as `low`.
    #[staticmethod]
    #[pyo3(signature = (name, low, high, cells = 256, margin = 0.0))]
    fn periodic(name: &str, low: f64, high: f64, cells: u32, margin: f64) -> Self {
        Self(planlib::Axis::periodic(name, low..=high, cells).with_margin(margin))
    }

    /// Whole numbers.
    #[staticmethod]
    fn int(name: &str, low: i64, high: i64) -> Self {
        Self(planlib::Axis::int(name, low..=high))
    }

    /// Unordered labels. A value on this axis is the index of its label.
    #[staticmethod]
    fn choice(name: &str, labels: Vec<String>) -> Self {
        Self(planlib::Axis::choice(name, labels))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn low(&self) -> f64 {
        *self.0.range().start()
    }

    #[getter]
    fn high(&self) -> f64 {
        *self.0.range().end()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (constructor, arguments) = self.__reduce__(py)?;
        Ok(format!("Axis.{}{arguments:?}", constructor.getattr("__name__")?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let (name, margin) = (self.name(), self.0.margin());
        let (constructor, arguments) = match self.0.kind() {
            AxisKind::Real { min, max, cells } => ("real", (name, min, max, cells, margin).into_pyobject(py)),
            AxisKind::Periodic { min, max, cells } => ("periodic", (name, min, max, cells, margin).into_pyobject(py)),
            AxisKind::Int { min, max } => ("int", (name, min, max).into_pyobject(py)),
            AxisKind::Choice { labels } => ("choice", (name, labels).into_pyobject(py)),
        };
        Ok((py.get_type::<Self>().getattr(constructor)?, arguments?))
    }
}

pub fn space_of(axes: &[Axis]) -> Space {
    Space::new(axes.iter().map(|axis| axis.0.clone()))
}
