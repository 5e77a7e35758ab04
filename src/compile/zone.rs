//! A box of the space while it is compiled, and what it inherits from its parent.

use super::Job;
use crate::{PlanId, Region, runtime::space::CellBox};

pub(super) struct Zone {
    pub(super) cells: CellBox,
    /// The share of all instances that fall here.
    pub(super) mass: f64,
    /// The plans worth costing here, in order.
    pub(super) candidates: Vec<PlanId>,
    /// A plan already shown feasible over a box around this one.
    pub(super) proven: Option<PlanId>,
    /// Indices of the job's anchors that lie here.
    pub(super) anchors: Vec<u32>,
    /// Indices of the focus's points that lie here.
    pub(super) likely: Vec<u32>,
    /// The splits since repair last gave a box around this one a new candidate.
    pub(super) fruitless_splits: u32,
}

impl Zone {
    pub(super) fn whole(job: &Job<'_>, candidates: Vec<PlanId>) -> Self {
        Self {
            cells: CellBox::whole(job.space),
            mass: 1.0,
            candidates,
            proven: None,
            anchors: (0..job.anchors.len() as u32).collect(),
            likely: (0..job.focus.points.len() as u32).collect(),
            fruitless_splits: 0,
        }
    }

    /// A zone that knows nothing but its box.
    pub(super) fn bare(cells: CellBox) -> Self {
        Self {
            cells,
            mass: 0.0,
            candidates: Vec::new(),
            proven: None,
            anchors: Vec::new(),
            likely: Vec::new(),
            fruitless_splits: 0,
        }
    }

    pub(super) fn region(&self, job: &Job<'_>) -> Region {
        job.space.region(&self.cells)
    }

    /// The least value in the upper half along an axis.
    pub(super) fn cut(&self, job: &Job<'_>, axis: usize) -> Option<f64> {
        let cut = CellBox::cut_between(self.cells.first[axis], self.cells.last[axis])?;
        Some(job.space.axes()[axis].bounds_of_cells(cut, cut).0)
    }

    pub(super) fn halves(&self, job: &Job<'_>, axis: usize) -> Option<[Self; 2]> {
        let cut = self.cut(job, axis)?;
        let mut upper = true;
        Some(self.cells.halves(axis)?.map(|cells| {
            upper = !upper;
            let inside = |point: &[f64]| (point[axis] >= cut) == upper;
            let likely: Vec<u32> =
                self.likely.iter().copied().filter(|&index| inside(&job.focus.points[index as usize])).collect();
            // Mass follows the known points, but a share follows volume: the next instance may fall between them.
            let unseen = job.focus.unseen_weight;
            let volume = f64::from(cells.width(axis)) / f64::from(self.cells.width(axis));
            Self {
                cells,
                mass: self.mass * (likely.len() as f64 + unseen * volume) / (self.likely.len() as f64 + unseen),
                candidates: self.candidates.clone(),
                proven: self.proven,
                anchors: self
                    .anchors
                    .iter()
                    .copied()
                    .filter(|&index| inside(job.anchors[index as usize].point))
                    .collect(),
                likely,
                fruitless_splits: self.fruitless_splits,
            }
        }))
    }
}
