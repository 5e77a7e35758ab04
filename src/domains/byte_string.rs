//! Serde for plans that are saved as one byte string.

use alloc::vec::Vec;
use core::fmt;
use serde::{Deserialize, Deserializer, de};
use smallvec::SmallVec;

/// A plan's bytes on their way out. Those of a small plan stay on the stack.
pub(super) type Bytes = SmallVec<[u8; 512]>;

/// Reads a byte string and decodes it. `expected` describes the bytes that `decode` accepts.
pub(super) fn deserialize<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    expected: &'static str,
    decode: impl FnOnce(&[u8]) -> Option<T>,
) -> Result<T, D::Error> {
    deserializer.deserialize_bytes(Visitor { expected, decode })
}

struct Visitor<F> {
    expected: &'static str,
    decode: F,
}

impl<'de, T, F: FnOnce(&[u8]) -> Option<T>> de::Visitor<'de> for Visitor<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<T, E> {
        (self.decode)(bytes).ok_or_else(|| E::invalid_value(de::Unexpected::Bytes(bytes), &self.expected))
    }

    /// Text formats write a byte string as a list.
    fn visit_seq<A: de::SeqAccess<'de>>(self, bytes: A) -> Result<T, A::Error> {
        self.visit_bytes(&Vec::<u8>::deserialize(de::value::SeqAccessDeserializer::new(bytes))?)
    }
}
