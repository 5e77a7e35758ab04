//! A library on the heap: its plans, its index, its blob, and the writer of its image.
//!
//! A [`PlanLibrary`] is a [`PlanMap`] and the plans that it numbers. The map holds the regions as `splits`, finds one
//! through its `index`, and reads the answer from `short_lists`. `blob` saves and loads all that, `draft` takes it from
//! a build, and `export` lays it out as an image.

mod alternatives;
mod audit;
mod blob;
pub(crate) mod draft;
mod error;
mod export;
mod index;
mod margins;
mod plan_library;
pub(crate) mod plan_map;
pub(crate) mod short_lists;
pub(crate) mod splits;

pub use alternatives::Alternatives;
pub use audit::{Audit, Rate};
pub use blob::FORMAT_VERSION;
pub use error::{ExportError, LoadError, SaveError};
pub use export::{Footprint, ImageContents, c_header, c_name, export_image};
pub use plan_library::PlanLibrary;
pub use plan_map::PlanMap;
