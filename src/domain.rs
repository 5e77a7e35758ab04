//! The trait that users write. A build calls it to cost plans and to prove them; a controller never needs it.

use alloc::vec::Vec;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Region, Space, WorldId};

/// A planning problem, and the ways in which it may change.
///
/// ```
/// use planlib::{Axis, Domain, Region, Space, WorldId};
///
/// /// Pick the smallest box that fits a parcel.
/// struct Packing { box_sizes: Vec<u32> }
///
/// impl Domain for Packing {
///     type Instance = f64;
///     type Plan = u32;
///     fn world(&self) -> WorldId { WorldId::new("acme.packing/1", &self.box_sizes) }
///     fn space(&self) -> Space { Space::new([Axis::real("parcel_cm", 0.0..=80.0, 256)]) }
///     fn instance(&self, point: &[f64]) -> f64 { point[0] }
///     fn cost(&self, &size: &u32, &parcel: &f64) -> Option<f64> { (parcel <= size.into()).then_some(size.into()) }
///     fn holds_over(&self, &size: &u32, region: &Region) -> bool { region.max()[0] <= size.into() }
/// }
/// ```
pub trait Domain: Sync {
    /// One state of the things that may change.
    type Instance;
    /// An abstract plan: one that applies to many instances. Equal plans must serialise to equal bytes, so use
    /// `BTreeMap` and `BTreeSet` in it, not `HashMap` and `HashSet`.
    type Plan: Clone + Serialize + DeserializeOwned + Send + Sync;

    /// Everything fixed that the plans rely on. A library loads only for the world that it was built for.
    fn world(&self) -> WorldId;

    /// Everything that may change.
    fn space(&self) -> Space;

    /// The instance at a point of the space. Only a domain that is built from recorded instances may leave it out.
    #[allow(unused_variables, reason = "the name is for implementers")]
    fn instance(&self, point: &[f64]) -> Self::Instance {
        panic!("the domain has no instance for a point: implement Domain::instance, or use Builder::instances")
    }

    /// A finite cost, or `None` if the plan is infeasible here. Lower is better, so negate a value to maximise.
    fn cost(&self, plan: &Self::Plan, instance: &Self::Instance) -> Option<f64>;

    /// `true` only if the plan is feasible at every point of the region. `false` means "not shown".
    ///
    /// A space with a real axis needs this or a [`clearance`](Self::clearance) for
    /// [`lookup`](crate::PlanLibrary::lookup) to answer, and a build that has neither fails at its first plan. On any
    /// other space, a build can cost every point of a region instead. A build fails if `cost` ever contradicts it.
    /// If it knows only some plans, the first may not be among them: `Builder::min_coverage(0.0)` waits for later ones.
    fn holds_over(&self, _plan: &Self::Plan, _region: &Region) -> bool {
        false
    }

    /// How far the plan is from failing, in any unit: positive only where it is feasible, negative only where it is
    /// not. With [`clearance_slopes`](Self::clearance_slopes), a build derives its proofs from it.
    fn clearance(&self, _plan: &Self::Plan, _instance: &Self::Instance) -> Option<f64> {
        None
    }

    /// For each axis, the most that [`clearance`](Self::clearance) can change for one unit of that axis; infinite if
    /// nothing is known. The slopes must hold past the ends of an axis, as far as its margin reaches. A domain that
    /// gives a clearance and no slopes fails at its first plan.
    fn clearance_slopes(&self) -> Vec<f64> {
        Vec::new()
    }

    /// One spelling for all equivalent plans, so that a library stores them once.
    fn normalize(&self, plan: Self::Plan) -> Self::Plan {
        plan
    }

    /// A quick, local edit of this plan to suit the instance. It never runs the solver, and should take
    /// microseconds: a build may call it some hundred thousand times.
    fn repair(&self, _plan: &Self::Plan, _instance: &Self::Instance) -> Option<Self::Plan> {
        None
    }

    /// A quick, local edit of this plan so that it holds throughout a small region, which a build then proves.
    ///
    /// A build asks for one at a border where each side's plan fails on the other side, so that
    /// [`lookup_keeping`](crate::PlanLibrary::lookup_keeping) has a plan to keep. Without it, the build can only
    /// search the plans that it has.
    fn repair_over(&self, _plan: &Self::Plan, _region: &Region) -> Option<Self::Plan> {
        None
    }

    /// How alike two plans are, from 0 (nothing in common) to 1 (the same). With it, each region of a library also
    /// lists plans that differ from its answer, as alternatives. `None` means that the domain has no such measure.
    ///
    /// It should take microseconds: a build may call it some hundred thousand times.
    fn similarity(&self, _a: &Self::Plan, _b: &Self::Plan) -> Option<f64> {
        None
    }

    /// For a build from recorded instances: one instance whose best plan serves all of these well, such as their mean.
    /// A plan solved for one instance often suits no other. `None` if these cannot be blended.
    fn blend(&self, _instances: &[&Self::Instance]) -> Option<Self::Instance> {
        None
    }

    /// For a build from recorded instances: `true` only if no instance with features in the region has a plan. The
    /// build spends no solver call there, and a lookup gives [`NoPlanKnown`](crate::Miss::NoPlanKnown).
    fn rules_out(&self, _region: &Region) -> bool {
        false
    }

    /// Points near which the best plan is likely to change.
    fn landmarks(&self) -> Vec<Vec<f64>> {
        Vec::new()
    }
}
