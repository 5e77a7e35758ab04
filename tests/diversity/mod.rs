//! The retrieval methods, the domains' similarities, and alternatives out of a library.

mod alternatives;
mod retrieval;
mod robot;
mod similarity;
