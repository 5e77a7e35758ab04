//! The keywords of `build`, as the builder's methods of the same names.

use planlib::Builder;
use pyo3::{exceptions::PyTypeError, prelude::*};
use std::{path::PathBuf, time::Duration};

use crate::{domain::Functions, errors::value_error, library::reading};

type Settings<'a> = Builder<'a, Functions>;

/// Fails if there is no such setting, or if the value has the wrong type.
pub fn apply<'a>(
    builder: Settings<'a>,
    functions: &Functions,
    name: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<Settings<'a>> {
    let points = || value.try_iter()?.map(|point| reading(&point?, &functions.space)).collect::<PyResult<Vec<_>>>();
    let plans = || value.try_iter()?.map(|plan| functions.plan(&plan?)).collect::<PyResult<Vec<_>>>();
    Ok(match name {
        "solver_calls" => builder.solver_calls(value.extract()?),
        "cost_calls" => builder.cost_calls(value.extract()?),
        "time_limit" => builder.time_limit(Duration::try_from_secs_f64(value.extract()?).map_err(value_error)?),
        "seed" => builder.seed(value.extract()?),
        "threads" => builder.threads(value.extract()?),
        "batch_size" => builder.batch_size(value.extract()?),
        "solve_at" => builder.solve_at(points()?),
        "recorded" => builder.recorded(points()?),
        "warm_plans" => builder.warm_plans(plans()?),
        "audit" => builder.audit(value.extract()?),
        "tolerance" => builder.tolerance(value.extract()?),
        "hysteresis" => builder.hysteresis(value.extract()?),
        "max_regions" => builder.max_regions(value.extract()?),
        "min_coverage" => builder.min_coverage(value.extract()?),
        "journal" => builder.journal(value.extract::<PathBuf>()?),
        "solver_name" => builder.solver_name(value.extract::<String>()?),
        "give_up_after" => builder.give_up_after(value.extract()?),
        "retry_failures" if value.extract()? => builder.retry_failures(),
        "retry_failures" => builder,
        _ => return Err(PyTypeError::new_err(format!("build() got an unexpected keyword argument '{name}'"))),
    })
}
