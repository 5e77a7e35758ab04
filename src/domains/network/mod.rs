//! Traffic engineering: split the traffic between every two nodes over a few paths, so that the fullest link is as
//! empty as can be, while the traffic shifts and links fail.
//!
//! A matrix has too many numbers to be a point of a space, so a library is built from
//! [recorded instances](crate::Builder::instances).
//!
//! ```
//! use planlib::{Builder, Domain, domains::network::{Link, Network}};
//!
//! let link = |name: &str, ends| Link { name: name.into(), ends, capacity: 10.0, weight: 1.0 };
//! let network = Network::new(["a", "b", "c"], [link("ab", [0, 1]), link("bc", [1, 2]), link("ac", [0, 2])])?;
//! let matrices = network.parse_matrices("0 8 0  0 0 0  0 0 0\n0 6 1  0 0 0  0 0 0")?;
//! let history = network.history(&matrices)?;
//! let library = Builder::new(&network, |traffic| network.solve(traffic)).instances(&history).build()?.library;
//!
//! let now = network.traffic(&matrices[0], &[0])?;
//! assert_eq!(network.cost(library.lookup(&now)?, &now), Some(0.8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod descent;
mod error;
mod files;
mod graph;
mod loads;
mod problem;
mod program;
mod routing;
mod sndlib;
mod traffic;

pub use error::NetworkError;
pub use graph::Link;
pub use problem::Network;
pub use routing::{Path, Routing};
pub use traffic::{Matrix, Traffic};

const MAX_NODES: usize = 256;
const MAX_LINKS: usize = 4096;
/// Down at once.
const MAX_FAILURES: usize = 2;
