//! A plan while a build runs. Its type is known only once the solver has answered, so this one holds any.

use numpy::{Element, PyArray1, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods, prelude::PyArrayDescrMethods};
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyList};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub numbers: Numbers,
    pub shape: Vec<usize>,
    /// `cost` gets what `solve` gave, because `[0] + plan` means one thing for a list and another for an array.
    is_list: bool,
    #[serde(skip)]
    objects: Arc<OnceLock<Objects>>,
}

struct Objects {
    array: Py<PyAny>,
    /// The list that callbacks get, and one that they never see.
    lists: Option<[Py<PyList>; 2]>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Numbers {
    Ints(Vec<i64>),
    Floats(Vec<f64>),
}

impl Plan {
    /// Fails unless the object is a list or an array of numbers, in one or two dimensions.
    pub fn of(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let refusal = || {
            let rule = "a plan is a list or an array of ints or floats, flat or in rows of one length";
            PyTypeError::new_err(format!("{rule}, not {:.200}", format!("{object:?}")))
        };
        let array = object.py().import("numpy")?.call_method1("asarray", (object,)).map_err(|_| refusal())?;
        let (array, is_list) = (array.cast_into::<PyUntypedArray>()?, !object.is_instance_of::<PyUntypedArray>());
        let flat = array.call_method0("ravel")?.call_method0("tolist")?;
        let numbers = match (array.ndim(), array.dtype().kind()) {
            (1 | 2, b'i' | b'u') => Numbers::Ints(flat.extract()?),
            (1 | 2, b'f') => Numbers::Floats(flat.extract()?),
            _ => return Err(refusal()),
        };
        Ok(Self { numbers, shape: array.shape().into(), is_list, objects: Arc::default() })
    }

    /// Its dimensions, unless it is empty and so suits plans of any.
    pub fn dimensions(&self) -> Option<usize> {
        (self.shape != [0]).then_some(self.shape.len())
    }

    /// The plan for a callback: a read-only array, or a list that is put right if the last callback changed it.
    pub fn argument<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyAny>> {
        let Objects { array, lists } = match self.objects.get() {
            Some(objects) => objects,
            None => self.objects(py).map(|objects| self.objects.get_or_init(|| objects))?,
        };
        let Some([lent, kept]) = lists else { return Ok(array.bind(py)) };
        // Comparing rows takes a fraction of the time that copying them would.
        if !lent.bind(py).eq(kept).unwrap_or(false) {
            lent.bind(py).set_slice(0, usize::MAX, &deep_copy(kept.bind(py))?)?;
        }
        Ok(lent.bind(py))
    }

    fn objects(&self, py: Python<'_>) -> PyResult<Objects> {
        let array = match &self.numbers {
            Numbers::Ints(numbers) => read_only(py, numbers, &self.shape)?,
            Numbers::Floats(numbers) => read_only(py, numbers, &self.shape)?,
        };
        let lists = self.is_list.then(|| {
            let kept = array.call_method0("tolist")?;
            PyResult::Ok([deep_copy(&kept)?.extract()?, kept.extract()?])
        });
        Ok(Objects { lists: lists.transpose()?, array: array.unbind() })
    }
}

/// The copy shares its numbers with the list, so the two compare quickly.
fn deep_copy<'py>(list: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    list.py().import("copy")?.call_method1("deepcopy", (list,))
}

pub fn read_only<'py>(py: Python<'py>, numbers: &[impl Element], shape: &[usize]) -> PyResult<Bound<'py, PyAny>> {
    let flat = PyArray1::from_slice(py, numbers);
    flat.call_method1("setflags", (false,))?;
    Ok(flat.reshape(shape)?.into_any())
}
