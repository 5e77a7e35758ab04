//! Values to bytes and back. No other module names bincode.

mod digest;
mod guard;
mod list;
mod walk;

use alloc::{
    string::{String, ToString},
    vec::Vec,
};
use bincode::{
    config::standard,
    error::{DecodeError, EncodeError},
};
use core::marker::PhantomData;
use serde::{Deserialize, Serialize, de::DeserializeSeed};

pub(crate) use digest::{content_digest, shape_digest};
use guard::Allowance;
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
    #[error("{0}")]
    Refused(String),
}

impl serde::ser::Error for EncodingError {
    fn custom<T: core::fmt::Display>(message: T) -> Self {
        Self::Refused(message.to_string())
    }
}

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>, EncodingError> {
    bincode::serde::encode_to_vec(value, standard()).map_err(|error| match error {
        EncodeError::Serde(_) => EncodingError::UnknownLength,
        EncodeError::OtherString(message) => EncodingError::Refused(message),
        other => EncodingError::Refused(other.to_string()),
    })
}

/// Decodes exactly these bytes, within the limits on memory and nesting.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, EncodingError> {
    decode_with(PhantomData, bytes)
}

/// The length of the list that these bytes start with.
pub(crate) fn stated_len(bytes: &[u8]) -> Option<usize> {
    bincode::decode_from_slice(bytes, standard()).ok().map(|(len, _)| len)
}

/// Decodes a list into an empty `Vec` that has room for it.
pub(crate) fn decode_into<'a, T: Deserialize<'a>>(room: Vec<T>, bytes: &'a [u8]) -> Result<Vec<T>, EncodingError> {
    decode_with(LimitedList { limit: room.capacity(), room, what: "values" }, bytes)
}

fn decode_with<'a, S: DeserializeSeed<'a>>(seed: S, bytes: &'a [u8]) -> Result<S::Value, EncodingError> {
    let allowance = Allowance::new(bytes.len());
    match bincode::serde::seed_decode_from_slice(allowance.guard(seed), bytes, standard()) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok((_, used)) => Err(EncodingError::LeftOver(bytes.len() - used)),
        Err(DecodeError::UnexpectedEnd { .. }) => Err(EncodingError::CutShort),
        Err(DecodeError::Serde(_)) => Err(EncodingError::NeedsSelfDescription),
        Err(DecodeError::OtherString(message)) => Err(EncodingError::Refused(message)),
        Err(_) => Err(EncodingError::InvalidValue),
    }
}
