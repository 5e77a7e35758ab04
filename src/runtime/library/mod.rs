//! The runtime: a library of plans, its index, and its blob.

mod alternatives;
mod audit;
mod blob;
pub(crate) mod draft;
mod error;
pub(crate) mod frame;
mod index;
mod miss;
mod plan_id;
mod plan_library;
pub(crate) mod plan_map;
pub(crate) mod short_lists;
pub(crate) mod splits;

pub use alternatives::Alternatives;
pub use audit::{Audit, Rate};
pub use blob::FORMAT_VERSION;
pub use error::{LoadError, SaveError};
pub use miss::Miss;
pub use plan_id::PlanId;
pub use plan_library::PlanLibrary;
pub use plan_map::PlanMap;
