//! Many solvers as one: learn from recorded runs how to share the time among them, for each instance.
//!
//! [`Portfolio`] is the solver that a build takes: it records [`Runs`], trains a [`Model`], and follows that model's
//! schedules. The model works without solvers too, as below. [`Scenario`] reads runs from ASlib, and [`cross_validate`]
//! scores each [`Strategy`] on them.
//!
//! ```
//! use planlib::portfolio::{Model, Runs};
//!
//! // Solver 0 is good at small instances, and solver 1 at large ones.
//! let mut runs = Runs::new(60.0);
//! for size in 0..40 {
//!     runs.push(&[f64::from(size)], &if size < 20 { [Some(40.0), None] } else { [None, Some(40.0)] });
//! }
//! let model = Model::train(&runs)?;
//! assert_eq!(model.schedule(&[33.0])[0].solver, 1);
//! # Ok::<(), planlib::portfolio::TrainError>(())
//! ```

mod aslib;
mod evaluation;
mod file;
mod live;
mod model;
mod neighbourhood;
mod paper;
mod ranks;
mod runs;
mod schedule;

pub use crate::text::{MAX_FILE_BYTES, ParseError, ReadError};
pub use aslib::{MAX_ATTRIBUTES, MAX_DESCRIPTION_BYTES, MAX_EXPANDED_DESCRIPTION_BYTES, MAX_LINE_VALUES, Scenario};
pub use evaluation::{Estimate, Score, cross_validate};
pub use file::{FORMAT_VERSION, FileError};
pub use live::{Portfolio, Recorder};
pub use model::{Model, Strategy};
pub use paper::{Allocation, Learner, Ranking, quantile_allocation};
pub use runs::{Record, Runs, TrainError};
pub use schedule::{Slot, time_to_solve};
