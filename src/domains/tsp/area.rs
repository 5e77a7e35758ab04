use std::ops::RangeInclusive;

use super::Town;
use crate::Axis;

/// Where a new city may appear.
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
    pub fn around(town: &Town, cells: u32) -> Self {
        /// A side shorter than this share of its coordinates has too few floats for its cells.
        const SHORTEST_SIDE: f64 = 1e-9;
        let [x, y] = [0, 1].map(|axis| {
            let values = town.cities().iter().map(|city| city[axis]);
            let (min, max) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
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

    /// The place itself, or on a grid the nearest whole coordinates.
    pub(super) fn snap(&self, place: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Grid { .. } => place.map(f64::round),
            Self::Real { .. } => place,
        }
    }
}
