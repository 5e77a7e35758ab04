//! Each function checks its pointers and counts, and calls the view. All share one rule for safety, which heads the
//! header: a pointer is null, or points to as many aligned values as its count says.
#![allow(clippy::missing_safety_doc, reason = "the rule is stated once, above")]
#![allow(clippy::enum_variant_names, reason = "C has one namespace for all variants")]

pub mod lookup;
pub mod plans;
pub mod status;
pub mod view;
