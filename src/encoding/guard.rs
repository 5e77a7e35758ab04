//! Wraps a deserializer so that no bytes make it overflow the stack, loop, or reserve memory on trust.

use core::{cell::Cell, fmt};
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use crate::limits::{MAX_DECODED_BYTES, MAX_NESTING};

/// Elements that a collection may reserve before any has been read. A forged length then costs little, even in a
/// microcontroller's heap; a longer collection grows as its elements arrive.
const MAX_RESERVED_ELEMENTS: usize = 256;

/// Values that take no bytes, such as the elements of a `Vec<()>`, are charged this much, to bound the time.
const EMPTY_VALUE_BYTES: usize = 16;

/// What one decode may still use.
pub(super) struct Allowance {
    bytes: Cell<usize>,
    levels: Cell<usize>,
    input_len: usize,
}

impl Allowance {
    pub(super) fn new(input_len: usize) -> Self {
        Self { bytes: MAX_DECODED_BYTES.into(), levels: MAX_NESTING.into(), input_len }
    }

    #[inline(always)]
    pub(super) fn guard<T>(&self, inner: T) -> Guarded<'_, T> {
        Guarded { inner, allowance: self }
    }

    /// Charges for a value of type `T` that may be about to go on the heap.
    #[inline(always)]
    fn charge<T, E: de::Error>(&self) -> Result<(), E> {
        let size = if size_of::<T>() == 0 { EMPTY_VALUE_BYTES } else { size_of::<T>() };
        self.bytes.set(self.bytes.get().checked_sub(size).ok_or_else(too_large)?);
        Ok(())
    }

    /// Charges for the next element of a collection that claims to have `left` more. If the input cannot hold them,
    /// it fails at the first, before what follows is misread as elements and fills a small heap.
    #[inline(always)]
    fn charge_element<T, E: de::Error>(&self, left: Option<usize>) -> Result<(), E> {
        // The fields of a struct come here too, and may take no bytes.
        if size_of::<T>() > 0 && left.is_some_and(|left| left > MAX_RESERVED_ELEMENTS && left > self.input_len) {
            return Err(too_long());
        }
        self.charge::<T, E>()
    }

    #[inline(always)]
    fn nested<T, E: de::Error>(&self, visit: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let levels = self.levels.get();
        self.levels.set(levels.checked_sub(1).ok_or_else(too_deep)?);
        let value = visit();
        self.levels.set(levels);
        value
    }
}

#[cold]
fn too_large<E: de::Error>() -> E {
    E::custom(format_args!("the values need more than the limit of {MAX_DECODED_BYTES} bytes"))
}

#[cold]
fn too_long<E: de::Error>() -> E {
    E::custom("a list has more elements than there are bytes")
}

#[cold]
fn too_deep<E: de::Error>() -> E {
    E::custom(format_args!("a value is nested deeper than the limit of {MAX_NESTING} levels"))
}

/// Any of serde's deserializing roles, passing the allowance on to all that it hands out.
pub(super) struct Guarded<'a, T> {
    inner: T,
    allowance: &'a Allowance,
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Guarded<'_, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.allowance.guard(deserializer))
    }
}

macro_rules! scalars {
    ($($method:ident $(as $inner:ident)?),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            scalars!(@call self, visitor, $($inner)? $method)
        }
    )*};
    (@call $guarded:ident, $visitor:ident, $method:ident $($unused:ident)?) => { $guarded.inner.$method($visitor) };
}

macro_rules! compounds {
    ($error:ty: $($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, $error> {
            self.allowance.nested(|| self.inner.$method($($argument,)* self.allowance.guard(visitor)))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Guarded<'_, D> {
    type Error = D::Error;

    // bincode reserves the stated length of an owned string unchecked; a borrowed one is checked against the input.
    scalars! {
        deserialize_string as deserialize_str, deserialize_byte_buf as deserialize_bytes,
        deserialize_str, deserialize_bytes, deserialize_bool, deserialize_char, deserialize_unit,
        deserialize_i8, deserialize_i16, deserialize_i32, deserialize_i64, deserialize_i128, deserialize_f32,
        deserialize_u8, deserialize_u16, deserialize_u32, deserialize_u64, deserialize_u128, deserialize_f64,
        deserialize_any, deserialize_identifier, deserialize_ignored_any
    }

    compounds! { D::Error:
        deserialize_option();
        deserialize_seq();
        deserialize_map();
        deserialize_tuple(len: usize);
        deserialize_newtype_struct(name: &'static str);
        deserialize_tuple_struct(name: &'static str, len: usize);
        deserialize_struct(name: &'static str, fields: &'static [&'static str]);
        deserialize_enum(name: &'static str, variants: &'static [&'static str]);
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_unit_struct(name, visitor)
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

macro_rules! visits {
    ($($method:ident($access:ident);)*) => {$(
        #[inline]
        fn $method<A: $access<'de>>(self, access: A) -> Result<V::Value, A::Error> {
            self.allowance.charge::<V::Value, A::Error>()?;
            self.inner.$method(self.allowance.guard(access))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Guarded<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    #[inline]
    fn visit_none<E: de::Error>(self) -> Result<V::Value, E> {
        self.allowance.charge::<V::Value, E>()?;
        self.inner.visit_none()
    }

    visits! {
        visit_some(Deserializer);
        visit_newtype_struct(Deserializer);
        visit_seq(SeqAccess);
        visit_map(MapAccess);
        visit_enum(EnumAccess);
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Guarded<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.allowance.charge_element::<S::Value, A::Error>(self.inner.size_hint())?;
        self.inner.next_element_seed(self.allowance.guard(seed))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint().filter(|&len| len <= self.allowance.input_len).map(|len| len.min(MAX_RESERVED_ELEMENTS))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Guarded<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.allowance.charge_element::<S::Value, A::Error>(self.inner.size_hint())?;
        self.inner.next_key_seed(self.allowance.guard(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.allowance.charge::<S::Value, A::Error>()?;
        self.inner.next_value_seed(self.allowance.guard(seed))
    }
}

impl<'de, 'a, A: EnumAccess<'de>> EnumAccess<'de> for Guarded<'a, A> {
    type Error = A::Error;
    type Variant = Guarded<'a, A::Variant>;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error> {
        let (name, content) = self.inner.variant_seed(seed)?;
        Ok((name, self.allowance.guard(content)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Guarded<'_, A> {
    type Error = A::Error;

    #[inline]
    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(self.allowance.guard(seed))
    }

    compounds! { A::Error:
        tuple_variant(len: usize);
        struct_variant(fields: &'static [&'static str]);
    }
}
