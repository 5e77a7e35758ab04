//! Lists that may not pass a limit.

use alloc::vec::Vec;
use core::fmt;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, SeqAccess, Visitor};

/// Reads a list, and stops at the first element past the limit. `what` names the elements.
pub(crate) fn at_most<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    limit: usize,
    what: &'static str,
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    LimitedList { room: Vec::new(), limit, what }.deserialize(deserializer)
}

pub(super) struct LimitedList<T> {
    /// Empty, with any capacity.
    pub(super) room: Vec<T>,
    pub(super) limit: usize,
    pub(super) what: &'static str,
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for LimitedList<T> {
    type Value = Vec<T>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for LimitedList<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of {}", self.what)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Vec<T>, A::Error> {
        let Self { room: mut values, limit, what } = self;
        values.reserve_exact(elements.size_hint().unwrap_or(0).min(limit));
        while let Some(value) = elements.next_element()? {
            if values.len() == limit {
                return Err(A::Error::custom(format_args!("there are more {what} than the limit of {limit}")));
            }
            values.push(value);
        }
        Ok(values)
    }
}
