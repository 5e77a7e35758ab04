//! The `planlib` command, run as a user would run it, against the library.

mod build;
mod export;
mod inspect;
mod lookup;
mod shell;
