//! Problems and plans as PDDL text.
//!
//! `expression` parses the lists, from which `read` takes a problem and `plan` a planner's actions. `write` gives a
//! planner its problem.

mod expression;
mod plan;
mod read;
mod write;

use super::Speed;
pub use expression::{MAX_PDDL_DEPTH, MAX_PDDL_EXPRESSIONS};

/// The PDDL domain that goes with [`Building::to_pddl`](super::Building::to_pddl).
///
/// Its actions have the names and parameters of the IPC's, so a plan for one is a plan for the other.
pub const DOMAIN_PDDL: &str = include_str!("domain.pddl");

impl Speed {
    /// The word for it in the names of PDDL types and actions.
    fn word(self) -> &'static str {
        match self {
            Self::Slow => "slow",
            Self::Fast => "fast",
        }
    }
}
