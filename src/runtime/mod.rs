//! All that a controller links. It names nothing outside this folder.
//!
//! `lookup` holds the rules that every lookup follows. `image` applies them to bytes in flash, with no heap, and
//! `library` to a blob that was expanded on the heap.

#[cfg(feature = "alloc")]
pub mod diversity;
pub(crate) mod encoding;
pub(crate) mod frame;
mod image;
#[cfg(feature = "alloc")]
pub(crate) mod library;
pub mod limits;
mod lookup;
#[cfg(feature = "alloc")]
pub(crate) mod space;
mod world;

pub use encoding::{ArrayElement, NumberType};
pub use image::{IMAGE_VERSION, ImageError, LibraryView, PlanArray};
pub use lookup::{Features, Miss, Number, PlanId, Reading};
pub use world::WorldId;
#[cfg(feature = "alloc")]
pub use {
    library::{
        Alternatives, Audit, ExportError, FORMAT_VERSION, Footprint, ImageContents, LoadError, PlanLibrary, PlanMap,
        Rate, SaveError, c_header, c_name, export_image,
    },
    space::{Axis, AxisFault, AxisKind, Point, Region, Space, SpaceError},
};
