//! What a margin adds to a region.

use super::{Region, Space};

impl Space {
    /// Whether `test` passes on the region once it is widened by the axes' margins. A margin that crosses the seam
    /// of a periodic axis goes on at the other end of the turn, so there may be several pieces to test.
    pub(crate) fn all_with_margins(&self, region: &Region, test: &mut impl FnMut(&Region) -> bool) -> bool {
        self.all_widened_from(0, region, test)
    }

    fn all_widened_from(&self, first_axis: usize, region: &Region, test: &mut impl FnMut(&Region) -> bool) -> bool {
        let mut axes = self.axes().iter().enumerate().skip(first_axis);
        let Some((index, axis)) = axes.find(|(_, axis)| axis.margin() > 0.0) else { return test(region) };
        let mut passes_between = |min: f64, max: f64| {
            let mut widened = region.clone();
            (widened.min[index], widened.max[index]) = (min, max);
            self.all_widened_from(index + 1, &widened, test)
        };
        let (least, greatest) = (region.min()[index], region.max()[index]);
        let (min, max) = ((least - axis.margin()).next_down(), (greatest + axis.margin()).next_up());
        if !axis.is_periodic() {
            return passes_between(min, max);
        }
        let (start, end) = axis.range().into_inner();
        passes_between(min.max(start.min(least)), max.min(end.max(greatest)))
            && (min >= start || passes_between((min + (end - start)).next_down().max(start), end))
            && (max <= end || passes_between(start, (max - (end - start)).next_up().min(end)))
    }
}
