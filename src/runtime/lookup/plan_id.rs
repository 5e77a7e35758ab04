/// Names a plan by its place in a library's list of plans, or in a build's pool.
///
/// An id also carries a tag, which is a hash of its library's content. So it stays good when the library is saved,
/// loaded or exported as an image, and any other library takes it for no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct PlanId {
    pub(in crate::runtime) index: u32,
    pub(in crate::runtime) tag: u32,
}

impl PlanId {
    /// The id of a plan that is in no library yet. No library has its tag.
    pub(crate) const fn in_pool(index: u32) -> Self {
        Self { index, tag: 0 }
    }

    /// The plan's place in the list of plans.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The id as one number, to store or to send: the tag in the upper 32 bits, and the index in the lower.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.tag) << 32 | u64::from(self.index)
    }

    /// The id behind [`to_bits`](Self::to_bits). Zero names no plan of any library.
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, tag: (bits >> 32) as u32 }
    }
}

impl core::fmt::Display for PlanId {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.index.fmt(f)
    }
}
