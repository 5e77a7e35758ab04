//! Reads bincode's encoding for serde, so that no bytes make it overflow the stack, loop, or reserve memory on trust.
//!
//! bincode reads the numbers. Its own layer for serde has none of these checks, cuts lengths to 32 bits on a
//! microcontroller, and links the formatting of floats into every program.

use alloc::boxed::Box;
use bincode::{Decode, config::standard, error::DecodeError};
use core::fmt::Display;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, Expected, IntoDeserializer, MapAccess, SeqAccess, Unexpected,
    VariantAccess, Visitor,
};

use super::EncodingError;
use crate::runtime::limits::{MAX_DECODED_BYTES, MAX_NESTING};

/// Elements that a collection may reserve before any has been read. A forged length then costs little, even in a
/// microcontroller's heap; a longer collection grows as its elements arrive.
const MAX_RESERVED_ELEMENTS: usize = 256;

/// Values that take no memory, such as the elements of a `Vec<()>`, are charged this much, to bound the time.
const EMPTY_VALUE_BYTES: usize = 16;

/// Decodes exactly these bytes, within the limits on memory and nesting.
pub(super) fn decode_with<'de, S: DeserializeSeed<'de>>(seed: S, bytes: &'de [u8]) -> Result<S::Value, EncodingError> {
    let mut decoder = Decoder { rest: bytes, memory_left: MAX_DECODED_BYTES, levels_left: MAX_NESTING };
    let value = seed.deserialize(&mut decoder).map_err(|fault| *fault.0)?;
    if decoder.rest.is_empty() { Ok(value) } else { Err(EncodingError::LeftOver(decoder.rest.len())) }
}

/// Boxed, so that a result fits in registers.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Fault(Box<EncodingError>);

impl From<EncodingError> for Fault {
    #[cold]
    #[inline(never)]
    fn from(error: EncodingError) -> Self {
        Self(Box::new(error))
    }
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        EncodingError::Refused(super::message(message)).into()
    }

    fn invalid_type(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        EncodingError::InvalidValue.into()
    }

    fn invalid_value(_: Unexpected<'_>, _: &dyn Expected) -> Self {
        EncodingError::InvalidValue.into()
    }

    fn invalid_length(_: usize, _: &dyn Expected) -> Self {
        EncodingError::InvalidValue.into()
    }
}

struct Decoder<'de> {
    rest: &'de [u8],
    memory_left: usize,
    levels_left: usize,
}

impl<'de> Decoder<'de> {
    #[inline]
    fn scalar<T: Decode<()>>(&mut self) -> Result<T, Fault> {
        let (value, used) = bincode::decode_from_slice(self.rest, standard()).map_err(|error| match error {
            DecodeError::UnexpectedEnd { .. } => EncodingError::CutShort,
            _ => EncodingError::InvalidValue,
        })?;
        self.take(used).map(|_| value)
    }

    #[inline]
    fn take(&mut self, len: usize) -> Result<&'de [u8], Fault> {
        self.rest.split_off(..len).ok_or_else(|| EncodingError::CutShort.into())
    }

    /// A length that does not fit a `usize` is past the input and every limit, as the greatest that does.
    #[inline]
    fn length(&mut self) -> Result<usize, Fault> {
        Ok(self.scalar::<u64>()?.try_into().unwrap_or(usize::MAX))
    }

    #[inline]
    fn bytes(&mut self) -> Result<&'de [u8], Fault> {
        let len = self.length()?;
        self.take(len)
    }

    /// Charges for a value of this size that may be about to go on the heap.
    #[inline]
    fn charge(&mut self, size: usize) -> Result<(), Fault> {
        let size = if size == 0 { EMPTY_VALUE_BYTES } else { size };
        self.memory_left = self.memory_left.checked_sub(size).ok_or_else(|| Fault::from(EncodingError::TooLarge))?;
        Ok(())
    }

    #[inline]
    fn enter(&mut self, size: usize) -> Result<(), Fault> {
        self.levels_left = self.levels_left.checked_sub(1).ok_or_else(|| Fault::from(EncodingError::TooDeep))?;
        self.charge(size)
    }

    /// Reads a value that holds others. It may be in a `Box`, which serde does not show.
    #[inline]
    fn nested<T>(&mut self, visit: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        self.enter(size_of::<T>())?;
        let value = visit(self);
        self.levels_left += 1;
        value
    }

    #[inline]
    fn fields<V: Visitor<'de>>(&mut self, left: usize, visitor: V) -> Result<V::Value, Fault> {
        self.nested(|decoder| visitor.visit_seq(Fields { decoder, left }))
    }
}

macro_rules! scalars {
    ($($method:ident => $visit:ident,)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.scalar()?)
        }
    )*};
}

/// Each line is a method, with its arguments before the visitor, and its body.
macro_rules! methods {
    ($decoder:ident, $visitor:ident: $($method:ident($($argument:tt: $type:ty),*) => $body:expr,)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* $visitor: V) -> Result<V::Value, Fault> {
            let $decoder = self;
            $body
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Fault;

    scalars! {
        deserialize_bool => visit_bool, deserialize_char => visit_char,
        deserialize_f32 => visit_f32, deserialize_f64 => visit_f64,
        deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128,
    }

    methods! { decoder, visitor:
        deserialize_bytes() => visitor.visit_borrowed_bytes(decoder.bytes()?),
        deserialize_byte_buf() => decoder.deserialize_bytes(visitor),
        deserialize_str() => {
            visitor.visit_borrowed_str(str::from_utf8(decoder.bytes()?).map_err(|_| EncodingError::InvalidValue)?)
        },
        deserialize_string() => decoder.deserialize_str(visitor),
        deserialize_option() => decoder.nested(|it| {
            if it.scalar::<bool>()? { visitor.visit_some(it) } else { visitor.visit_none() }
        }),
        deserialize_seq() => decoder.nested(|it| visitor.visit_seq(Elements { left: it.length()?, decoder: it })),
        deserialize_map() => decoder.nested(|it| visitor.visit_map(Elements { left: it.length()?, decoder: it })),
        deserialize_tuple(len: usize) => decoder.fields(len, visitor),
        deserialize_tuple_struct(_: &'static str, len: usize) => decoder.fields(len, visitor),
        deserialize_struct(_: &'static str, names: &'static [&'static str]) => decoder.fields(names.len(), visitor),
        deserialize_newtype_struct(_: &'static str) => decoder.nested(|it| visitor.visit_newtype_struct(it)),
        deserialize_enum(_: &'static str, _: &'static [&'static str]) => decoder.nested(|it| visitor.visit_enum(it)),
    }

    methods! { _decoder, _visitor:
        deserialize_unit() => _visitor.visit_unit(),
        deserialize_unit_struct(_: &'static str) => _visitor.visit_unit(),
        deserialize_any() => Err(EncodingError::NeedsSelfDescription.into()),
        deserialize_identifier() => Err(EncodingError::NeedsSelfDescription.into()),
        deserialize_ignored_any() => Err(EncodingError::NeedsSelfDescription.into()),
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de> EnumAccess<'de> for &mut Decoder<'de> {
    type Error = Fault;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        let index: u32 = self.scalar()?;
        Ok((seed.deserialize(IntoDeserializer::<Fault>::into_deserializer(index))?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Decoder<'de> {
    type Error = Fault;

    #[inline]
    fn unit_variant(self) -> Result<(), Fault> {
        Ok(())
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self)
    }

    methods! { decoder, visitor:
        tuple_variant(len: usize) => decoder.fields(len, visitor),
        struct_variant(names: &'static [&'static str]) => decoder.fields(names.len(), visitor),
    }
}

/// The fields of a struct or tuple, whose number comes from the type.
struct Fields<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    left: usize,
}

impl<'de> SeqAccess<'de> for Fields<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

/// The elements of a list or the entries of a map, whose number comes from the input.
struct Elements<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    left: usize,
}

impl Elements<'_, '_> {
    /// Charges for the next element, if there is one. A length that the input cannot hold fails at the first, before
    /// what follows is misread as elements and fills a small heap.
    #[inline]
    fn advance(&mut self, size: usize) -> Result<bool, Fault> {
        if self.left == 0 {
            return Ok(false);
        }
        if size > 0 && self.left > self.decoder.rest.len() && self.left > MAX_RESERVED_ELEMENTS {
            return Err(EncodingError::TooLong.into());
        }
        self.left -= 1;
        self.decoder.charge(size).map(|()| true)
    }
}

impl<'de> SeqAccess<'de> for Elements<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        if self.advance(size_of::<S::Value>())? { seed.deserialize(&mut *self.decoder).map(Some) } else { Ok(None) }
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        (self.left <= self.decoder.rest.len()).then_some(self.left.min(MAX_RESERVED_ELEMENTS))
    }
}

impl<'de> MapAccess<'de> for Elements<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.decoder.charge(size_of::<S::Value>())?;
        seed.deserialize(&mut *self.decoder)
    }
}
