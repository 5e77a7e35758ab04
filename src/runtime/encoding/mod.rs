//! Values to bytes and back, and their hashes. No other module names bincode.
//!
//! `codec` writes values and `decoder` reads them within limits. `walk` folds a value into a `digest`, and `arrays`
//! finds the plans that C can take as numbers.

#[cfg(feature = "alloc")]
mod arrays;
#[cfg(feature = "alloc")]
mod codec;
#[cfg(feature = "alloc")]
mod decoder;
mod digest;
mod error;
#[cfg(feature = "alloc")]
mod list;
mod number_type;
mod walk;

pub(crate) use digest::{content_digest, shape_digest};
pub(crate) use error::EncodingError;
pub use number_type::{ArrayElement, NumberType};
#[cfg(feature = "alloc")]
pub(crate) use {
    arrays::ArrayLayout,
    codec::{decode, decode_into, encode, stated_len},
    error::message,
    list::at_most,
};
