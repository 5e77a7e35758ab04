//! What an image's words mean, for its reader and its writer. Every word is little-endian.

use crate::runtime::{frame::Frame, lookup::Quantizer};

/// The version of the image's format that this release writes, and the newest that it reads.
pub const IMAGE_VERSION: u32 = 1;

pub(crate) const FRAME: Frame = Frame { magic: *b"\x89PLANIMG", version: IMAGE_VERSION };

/// The image and each section start at a multiple of this.
pub(crate) const ALIGNMENT: usize = 8;

/// Names, axes, cuts, grid, nodes, short lists, spans, arrays and plan data, in that order.
pub(crate) const SECTIONS: usize = 9;

/// The world's digest in four words, the tag, the flags, the number type, the grid's origin, and then each section's
/// length in units of the alignment.
pub(crate) const HEAD_WORDS: usize = 8 + SECTIONS;

/// The flag that some axis has a margin.
pub(crate) const HAS_MARGIN: u32 = 1;
/// The flag that a node takes 12 bytes and a grid entry 4, not 4 and 2.
pub(crate) const WIDE: u32 = 2;

/// A [`GridAxis`], and then the axis's quantizer, with the grid's steps for its cells.
pub(crate) type AxisWords = [u64; 12];

/// Which `f32` values an axis accepts, and how the grid divides it into steps.
#[derive(Clone, Copy)]
pub(crate) struct GridAxis {
    /// The accepted keys are this many from `first_key` on.
    pub(crate) first_key: i32,
    pub(crate) key_count: u32,
    pub(crate) is_whole: bool,
    /// The entries from one step to the next, or 0 if there is one step.
    pub(crate) stride: u32,
    /// `value * scale + offset`, in `f32`, rounds down to the cut at the start or the end of the value's step.
    pub(crate) scale: f32,
    pub(crate) offset: f32,
    /// The cuts between steps are this many after `first_cut`. That is below all values, and the next is above all.
    pub(crate) first_cut: u32,
    pub(crate) inner_cuts: u32,
}

impl GridAxis {
    #[inline(always)]
    pub(crate) fn from_words(words: &AxisWords) -> Self {
        let words: &[u32; 24] = bytemuck::cast_ref(words);
        Self {
            first_key: u32::from_le(words[0]) as i32,
            key_count: u32::from_le(words[1]),
            is_whole: words[2] != 0,
            stride: u32::from_le(words[3]),
            scale: f32::from_bits(u32::from_le(words[4])),
            offset: f32::from_bits(u32::from_le(words[5])),
            first_cut: u32::from_le(words[6]),
            inner_cuts: u32::from_le(words[7]),
        }
    }

    pub(crate) fn to_words(self) -> [u32; 8] {
        let Self { first_key, key_count, is_whole, stride, scale, offset, first_cut, inner_cuts } = self;
        [first_key as u32, key_count, is_whole.into(), stride, scale.to_bits(), offset.to_bits(), first_cut, inner_cuts]
    }
}

#[inline(always)]
pub(crate) fn quantizer(words: &AxisWords) -> Quantizer {
    let [_, _, _, _, own @ ..] = words;
    Quantizer::from_words(own)
}

/// An integer in the order of the floats, so that one instruction compares two on any processor. That of -0 is -1.
#[inline(always)]
pub(crate) fn key(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ ((bits >> 31) as u32 >> 1) as i32
}

pub(crate) type CutWords = [u32; 4];

/// A place on an axis. A reading reaches it if it is at least `value`.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub(crate) axis: u32,
    /// The key of the least `f32` that is not below `value`.
    pub(crate) key: i32,
    pub(crate) value: f64,
}

impl Cut {
    #[inline(always)]
    pub(crate) fn from_words(words: &CutWords) -> Self {
        let value = f64::from_bits(u64::from(u32::from_le(words[2])) | u64::from(u32::from_le(words[3])) << 32);
        Self { axis: u32::from_le(words[0]), key: u32::from_le(words[1]) as i32, value }
    }

    pub(crate) fn to_words(self) -> CutWords {
        [self.axis, self.key as u32, self.value.to_bits() as u32, (self.value.to_bits() >> 32) as u32]
    }
}

/// A split. A link below the number of nodes is an earlier node, and any other is that number plus a list's offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node {
    pub(crate) cut: u32,
    pub(crate) lower: u32,
    pub(crate) upper: u32,
}

/// The cuts and the links that one word can hold.
pub(crate) const NARROW_CUTS: usize = 1 << 10;
pub(crate) const NARROW_LINKS: usize = 1 << 11;
/// The links of any image. An offset below this cannot overflow.
pub(crate) const WIDE_LINKS: usize = 1 << 27;

impl Node {
    #[inline(always)]
    pub(crate) fn from_words<const WORDS: usize>(words: &[u32; WORDS]) -> Self {
        let first = u32::from_le(words[0]);
        match words[..] {
            [_, lower, upper] => Self { cut: first, lower: u32::from_le(lower), upper: u32::from_le(upper) },
            _ => Self { cut: first >> 22, lower: first << 21 >> 21, upper: first << 10 >> 21 },
        }
    }

    pub(crate) fn narrow_word(self) -> u32 {
        self.lower | self.upper << 11 | self.cut << 22
    }

    pub(crate) fn wide_words(self) -> [u32; 3] {
        [self.cut, self.lower, self.upper]
    }
}
