//! From a reading to its region's short list: a coarse grid, then a binary descent.
//!
//! A reading never becomes a cell. It is compared in its own type with cuts, each the place where a cell starts, so it
//! ends in the region that a loaded library gives, and an `f32` or an integer needs no `f64`.

use core::hint::select_unpredictable;

use super::layout::{AxisWords, Cut, CutWords, GridAxis, Node, key, quantizer};
use crate::runtime::{
    Features, Miss, Reading,
    limits::MAX_AXES,
    lookup::{quantizer::rank, short_lists::ListOffset},
};

/// Up to here every integer is an `f32`, and from here on every `f32` is an integer.
const EXACT_IN_F32: u32 = 1 << f32::MANTISSA_DIGITS;

#[derive(Clone, Copy)]
pub(super) struct Index<'a> {
    pub(super) axes: &'a [AxisWords],
    pub(super) cuts: &'a [CutWords],
    pub(super) tree: Tree<'a>,
    /// What an entry starts from, if each step is counted as the number of its first cut.
    pub(super) origin: u32,
}

/// The grid's links and the nodes, in one of two sizes.
#[derive(Clone, Copy)]
pub(super) enum Tree<'a> {
    Narrow(&'a [u16], &'a [[u32; 1]]),
    Wide(&'a [u32], &'a [[u32; 3]]),
}

impl Index<'_> {
    /// Whether every descent ends.
    #[inline(always)]
    pub(super) fn is_sound(&self) -> bool {
        (1..=MAX_AXES).contains(&self.axes.len())
            && match self.tree {
                Tree::Narrow(_, nodes) => links_lead_back(nodes),
                Tree::Wide(_, nodes) => links_lead_back(nodes),
            }
    }

    #[inline(always)]
    pub(super) fn find(&self, instance: &(impl Features + ?Sized)) -> Result<ListOffset, Miss> {
        let count = instance.feature_count();
        if count != self.axes.len() {
            return Err(Miss::WrongFeatureCount { expected: self.axes.len(), found: count });
        }
        let entry = match self.entry(instance) {
            Ok(entry) => entry,
            Err(axis) => return self.wrap_or_explain(axis, instance),
        };
        // A forged cut may name any axis, and `Features` is promised none past its count.
        Ok(self.descend(
            entry,
            #[inline(always)]
            |cut| {
                let axis = Cut::from_words(cut).axis as usize;
                if axis < count { Some(reaches(instance.reading(axis), cut)) } else { None }
            },
        ))
    }

    /// The grid's entry, or the first axis that does not accept its reading as it is.
    #[inline(always)]
    fn entry(&self, instance: &(impl Features + ?Sized)) -> Result<u32, usize> {
        let (mut entry, mut axis) = (self.origin, 0);
        // Four at a time, since a compiler that optimises for size unrolls nothing.
        while axis < self.axes.len() {
            entry = self.add_step(entry, axis, instance)?;
            entry = self.add_step(entry, axis + 1, instance)?;
            entry = self.add_step(entry, axis + 2, instance)?;
            entry = self.add_step(entry, axis + 3, instance)?;
            axis += 4;
        }
        Ok(entry)
    }

    #[inline(always)]
    fn add_step(&self, entry: u32, axis: usize, instance: &(impl Features + ?Sized)) -> Result<u32, usize> {
        let Some(words) = self.axes.get(axis) else { return Ok(entry) };
        let (reading, stride) = (instance.reading(axis), GridAxis::from_words(words).stride);
        if !accepts(words, reading) {
            return Err(axis);
        } else if stride == 0 {
            return Ok(entry);
        }
        if let Reading::F64(value) = reading {
            let first_cut = GridAxis::from_words(words).first_cut.wrapping_add(quantizer(words).cell(value).into());
            return Ok(entry.wrapping_add(first_cut.wrapping_mul(stride)));
        }
        // Arithmetic in `f32` finds one end of the step, and a comparison says which.
        let GridAxis { scale, offset, .. } = GridAxis::from_words(words);
        let nearest = (to_f32(reading) * scale + offset) as u32;
        let Some(cut) = self.cuts.get(nearest as usize) else { return Err(axis) };
        let first_cut = if reaches(reading, cut) { nearest } else { nearest.wrapping_sub(1) };
        Ok(entry.wrapping_add(first_cut.wrapping_mul(stride)))
    }

    /// Takes over from the first axis that does not accept its reading as it is.
    #[cold]
    #[inline(never)]
    fn wrap_or_explain(&self, first: usize, instance: &(impl Features + ?Sized)) -> Result<ListOffset, Miss> {
        for axis in first..self.axes.len() {
            let (words, reading) = (&self.axes[axis], instance.reading(axis));
            let (is_finite, is_nan) = match reading {
                Reading::F64(value) => (value.is_finite(), value.is_nan()),
                _ => (to_f32(reading).is_finite(), to_f32(reading).is_nan()),
            };
            if !(accepts(words, reading) || is_finite && quantizer(words).is_periodic) {
                return Err(Miss::of_value(axis, is_nan, spans(words, reading)));
            }
        }
        let mut entry = 0u32;
        for (axis, words) in self.axes.iter().enumerate() {
            let reading = Reading::F64(wrapped(words, axis, instance));
            let GridAxis { stride, first_cut, inner_cuts, .. } = GridAxis::from_words(words);
            let cuts = self.cuts.get(first_cut as usize..).and_then(|cuts| cuts.get(1..)?.get(..inner_cuts as usize));
            let step = cuts.unwrap_or_default().partition_point(|cut| reaches(reading, cut));
            entry = entry.wrapping_add(stride.wrapping_mul(step as u32));
        }
        // Wrapping a value again spares the stack a copy of them all.
        Ok(self.descend(
            entry,
            #[inline(never)]
            |cut| {
                let axis = Cut::from_words(cut).axis as usize;
                Some(reaches(Reading::F64(wrapped(self.axes.get(axis)?, axis, instance)), cut))
            },
        ))
    }

    /// Only a forged image leads to an offset with no list, which stands for no plan.
    #[inline(always)]
    fn descend(&self, entry: u32, reaches: impl Fn(&CutWords) -> Option<bool>) -> ListOffset {
        let list = match self.tree {
            Tree::Narrow(grid, nodes) => {
                descend(grid, entry, nodes, self.cuts, reaches, |link| u16::from_le(link).into())
            }
            Tree::Wide(grid, nodes) => descend(grid, entry, nodes, self.cuts, reaches, u32::from_le),
        };
        list.unwrap_or(u32::MAX)
    }
}

#[inline(always)]
fn descend<Entry: Copy, const WORDS: usize>(
    grid: &[Entry],
    entry: u32,
    nodes: &[[u32; WORDS]],
    cuts: &[CutWords],
    reaches: impl Fn(&CutWords) -> Option<bool>,
    to_link: impl Fn(Entry) -> u32,
) -> Option<ListOffset> {
    let mut link = to_link(*grid.get(entry as usize)?);
    while let Some(words) = nodes.get(link as usize) {
        let node = Node::from_words(words);
        link = select_unpredictable(reaches(cuts.get(node.cut as usize)?)?, node.upper, node.lower);
    }
    Some(link - nodes.len() as u32)
}

#[inline(always)]
fn links_lead_back<const WORDS: usize>(nodes: &[[u32; WORDS]]) -> bool {
    nodes.iter().enumerate().all(|(index, words)| {
        let Node { lower, upper, .. } = Node::from_words(words);
        let leads_back = |link: u32| (link as usize).wrapping_sub(index) >= nodes.len() - index;
        leads_back(lower) && leads_back(upper)
    })
}

#[inline(never)]
fn wrapped(words: &AxisWords, axis: usize, instance: &(impl Features + ?Sized)) -> f64 {
    quantizer(words).wrap(instance.feature(axis))
}

#[inline(always)]
fn to_f32(reading: Reading) -> f32 {
    match reading {
        Reading::I32(value) => value as f32,
        Reading::F32(value) => value,
        Reading::F64(value) => value as f32,
    }
}

/// What the axis's quantizer says, in the reading's own type.
#[inline(always)]
fn accepts(words: &AxisWords, reading: Reading) -> bool {
    // Bits, because a processor that flushes tiny floats to zero would compare them as whole.
    let size = |value: f32| value.to_bits() << 1;
    let is_whole = |value: f32| size(value as i32 as f32) == size(value) || size(value) > size(EXACT_IN_F32 as f32);
    match reading {
        Reading::I32(_) => spans(words, reading),
        Reading::F32(value) => spans(words, reading) && (!GridAxis::from_words(words).is_whole || is_whole(value)),
        Reading::F64(value) => quantizer(words).accepts(value),
    }
}

/// Whether a reading lies between the ends of its axis.
#[inline(always)]
fn spans(words: &AxisWords, reading: Reading) -> bool {
    let GridAxis { first_key, key_count, .. } = GridAxis::from_words(words);
    match reading {
        Reading::I32(value) if value.unsigned_abs() > EXACT_IN_F32 => {
            (rank(quantizer(words).least)..=rank(quantizer(words).greatest)).contains(&rank_of_large(value))
        }
        Reading::F64(value) => quantizer(words).spans(value),
        _ => (key(to_f32(reading)).wrapping_sub(first_key) as u32) < key_count,
    }
}

/// Whether a reading lies at or above a cut.
#[inline(always)]
fn reaches(reading: Reading, cut: &CutWords) -> bool {
    let cut = Cut::from_words(cut);
    match reading {
        Reading::I32(value) if value.unsigned_abs() > EXACT_IN_F32 => rank_of_large(value) >= rank(cut.value),
        Reading::F64(value) => value >= cut.value,
        _ => key(to_f32(reading)) >= cut.key,
    }
}

/// `rank(value.into())` for an integer that is no `f32`, with no software `f64`.
#[cold]
#[inline(never)]
fn rank_of_large(value: i32) -> i64 {
    let exponent = (value.unsigned_abs() | 1).ilog2();
    // The leading one of the mantissa adds the last one to the exponent.
    let magnitude = (i64::from(1022 + exponent) << 52) + (i64::from(value.unsigned_abs()) << (52 - exponent));
    if value < 0 { -magnitude } else { magnitude }
}
