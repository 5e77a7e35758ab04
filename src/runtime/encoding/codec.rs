//! Values to bytes and back, in bincode's standard encoding.

use alloc::vec::Vec;
use bincode::{config::standard, error::EncodeError};
use core::marker::PhantomData;
use serde::{Deserialize, Serialize};

use super::{EncodingError, decoder::decode_with, list::LimitedList, message};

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
pub(crate) fn stated_len(mut bytes: &[u8]) -> Option<u64> {
    take(&mut bytes)
}

/// Takes one number off the front of the bytes.
pub(super) fn take<T: bincode::Decode<()>>(bytes: &mut &[u8]) -> Option<T> {
    let (number, len) = bincode::decode_from_slice(bytes, standard()).ok()?;
    *bytes = bytes.get(len..)?;
    Some(number)
}

/// Decodes a list into an empty `Vec` that has room for it.
pub(crate) fn decode_into<'a, T: Deserialize<'a>>(room: Vec<T>, bytes: &'a [u8]) -> Result<Vec<T>, EncodingError> {
    decode_with(LimitedList { limit: room.capacity(), room, what: "values" }, bytes)
}
