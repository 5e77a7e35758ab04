//! Measures how good a library is, and reads its map.
//!
//! To measure, a [`Survey`] solves many points and gives a fixed [`Reference`]. A [`Comparison`] builds libraries,
//! holds them and online repairs against it, and gives [`Results`].
//!
//! To read a map, pass [`PlanLibrary::map`](crate::PlanLibrary::map) to [`Coverage`], [`Volatility`], [`Leeway`] or
//! [`Stretch`], or to [`Summary`] for a table. They are exact, and need neither the plans nor the domain. With the
//! feature `plot`, `MapPlot` and `LossPlot` draw maps and results.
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

pub use crate::builder::loss::{Loss, loss_ratio};
pub use comparison::Comparison;
pub use map::{Coverage, Edge, Gap, Leeway, Reach, Stretch, Summary, Volatility};
#[cfg(feature = "plot")]
pub use plot::{LossPlot, MapPlot, PlotError};
pub use reference::{Measured, Reference};
pub use results::{Baseline, Estimate, Results, Row, Run, Skipped};
pub use solver_check::{Beaten, SolverCheck};
pub use survey::Survey;
pub use wrappers::{Compared, WithoutRepair};
