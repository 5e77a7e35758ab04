//! Values to bytes and back. No other module names bincode.

mod decoder;
mod digest;
mod list;
mod walk;

use alloc::{format, string::String, vec::Vec};
use bincode::{config::standard, error::EncodeError};
use core::marker::PhantomData;
use serde::{Deserialize, Serialize};

use crate::runtime::limits::{MAX_DECODED_BYTES, MAX_NESTING};
use decoder::decode_with;
pub(crate) use digest::{content_digest, shape_digest};
use list::LimitedList;
pub(crate) use list::at_most;

/// Why a value did not make it to or from bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EncodingError {
    #[error("the bytes end in the middle of a value")]
    CutShort,
    #[error("{0} bytes are left over")]
    LeftOver(usize),
    #[error("the type needs a self-describing format, as serde_json::Value and #[serde(tag, untagged or flatten)] do")]
    NeedsSelfDescription,
    #[error("the type writes a sequence or map without giving its length first, as #[serde(flatten)] does")]
    UnknownLength,
    #[error("the bytes hold a value that the type does not have")]
    InvalidValue,
    #[error("the values need more than the limit of {MAX_DECODED_BYTES} bytes")]
    TooLarge,
    #[error("a value is nested deeper than the limit of {MAX_NESTING} levels")]
    TooDeep,
    #[error("a list has more elements than there are bytes")]
    TooLong,
    #[error("{0}")]
    Refused(String),
}

impl serde::ser::Error for EncodingError {
    fn custom<T: core::fmt::Display>(cause: T) -> Self {
        Self::Refused(message(cause))
    }
}

/// An error as text. `to_string` would put a second copy of the code that writes text into a microcontroller's flash.
pub(crate) fn message(cause: impl core::fmt::Display) -> String {
    format!("{cause}")
}

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>, EncodingError> {
    bincode::serde::encode_to_vec(value, standard()).map_err(|error| match error {
        EncodeError::Serde(_) => EncodingError::UnknownLength,
        EncodeError::OtherString(message) => EncodingError::Refused(message),
        other => EncodingError::Refused(message(other)),
    })
}

/// Decodes exactly these bytes, within the limits on memory and nesting.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, EncodingError> {
    decode_with(PhantomData, bytes)
}

/// The length of the list that these bytes start with.
pub(crate) fn stated_len(bytes: &[u8]) -> Option<u64> {
    bincode::decode_from_slice(bytes, standard()).ok().map(|(len, _)| len)
}

/// Decodes a list into an empty `Vec` that has room for it.
pub(crate) fn decode_into<'a, T: Deserialize<'a>>(room: Vec<T>, bytes: &'a [u8]) -> Result<Vec<T>, EncodingError> {
    decode_with(LimitedList { limit: room.capacity(), room, what: "values" }, bytes)
}
