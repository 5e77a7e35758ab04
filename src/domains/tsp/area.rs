use std::ops::RangeInclusive;

use super::{Metric, Town};
use crate::Axis;

const TURN: f64 = 360.0;

/// Where a new city may appear. Under [`Metric::Geo`], `x` is the latitude and `y` the longitude, in decimal degrees.
///
/// ```
/// use planlib::domains::tsp::{Area, Tsp};
///
/// let tsp = Tsp::random(20, 1)?.with_area(Area::Real { x: 0.0..=50.0, y: 0.0..=99.0, cells: 512 })?;
/// # Ok::<(), planlib::domains::tsp::TspError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are the two axes' ranges, and the cells on each")]
pub enum Area {
    /// At whole coordinates only.
    Grid { x: RangeInclusive<i64>, y: RangeInclusive<i64> },
    /// Anywhere in a box, with each side cut into `cells`.
    Real { x: RangeInclusive<f64>, y: RangeInclusive<f64>, cells: u32 },
}

impl Area {
    /// The box around a town's cities. A side with no length, as when they stand in a row, is widened.
    ///
    /// Under [`Metric::Geo`], a town across the date line gets longitudes that run on past 180: from 178 to 182 for
    /// cities at 178 and −178. [`Tsp`](super::Tsp)'s `instance` takes a longitude either way.
    pub fn around(town: &Town, cells: u32) -> Self {
        /// A side shorter than this share of its coordinates has too few floats for its cells.
        const SHORTEST_SIDE: f64 = 1e-9;
        let [x, y] = [0, 1].map(|axis| {
            let values = town.cities().iter().map(|city| city[axis]);
            let (min, max) = (values.clone().fold(f64::MAX, f64::min), values.clone().fold(f64::MIN, f64::max));
            let is_longitude = axis == 1 && town.metric() == Metric::Geo;
            let (min, max) = is_longitude.then(|| across_date_line(values)).flatten().unwrap_or((min, max));
            let shortest = SHORTEST_SIDE * min.abs().max(max.abs()).max(1.0);
            // Widening towards zero stays within the limit on coordinates.
            match shortest.max(1.0) {
                _ if max - min >= shortest => min..=max,
                side if min > 0.0 => min - side..=max,
                side => min..=max + side,
            }
        });
        Self::Real { x, y, cells }
    }

    pub(super) fn axes(&self, [x_name, y_name]: [String; 2]) -> [Axis; 2] {
        match self.clone() {
            Self::Grid { x, y } => [Axis::int(x_name, x), Axis::int(y_name, y)],
            Self::Real { x, y, cells } => [Axis::real(x_name, x, cells), Axis::real(y_name, y, cells)],
        }
    }

    pub(super) fn y_range(&self) -> RangeInclusive<f64> {
        match self {
            Self::Grid { y, .. } => *y.start() as f64..=*y.end() as f64,
            Self::Real { y, .. } => y.clone(),
        }
    }

    /// The place itself, or on a grid the nearest whole coordinates.
    pub(super) fn snap(&self, place: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Grid { .. } => place.map(f64::round),
            Self::Real { .. } => place,
        }
    }
}

/// The ends of the shortest arc that holds the longitudes, if it crosses the date line.
fn across_date_line(longitudes: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    /// A town all round the globe gains too little to give up the usual longitudes.
    const LEAST_SAVING: f64 = 45.0;
    let mut sorted: Vec<_> = longitudes.collect();
    sorted.sort_by(f64::total_cmp);
    let span = sorted.last()? - sorted.first()?;
    let gap = sorted.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?;
    let (west, east) = (gap[1], gap[0] + TURN);
    (span <= TURN && east - west + LEAST_SAVING <= span).then_some((west, east))
}

/// The same meridian as a range across the date line counts it: −178 is 182.
#[inline]
pub(crate) fn onto_longitudes(range: &RangeInclusive<f64>, longitude: f64) -> f64 {
    let is_past = *range.end() >= TURN / 2.0 && longitude < *range.start() && range.contains(&(longitude + TURN));
    if is_past { longitude + TURN } else { longitude }
}
