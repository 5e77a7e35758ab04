//! Ready-made domains, each with a solver and a reader for its field's files.
//!
//! Each module has a `Domain` with a `solve` method, its instance and its plan. `Instances` reads rows of text for any
//! space, and `AnyLibrary` opens any blob for a tool. With `alloc` alone, and so without `std`, the modules hold just
//! the plan types, for a controller to load.
//!
//! Every reader takes LF, CRLF or CR, a byte-order mark, tabs, blank lines, any letter case and a missing last newline.
//! An error names its line. A file with fewer rows than its header states is an error, never a smaller problem. Each
//! limit is a constant, and input past one is refused before memory is taken for it.

#[cfg(feature = "domains")]
mod any;
mod byte_string;
#[cfg(feature = "domains")]
pub mod elevators;
#[cfg(feature = "domains")]
pub mod grid;
#[cfg(feature = "domains")]
mod instances;
#[cfg(feature = "domains")]
pub mod knapsack;
#[cfg(feature = "network")]
pub mod network;
#[cfg(feature = "domains")]
mod sheet;
#[cfg(feature = "domains")]
pub mod tsp;

#[cfg(feature = "domains")]
use crate::text;
#[cfg(feature = "domains")]
pub use {
    any::{AnyLibrary, AnyPlan},
    instances::{InstanceError, Instances, MAX_LINE_BYTES},
    text::{MAX_FILE_BYTES, ParseError, ReadError},
};

/// The plans of the Elevators domain.
#[cfg(not(feature = "domains"))]
pub mod elevators {
    mod schedule;
    pub use schedule::{Floor, Schedule, Step, Task};
}

/// The plans of the grid robot.
#[cfg(not(feature = "domains"))]
pub mod grid {
    mod path;
    #[allow(dead_code, reason = "a path uses a part")]
    mod run;
    pub use path::{Cell, Path};
}

/// The plans of the knapsack.
#[cfg(not(feature = "domains"))]
pub mod knapsack {
    mod packing;
    pub use packing::Packing;
}

/// The plans of traffic engineering.
#[cfg(not(feature = "network"))]
pub mod network {
    #[allow(dead_code, reason = "only a network makes and costs routings")]
    mod routing;
    pub use routing::{Path, Routing};
}

/// The plans of the travelling salesman.
#[cfg(not(feature = "domains"))]
pub mod tsp {
    mod tour;
    pub use tour::Tour;
}
