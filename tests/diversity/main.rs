//! The retrieval methods, the domains' similarities, and alternatives out of a library.

#[cfg(feature = "builder")]
mod alternatives;
mod retrieval;
#[cfg(feature = "domains")]
mod robot;
#[cfg(feature = "domains")]
mod similarity;
#[cfg(feature = "builder")]
#[path = "../support/mod.rs"]
mod support;
