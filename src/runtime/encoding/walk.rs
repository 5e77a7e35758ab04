//! A serializer that folds a value into a [`Digest`].

use core::marker::PhantomData;
use serde::ser::{self, Serialize};

use super::EncodingError;

/// Serde's kinds of value. Their numbers enter stored hashes, so their order is part of the blob's format.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    F32,
    F64,
    Char,
    Text,
    Bytes,
    Option,
    Unit,
    Sequence,
    Tuple,
    Map,
    Struct,
    Variant,
}

pub(super) trait Digest: Copy {
    /// Whether the order of a sequence's elements counts.
    const ORDERS_SEQUENCES: bool;
    fn scalar(kind: Kind, bytes: &[u8]) -> Self;
    fn name(name: &'static str) -> Self;
    fn index(index: u32) -> Self;
    /// Combines two digests so that their order counts.
    fn then(self, next: Self) -> Self;
    /// Combines two digests so that their order does not count.
    fn beside(self, other: Self) -> Self;
}

#[inline]
pub(super) fn walk<D: Digest>(value: &(impl Serialize + ?Sized)) -> Result<D, EncodingError> {
    value.serialize(Walker(PhantomData))
}

struct Walker<D>(PhantomData<D>);

/// The digest so far of a value with parts.
struct Parts<D> {
    digest: D,
    /// The key of the map entry under way.
    key: D,
}

#[inline(always)]
fn tag<D: Digest>(kind: Kind) -> D {
    D::scalar(kind, &[])
}

/// The index is what bincode stores, so pairing it with the name tells two orders of the same variants apart.
#[inline(always)]
fn variant<D: Digest>(index: u32, name: &'static str) -> D {
    tag::<D>(Kind::Variant).then(D::index(index)).then(D::name(name))
}

#[inline(always)]
fn parts<D: Digest>(digest: D) -> Result<Parts<D>, EncodingError> {
    Ok(Parts { digest, key: digest })
}

macro_rules! methods {
    ($output:ty: $($method:ident $(<$value:ident>)? ($($argument:tt: $type:ty),*) => $body:expr;)*) => {$(
        #[inline]
        fn $method $(<$value: Serialize + ?Sized>)? (self, $($argument: $type),*) -> Result<$output, EncodingError> {
            $body
        }
    )*};
}

macro_rules! numbers {
    ($($method:ident $type:ty, $kind:ident;)*) => {
        methods! { D: $($method(value: $type) => Ok(D::scalar(Kind::$kind, &value.to_le_bytes()));)* }
    };
}

impl<D: Digest> ser::Serializer for Walker<D> {
    type Ok = D;
    type Error = EncodingError;
    type SerializeSeq = Parts<D>;
    type SerializeTuple = Parts<D>;
    type SerializeTupleStruct = Parts<D>;
    type SerializeTupleVariant = Parts<D>;
    type SerializeMap = Parts<D>;
    type SerializeStruct = Parts<D>;
    type SerializeStructVariant = Parts<D>;

    numbers! {
        serialize_i8 i8, I8; serialize_i16 i16, I16; serialize_i32 i32, I32; serialize_i64 i64, I64;
        serialize_u8 u8, U8; serialize_u16 u16, U16; serialize_u32 u32, U32; serialize_u64 u64, U64;
        serialize_i128 i128, I128; serialize_u128 u128, U128; serialize_f32 f32, F32; serialize_f64 f64, F64;
    }

    // The names of types are left out, so that renaming or wrapping a type keeps its libraries.
    methods! { D:
        serialize_bool(value: bool) => Ok(D::scalar(Kind::Bool, &[value.into()]));
        serialize_char(value: char) => Ok(D::scalar(Kind::Char, &u32::from(value).to_le_bytes()));
        serialize_str(value: &str) => Ok(D::scalar(Kind::Text, value.as_bytes()));
        serialize_bytes(value: &[u8]) => Ok(D::scalar(Kind::Bytes, value));
        serialize_none() => Ok(tag(Kind::Option));
        serialize_some<T>(value: &T) => Ok(tag::<D>(Kind::Option).then(walk(value)?));
        serialize_unit() => Ok(tag(Kind::Unit));
        serialize_unit_struct(_: &'static str) => Ok(tag(Kind::Unit));
        serialize_unit_variant(_: &'static str, index: u32, name: &'static str) => Ok(variant(index, name));
        serialize_newtype_struct<T>(_: &'static str, value: &T) => walk(value);
        serialize_newtype_variant<T>(_: &'static str, index: u32, name: &'static str, value: &T) =>
            Ok(variant::<D>(index, name).then(walk(value)?));
    }

    methods! { Parts<D>:
        serialize_seq(_: Option<usize>) => parts(tag(Kind::Sequence));
        serialize_tuple(_: usize) => parts(tag(Kind::Tuple));
        serialize_tuple_struct(_: &'static str, _: usize) => parts(tag(Kind::Tuple));
        serialize_tuple_variant(_: &'static str, index: u32, name: &'static str, _: usize) => parts(variant(index, name));
        serialize_map(_: Option<usize>) => parts(tag(Kind::Map));
        serialize_struct(_: &'static str, _: usize) => parts(tag(Kind::Struct));
        serialize_struct_variant(_: &'static str, index: u32, name: &'static str, _: usize) => parts(variant(index, name));
    }

    /// Text that is made on the fly has nowhere to go without a heap.
    #[cfg(not(feature = "alloc"))]
    fn collect_str<T: core::fmt::Display + ?Sized>(self, _: &T) -> Result<D, EncodingError> {
        Err(EncodingError::InvalidValue)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($compound:ident { $($method:ident($parts:ident, $($argument:ident: $type:ty),*) => $step:expr;)* })*) => {$(
        impl<D: Digest> ser::$compound for Parts<D> {
            type Ok = D;
            type Error = EncodingError;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($argument: $type),*) -> Result<(), EncodingError> {
                let $parts = self;
                $step;
                Ok(())
            })*

            #[inline]
            fn end(self) -> Result<D, EncodingError> {
                // Mixing once more keeps the sums of nested collections apart.
                Ok(self.digest.then(tag(Kind::Unit)))
            }
        }
    )*};
}

compounds! {
    SerializeSeq {
        serialize_element(parts, value: &T) => parts.digest =
            if D::ORDERS_SEQUENCES { parts.digest.then(walk(value)?) } else { parts.digest.beside(walk(value)?) };
    }
    SerializeTuple { serialize_element(parts, value: &T) => parts.digest = parts.digest.then(walk(value)?); }
    SerializeTupleStruct { serialize_field(parts, value: &T) => parts.digest = parts.digest.then(walk(value)?); }
    SerializeTupleVariant { serialize_field(parts, value: &T) => parts.digest = parts.digest.then(walk(value)?); }
    SerializeMap {
        serialize_key(parts, key: &T) => parts.key = walk(key)?;
        serialize_value(parts, value: &T) => parts.digest = parts.digest.beside(parts.key.then(walk(value)?));
    }
    SerializeStruct {
        serialize_field(parts, name: &'static str, value: &T) =>
            parts.digest = parts.digest.then(D::name(name)).then(walk(value)?);
    }
    SerializeStructVariant {
        serialize_field(parts, name: &'static str, value: &T) =>
            parts.digest = parts.digest.then(D::name(name)).then(walk(value)?);
    }
}
