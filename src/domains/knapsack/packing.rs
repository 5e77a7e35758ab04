use alloc::vec::Vec;
use core::fmt;
use serde::{Deserialize, Serialize};

/// Which items go into the knapsack: the stock's are numbered from 0, and the new ones after them.
///
/// It is stored as one bit an item.
///
/// ```
/// let packing = planlib::domains::knapsack::Packing::new([true, false, true]);
/// assert_eq!(packing.items().collect::<Vec<_>>(), [0, 2]);
/// ```
#[derive(Clone, Serialize, Deserialize)]
pub struct Packing {
    /// The last byte is never zero, so that equal packings have equal bytes.
    pub(super) packed: Vec<u8>,
    /// The totals in the first problem that asked for them, with its fingerprint.
    #[serde(skip)]
    #[cfg(feature = "domains")]
    pub(super) totals: std::sync::OnceLock<(u64, Option<super::totals::Totals>)>,
}

impl Packing {
    /// A packing from a flag for each item in turn. Items past the last flag stay out.
    pub fn new(is_packed: impl IntoIterator<Item = bool>) -> Self {
        let mut packed = Vec::new();
        for (item, _) in is_packed.into_iter().enumerate().filter(|&(_, is_packed)| is_packed) {
            packed.resize(item / 8 + 1, 0);
            packed[item / 8] |= 1 << (item % 8);
        }
        Self {
            packed,
            #[cfg(feature = "domains")]
            totals: Default::default(),
        }
    }

    /// Whether the item with this number is packed.
    pub fn contains(&self, item: usize) -> bool {
        self.packed.get(item / 8).is_some_and(|byte| byte >> (item % 8) & 1 == 1)
    }

    /// The numbers of the packed items, in rising order.
    pub fn items(&self) -> impl Iterator<Item = usize> + '_ {
        let bytes = self.packed.iter().enumerate();
        bytes.flat_map(|(index, &byte)| set_bits(byte.into()).map(move |bit| 8 * index + bit))
    }
}

/// The places of the bits that are set, lowest first.
#[inline]
pub(super) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits.checked_sub(1)?;
        Some(lowest)
    })
}

impl PartialEq for Packing {
    fn eq(&self, other: &Self) -> bool {
        self.items().eq(other.items())
    }
}

impl Eq for Packing {}

impl fmt::Debug for Packing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.items()).finish()
    }
}
