//! The exceptions of `planlib/_errors.py`.

use pyo3::{PyErr, exceptions::PyValueError, import_exception};

import_exception!(planlib._errors, BuildError);
import_exception!(planlib._errors, LoadError);
import_exception!(planlib._errors, Miss);
import_exception!(planlib._errors, SolverFailed);

pub fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn load_error(cause: impl ToString) -> PyErr {
    LoadError::new_err(cause.to_string())
}

pub fn miss_error(miss: planlib::Miss) -> PyErr {
    Miss::new_err((miss.to_string(), miss.name(), miss.axis()))
}

/// The crate's message, without the advice that only Rust can follow.
pub fn build_error(error: planlib::BuildError) -> PyErr {
    let message = error.to_string().replace("Domain::", "");
    BuildError::new_err(message.split(", or build with checked_at_run_time").next().unwrap_or_default().to_owned())
}
