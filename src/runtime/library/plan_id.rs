/// Names a plan by its place in [`PlanLibrary::plans`](crate::PlanLibrary::plans), or in a build's pool.
///
/// An id means something only to the library or pool that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct PlanId(pub(super) u32);

impl PlanId {
    /// The id of a plan that is in no library yet.
    pub(crate) const fn in_pool(index: u32) -> Self {
        Self(index)
    }

    /// The plan's place in the list of plans.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl core::fmt::Display for PlanId {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.fmt(f)
    }
}
