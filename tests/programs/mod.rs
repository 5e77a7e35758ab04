//! Tests that need outside programs, and fail without them. `.ci/planners` installs the programs and runs them.

mod fast_downward;
#[cfg(feature = "portfolio")]
mod portfolio;
mod validator;
