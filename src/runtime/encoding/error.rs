use crate::runtime::limits::{MAX_DECODED_BYTES, MAX_NESTING};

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
    #[cfg(feature = "alloc")]
    #[error("{0}")]
    Refused(alloc::string::String),
}

impl serde::ser::Error for EncodingError {
    #[cfg(feature = "alloc")]
    fn custom<T: core::fmt::Display>(cause: T) -> Self {
        Self::Refused(message(cause))
    }

    #[cfg(not(feature = "alloc"))]
    fn custom<T: core::fmt::Display>(_: T) -> Self {
        Self::InvalidValue
    }
}

/// An error as text. `to_string` would put a second copy of the code that writes text into a microcontroller's flash.
#[cfg(feature = "alloc")]
pub(crate) fn message(cause: impl core::fmt::Display) -> alloc::string::String {
    alloc::format!("{cause}")
}
