//! A finished library: its lookups, its files and its picture.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods};
use planlib::{ImageContents, PlanMap, Point, Space, WorldId, analysis::MapPlot};
use pyo3::{
    exceptions::PyTypeError,
    intern,
    prelude::*,
    types::{PyBytes, PyList, PyTuple, PyType},
};
use std::collections::BTreeMap;

use crate::{
    axis::Axis,
    errors::{load_error, miss_error, value_error},
    many,
    report::Report,
    stored::{Axes, Stored},
    world::{World, world_id},
};

/// Plans, and the regions of a space in which each is the answer.
#[pyclass(module = "planlib", frozen)]
pub struct Library {
    map: PlanMap,
    blob: Vec<u8>,
    /// Every plan as a read-only array, in the order of their ids.
    #[pyo3(get)]
    plans: Py<PyTuple>,
    /// What the build did, or `None` for a library that was loaded.
    #[pyo3(get)]
    report: Option<Report>,
}

#[pymethods]
impl Library {
    /// Reads a blob. Raises `LoadError` if it is damaged, or is for another world or for other `axes` or axis names.
    /// A `world` of `None` accepts any.
    #[staticmethod]
    #[pyo3(signature = (path, world, axes = None))]
    fn load(path: &Bound<'_, PyAny>, world: Option<&Bound<'_, PyAny>>, axes: Option<Axes>) -> PyResult<Self> {
        Self::from_bytes(path.py(), file(path)?.call_method0("read_bytes")?.extract()?, world, axes)
    }

    /// `load` for a blob in memory.
    #[staticmethod]
    #[pyo3(signature = (blob, world, axes = None))]
    fn from_bytes(py: Python<'_>, blob: &[u8], world: Option<&Bound<'_, PyAny>>, axes: Option<Axes>) -> PyResult<Self> {
        Self::open(py, blob.into(), world.map(world_id).transpose()?, axes, None)
    }

    /// Writes the blob, which Python, Rust and the `planlib` command read.
    fn save(&self, path: &Bound<'_, PyAny>) -> PyResult<()> {
        replace(path, &self.blob)
    }

    /// The blob.
    fn to_bytes(&self) -> &[u8] {
        &self.blob
    }

    /// Writes the image for a controller: as a header for C if the path ends in `.h` or `.hpp`, and else as its bytes.
    #[pyo3(signature = (path, *, answers_only = false))]
    fn export(&self, path: &Bound<'_, PyAny>, answers_only: bool) -> PyResult<()> {
        let (file, mut bytes) = (file(path)?, self.to_image(path.py(), answers_only)?);
        if [".h", ".hpp"].contains(&&*file.getattr("suffix")?.extract::<String>()?.to_lowercase()) {
            let name: String = file.getattr("stem")?.extract()?;
            bytes = planlib::c_header(&name, &bytes, &self.map).map_err(value_error)?.into();
        }
        replace(path, &bytes)
    }

    /// The image. `answers_only` leaves out the short lists, so that regions with one answer merge.
    #[pyo3(signature = (*, answers_only = false))]
    fn to_image(&self, py: Python<'_>, answers_only: bool) -> PyResult<Vec<u8>> {
        let contents = if answers_only { ImageContents::AnswersOnly } else { ImageContents::ShortLists };
        py.detach(|| planlib::export_image(&self.blob, contents)).map_err(value_error)
    }

    /// A plan that was shown feasible at the reading: a number for each axis, in order or by name. Else raises `Miss`.
    #[pyo3(signature = (reading, /))]
    fn lookup<'py>(&self, reading: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let id = self.map.lookup(&self::reading(reading, self.map.space())?).map_err(miss_error)?;
        self.plans.bind(reading.py()).get_item(id.index())
    }

    /// For each row of readings, the index of its plan in `plans`, or else a negative key of `MISSES`.
    #[pyo3(signature = (readings, /))]
    fn lookup_many<'py>(&self, readings: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let (py, names) = (readings.py(), self.map.space().names());
        let axes = names.len();
        // A data frame's columns may come in any order.
        let readings = if readings.hasattr("columns")? { &readings.get_item(&names)? } else { readings };
        let numpy = py.import("numpy")?;
        let mut readings = numpy.call_method1("require", (readings, "f8", ["C_CONTIGUOUS", "ALIGNED"]))?;
        if readings.hasattr("mask")? {
            readings = readings.call_method1("filled", (f64::NAN,))?;
        }
        let readings: PyReadonlyArrayDyn<'_, f64> = readings.extract()?;
        if !matches!(*readings.shape(), [_, columns] if columns == axes) {
            let found = readings.getattr("shape")?;
            return Err(value_error(format!("readings need the shape (rows, {axes}) for {names:?}, not {found}")));
        }
        let numbers = readings.as_slice()?;
        Ok(py.detach(|| many::ids(&self.map, numbers)).into_pyarray(py))
    }

    /// The map as SVG, over one or two `axes`, with the others at the values in `hold` or else at their middles.
    #[pyo3(signature = (axes = None, *, hold = None, title = None))]
    fn to_svg(
        &self,
        py: Python<'_>,
        axes: Option<Vec<String>>,
        hold: Option<BTreeMap<String, f64>>,
        title: Option<String>,
    ) -> PyResult<String> {
        let plot = title.into_iter().fold(MapPlot::new(&self.map).axes(axes.unwrap_or_default()), MapPlot::title);
        let plot = hold.into_iter().flatten().fold(plot, |plot, (axis, value)| plot.hold(axis, value));
        py.detach(|| plot.to_svg()).map_err(value_error)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.to_svg(py, None, None, None)
    }

    #[getter]
    fn world(&self) -> World {
        World(self.map.world())
    }

    #[getter]
    fn axes(&self) -> Vec<Axis> {
        self.map.space().axes().iter().cloned().map(Axis).collect()
    }

    fn __repr__(&self) -> String {
        let (map, names) = (&self.map, self.map.space().names());
        let (world, plans, regions) = (map.world(), map.plan_count(), map.region_count());
        format!("<Library for {:?}: {plans} plans in {regions} regions over {names:?}>", world.name())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let from_bytes = PyType::new::<Self>(py).getattr("from_bytes")?;
        (from_bytes, (PyBytes::new(py, &self.blob), py.None())).into_pyobject(py)
    }
}

impl Library {
    /// Fails as `load` does.
    pub fn open(
        py: Python<'_>,
        blob: Vec<u8>,
        world: Option<WorldId>,
        axes: Option<Axes>,
        report: Option<Report>,
    ) -> PyResult<Self> {
        let map = py.detach(|| PlanMap::from_bytes(&blob)).map_err(load_error)?;
        let plans = Stored { blob: &blob, map: &map, world: world.unwrap_or(map.world()), axes }.arrays(py)?;
        Ok(Self { map, blob, plans: PyTuple::new(py, plans)?.unbind(), report })
    }
}

/// Fails unless the object is a sequence of numbers, or has one under the name of each axis.
#[inline]
pub fn reading(object: &Bound<'_, PyAny>, space: &Space) -> PyResult<Point> {
    if let Ok(tuple) = object.cast::<PyTuple>() {
        tuple.iter_borrowed().map(|number| number.extract::<f64>()).collect()
    } else if let Ok(list) = object.cast::<PyList>() {
        list.iter().map(|number| number.extract::<f64>()).collect()
    } else if object.cast::<PyUntypedArray>().is_ok_and(|array| array.ndim() == 1) {
        reading(&object.call_method0(intern!(object.py(), "tolist"))?, space)
    } else if object.hasattr("keys")? {
        space.names().into_iter().map(|name| object.get_item(name)?.extract()).collect()
    } else {
        object.extract::<Vec<f64>>().map(Point::from).map_err(|_| {
            let names = space.names();
            PyTypeError::new_err(format!("a reading is a list with a number for each of {names:?}, not {object:?}"))
        })
    }
}

/// Through pathlib, an error names its file.
fn file<'py>(path: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    path.py().import("pathlib")?.call_method1("Path", (path,))
}

fn replace(path: &Bound<'_, PyAny>, bytes: &[u8]) -> PyResult<()> {
    path.py().import("planlib._files")?.call_method1("replace", (path, bytes)).map(drop)
}
