//! The values of an axis at which code tends to go wrong, and the regions that a build makes of them.

use crate::{Axis, Point, Region, Space, runtime::space::CellBox};

/// The number of kinds that [`awkward`] knows.
pub(super) const KINDS: u8 = 16;

/// A value of the axis: an end, a cell's border, a neighbour of either, a round number, or any. All but the ends lie
/// about `fraction` of the way along, and kind 0 is the plainest.
pub(super) fn awkward(axis: &Axis, kind: u8, fraction: f64) -> f64 {
    let (min, max) = axis.range().into_inner();
    let plain = axis.at_fraction(fraction);
    let border = |which: usize| borders(axis, axis.quantizer().cell(plain))[which];
    let up = |value: f64| if is_whole(axis) { value + 1.0 } else { value.next_up() };
    let down = |value: f64| -up(-value);
    let value = match kind {
        0..4 => plain,
        4..7 => round_to(plain, magnitude(max - min) - i32::from(kind - 3), f64::round),
        7..10 => border(usize::from(kind - 7)),
        10 => up(border(0)),
        11 => down(border(1)),
        12 if fraction < 0.5 => up(min),
        12 => down(max),
        13 => origin(axis),
        14 => min,
        _ => max,
    };
    snap(axis, value)
}

/// A cell's least and greatest values, and its start as a domain would work it out.
pub(super) fn borders(axis: &Axis, cell: u16) -> [f64; 3] {
    let (least, greatest) = axis.bounds_of_cells(cell, cell);
    let ideal = axis.range().start() + f64::from(cell) * cell_width(axis);
    [least, greatest, ideal].map(|value| snap(axis, value))
}

pub(super) fn cell_width(axis: &Axis) -> f64 {
    (axis.range().end() - axis.range().start()) / f64::from(axis.cells())
}

pub(super) fn is_whole(axis: &Axis) -> bool {
    axis.value_count().is_some()
}

/// The simplest value of the axis: the one nearest to zero.
pub(super) fn origin(axis: &Axis) -> f64 {
    snap(axis, 0.0)
}

/// The nearest value within the axis's own range.
pub(super) fn snap(axis: &Axis, value: f64) -> f64 {
    let value = if is_whole(axis) { value.round() } else { value };
    value.max(*axis.range().start()).min(*axis.range().end()) + 0.0
}

/// Whether a build could ask for the instance here. Margins and `f32` ends reach farther, but for proofs alone.
pub(super) fn in_range(space: &Space, point: &[f64]) -> bool {
    space.axes().iter().zip(point).all(|(axis, value)| axis.range().contains(value))
}

/// The power of ten at or below a length.
pub(super) fn magnitude(length: f64) -> i32 {
    length.log10().floor().clamp(-290.0, 300.0) as i32
}

/// Rounds to a multiple of a power of ten, giving the float that a person would type.
pub(super) fn round_to(value: f64, power: i32, round: fn(f64) -> f64) -> f64 {
    let step = 10f64.powi(power.abs());
    if power < 0 { round(value * step) / step } else { round(value / step) * step }
}

/// The numbers from `min` to `max` that are next to `value` at each number of digits, fewest digits first.
pub(super) fn roundings(value: f64, min: f64, max: f64) -> impl Iterator<Item = f64> {
    let coarsest = magnitude(min.abs().max(max.abs())) + 1;
    let powers = (coarsest - 16..=coarsest).rev();
    let rounded =
        powers.flat_map(move |power| [f64::floor, f64::ceil].map(|round| round_to(value, power, round) + 0.0));
    rounded.filter(move |value| (min..=max).contains(value))
}

/// What a build shows to `holds_over` for the box of cells between two points: several pieces, where a margin
/// crosses a seam.
pub(super) fn proof_regions(space: &Space, from: &[f64], to: &[f64]) -> Vec<Region> {
    let cells = space.axes().iter().zip(from).zip(to).map(|((axis, &from), &to)| {
        let quantizer = axis.quantizer();
        (quantizer.cell(from.min(to)), quantizer.cell(from.max(to)))
    });
    let (first, last) = cells.unzip();
    let mut pieces = Vec::new();
    let region = space.region(&CellBox { first, last });
    space.all_with_margins(&space.past_f32_ends(&region).unwrap_or(region), &mut |piece| {
        pieces.push(piece.clone());
        true
    });
    pieces
}

/// The point with another value on one axis.
pub(super) fn moved(point: &[f64], axis: usize, value: f64) -> Point {
    let mut point = Point::from_slice(point);
    point[axis] = value;
    point
}
