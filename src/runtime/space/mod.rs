//! Everything that may change: axes, their cells, and boxes of cells.
//!
//! A [`Space`] is a list of [`Axis`]. Users see a box as a [`Region`], in the axes' units, and the crate as a
//! `CellBox`, in cells. `margins` widens one into the boxes that a proof must cover.

mod axis;
mod cell_box;
mod error;
mod margins;
mod quoted;
mod region;

use alloc::vec::Vec;
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

use crate::runtime::{Features, encoding::at_most, limits::MAX_AXES};
pub use axis::{Axis, AxisKind};
pub(crate) use cell_box::CellBox;
pub use error::{AxisFault, SpaceError};
pub(crate) use quoted::Quoted;
pub use region::Region;

/// One value for each axis, in the axes' own units. A choice is the index of its label.
pub type Point = SmallVec<[f64; 8]>;

pub(crate) fn point_of(instance: &impl Features) -> Point {
    (0..instance.feature_count()).map(|axis| instance.feature(axis)).collect()
}

/// Everything about a problem that may change, as 1 to 32 named axes.
///
/// ```
/// use planlib::{Axis, Space};
///
/// let space = Space::new([Axis::int("floor", 0..=12), Axis::choice("load", ["empty", "full"])]);
/// assert_eq!(space.point_count(), Some(26));
/// assert!(space.contains(&[12.0, 1.0]));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Space {
    #[serde(deserialize_with = "limited_axes")]
    axes: Vec<Axis>,
}

fn limited_axes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Axis>, D::Error> {
    at_most(MAX_AXES, "axes", deserializer)
}

impl Space {
    /// A space over these axes, in the order of an instance's features. A build reports any fault in them.
    pub fn new(axes: impl IntoIterator<Item = Axis>) -> Self {
        Self { axes: axes.into_iter().collect() }
    }

    /// The axes, in feature order.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The axes' names, in feature order.
    pub fn names(&self) -> Vec<&str> {
        self.axes.iter().map(Axis::name).collect()
    }

    /// Checks the axes, as a build and a load do.
    ///
    /// # Errors
    /// If there are no axes or too many, or one has an [`AxisFault`].
    pub fn validate(&self) -> Result<(), SpaceError> {
        if !(1..=MAX_AXES).contains(&self.axes.len()) {
            return Err(SpaceError::AxisCount(self.axes.len()));
        }
        for (index, axis) in self.axes.iter().enumerate() {
            let repeated = self.axes[..index].iter().any(|earlier| earlier.name() == axis.name());
            let checked = if repeated { Err(AxisFault::RepeatedName) } else { axis.validate() };
            checked.map_err(|fault| SpaceError::Axis { name: axis.name().into(), fault })?;
        }
        Ok(())
    }

    /// The number of points, or `None` if an axis is real or periodic, or if there are more than `u128` holds.
    pub fn point_count(&self) -> Option<u128> {
        self.axes.iter().try_fold(1u128, |count, axis| count.checked_mul(axis.value_count()?.into()))
    }

    /// The number of cells. It is a float because it may exceed every integer type.
    pub fn cell_count(&self) -> f64 {
        self.axes.iter().map(|axis| f64::from(axis.cells())).product()
    }

    /// Whether every axis is an integer or choice axis.
    pub fn is_finite(&self) -> bool {
        self.axes.iter().all(|axis| axis.value_count().is_some())
    }

    /// The whole space as a region.
    pub fn bounds(&self) -> Region {
        self.region(&CellBox::whole(self))
    }

    /// Whether the point has one value of each axis. A periodic value must lie within its first turn.
    pub fn contains(&self, point: &[f64]) -> bool {
        point.len() == self.axes.len()
            && self.axes.iter().zip(point).all(|(axis, &value)| axis.quantizer().accepts(value))
    }

    /// The squared distance between two points, with each axis scaled to length 1. See [`Axis::distance`].
    pub fn distance_squared(&self, from: &[f64], to: &[f64]) -> f64 {
        let gaps = self.axes.iter().zip(from).zip(to).map(|((axis, &from), &to)| axis.distance(from, to));
        gaps.map(|gap| gap * gap).sum()
    }

    /// Every point of a finite space, with the last axis varying fastest. Real axes give their cells' centres.
    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        let steps = |axis: &Axis| axis.value_count().unwrap_or(axis.cells().into());
        let total = self.axes.iter().map(steps).fold(1, u64::saturating_mul);
        (0..total).map(move |mut rank| {
            let mut point = Point::from_elem(0.0, self.axes.len());
            for (value, axis) in point.iter_mut().zip(&self.axes).rev() {
                let steps = steps(axis);
                *value = axis.at_fraction(((rank % steps) as f64 + 0.5) / steps as f64);
                rank /= steps;
            }
            point
        })
    }

    /// The tightest bounds around the axes' own values that map into the box.
    pub(crate) fn region(&self, cells: &CellBox) -> Region {
        let (min, max) = (self.axes.iter().enumerate())
            .map(|(index, axis)| axis.bounds_of_cells(cells.first[index], cells.last[index]))
            .unzip();
        Region { min, max }
    }
}
