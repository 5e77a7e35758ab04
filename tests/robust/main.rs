//! Builds that meet real programs, time limits and crashes. The programs are `sh` scripts.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod damage;
mod detached;
mod failures;
#[cfg(feature = "domains")]
mod fast_downward;
mod golden;
mod journal;
mod late_errors;
mod launcher;
mod limits;
mod mishaps;
mod progress;
mod report;
mod reuse;
mod scripts;
mod signals;
mod slurm;
mod solve_at;
mod stopping;
mod warm;
mod watched;
