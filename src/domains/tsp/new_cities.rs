use smallvec::SmallVec;

use super::{MAX_NEW_CITIES, town::in_reach};
use crate::Features;

/// Where the new cities are: an instance of a [`Tsp`](super::Tsp), and the features to look it up by.
///
/// ```
/// use planlib::{Features, domains::tsp::NewCities};
///
/// let called_in = NewCities::new(&[[20.0, 10.0], [4.0, 7.5]]);
/// assert_eq!(called_in.feature(3), 7.5);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct NewCities {
    places: SmallVec<[[f64; 2]; MAX_NEW_CITIES]>,
    in_reach: bool,
}

impl NewCities {
    /// New cities at these places. No tour is feasible if a coordinate is NaN or past
    /// [`MAX_COORDINATE`](super::MAX_COORDINATE), or if the problem has another number of new cities.
    #[inline]
    pub fn new(places: &[[f64; 2]]) -> Self {
        Self { places: SmallVec::from_slice(places), in_reach: in_reach(places.as_flattened()) }
    }

    /// The new cities' coordinates.
    #[inline]
    pub fn places(&self) -> &[[f64; 2]] {
        &self.places
    }

    /// The places, if a problem with `count` new cities can visit them.
    #[inline]
    pub(super) fn checked(&self, count: usize) -> Option<&[[f64; 2]]> {
        (self.in_reach && self.places.len() == count).then_some(&self.places)
    }
}

impl Features for NewCities {
    #[inline]
    fn feature_count(&self) -> usize {
        2 * self.places.len()
    }

    #[inline]
    fn feature(&self, axis: usize) -> f64 {
        self.places.as_flattened().feature(axis)
    }
}
