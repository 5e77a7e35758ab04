//! The fingerprint of all that is fixed, hashed as Rust hashes the same data.

use planlib::WorldId;
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple},
};
use serde::{Serialize, Serializer, ser::SerializeTuple};

use crate::errors::value_error;

/// Ends the walk of a list that holds itself.
const MAX_DEPTH: usize = 64;

/// A fingerprint of a name and of the fixed data that the plans rely on. A library loads only for its own world.
#[pyclass(module = "planlib", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct World(pub WorldId);

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (name, fixed = None))]
    fn new(name: &str, fixed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        Ok(Self(WorldId::new(name, &fixed.map_or(Ok(Fixed::Nothing), |fixed| Fixed::of(fixed, 0))?)))
    }

    /// The world of an earlier `digest`, for a program that does not carry the fixed data.
    #[staticmethod]
    fn from_digest(name: &str, digest: u128) -> Self {
        Self(WorldId::from_digest(name, digest))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn digest(&self) -> u128 {
        self.0.digest()
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (&str, u128))> {
        Ok((py.get_type::<Self>().getattr("from_digest")?, (self.name(), self.digest())))
    }
}

/// A `World`, or the name of one that has no fixed data.
pub fn world_id(world: &Bound<'_, PyAny>) -> PyResult<WorldId> {
    match world.cast::<PyString>() {
        Ok(name) => Ok(WorldId::new(name.to_str()?, &())),
        Err(_) => Ok(world.cast::<World>()?.get().0),
    }
}

/// Python's data as the Rust types that docs/python.md pairs them with.
#[derive(Serialize)]
#[serde(untagged)]
enum Fixed {
    Nothing,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Fixed>),
    Tuple(#[serde(serialize_with = "as_tuple")] Vec<Fixed>),
    Map(#[serde(serialize_with = "as_map")] Vec<(Fixed, Fixed)>),
}

impl Fixed {
    fn of(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Self> {
        let part = |part: &Bound<'_, PyAny>| Self::of(part, depth + 1);
        let parts = || value.try_iter()?.map(|it| part(&it?)).collect::<PyResult<_>>();
        Ok(match value {
            _ if depth == MAX_DEPTH => return Err(value_error(format!("a world is nested over {MAX_DEPTH} deep"))),
            _ if value.is_none() => Self::Nothing,
            _ if value.is_instance_of::<PyBool>() => Self::Bool(value.extract()?),
            _ if value.is_instance_of::<PyInt>() => Self::Int(value.extract()?),
            _ if value.is_instance_of::<PyFloat>() => Self::Float(value.extract()?),
            _ if value.is_instance_of::<PyString>() => Self::Text(value.extract()?),
            _ if value.is_instance_of::<PyList>() => Self::List(parts()?),
            _ if value.is_instance_of::<PyTuple>() => Self::Tuple(parts()?),
            _ if value.is_instance_of::<PyDict>() => {
                let entries = value.cast::<PyDict>()?.iter().map(|(key, value)| Ok((part(&key)?, part(&value)?)));
                Self::Map(entries.collect::<PyResult<_>>()?)
            }
            _ if value.hasattr("tolist")? => part(&value.call_method0("tolist")?)?,
            _ => {
                let (kinds, found) = ("numbers, text, arrays, lists, tuples and dicts", value.get_type().name()?);
                return Err(PyTypeError::new_err(format!("a world is made of {kinds}, not {found}")));
            }
        })
    }
}

fn as_tuple<S: Serializer>(parts: &[Fixed], serializer: S) -> Result<S::Ok, S::Error> {
    let mut tuple = serializer.serialize_tuple(parts.len())?;
    parts.iter().try_for_each(|part| tuple.serialize_element(part))?;
    tuple.end()
}

fn as_map<S: Serializer>(entries: &[(Fixed, Fixed)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}
