//! The slow planner that a build calls.
//!
//! [`Solver`] is the trait, and a [`Call`] tells it its seed and when to stop. `adapters` and `detached` make solvers
//! of closures, and `command` of other programs. A [`Run`] is a call that a portfolio can suspend.

mod adapters;
mod call;
#[cfg(unix)]
pub(crate) mod command;
mod detached;
mod error;
mod run;

pub use adapters::{Fallible, PerThread};
pub(crate) use adapters::{Infallible, Named};
pub use call::{Call, Cancellation};
pub use detached::Detached;
pub use error::SolverError;
pub(crate) use error::panic_message;
pub use run::{Run, Step};

use std::time::Duration;

use crate::Domain;

/// How long a call that can be ended may run, unless the user says otherwise. Planners take seconds or minutes.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(3600);

/// A planner, for [`Builder::with_solver`](crate::Builder::with_solver). A build calls it from several threads.
///
/// A plain closure needs only [`Builder::new`](crate::Builder::new). [`Fallible`] adapts one that returns a
/// `Result`, [`PerThread`] one that needs `&mut self`, and [`Detached`] one that may hang. `CommandSolver` runs
/// another program.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, Call, Solver, SolverError, domains::tsp::{NewCities, Tour, Tsp}};
///
/// /// Settles for an insertion once the build is out of time.
/// struct Hurried<'a>(&'a Tsp);
///
/// impl Solver<Tsp> for Hurried<'_> {
///     fn solve(&self, stop: &NewCities, call: &Call) -> Result<Option<Tour>, SolverError> {
///         Ok(if call.cancelled() { self.0.cheapest_insertion(stop) } else { self.0.solve(stop) })
///     }
/// }
///
/// let town = Tsp::random(8, 1)?;
/// let built = Builder::with_solver(&town, Hurried(&town)).solver_calls(10).build()?;
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Solver<D: Domain>: Sync {
    /// A plan for the instance, or `Ok(None)` if none exists.
    ///
    /// # Errors
    /// If it cannot tell, as when it gives up or is stopped. That must never be `Ok(None)`.
    fn solve(&self, instance: &D::Instance, call: &Call) -> Result<Option<D::Plan>, SolverError>;

    /// The same call as a [`Run`] that does no work until it is resumed, or `None` if it cannot be suspended.
    #[allow(unused_variables, reason = "the names are for implementers")]
    fn start<'a>(&'a self, instance: &'a D::Instance, call: &Call) -> Option<Box<dyn Run<D::Plan> + 'a>> {
        None
    }

    /// What tells this solver from others in a journal, which takes "no plan" or a failure only from the same solver.
    /// Give another name whenever the answers may change. The records of a solver without one count as any solver's.
    fn name(&self) -> Option<String> {
        None
    }
}

impl<D: Domain, S: Solver<D> + ?Sized> Solver<D> for &S {
    fn solve(&self, instance: &D::Instance, call: &Call) -> Result<Option<D::Plan>, SolverError> {
        S::solve(self, instance, call)
    }

    fn start<'a>(&'a self, instance: &'a D::Instance, call: &Call) -> Option<Box<dyn Run<D::Plan> + 'a>> {
        S::start(self, instance, call)
    }

    fn name(&self) -> Option<String> {
        S::name(self)
    }
}
