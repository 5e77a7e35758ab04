//! The ways in which a domain's proofs can be at fault.

/// Why a build cannot trust, or cannot get, a domain's proofs.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {}
