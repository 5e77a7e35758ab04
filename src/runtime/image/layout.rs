//! What an image's words mean, for its reader and its writer. Every word is little-endian.

use crate::runtime::frame::Frame;

/// The version of the image's format that this release writes, and the newest that it reads.
pub const IMAGE_VERSION: u32 = 1;

pub(crate) const FRAME: Frame = Frame { magic: *b"\x89PLANIMG", version: IMAGE_VERSION };

/// The image, each section and each plan's array start at a multiple of this.
pub(crate) const ALIGNMENT: usize = 8;

/// Names, quantizers, axes, starts, grid, nodes, short lists, spans, arrays and plan data, in that order.
pub(crate) const SECTIONS: usize = 10;

/// The world's digest in four words, the tag, the flags, the number type, and then each section's length.
pub(crate) const HEAD_WORDS: usize = 7 + SECTIONS;

/// The flag that some axis has a margin.
pub(crate) const HAS_MARGIN: u32 = 1;
/// The flag that nodes take three words, not two.
pub(crate) const WIDE_NODES: u32 = 2;

/// The kinds of axis.
pub(crate) const REAL: u32 = 0;
pub(crate) const PERIODIC: u32 = 1;
/// Whole numbers that fit `i32`, as their differences do.
pub(crate) const WHOLE: u32 = 2;
/// Any other whole numbers. They have no keys.
pub(crate) const LARGE: u32 = 3;

/// How the grid divides one axis into steps.
#[derive(Clone, Copy)]
pub(crate) struct GridAxis {
    pub(crate) kind: u32,
    /// The entries from one step to the next.
    pub(crate) stride: u32,
    /// The low bits of a cell that the grid ignores.
    pub(crate) shift: u32,
    /// The axis's first value, as an `f32` or an `i32`.
    pub(crate) origin: u32,
    /// About the steps in one unit, as an `f32`; or the low bits of a whole number's offset that the grid ignores.
    pub(crate) scale: u32,
    /// The last step, or the greatest offset of a whole number.
    pub(crate) last: u32,
    /// Where, among the starts, that of a real axis's first step is.
    pub(crate) first_start: u32,
}

pub(crate) type GridAxisWords = [u32; 7];

impl GridAxis {
    #[inline(always)]
    pub(crate) fn from_words(words: &GridAxisWords) -> Self {
        let word = |index: usize| u32::from_le(words[index]);
        let (kind, stride, shift, origin) = (word(0), word(1), word(2), word(3));
        Self { kind, stride, shift, origin, scale: word(4), last: word(5), first_start: word(6) }
    }

    pub(crate) fn to_words(self) -> GridAxisWords {
        [self.kind, self.stride, self.shift, self.origin, self.scale, self.last, self.first_start]
    }
}

/// An integer in the order of the floats, so that one instruction compares two on any processor. Both zeros are 0.
#[inline(always)]
pub(crate) fn key(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    if bits < 0 { i32::MIN.wrapping_sub(bits) } else { bits }
}

/// A split. A link below the number of nodes is an earlier node, and any other is that number plus a list's offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node {
    /// The least key in the upper half.
    pub(crate) key: i32,
    pub(crate) axis: u32,
    /// The bit of a cell that is set in the upper half.
    pub(crate) bit: u32,
    pub(crate) lower: u32,
    pub(crate) upper: u32,
}

/// The links that two words can hold, and that three can.
pub(crate) const NARROW_LINKS: usize = 1 << 11;
pub(crate) const WIDE_LINKS: usize = 1 << 27;

impl Node {
    #[inline(always)]
    pub(crate) fn from_words<const WORDS: usize>(words: &[u32; WORDS]) -> Self {
        let (key, first, last) = (u32::from_le(words[0]), u32::from_le(words[1]), u32::from_le(words[WORDS - 1]));
        let (bit, lower, upper) =
            if WORDS == 2 { (first >> 5, first << 11 >> 21, first >> 21) } else { (last, first >> 5, last >> 5) };
        Self { key: key as i32, axis: first & 31, bit: bit & 15, lower, upper }
    }

    pub(crate) fn narrow_words(self) -> [u32; 2] {
        [self.key as u32, self.axis | self.bit << 5 | self.lower << 10 | self.upper << 21]
    }

    pub(crate) fn wide_words(self) -> [u32; 3] {
        [self.key as u32, self.axis | self.lower << 5, self.bit | self.upper << 5]
    }
}
