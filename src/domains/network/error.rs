use super::{MAX_FAILURES, MAX_LINKS, MAX_NODES};
use crate::text::quoted;

/// Why a [`Network`](super::Network), a [`Matrix`](super::Matrix) or a [`Traffic`](super::Traffic) cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum NetworkError {
    #[error("a network needs 2 to {MAX_NODES} nodes, not {0}")]
    NodeCount(usize),
    #[error("a network may have up to {MAX_LINKS} links, not {0}")]
    LinkCount(usize),
    #[error("two nodes are named {}", quoted(name))]
    RepeatedNode { index: usize, name: String },
    #[error("the link {} {fault}", quoted(name))]
    Link { index: usize, name: String, fault: &'static str },
    #[error("no path joins the node {} to the first", quoted(name))]
    StrandedNode { index: usize, name: String },
    #[error("up to {MAX_FAILURES} links may fail at once, not {0}")]
    FailureCount(usize),
    #[error("{down} links are down, and the network allows for {allowed}; see with_failures")]
    TooManyDown { down: usize, allowed: usize },
    #[error("the network has no link {0}")]
    NoSuchLink(usize),
    #[error("a matrix for {nodes} nodes has {} numbers, not {found}", nodes * nodes)]
    MatrixSize { nodes: usize, found: usize },
    #[error("the demand from {} to {} is {size:e}; it must be from 0 to 1e100", quoted(from), quoted(to))]
    Demand { from: String, to: String, size: f64 },
}
