//! A colour for each answer, unlike those of its neighbours. Plans are light and misses are dark.

use plotters::style::RGBColor;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::raster::Raster;
use crate::analysis::map::tree::Answer;

/// As `0xRRGGBB`.
pub(super) type Colour = u32;

pub(super) const NO_PLAN_KNOWN: Colour = 0x1a1a1a;
pub(super) const NOT_SHOWN_FEASIBLE: Colour = 0x8c1c2b;
pub(super) const PLANS: [Colour; 10] =
    [0x77aadd, 0xeedd88, 0xee8866, 0x44bb99, 0xffaabb, 0x99ddff, 0xbbcc33, 0xb59ad9, 0xdddddd, 0xc9a070];

pub(super) fn rgb(colour: Colour) -> RGBColor {
    let [_, red, green, blue] = colour.to_be_bytes();
    RGBColor(red, green, blue)
}

/// Colours the plans greedily, those with the most neighbours first. Each takes the least used colour that is free, so
/// a few plans all differ.
pub(super) fn choose(raster: &Raster) -> BTreeMap<Answer, Colour> {
    let runs = raster.answers.chunk_by(PartialEq::eq);
    let mut neighbours: BTreeMap<Answer, BTreeSet<Answer>> = runs.map(|run| (run[0], BTreeSet::new())).collect();
    for [a, b] in raster.neighbours() {
        neighbours.entry(a).or_default().insert(b);
        neighbours.entry(b).or_default().insert(a);
    }
    let mut plans: Vec<_> = neighbours.iter().filter(|(answer, _)| answer.plan().is_ok()).collect();
    plans.sort_by_key(|(_, neighbours)| Reverse(neighbours.len()));

    let (mut shades, mut uses) = (BTreeMap::new(), [0; PLANS.len()]);
    for (plan, neighbours) in plans {
        let taken: BTreeSet<usize> = neighbours.iter().filter_map(|other| shades.get(other).copied()).collect();
        let mut free = (0..).filter(|shade| !taken.contains(shade));
        let least_used = free.clone().take_while(|&shade| shade < PLANS.len()).min_by_key(|&shade| uses[shade]);
        least_used.inspect(|&shade| uses[shade] += 1);
        shades.extend(least_used.or_else(|| free.next()).map(|shade| (*plan, shade)));
    }
    let misses = [(Answer::NoPlanKnown, NO_PLAN_KNOWN), (Answer::NotShownFeasible, NOT_SHOWN_FEASIBLE)];
    shades.into_iter().map(|(plan, shade)| (plan, colour_of(shade))).chain(misses).collect()
}

/// Past the palette, an odd multiplier scatters shades over the light colours, and repeats none.
fn colour_of(shade: usize) -> Colour {
    PLANS.get(shade).copied().unwrap_or_else(|| {
        let bits = (shade as u32).wrapping_mul(0x13c6ef);
        0x808080 | (bits & 0x7f) | (bits >> 7 & 0x7f) << 8 | (bits >> 14 & 0x7f) << 16
    })
}
