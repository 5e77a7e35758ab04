//! Toy domains and brute-force oracles.
#![allow(dead_code, reason = "each test binary uses a part")]

pub mod random;
pub mod toy;
pub mod toys;

use planlib::{BuildError, Builder, Domain, PlanLibrary};
use serde::{Serialize, de::DeserializeOwned};

/// The library as a controller gets it: saved, and loaded again.
pub fn reloaded<P: Serialize + DeserializeOwned>(library: &PlanLibrary<P>) -> PlanLibrary<P> {
    PlanLibrary::from_bytes(&library.to_bytes().unwrap(), library.map().world(), &library.space().names()).unwrap()
}

/// Why a build fails, as it must.
#[track_caller]
pub fn refusal<D: Domain>(builder: Builder<'_, D>) -> BuildError {
    match builder.build() {
        Ok(built) => panic!("the build should have failed:\n{}", built.report),
        Err(error) => reason(error),
    }
}

/// Deletes the work that a failed build hands back.
fn reason(error: BuildError) -> BuildError {
    error.journal().map(std::fs::remove_file);
    if let BuildError::Unfinished { reason, .. } = error { *reason } else { error }
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "{message:?} does not mention {part:?}");
    }
}
