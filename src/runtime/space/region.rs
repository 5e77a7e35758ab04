use super::Point;

/// A box in a [`Space`](crate::Space), with closed bounds in the axes' own units.
///
/// ```
/// let region = planlib::Region::new(&[0.0, 2.0], &[1.0, 5.0]);
/// assert!(region.contains(&[1.0, 2.0]));
/// assert_eq!(region.max()[1], 5.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub(crate) min: Point,
    pub(crate) max: Point,
}

impl Region {
    /// The box between two corners.
    ///
    /// # Panics
    /// If the corners differ in length.
    pub fn new(min: &[f64], max: &[f64]) -> Self {
        assert_eq!(min.len(), max.len(), "a region's corners need one value for each axis");
        Self { min: min.into(), max: max.into() }
    }

    /// The least value on each axis.
    pub fn min(&self) -> &[f64] {
        &self.min
    }

    /// The greatest value on each axis.
    pub fn max(&self) -> &[f64] {
        &self.max
    }

    /// Whether the point lies within the bounds.
    pub fn contains(&self, point: &[f64]) -> bool {
        point.len() == self.min.len()
            && point.iter().zip(&self.min).zip(&self.max).all(|((value, min), max)| min <= value && value <= max)
    }
}
