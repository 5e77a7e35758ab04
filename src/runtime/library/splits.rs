//! The stored form of the regions: a binary tree of splits, written in preorder as a stream of bits.

use alloc::vec;

use super::LoadError;
use crate::runtime::{limits::MAX_REGIONS, space::CellBox};

/// Marks a region where a build gives its tree as one byte a node. Any other byte is the axis of a split.
pub(crate) const REGION: u8 = u8::MAX;

/// Zero bytes that end a stream, so that one four-byte read serves for any node.
const PADDING: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Node {
    /// A box that is halved along this axis. Its lower half follows, and then its upper half.
    Split(usize),
    /// A region with the short list of this number.
    Region(usize),
}

/// The bits that each kind of node takes: one for its kind, and then its number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Widths {
    split: u32,
    region: u32,
}

impl Widths {
    pub(super) fn new(axes: usize, lists: usize) -> Self {
        let [split, region] = [axes, lists].map(|count| 1 + count.next_power_of_two().ilog2());
        Self { split, region }
    }

    fn stream_bits(self, regions: usize) -> usize {
        regions * self.region as usize + (regions - 1) * self.split as usize
    }

    pub(super) fn write(self, regions: usize, nodes: impl Iterator<Item = Node>) -> vec::Vec<u8> {
        let mut bytes = vec![0; self.stream_bits(regions).div_ceil(8) + PADDING];
        let mut position = 0;
        for node in nodes {
            let (code, width) = match node {
                Node::Split(axis) => (axis << 1 | 1, self.split),
                Node::Region(list) => (list << 1, self.region),
            };
            let word = ((code as u32) << (position % 8)).to_le_bytes();
            bytes[position / 8..].iter_mut().zip(word).for_each(|(byte, bits)| *byte |= bits);
            position += width as usize;
        }
        bytes
    }
}

/// Reads a stream's nodes. It never yields more regions than the stream was opened with.
#[derive(Clone)]
pub(super) struct Nodes<'a> {
    bytes: &'a [u8],
    widths: Widths,
    position: usize,
    end: usize,
}

impl<'a> Nodes<'a> {
    /// Checks the number of regions against the stream's length, so it is safe to reserve memory by.
    pub(super) fn open(bytes: &'a [u8], widths: Widths, regions: usize) -> Result<Self, LoadError> {
        let fits = (1..=MAX_REGIONS).contains(&regions) && widths.region <= 1 + MAX_REGIONS.ilog2();
        match fits.then(|| widths.stream_bits(regions)) {
            Some(end) if end.div_ceil(8) + PADDING == bytes.len() => Ok(Self { bytes, widths, position: 0, end }),
            _ => Err(LoadError::corrupt("the number of regions is past the limit, or does not match the splits")),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.position == self.end
    }

    /// The box and list number of each region, from a stream that the index has already checked.
    pub(super) fn regions(self, whole: CellBox) -> impl Iterator<Item = (CellBox, usize)> + use<'a> {
        let mut pending = vec![whole];
        self.filter_map(move |node| match (node, pending.pop()?) {
            (Node::Region(list), cells) => Some((cells, list)),
            (Node::Split(axis), cells) => {
                pending.extend(cells.halves(axis)?.into_iter().rev());
                None
            }
        })
    }
}

impl Iterator for Nodes<'_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        let word = self.bytes.get(self.position / 8..self.position / 8 + 4)?.try_into().ok()?;
        let code = u32::from_le_bytes(word) >> (self.position % 8);
        let mut number = |width: u32| {
            self.position += width as usize;
            (self.position <= self.end).then_some((code & !(u32::MAX << width)) as usize >> 1)
        };
        if code & 1 == 1 {
            number(self.widths.split).map(Node::Split)
        } else {
            number(self.widths.region).map(Node::Region)
        }
    }
}
