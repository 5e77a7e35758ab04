//! planlib's public interface for Python, as the module `planlib._native`. docs/python.md is the manual, and
//! `python/planlib/_native.pyi` gives the types.

#![forbid(unsafe_code)]

mod axis;
mod build;
mod domain;
mod errors;
mod library;
mod many;
mod plan;
mod report;
mod settings;
mod stored;
mod world;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use super::{axis::Axis, build::Build, library::Library, many::miss_names, report::Report, world::World};
}
