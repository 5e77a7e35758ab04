use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, sync::OnceLock};

use super::legs::Legs;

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
    pub(super) legs: OnceLock<Legs>,
}

impl Tour {
    /// A tour in this order. It is infeasible unless it has each stop once, and for an open path starts at 0.
    pub fn new(order: impl Into<Box<[u16]>>) -> Self {
        Self { order: order.into(), legs: OnceLock::new() }
    }

    /// The stops in visiting order. A closed tour's return to its first stop is not listed.
    #[inline]
    pub fn order(&self) -> &[u16] {
        &self.order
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
        let stops = self.order.iter();
        let bytes: Vec<u8> = if stops.clone().fold(0, |bits, stop| bits | stop) <= u8::MAX.into() {
            [1].into_iter().chain(stops.map(|&stop| stop as u8)).collect()
        } else {
            [2].into_iter().chain(stops.flat_map(|stop| stop.to_le_bytes())).collect()
        };
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de> Deserialize<'de> for Tour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(TourVisitor)
    }
}

struct TourVisitor;

impl<'de> de::Visitor<'de> for TourVisitor {
    type Value = Tour;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tour: a width of 1 or 2, then stops of that many bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Tour, E> {
        let order: Box<[u16]> = match bytes {
            [1, stops @ ..] => stops.iter().map(|&stop| u16::from(stop)).collect(),
            [2, stops @ ..] if stops.len().is_multiple_of(2) => {
                stops.as_chunks().0.iter().map(|&stop| u16::from_le_bytes(stop)).collect()
            }
            _ => return Err(E::invalid_value(de::Unexpected::Bytes(bytes), &self)),
        };
        Ok(Tour::new(order))
    }

    /// Text formats write a byte string as a list.
    fn visit_seq<A: de::SeqAccess<'de>>(self, bytes: A) -> Result<Tour, A::Error> {
        self.visit_bytes(&Vec::<u8>::deserialize(de::value::SeqAccessDeserializer::new(bytes))?)
    }
}
