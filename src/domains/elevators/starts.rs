use smallvec::SmallVec;

use super::Floor;
use crate::{Features, limits::MAX_AXES};

/// The floors where the varied passengers wait: an instance of [`Elevators`](super::Elevators), and the features to
/// look it up by.
///
/// ```
/// use planlib::{Features, domains::elevators::Starts};
///
/// assert_eq!(Starts::new(&[2, 11]).feature(1), 11.0);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Starts(SmallVec<[Floor; MAX_AXES]>);

impl Starts {
    /// One floor for each varied passenger. No schedule is feasible with more or fewer, or with a floor that the
    /// building lacks.
    #[inline]
    pub fn new(floors: &[Floor]) -> Self {
        Self(SmallVec::from_slice(floors))
    }

    /// The floors at a point, or none unless they are all whole numbers that fit a [`Floor`].
    #[inline]
    pub(super) fn at(point: &[f64]) -> Self {
        let floors = point.iter().map(|&number| Some(number as Floor).filter(|&floor| f64::from(floor) == number));
        Self(floors.collect::<Option<_>>().unwrap_or_default())
    }

    /// The floors, in the order of the axes.
    #[inline]
    pub fn floors(&self) -> &[Floor] {
        &self.0
    }
}

impl Features for Starts {
    #[inline]
    fn feature_count(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn feature(&self, axis: usize) -> f64 {
        self.0.get(axis).map_or(f64::NAN, |&floor| floor.into())
    }
}
