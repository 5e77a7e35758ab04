//! A routing turned round, as the demands that each arc carries. An arc's traffic then adds up in registers.

use super::routing::Arc;

const LANES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Loads {
    /// Arc by arc: demands, and their shares on it. Shares of 0 fill an arc's last group.
    groups: Vec<([u16; LANES], [f32; LANES])>,
    /// Each arc that is used, with its number of groups.
    arcs: Vec<(Arc, u32)>,
}

impl Loads {
    /// Takes each hop's arc, demand and share, in the order of the demands.
    pub(super) fn new(mut hops: Vec<(Arc, u16, f32)>) -> Self {
        hops.sort_by_key(|hop| hop.0);
        hops.dedup_by(|next, kept| {
            let is_same = (next.0, next.1) == (kept.0, kept.1);
            kept.2 += if is_same { next.2 } else { 0.0 };
            is_same
        });
        let by_arc = || hops.chunk_by(|a, b| a.0 == b.0);
        let arcs: Vec<_> = by_arc().map(|hops| (hops[0].0, hops.len().div_ceil(LANES) as u32)).collect();
        let mut groups = Vec::with_capacity(arcs.iter().map(|arc| arc.1 as usize).sum());
        groups.extend(by_arc().flat_map(|hops| hops.chunks(LANES)).map(|hops| {
            let padded: [_; LANES] = std::array::from_fn(|lane| hops.get(lane).copied().unwrap_or_default());
            (padded.map(|hop| hop.1), padded.map(|hop| hop.2))
        }));
        Self { groups, arcs }
    }

    /// The load of the fullest arc. The routing must fit both arguments.
    pub(super) fn peak(&self, demands: &[f64], narrowness: &[f64]) -> f64 {
        let (mut groups, mut peak) = (self.groups.iter(), 0.0);
        for &(arc, length) in &self.arcs {
            let mut sums = [0.0; LANES];
            for (carried, shares) in groups.by_ref().take(length as usize) {
                (0..LANES).for_each(|lane| sums[lane] += demands[usize::from(carried[lane])] * f64::from(shares[lane]));
            }
            peak = f64::max(peak, ((sums[0] + sums[2]) + (sums[1] + sums[3])) * narrowness[usize::from(arc)]);
        }
        peak
    }
}
