use alloc::boxed::Box;
use core::fmt;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::domains::byte_string::{self, Bytes};

/// The order in which to visit the stops. A town's `n` cities are stops `0..n`, and its new cities follow.
///
/// It serialises as one byte string: the width of a stop, 1 or 2, then each stop, least significant byte first.
///
/// ```
/// use planlib::domains::tsp::Tour;
///
/// assert_eq!(Tour::new([0, 3, 1, 2]).order()[1], 3);
/// ```
#[derive(Clone)]
pub struct Tour {
    order: Box<[u16]>,
    /// Filled by the first costing. It is never saved, so no file can misstate a tour's length.
    #[cfg(feature = "domains")]
    pub(super) legs: std::sync::OnceLock<super::legs::Legs>,
}

impl Tour {
    /// A tour in this order. It is infeasible unless it has each stop once, and for an open path starts at 0.
    pub fn new(order: impl Into<Box<[u16]>>) -> Self {
        Self {
            order: order.into(),
            #[cfg(feature = "domains")]
            legs: Default::default(),
        }
    }

    /// The stops in visiting order. A closed tour's return to its first stop is not listed.
    #[inline]
    pub fn order(&self) -> &[u16] {
        &self.order
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let order: Box<[u16]> = match bytes {
            [1, stops @ ..] => stops.iter().map(|&stop| u16::from(stop)).collect(),
            [2, stops @ ..] if stops.len().is_multiple_of(2) => {
                stops.as_chunks().0.iter().map(|&stop| u16::from_le_bytes(stop)).collect()
            }
            _ => return None,
        };
        Some(Self::new(order))
    }
}

impl PartialEq for Tour {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

impl Eq for Tour {}

impl fmt::Debug for Tour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tour({:?})", self.order)
    }
}

impl Serialize for Tour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Loading serialises every plan to check its type. Filling a slice vectorises, and collecting does not.
        let width = if self.order.iter().fold(0, |bits, stop| bits | stop) <= u8::MAX.into() { 1 } else { 2 };
        let mut bytes = Bytes::from_elem(width, 1 + usize::from(width) * self.order.len());
        if width == 1 {
            bytes[1..].iter_mut().zip(&self.order).for_each(|(byte, &stop)| *byte = stop as u8);
        } else {
            bytes[1..].as_chunks_mut().0.iter_mut().zip(&self.order).for_each(|(two, stop)| *two = stop.to_le_bytes());
        }
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de> Deserialize<'de> for Tour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        byte_string::deserialize(deserializer, "a tour: a width of 1 or 2, then stops of that many bytes", Self::decode)
    }
}
