//! Builds that meet real programs, time limits and crashes. The programs are `sh` scripts.
#![cfg(all(feature = "builder", unix))]

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod journal;
mod launcher;
mod scripts;
mod watched;
