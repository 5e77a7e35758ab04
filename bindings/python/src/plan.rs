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
    object: Arc<OnceLock<Py<PyAny>>>,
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
        Ok(Self { numbers, shape: array.shape().into(), is_list, object: Arc::default() })
    }

    /// Its dimensions, unless it is empty and so suits plans of any.
    pub fn dimensions(&self) -> Option<usize> {
        (self.shape != [0]).then_some(self.shape.len())
    }

    /// The plan for a callback, which cannot change it: a read-only array, or a list of its own.
    pub fn argument<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let object = match self.object.get() {
            Some(object) => object.bind(py),
            None => {
                let array = match &self.numbers {
                    Numbers::Ints(numbers) => read_only(py, numbers, &self.shape)?,
                    Numbers::Floats(numbers) => read_only(py, numbers, &self.shape)?,
                };
                let object = if self.is_list { array.call_method0("tolist")? } else { array };
                self.object.get_or_init(|| object.unbind()).bind(py)
            }
        };
        let copy = |list: &Bound<'py, PyAny>| PyResult::Ok(list.cast::<PyList>()?.get_slice(0, usize::MAX).into_any());
        match (self.is_list, self.shape.len()) {
            (false, _) => Ok(object.clone()),
            (true, 1) => copy(object),
            (true, _) => {
                let rows = object.cast::<PyList>()?.iter().map(|row| copy(&row));
                Ok(PyList::new(py, rows.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
        }
    }
}

pub fn read_only<'py>(py: Python<'py>, numbers: &[impl Element], shape: &[usize]) -> PyResult<Bound<'py, PyAny>> {
    let flat = PyArray1::from_slice(py, numbers);
    flat.call_method1("setflags", (false,))?;
    Ok(flat.reshape(shape)?.into_any())
}
