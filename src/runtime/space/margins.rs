//! How far past a region its proofs must reach: over the margins, and to the ends as `f32` rounds them.

use super::{Region, Space};

impl Space {
    /// Whether `test` passes on the region once it is widened by the axes' margins. A margin that crosses the seam
    /// of a periodic axis goes on at the other end of the turn, so there may be several pieces to test.
    pub(crate) fn all_with_margins(&self, region: &Region, test: &mut impl FnMut(&Region) -> bool) -> bool {
        if !self.has_margin() {
            return test(region);
        }
        let Region { mut min, mut max } = region.clone();
        self.all_widened(0, &mut min, &mut max, &mut |min, max| test(&Region::new(min, max)))
    }

    pub(crate) fn has_margin(&self) -> bool {
        self.axes().iter().any(|axis| axis.margin() > 0.0)
    }

    /// [`all_with_margins`](Self::all_with_margins) from one axis on, in place, so that a lookup need not allocate.
    pub(in crate::runtime) fn all_widened(
        &self,
        first_axis: usize,
        mins: &mut [f64],
        maxes: &mut [f64],
        test: &mut impl FnMut(&[f64], &[f64]) -> bool,
    ) -> bool {
        let mut axes = self.axes().iter().enumerate().skip(first_axis);
        let Some((index, axis)) = axes.find(|(_, axis)| axis.margin() > 0.0) else { return test(mins, maxes) };
        let (least, greatest) = (mins[index], maxes[index]);
        let mut passes_between = |min: f64, max: f64| {
            (mins[index], maxes[index]) = (min, max);
            let passes = self.all_widened(index + 1, mins, maxes, test);
            (mins[index], maxes[index]) = (least, greatest);
            passes
        };
        let (min, max) = ((least - axis.margin()).next_down(), (greatest + axis.margin()).next_up());
        if !axis.is_periodic() {
            return passes_between(min, max);
        }
        let (start, end) = axis.range().into_inner();
        passes_between(min.max(start.min(least)), max.min(end.max(greatest)))
            && (min >= start || passes_between((min + (end - start)).next_down().max(start), end))
            && (max <= end || passes_between(start, (max - (end - start)).next_up().min(end)))
    }

    /// The region with the readings that `f32` rounds past the axes' ends, or `None` if it gets no such reading.
    pub(crate) fn past_f32_ends(&self, region: &Region) -> Option<Region> {
        let (min, max) = (self.axes().iter().zip(&region.min).zip(&region.max))
            .map(|((axis, &min), &max)| {
                let axis = axis.quantizer();
                (if min == axis.min { axis.least } else { min }, if max == axis.max { axis.greatest } else { max })
            })
            .unzip();
        Some(Region { min, max }).filter(|widened| widened != region)
    }
}
