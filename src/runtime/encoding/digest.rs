//! The two hashes of a value: of its content, for worlds, and of its shape, for plans.

use serde::Serialize;
use siphasher::sip128::SipHasher13;

use super::{
    EncodingError,
    walk::{Digest, Kind, walk},
};

/// Hashes a value, whatever the order of its maps' entries.
pub(crate) fn content_digest(value: &(impl Serialize + ?Sized)) -> Result<u128, EncodingError> {
    walk::<Content>(value).map(|content| content.0)
}

/// Hashes what serde shows of a value apart from its numbers and text: kinds, and names of fields and variants.
pub(crate) fn shape_digest(value: &(impl Serialize + ?Sized)) -> Result<u64, EncodingError> {
    walk::<Shape>(value).map(|shape| shape.0)
}

#[derive(Clone, Copy)]
struct Content(u128);

impl Digest for Content {
    const ORDERS_SEQUENCES: bool = true;

    fn scalar(kind: Kind, bytes: &[u8]) -> Self {
        Self(SipHasher13::new_with_keys(kind as u64, 0).hash(bytes).as_u128())
    }

    fn name(name: &'static str) -> Self {
        Self::scalar(Kind::Text, name.as_bytes())
    }

    fn index(index: u32) -> Self {
        Self(index.into())
    }

    fn then(self, next: Self) -> Self {
        Self(SipHasher13::new_with_key(&self.0.to_le_bytes()).hash(&next.0.to_le_bytes()).as_u128())
    }

    fn beside(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

/// Plain arithmetic, not a hash crate: it is taken of every plan at load, and the compiler folds it to a constant
/// for a struct and to one multiplication for a sequence of numbers.
#[derive(Clone, Copy)]
struct Shape(u64);

impl Digest for Shape {
    const ORDERS_SEQUENCES: bool = false;

    #[inline(always)]
    fn scalar(kind: Kind, _: &[u8]) -> Self {
        Self(0).then(Self(kind as u64 + 1))
    }

    #[inline(always)]
    fn name(name: &'static str) -> Self {
        name.bytes().fold(Self(0), |shape, byte| shape.then(Self(byte.into())))
    }

    #[inline(always)]
    fn index(index: u32) -> Self {
        Self(index.into())
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        let mixed = (self.0.rotate_left(23) ^ next.0).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self(mixed ^ (mixed >> 32))
    }

    #[inline(always)]
    fn beside(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}
