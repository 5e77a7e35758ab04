//! One build, which `planlib/_build.py` runs on a thread and watches from the caller's.

use planlib::{Builder, Footprint, Progress, Stage};
use pyo3::{
    prelude::*,
    types::{PyCFunction, PyDict},
};
use std::{
    io,
    sync::{Mutex, PoisonError, atomic::Ordering::Relaxed},
};

use crate::{
    axis::{Axis, space_of},
    domain::{Functions, Run},
    errors::{build_error, value_error},
    library::Library,
    report::Report,
    settings, stored,
    world::world_id,
};

#[pyclass(module = "planlib._native", frozen)]
pub struct Build {
    functions: Functions,
    progress: Mutex<Progress>,
}

#[pymethods]
impl Build {
    #[new]
    fn new(
        solve: Py<PyAny>,
        cost: Py<PyAny>,
        axes: Vec<Axis>,
        world: &Bound<'_, PyAny>,
        holds_over: Option<Py<PyAny>>,
        clearance: Option<Py<PyAny>>,
        clearance_slopes: Vec<f64>,
    ) -> PyResult<Self> {
        let (world, space, run) = (world_id(world)?, space_of(&axes), Run::default());
        let functions = Functions { world, space, solve, cost, holds_over, clearance, clearance_slopes, run };
        Ok(Self { functions, progress: Mutex::default() })
    }

    /// Builds the library. `spawn` starts a thread that calls its argument.
    fn run(&self, py: Python<'_>, settings: Py<PyDict>, spawn: Py<PyAny>) -> PyResult<Library> {
        let built = py.detach(|| {
            let builder = Python::attach(|py| self.builder(settings.bind(py)))?;
            let built = builder.interpreter_threads(|work| start(&spawn, work)).build().map_err(build_error)?;
            let (blob, mut report) = (stored::to_blob(built.library).map_err(value_error)?, built.report);
            (report.bytes, report.footprint) = (blob.len(), Footprint::of_blob(&blob).map_err(value_error)?);
            PyResult::Ok((blob, report))
        });
        if let Some(raised) = self.functions.run.raised.get() {
            return Err(raised.clone_ref(py));
        }
        let (blob, report) = built?;
        Library::open(py, blob, None, None, Some(Report(report)))
    }

    /// No callback starts after this.
    fn stop(&self) {
        self.functions.run.stop.cancel();
    }

    fn is_stopped(&self) -> bool {
        self.functions.run.stop.is_cancelled()
    }

    fn has_plans(&self) -> bool {
        self.functions.run.has_plans.load(Relaxed)
    }

    /// The stage, the solver calls done and planned, the calls of the domain, and the seconds left.
    fn progress(&self) -> (&'static str, usize, usize, u64, Option<f64>) {
        let now = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let stage = match now.stage {
            Stage::Compiling => "compiling",
            Stage::Auditing => "auditing",
            _ => "sampling",
        };
        (stage, now.calls_done, now.calls_planned, now.domain_calls, now.time_left.map(|time| time.as_secs_f64()))
    }
}

impl Build {
    fn builder(&self, settings: &Bound<'_, PyDict>) -> PyResult<Builder<'_, Functions>> {
        let (functions, py) = (&self.functions, settings.py());
        let mut builder = Builder::with_solver(functions, functions)
            .cancellation(functions.run.stop.clone())
            .on_progress(|now| *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = *now);
        for (name, value) in settings {
            builder = settings::apply(builder, functions, name.extract()?, &value)
                .inspect_err(|error| _ = error.add_note(py, format!("in the setting {name}")))?;
        }
        Ok(builder)
    }
}

/// A thread of Python's keeps its state between callbacks. Any other would make and free one for each.
fn start(spawn: &Py<PyAny>, work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
    let work = Mutex::new(Some(work));
    Python::attach(|py| {
        let work = PyCFunction::new_closure(py, None, None, move |arguments, _| {
            let work = work.lock().unwrap_or_else(PoisonError::into_inner).take();
            arguments.py().detach(|| work.into_iter().for_each(|work| work()));
        })?;
        spawn.call1(py, (work,))?;
        Ok(())
    })
}
