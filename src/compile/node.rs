//! A box of the search, with all that its halves inherit.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

use super::Job;
use crate::{
    PlanId, Point, Space,
    runtime::space::CellBox,
    sampler::{oracle::Plane, random::seed_for, surrogate::Surrogate},
};

/// A plan that may yet be the answer somewhere in a box.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) plan: PlanId,
    /// Whether it is proven feasible throughout.
    pub(super) holds: bool,
    pub(super) model: Option<Arc<Surrogate>>,
    /// The splits since the model was fitted.
    pub(super) age: u16,
    /// Of its clearance.
    pub(super) plane: Option<Arc<Plane>>,
}

impl Candidate {
    pub(super) fn new(plan: PlanId) -> Self {
        Self { plan, holds: false, model: None, age: 0, plane: None }
    }
}

pub(super) struct Node {
    pub(super) cells: CellBox,
    /// The share of all instances that fall here.
    pub(super) mass: f64,
    pub(super) candidates: Vec<Candidate>,
    /// Indices of the job's anchors that lie here.
    pub(super) anchors: Vec<u32>,
    /// Indices of the focus's points that lie here.
    pub(super) likely: Vec<u32>,
    /// Probes at which calls were paid for, and so are free to use again.
    pub(super) paid_points: Vec<Point>,
    /// The splits since repair last gave a box around this one a new candidate.
    pub(super) fruitless_splits: u32,
}

impl Node {
    pub(super) fn root(job: &Job<'_>, plans: impl Iterator<Item = PlanId>) -> Self {
        Self {
            cells: CellBox::whole(job.space),
            mass: 1.0,
            candidates: plans.map(Candidate::new).collect(),
            anchors: (0..job.anchors.len() as u32).collect(),
            likely: (0..job.focus.points.len() as u32).collect(),
            paid_points: Vec::new(),
            fruitless_splits: 0,
        }
    }

    /// This box's share of the search's calls. What it may spend on a closer look follows from that.
    pub(super) fn effort(&self, job: &Job<'_>) -> usize {
        (self.mass * job.pace) as usize
    }

    /// The least value in the upper half along an axis.
    pub(super) fn cut(&self, space: &Space, axis: usize) -> Option<f64> {
        let cut = CellBox::cut_between(self.cells.first[axis], self.cells.last[axis])?;
        Some(space.axes()[axis].bounds_of_cells(cut, cut).0)
    }

    /// Side 0 is the lower half, and side 1 the upper.
    pub(super) fn half(&self, job: &Job<'_>, axis: usize, side: usize) -> Option<Self> {
        let (cut, cells) = (self.cut(job.space, axis)?, self.cells.halves(axis)?.into_iter().nth(side)?);
        let inside = |point: &[f64]| usize::from(point[axis] >= cut) == side;
        let (likely, anchors) = (self.likely.iter().copied(), self.anchors.iter().copied());
        let likely: Vec<u32> = likely.filter(|&index| inside(&job.focus.points[index as usize])).collect();
        // Mass follows the known points, but a share follows volume: the next instance may fall between them.
        let (unseen, volume) =
            (job.focus.unseen_weight, f64::from(cells.width(axis)) / f64::from(self.cells.width(axis)));
        Some(Self {
            cells,
            mass: self.mass * (likely.len() as f64 + unseen * volume) / (self.likely.len() as f64 + unseen),
            candidates: self.candidates.iter().map(|it| Candidate { age: it.age + 1, ..it.clone() }).collect(),
            anchors: anchors.filter(|&index| inside(job.anchors[index as usize].point)).collect(),
            likely,
            paid_points: self.paid_points.iter().filter(|point| inside(point)).cloned().collect(),
            fruitless_splits: self.fruitless_splits,
        })
    }
}

/// Random numbers that depend on the box, and not on when or where it is looked at.
pub(super) fn rng_for(seed: u64, cells: &CellBox) -> ChaCha8Rng {
    let place = cells.first.iter().zip(&cells.last).map(|(&first, &last)| u64::from(first) << 16 | u64::from(last));
    ChaCha8Rng::seed_from_u64(seed_for(seed, place))
}
