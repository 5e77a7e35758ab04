//! The `planlib` command, run as a user would run it, against the library.

#![cfg(feature = "cli")]

mod build;
mod export;
mod inspect;
mod lookup;
mod shell;
#[path = "../support/mod.rs"]
mod support;
