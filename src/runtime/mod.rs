//! All that a controller links. It names nothing outside this folder.

pub mod diversity;
pub(crate) mod encoding;
pub(crate) mod library;
pub mod limits;
pub(crate) mod space;
mod world;

pub use library::{
    Alternatives, Audit, FORMAT_VERSION, LoadError, Miss, PlanId, PlanLibrary, PlanMap, Rate, SaveError,
};
pub use space::{Axis, AxisFault, AxisKind, Features, Number, Point, Region, Space, SpaceError};
pub use world::WorldId;
