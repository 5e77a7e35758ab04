//! A slice of a map as a grid of answers, no finer than the picture, so that a picture's size has a bound.

use std::{collections::BTreeMap, fmt::Write, ops::Range};

use crate::{
    analysis::map::tree::{Answer, Tree},
    runtime::space::CellBox,
};

/// A run takes about seven bytes. A slice with more runs than this is drawn coarser.
const MOST_RUNS: usize = 30_000;

pub(super) struct Raster {
    /// Columns and rows.
    pub(super) size: [usize; 2],
    /// Row by row, from the bottom.
    pub(super) answers: Vec<Answer>,
    /// Whether a pixel stands for several cells.
    pub(super) is_coarse: bool,
}

impl Raster {
    /// `slice` is one cell thick on all axes but those `drawn`, and each side gets at most `pixels`.
    pub(super) fn of(tree: &Tree, slice: &CellBox, drawn: [Option<usize>; 2], mut pixels: usize) -> Self {
        loop {
            let raster = Self::paint(tree, slice, drawn, pixels);
            if raster.rows().map(|row| row.chunk_by(PartialEq::eq).count()).sum::<usize>() <= MOST_RUNS {
                return raster;
            }
            pixels = raster.size[0].max(raster.size[1]) / 2;
        }
    }

    /// A pixel takes the plan at its centre, unless it holds a miss: no gap is too thin to be seen.
    fn paint(tree: &Tree, slice: &CellBox, drawn: [Option<usize>; 2], pixels: usize) -> Self {
        let cells = drawn.map(|axis| axis.map_or(1, |axis| slice.width(axis) as usize));
        let size = cells.map(|cells| cells.min(pixels));
        let mut painted = vec![None; size[0] * size[1]];
        tree.each_leaf(slice, |leaf, answer| {
            let is_miss = answer.plan().is_err();
            let [columns, rows] = [0, 1].map(|side| -> Range<usize> {
                let (first, last) = drawn[side].map_or((0, 0), |axis| (leaf.first[axis], leaf.last[axis]));
                let [start, end] = [usize::from(first), usize::from(last) + 1].map(|cell| cell * size[side]);
                let cells = cells[side];
                let nearest = |edge: usize| (2 * edge + cells - 1) / (2 * cells);
                if is_miss { start / cells..end.div_ceil(cells) } else { nearest(start)..nearest(end) }
            });
            for row in rows {
                for pixel in &mut painted[row * size[0]..][columns.clone()] {
                    if is_miss || pixel.is_none() {
                        *pixel = Some(answer);
                    }
                }
            }
        });
        let answers = painted.into_iter().map(|pixel| pixel.expect("the leaves fill the slice")).collect();
        Self { size, answers, is_coarse: size != cells }
    }

    fn rows(&self) -> impl Iterator<Item = &[Answer]> {
        self.answers.chunks(self.size[0])
    }

    /// Each two answers that touch, at a side or a corner, once for each place where they do.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = [Answer; 2]> {
        let in_rows = self.rows().flat_map(|row| row.iter().zip(&row[1..]));
        let between_rows = self.rows().zip(self.rows().skip(1)).flat_map(|(row, next)| {
            row.iter().zip(next).chain(row.iter().zip(&next[1..])).chain(row[1..].iter().zip(next))
        });
        in_rows.chain(between_rows).filter(|(a, b)| a != b).map(|(&a, &b)| [a, b])
    }

    /// For each colour, SVG path data whose strokes, one unit wide, cover its pixels. Row `n` lies along `y = n`.
    pub(super) fn strokes<C: Ord>(&self, colour_of: impl Fn(Answer) -> C) -> impl Iterator<Item = (C, String)> {
        let mut pens: BTreeMap<C, (String, [isize; 2])> = BTreeMap::new();
        for (row, y) in self.rows().zip(0..) {
            let mut x = 0;
            for run in row.chunk_by(PartialEq::eq) {
                let (data, at) = pens.entry(colour_of(run[0])).or_default();
                let _ = write!(data, "m{} {}h{}", x - at[0], y - at[1], run.len());
                x += run.len() as isize;
                *at = [x, y];
            }
        }
        pens.into_iter().map(|(colour, (data, _))| (colour, data))
    }
}
