//! Approximators: where the solver is called, and which plan each point should get.
//!
//! An [`Approximator`] spends a [`Sampler`]'s budget and returns a [`Policy`], which the build compiles. [`Adaptive`] is
//! the default. [`Sss`] solves random points and takes the cheapest plan found. It and the others are Holder's (2016),
//! and [`from_thesis`] lists them for a [`Comparison`](crate::analysis::Comparison).

mod adaptive;
mod clusters;
mod geometry;
mod neighbours;
mod policy;
mod sbe;
mod sc;
mod settings;
mod sss;
#[cfg(feature = "svm")]
mod svm;

pub use adaptive::Adaptive;
pub(crate) use clusters::Clusters;
pub use policy::{Aim, Cheapest, Policy};
pub use sbe::Sbe;
pub use sc::{Sc, ScActive, ScBias, Vote};
pub use sss::Sss;
#[cfg(feature = "svm")]
pub use svm::{Kernel, Svm, SvmSbe};

use crate::{BuildError, Sampler};

/// Decides where the solver is called, and returns the [`Policy`] that a build compiles into a library.
///
/// ```
/// use planlib::{Approximator, BuildError, Policy, Sampler, approx::Cheapest};
///
/// /// Solves the two far corners first.
/// struct CornersFirst;
///
/// impl Approximator for CornersFirst {
///     fn name(&self) -> &str { "corners first" }
///
///     fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
///         let bounds = sampler.space().bounds();
///         sampler.solve(&[bounds.min(), bounds.max()])?;
///         sampler.solve_random(sampler.remaining())?;
///         Ok(Box::new(Cheapest))
///     }
/// }
/// ```
pub trait Approximator {
    /// The name that reports give.
    fn name(&self) -> &str;

    /// Spends the sampler's budget. The build fails afterwards if no call found a plan.
    ///
    /// # Errors
    /// If a setting is out of range or the space does not suit the method. Pass the sampler's errors on.
    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError>;
}

/// The approximators of Holder 2016 with their default settings, to compare against: seven, or five without the feature
/// `svm`.
pub fn from_thesis() -> Vec<Box<dyn Approximator>> {
    vec![
        Box::new(Sc::default()),
        Box::new(ScBias::default()),
        Box::new(ScActive::default()),
        Box::new(Sbe::default()),
        #[cfg(feature = "svm")]
        Box::new(Svm::default()),
        #[cfg(feature = "svm")]
        Box::new(SvmSbe::default()),
        Box::new(Sss::default()),
    ]
}

macro_rules! through_pointers {
    ($($pointer:ty),*) => {$(
        impl<A: Approximator + ?Sized> Approximator for $pointer {
            fn name(&self) -> &str {
                A::name(self)
            }

            fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
                A::fit(self, sampler)
            }
        }
    )*};
}
through_pointers!(&A, Box<A>);
