use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::{MAX_CITIES, MAX_COORDINATE, Metric, TspError};

/// The last coordinate of the grid that random towns stand on.
pub(super) const GRID_END: i64 = 99;

/// The cities that never move, and how distance is measured. Every tour starts at the first city.
///
/// ```
/// use planlib::domains::tsp::{Metric, Town};
///
/// let town = Town::new([[0.0, 0.0], [3.0, 4.0], [3.0, 0.0]], Metric::Euclidean)?;
/// assert_eq!(town.cities().len(), 3);
/// # Ok::<(), planlib::domains::tsp::TspError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Town {
    cities: Vec<[f64; 2]>,
    metric: Metric,
}

impl Town {
    /// A town of 1 to [`MAX_CITIES`] cities.
    ///
    /// # Errors
    /// If there are no cities or too many, or a coordinate is NaN or past [`MAX_COORDINATE`](super::MAX_COORDINATE).
    pub fn new(cities: impl Into<Vec<[f64; 2]>>, metric: Metric) -> Result<Self, TspError> {
        let cities = cities.into();
        check_city_count(cities.len())?;
        match cities.iter().position(|city| !in_reach(city)) {
            Some(city) => Err(TspError::Coordinate(city)),
            None => Ok(Self { cities, metric }),
        }
    }

    /// Cities drawn uniformly from the whole numbers 0 to 99 on each axis, with unrounded distances.
    ///
    /// # Errors
    /// Unless there are 1 to [`MAX_CITIES`] cities.
    pub fn random(cities: usize, seed: u64) -> Result<Self, TspError> {
        check_city_count(cities)?;
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let cities = (0..cities).map(|_| [(); 2].map(|()| rng.random_range(0..=GRID_END) as f64));
        Ok(Self { cities: cities.collect(), metric: Metric::Euclidean })
    }

    /// The cities' coordinates.
    pub fn cities(&self) -> &[[f64; 2]] {
        &self.cities
    }

    /// How distance is measured.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The distance between two stops, where the new cities are numbered after the town's own.
    #[inline]
    pub(super) fn distance(&self, new: &[[f64; 2]], from: u16, to: u16) -> f64 {
        self.metric.distance(self.place(new, from), self.place(new, to))
    }

    #[inline]
    pub(super) fn place(&self, new: &[[f64; 2]], stop: u16) -> [f64; 2] {
        let stop = usize::from(stop);
        *self.cities.get(stop).unwrap_or_else(|| &new[stop - self.cities.len()])
    }
}

pub(super) fn check_city_count(count: usize) -> Result<(), TspError> {
    if (1..=MAX_CITIES).contains(&count) { Ok(()) } else { Err(TspError::CityCount(count)) }
}

/// Whether distances can be measured from these coordinates. NaN is out of reach.
#[inline]
pub(super) fn in_reach(coordinates: &[f64]) -> bool {
    coordinates.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE)
}
