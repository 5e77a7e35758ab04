//! Measures libraries, approximators and online repairs against one fixed [`Reference`], and reads a built
//! library's map: its [`Coverage`], its [`Volatility`], and an instance's [`Leeway`].
//!
//! ```
//! # #[cfg(feature = "domains")] {
//! use planlib::{analysis::{Comparison, Survey}, approx::Sss, domains::knapsack::{Experiment, Knapsack}};
//!
//! let knapsack = Knapsack::thesis(Experiment::TwoAxes);
//! let reference = Survey::new(&knapsack, |items| knapsack.solve(items)).run()?;
//! let results = Comparison::new(&reference)
//!     .approximator(Sss::default())
//!     .old_plan(knapsack.old_packing().clone())
//!     .online("greedy", |items| knapsack.greedy(items))
//!     .solver_calls([5, 50])
//!     .seeds(0..5)
//!     .run()?;
//! println!("{results}");
//! assert!(results.row("Sss", 50).unwrap().loss().mean < results.baseline("old plan").unwrap().loss.mean);
//! # }
//! # Ok::<(), planlib::BuildError>(())
//! ```

mod comparison;
mod map;
#[cfg(feature = "plot")]
mod plot;
mod print;
mod reference;
mod results;
mod solver_check;
mod survey;
mod trial;
mod wrappers;

pub use crate::builder::loss::{LOSS_FLOOR, Loss, loss_ratio};
pub use comparison::Comparison;
pub use map::{Coverage, Edge, Gap, Leeway, Reach, Stretch, Summary, Volatility};
#[cfg(feature = "plot")]
pub use plot::{LossPlot, MapPlot, PlotError};
pub use reference::{Measured, Reference};
pub use results::{Baseline, Estimate, Results, Row, Run, Skipped};
pub use solver_check::{Beaten, SolverCheck};
pub use survey::{MAX_POINTS, Survey};
pub use wrappers::{Compared, WithoutRepair};
