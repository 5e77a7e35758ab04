//! The rules of a lookup, written once for a loaded library and for an image: a value's cell, the name of a miss,
//! and what a region's short list offers. Nothing here allocates.

mod features;
mod miss;
mod plan_id;
pub(crate) mod quantizer;
mod remainder;
pub(crate) mod short_lists;

pub use features::{Features, Number, Reading};
pub use miss::Miss;
pub use plan_id::PlanId;
pub(crate) use quantizer::Quantizer;
