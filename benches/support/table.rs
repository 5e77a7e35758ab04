//! The limit for a lookup: a table with an entry for each cell.

use super::{case::Case, cells::Cells};

const MAX_ENTRIES: f64 = (1 << 27) as f64;

pub struct CellTable<const N: usize> {
    cells: Cells<N>,
    plans: Vec<u16>,
}

impl<const N: usize> CellTable<N> {
    /// `None` if the table would pass 256 MiB, or need entries wider than two bytes.
    pub fn new<P>(case: &Case<P, N>) -> Option<Self> {
        let space = case.library.space();
        if space.cell_count() > MAX_ENTRIES || case.library.plans().len() >= u16::MAX.into() {
            return None;
        }
        let cells = Cells::new(space);
        let mut plans = vec![u16::MAX; space.cell_count() as usize];
        for (region, plan) in &case.regions {
            let [first, last] = [region.min(), region.max()].map(|corner| cells.of(corner.try_into().unwrap()));
            fill(&mut plans, &cells.counts, &first, &last, *plan as u16);
        }
        let table = Self { cells, plans };
        assert_eq!(case.agreement(|query| table.find(query)), 1.0);
        Some(table)
    }

    #[inline(always)]
    pub fn find(&self, query: &[f64; N]) -> Option<u32> {
        let cells = self.cells.of(query).into_iter().zip(self.cells.counts);
        let plan = self.plans[cells.fold(0, |entry, (cell, count)| entry * count + cell) as usize];
        (plan != u16::MAX).then_some(plan.into())
    }
}

fn fill(plans: &mut [u16], counts: &[u32], first: &[u32], last: &[u32], plan: u16) {
    let steps = first[0] as usize..last[0] as usize + 1;
    if counts.len() == 1 {
        return plans[steps].fill(plan);
    }
    for slab in plans.chunks_mut(plans.len() / counts[0] as usize).take(steps.end).skip(steps.start) {
        fill(slab, &counts[1..], &first[1..], &last[1..], plan);
    }
}
