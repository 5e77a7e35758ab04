//! Finds out before the first solver call whether the plan type survives saving.
//!
//! A `HashMap` or a `skip_serializing_if` shows only in some plans, which a solver may not give for hours. So values
//! of the type are made up, by deserialising it from random numbers.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{
    Serialize,
    de::{
        self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor,
        value::Error,
    },
};
use std::panic::catch_unwind;

use super::{
    BuildError,
    interner::{UNORDERED, read_back},
};
use crate::runtime::encoding::encode;

const TRIALS: u64 = 64;
/// Two hash tables of eight entries all but never agree on their order.
const LENGTHS: [usize; 3] = [0, 1, 8];
/// Bounds on one value, which keep a recursive type finite.
const MAX_PARTS: usize = 4096;
const MAX_DEPTH: usize = 16;

pub(crate) fn check_plan_type<P: Serialize + DeserializeOwned>() -> Result<(), BuildError> {
    // A type may refuse made-up values in any way. It is then judged by the solver's plans alone.
    let fault = catch_unwind(|| (0..TRIALS).find_map(fault_of::<P>)).unwrap_or_default();
    fault.map_or(Ok(()), |cause| Err(BuildError::PlanDoesNotSurvive(cause)))
}

fn fault_of<P: Serialize + DeserializeOwned>(seed: u64) -> Option<String> {
    let invent = || P::deserialize(&mut Inventor { rng: ChaCha8Rng::seed_from_u64(seed), parts: 0, depth: 0 }).ok();
    let (plan, twin) = (invent()?, invent()?);
    let bytes = encode(&[&plan]).ok()?;
    if encode(&[twin]).ok()? != bytes {
        return Some(UNORDERED.into());
    }
    read_back(&plan, &bytes).err().map(|cause| cause.to_string())
}

struct Inventor {
    rng: ChaCha8Rng,
    parts: usize,
    depth: usize,
}

impl Inventor {
    /// Often 0, which is what fields are skipped for.
    fn number(&mut self) -> u8 {
        self.rng.random_range(0..32u8).saturating_sub(8)
    }

    fn length(&mut self) -> usize {
        LENGTHS[usize::from(self.rng.random_range(0..LENGTHS.len() as u8))]
    }

    fn text(&mut self) -> String {
        "a".repeat(self.number().into())
    }

    fn part<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.nested(|this| seed.deserialize(this))
    }

    fn nested<T>(&mut self, make: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.parts == MAX_PARTS || self.depth == MAX_DEPTH {
            return Err(de::Error::custom("the value is too large"));
        }
        (self.parts, self.depth) = (self.parts + 1, self.depth + 1);
        let value = make(self);
        self.depth -= 1;
        value
    }
}

macro_rules! methods {
    ($this:ident, $visitor:ident: $($method:ident($($argument:tt: $type:ty),*) => $body:expr;)*) => {$(
        fn $method<V: Visitor<'de>>($this, $($argument: $type,)* $visitor: V) -> Result<V::Value, Error> {
            $body
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Inventor {
    type Error = Error;

    methods! { self, visitor:
        deserialize_any() => visitor.visit_u8(self.number());
        deserialize_bool() => visitor.visit_bool(self.rng.random());
        deserialize_char() => visitor.visit_char((b'a' + self.number()).into());
        deserialize_str() => visitor.visit_string(self.text());
        deserialize_string() => visitor.visit_string(self.text());
        deserialize_bytes() => visitor.visit_byte_buf(self.text().into());
        deserialize_byte_buf() => visitor.visit_byte_buf(self.text().into());
        deserialize_unit() => visitor.visit_unit();
        deserialize_unit_struct(_: &'static str) => visitor.visit_unit();
        deserialize_option() =>
            if self.rng.random() { self.nested(|this| visitor.visit_some(this)) } else { visitor.visit_none() };
        deserialize_newtype_struct(_: &'static str) => self.nested(|this| visitor.visit_newtype_struct(this));
        deserialize_seq() => visitor.visit_seq(Parts { left: self.length(), inventor: self });
        deserialize_map() => visitor.visit_map(Parts { left: self.length(), inventor: self });
        deserialize_tuple(left: usize) => visitor.visit_seq(Parts { left, inventor: self });
        deserialize_tuple_struct(_: &'static str, len: usize) => self.deserialize_tuple(len, visitor);
        deserialize_struct(_: &'static str, fields: &'static [&'static str]) =>
            self.deserialize_tuple(fields.len(), visitor);
        deserialize_enum(_: &'static str, variants: &'static [&'static str]) =>
            visitor.visit_enum(Variant { index: self.rng.random_range(0..variants.len().max(1) as u32), inventor: self });
    }

    serde::forward_to_deserialize_any! { i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 identifier ignored_any }

    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Parts<'a> {
    inventor: &'a mut Inventor,
    left: usize,
}

impl<'de> SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.inventor.part(seed).map(Some)
    }
}

impl<'de> MapAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.inventor.part(seed)
    }
}

struct Variant<'a> {
    inventor: &'a mut Inventor,
    index: u32,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(self.index.into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        self.inventor.part(seed)
    }

    methods! { self, visitor:
        tuple_variant(len: usize) => self.inventor.deserialize_tuple(len, visitor);
        struct_variant(fields: &'static [&'static str]) => self.inventor.deserialize_tuple(fields.len(), visitor);
    }
}
