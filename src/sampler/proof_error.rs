//! The ways in which a domain's proofs can be at fault.

use crate::{PlanId, Region, Space};

/// Why a build cannot trust, or cannot get, a domain's proofs.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// The space has a real axis, and neither `clearance` nor `holds_over` said anything for the first plan.
    #[error(
        "nothing shows a plan feasible along a real axis: the first plan has no clearance, and holds_over accepts it \
         at no single point tried; implement Domain::clearance or Domain::holds_over, or build with \
         checked_at_run_time() and call lookup_best (min_coverage(0.0) waits for later plans)"
    )]
    Missing,
    /// The domain has a clearance, but not one usable slope for each axis.
    #[error(
        "Domain::clearance_slopes gave {slopes:?}; a clearance needs a slope for each of the {axes} axes, from 0 to \
         infinity"
    )]
    Slopes {
        /// What it gave.
        slopes: Vec<f64>,
        /// The number of axes.
        axes: usize,
    },
    /// A plan's clearance changed faster than its slopes allow.
    #[error(
        "a plan's clearance is {} at {:?} and {} at {:?}, but clearance_slopes allows a change of only {allowed}",
        clearances[0], points[0], clearances[1], points[1]
    )]
    SlopesTooSmall {
        /// Where it was measured.
        points: [Vec<f64>; 2],
        /// The values there.
        clearances: [f64; 2],
        /// The most by which they may differ.
        allowed: f64,
    },
    /// `clearance` returned NaN.
    #[error("`clearance` returned NaN at {point:?}; return a number, or None if it is not known")]
    ClearanceNotANumber {
        /// Where.
        point: Vec<f64>,
    },
    /// `cost` found a plan infeasible in a region that `holds_over` accepted.
    #[error(
        "holds_over says that plan {plan}, found for {found_for:?}, holds over the region from {:?} to {:?}, but its \
         `cost` is None at {point:?}",
        region.min(), region.max()
    )]
    HoldsOver {
        /// The plan, counted from 0 in the order found.
        plan: PlanId,
        /// The point that the plan was made for.
        found_for: Vec<f64>,
        /// The region, margins included.
        region: Box<Region>,
        /// Where the plan is infeasible.
        point: Vec<f64>,
    },
    /// `cost` found a plan infeasible where its clearance and the slopes say that it holds.
    #[error(
        "plan {plan}, found for {found_for:?}, has a clearance of {clearance} at {measured_at:?}, so by \
         clearance_slopes it holds over a region that includes {point:?}, but its `cost` is None there"
    )]
    Clearance {
        /// The plan, counted from 0 in the order found.
        plan: PlanId,
        /// The point that the plan was made for.
        found_for: Vec<f64>,
        /// The clearance.
        clearance: f64,
        /// Where it was measured.
        measured_at: Vec<f64>,
        /// Where the plan is infeasible.
        point: Vec<f64>,
    },
}

impl ProofError {
    pub(super) fn check_slopes(slopes: &[f64], space: &Space) -> Result<(), Self> {
        let axes = space.axes().len();
        let usable = slopes.len() == axes && slopes.iter().all(|&slope| slope >= 0.0);
        if usable { Ok(()) } else { Err(Self::Slopes { slopes: slopes.into(), axes }) }
    }
}
