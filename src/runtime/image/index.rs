//! From a reading to its region's short list: a coarse grid, then a binary descent.
//!
//! There are two ways through the same nodes. An `f64` becomes its cell, as in a loaded library, and each node tests
//! one bit of that. An `f32` or an integer becomes a key, and each node compares it with the least key whose cell is in
//! the upper half. So both end in the same region, and the second needs no `f64`.

use super::layout::{GridAxis, GridAxisWords, Node, PERIODIC, WHOLE, WIDE_LINKS, key};
use crate::runtime::{
    Features, Miss, Reading,
    limits::MAX_AXES,
    lookup::{Quantizer, quantizer::QuantizerWords, short_lists::ListOffset},
};

/// Up to here every integer is an `f32`.
const EXACT_IN_F32: u32 = 1 << f32::MANTISSA_DIGITS;

/// Clearing room for the keys of 32 axes would be a fifth of a lookup, so a space of this many or fewer gets less.
const FEW_AXES: usize = 8;

/// A microcontroller has little flash and stack, and no `f64` instructions that inlining could speed up.
const SMALL: bool = cfg!(all(target_os = "none", target_pointer_width = "32"));

#[derive(Clone, Copy)]
pub(super) struct Index<'a> {
    pub(super) quantizers: &'a [QuantizerWords],
    pub(super) axes: &'a [GridAxisWords],
    /// For each real axis: the least key that it accepts, the first of each step, the first past its end, and the
    /// greatest that it accepts.
    pub(super) starts: &'a [i32],
    pub(super) grid: &'a [u32],
    /// One of these two is empty.
    pub(super) narrow: &'a [[u32; 2]],
    pub(super) wide: &'a [[u32; 3]],
}

pub(super) struct Found {
    pub(super) list: ListOffset,
    /// Whether `f32` rounded a reading past an end of its axis.
    pub(super) past_ends: bool,
}

/// Why the keys lead to no region.
enum Stop {
    Miss(Miss),
    NeedsF64,
}

impl Index<'_> {
    /// Whether every descent ends, at an offset that cannot overflow.
    pub(super) fn is_sound(&self) -> bool {
        (1..=MAX_AXES).contains(&self.axes.len())
            && self.quantizers.len() == self.axes.len()
            && self.grid.iter().all(|&link| (u32::from_le(link) as usize) < WIDE_LINKS)
            && links_lead_back(self.narrow)
            && links_lead_back(self.wide)
    }

    #[inline(always)]
    pub(super) fn find(&self, instance: &(impl Features + ?Sized)) -> Result<Found, Miss> {
        let count = instance.feature_count();
        if count != self.axes.len() {
            return Err(Miss::WrongFeatureCount { expected: self.axes.len(), found: count });
        }
        let feature = |axis| instance.feature(axis);
        if !SMALL && matches!(instance.reading(0), Reading::F64(_)) {
            return self.by_cells(count, feature);
        }
        match if count <= FEW_AXES { self.by_keys::<FEW_AXES>(instance) } else { self.by_many_keys(instance) } {
            Ok(found) => Ok(found),
            Err(Stop::Miss(miss)) => Err(miss),
            Err(Stop::NeedsF64) => self.by_cells_apart(&feature),
        }
    }

    #[inline(never)]
    fn by_cells_apart(&self, feature: &dyn Fn(usize) -> f64) -> Result<Found, Miss> {
        self.by_cells(self.axes.len(), feature)
    }

    #[inline(always)]
    fn by_cells(&self, count: usize, feature: impl Fn(usize) -> f64) -> Result<Found, Miss> {
        let (mut cells, mut entry, mut past_ends) = ([0u16; MAX_AXES], 0u32, false);
        for (axis, cell) in cells.iter_mut().enumerate().take(count) {
            let (Some(words), Some(along)) = (self.quantizers.get(axis), self.axes.get(axis)) else { break };
            let (quantizer, along) = (Quantizer::from_words(words), GridAxis::from_words(along));
            let mut value = feature(axis);
            if SMALL || !quantizer.holds(value) {
                value = admit(words, axis, value, &mut past_ends)?;
            }
            *cell = quantizer.cell(value);
            entry = entry.wrapping_add(u32::from(*cell).wrapping_shr(along.shift).wrapping_mul(along.stride));
        }
        Ok(Found { list: self.descend(entry, |node| cells[node.axis as usize] >> node.bit & 1 == 1), past_ends })
    }

    #[inline(never)]
    fn by_many_keys(&self, instance: &(impl Features + ?Sized)) -> Result<Found, Stop> {
        self.by_keys::<MAX_AXES>(instance)
    }

    #[inline(always)]
    fn by_keys<const ROOM: usize>(&self, instance: &(impl Features + ?Sized)) -> Result<Found, Stop> {
        let (mut keys, mut entry, mut past_ends) = ([0; ROOM], 0u32, false);
        for axis in 0..instance.feature_count().min(self.axes.len()) {
            let (words, step) = (&self.axes[axis], &mut 0);
            let along = GridAxis::from_words(words);
            keys[axis % ROOM] = match (along.kind, instance.reading(axis)) {
                (..=PERIODIC, Reading::F32(value)) => self.real_key(axis, value, step, &mut past_ends)?,
                (..=PERIODIC, Reading::I32(value)) if value.unsigned_abs() <= EXACT_IN_F32 => {
                    self.real_key(axis, value as f32, step, &mut past_ends)?
                }
                (WHOLE, Reading::I32(value)) => whole_key(along, axis, value, step)?,
                (WHOLE, Reading::F32(value)) if value as i32 as f32 == value => {
                    whole_key(along, axis, value as i32, step)?
                }
                (WHOLE, Reading::F32(value)) => {
                    let (min, max) = (along.origin as i32, along.origin.wrapping_add(along.last) as i32);
                    let spanned = min as f32 <= value && value <= max as f32;
                    return Err(Stop::Miss(Miss::of_value(axis, value.is_nan(), spanned)));
                }
                _ => return Err(Stop::NeedsF64),
            };
            entry = entry.wrapping_add(step.wrapping_mul(along.stride));
        }
        Ok(Found { list: self.descend(entry, |node| keys[node.axis as usize % ROOM] >= node.key), past_ends })
    }

    /// The key of a value on a real axis. Arithmetic only guesses its step, and the starts decide.
    #[inline(always)]
    fn real_key(&self, axis: usize, value: f32, step: &mut u32, past_ends: &mut bool) -> Result<i32, Stop> {
        let (along, key) = (GridAxis::from_words(&self.axes[axis]), key(value));
        let guess = (((value - f32::from_bits(along.origin)) * f32::from_bits(along.scale)) as u32).min(along.last);
        let around = self.starts.get(along.first_start.wrapping_add(guess) as usize..).and_then(<[i32]>::first_chunk);
        *step = match around {
            Some(&[start, next]) if i32::from_le(start) <= key && key < i32::from_le(next) => guess,
            _ => self.step_near(axis, value, guess, past_ends)?,
        };
        Ok(key)
    }

    #[cold]
    #[inline(never)]
    fn step_near(&self, axis: usize, value: f32, mut step: u32, past_ends: &mut bool) -> Result<u32, Stop> {
        let (along, key) = (GridAxis::from_words(self.axes.get(axis).ok_or(Stop::NeedsF64)?), key(value));
        let own = self.starts.get((along.first_start as usize).wrapping_sub(1)..);
        let own = own.and_then(|own| own.get(..(along.last as usize).wrapping_add(4)));
        let Some([least, starts @ .., end, greatest]) = own else { return Err(Stop::NeedsF64) };
        if key < i32::from_le(*least) || key > i32::from_le(*greatest) {
            let wraps = along.kind == PERIODIC && value.is_finite();
            return Err(if wraps { Stop::NeedsF64 } else { Stop::Miss(Miss::of_value(axis, value.is_nan(), false)) });
        }
        let has_reached = |step: u32| starts.get(step as usize).is_some_and(|&start| i32::from_le(start) <= key);
        *past_ends |= !has_reached(0) || key >= i32::from_le(*end);
        while step > 0 && !has_reached(step) {
            step -= 1;
        }
        while has_reached(step + 1) {
            step += 1;
        }
        Ok(step)
    }

    #[inline(always)]
    fn descend(&self, entry: u32, is_upper: impl Fn(Node) -> bool) -> ListOffset {
        let link = self.grid.get(entry as usize).map_or(WIDE_LINKS as u32, |&link| u32::from_le(link));
        if self.wide.is_empty() { descend(self.narrow, link, is_upper) } else { descend(self.wide, link, is_upper) }
    }
}

#[inline(always)]
fn descend<const WORDS: usize>(nodes: &[[u32; WORDS]], mut link: u32, is_upper: impl Fn(Node) -> bool) -> ListOffset {
    while let Some(words) = nodes.get(link as usize) {
        let node = Node::from_words(words);
        link = core::hint::select_unpredictable(is_upper(node), node.upper, node.lower);
    }
    link - nodes.len() as u32
}

fn links_lead_back<const WORDS: usize>(nodes: &[[u32; WORDS]]) -> bool {
    nodes.iter().enumerate().all(|(index, words)| {
        let (node, not_earlier) = (Node::from_words(words), index..nodes.len());
        !not_earlier.contains(&(node.lower as usize)) && !not_earlier.contains(&(node.upper as usize))
    })
}

#[inline(always)]
fn whole_key(along: GridAxis, axis: usize, value: i32, step: &mut u32) -> Result<i32, Stop> {
    let offset = (value as u32).wrapping_sub(along.origin);
    *step = offset.wrapping_shr(along.scale);
    if offset <= along.last { Ok(value) } else { Err(Stop::Miss(Miss::of_value(axis, false, false))) }
}

/// Takes the words, so that the caller need not copy the quantizer to its stack.
#[cold]
#[inline(never)]
fn admit(words: &QuantizerWords, axis: usize, value: f64, past_ends: &mut bool) -> Result<f64, Miss> {
    Quantizer::from_words(words).admit(axis, value, past_ends)
}
