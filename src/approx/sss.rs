use super::{Approximator, Cheapest, Policy};
use crate::{BuildError, Sampler};

/// Select from sampled solutions (Holder 2016, section 3.7): solve random points, then give every point the
/// cheapest of the plans found.
///
/// The thesis breaks ties at random. Here a tie goes to the plan found first, which costs the same and keeps regions
/// whole.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Sss {}

impl Approximator for Sss {
    fn name(&self) -> &str {
        "Sss"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        sampler.solve_random(sampler.remaining())?;
        Ok(Box::new(Cheapest))
    }
}
