//! Picks items one at a time, by how they compare with those picked before.

/// An item, and how alike it is to those picked before it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<T> {
    pub(crate) item: T,
    /// The similarity of the most alike.
    nearest: f64,
    total: f64,
    compared: u32,
}

impl<T> Candidate<T> {
    pub(crate) fn new(item: T) -> Self {
        Self { item, nearest: 0.0, total: 0.0, compared: 0 }
    }

    /// Takes account of one more picked item. NaN counts as the same item, so that it never looks like a real choice.
    pub(crate) fn compare(&mut self, similarity: f64) {
        let similarity = if similarity.is_nan() { 1.0 } else { similarity.clamp(0.0, 1.0) };
        self.nearest = self.nearest.max(similarity);
        self.total += similarity;
        self.compared += 1;
    }

    /// The mean distance to the picked items: the paper's formulas 1, 3 and 5.
    pub(crate) fn mean_distance(&self) -> f64 {
        1.0 - self.total / f64::from(self.compared)
    }

    /// The distance to the nearest picked item. Unlike the mean, it is never high for a near copy of one.
    pub(crate) fn least_distance(&self) -> f64 {
        1.0 - self.nearest
    }

    /// Both distances at once. The least keeps near copies out, and the mean tells the rest apart.
    pub(crate) fn novelty(&self) -> f64 {
        self.least_distance() * self.mean_distance()
    }
}

/// Picks the first candidate, and then whichever has most merit, until it has `count`. A tie goes to the earlier.
///
/// Each pair is compared once at most. The picks end up at the front, in order, and are returned.
pub(crate) fn pick<T>(
    candidates: &mut [Candidate<T>],
    count: usize,
    mut similarity: impl FnMut(&T, &T) -> f64,
    merit: impl Fn(&Candidate<T>) -> f64,
) -> &[Candidate<T>] {
    let count = count.min(candidates.len());
    for done in 1..count {
        let (picked, rest) = candidates.split_at_mut(done);
        let mut best = (0, f64::NEG_INFINITY);
        for (place, candidate) in rest.iter_mut().enumerate() {
            candidate.compare(similarity(&picked[done - 1].item, &candidate.item));
            let merit = merit(candidate);
            if merit > best.1 {
                best = (place, merit);
            }
        }
        rest[..=best.0].rotate_right(1);
    }
    &candidates[..count]
}
