//! Checks a domain with its solver.
//!
//! `search` finds plans and the points to try them at. `laws` holds a plan at a point against the laws, `proofs` hunts
//! for a region that `holds_over` wrongly accepts, and `clearance` for a slope that is too small.

mod clearance;
mod laws;
mod proofs;
mod search;

use std::fmt::Debug;

use super::{Law, Violation, violation::guarded};
use crate::{Call, Domain, Features, Point, Solver, SolverError};
use laws::Laws;
use search::Search;

/// Two hash sets of two items agree half of the time, so a chance order takes this many tries to show for sure.
const HASH_ORDER_TRIES: usize = 24;

type Solve<'a, D> =
    dyn Fn(&D, &<D as Domain>::Instance, &Call) -> Result<Option<<D as Domain>::Plan>, SolverError> + 'a;
type ReadFeatures<D> = fn(&<D as Domain>::Instance) -> Point;
type Equal<D> = fn(&<D as Domain>::Plan, &<D as Domain>::Plan) -> bool;

/// Checks every law of a domain and its solver, with at most 24 solver calls, and as many again to shrink a failure.
///
/// `make` makes the domain afresh from its data. It must not clone one, as a cloned `HashSet` keeps its order. For other
/// settings, or for types without `Features` or `PartialEq`, use [`DomainCheck`].
///
/// # Errors
/// The first broken [`Law`].
pub fn check_domain<D>(
    make: impl Fn() -> D,
    solve: impl Fn(&D, &D::Instance) -> Option<D::Plan>,
) -> Result<CheckedDomain, Violation>
where
    D: Domain<Instance: Features, Plan: Debug + PartialEq>,
{
    DomainCheck::new(make, solve).features().equality().run()
}

/// What a check that passed has looked at. A count of zero shows a law that was never put to the test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckedDomain {
    /// Solver calls made.
    pub solver_calls: usize,
    /// Those that ended in a [`SolverError`].
    pub failed_calls: usize,
    /// Distinct plans that were tried throughout the space.
    pub plans: usize,
    /// Points at which each of them was tried.
    pub points: usize,
    /// Regions with an infeasible point that `holds_over` was asked about.
    pub regions: usize,
    /// Values of `clearance` that were compared with `cost`.
    pub clearances: usize,
    /// Plans that `repair` returned.
    pub repairs: usize,
}

/// [`check_domain`], with settings.
///
/// The solver is called at the two far corners, at landmarks, at awkward points, and just past where a known plan stops
/// being feasible. Its plans, and a few of `repair`'s, are then tried at up to 1,024 corners, at ends, cell borders,
/// round numbers, landmarks and cliffs, within the margins, and in a sweep of `probes / plans` points. A clearance is
/// followed along each axis towards its steepest part, down to 1/4,096 of the axis.
///
/// A finite space with no more points than the sweep is swept whole. In any other, the sweep has a point in every slab
/// that is `2 / points` of an axis thick: 1/8,000 of it with the defaults and 32 plans. A thinner fault can pass.
///
/// Three kinds of rounding are allowed for:
///
/// - `clearance` may be off by 10⁻⁹ of what its slopes allow across the space. One worked out in `f32` needs slopes a
///   hundredth above the true ones.
/// - `normalize` may move a cost by 10⁻⁹ of it, or by 10⁻⁹ if that is more, as it may reorder a sum.
/// - An instance of `f32`s may round out of a region. With [`features`](Self::features) that breaks no law, since a
///   lookup by instance reads the rounded value. A lookup by `f64` point does not, so any other check reports it. A
///   margin as large as the rounding makes both safe.
#[must_use]
pub struct DomainCheck<'a, D: Domain> {
    make: Box<dyn Fn() -> D + 'a>,
    solve: Box<Solve<'a, D>>,
    features: Option<ReadFeatures<D>>,
    equal: Option<Equal<D>>,
    plans: Vec<D::Plan>,
    solver_calls: usize,
    probes: usize,
    seed: u64,
}

impl<'a, D: Domain<Plan: Debug>> DomainCheck<'a, D> {
    /// A check of the domain that `make` makes afresh, with a solver that returns `None` where no plan exists.
    pub fn new(make: impl Fn() -> D + 'a, solve: impl Fn(&D, &D::Instance) -> Option<D::Plan> + 'a) -> Self {
        Self::of(Box::new(make), Box::new(move |domain, instance, _| Ok(solve(domain, instance))))
    }

    /// A check with any [`Solver`]. Its errors are counted, and break no law.
    pub fn with_solver(make: impl Fn() -> D + 'a, solver: impl Solver<D> + 'a) -> Self {
        Self::of(Box::new(make), Box::new(move |_, instance, call| solver.solve(instance, call)))
    }

    fn of(make: Box<dyn Fn() -> D + 'a>, solve: Box<Solve<'a, D>>) -> Self {
        Self { make, solve, features: None, equal: None, plans: Vec::new(), solver_calls: 24, probes: 1 << 19, seed: 0 }
    }

    /// Also checks that an instance's [`Features`] are the point that it was made from, but for rounding to `f32`
    /// that gives no lookup an infeasible plan.
    pub fn features(self) -> Self
    where
        D::Instance: Features,
    {
        Self { features: Some(crate::runtime::space::point_of), ..self }
    }

    /// Also checks that a plan comes back equal from its bytes, and that plans that are `==` have the same bytes.
    pub fn equality(self) -> Self
    where
        D::Plan: PartialEq,
    {
        Self { equal: Some(PartialEq::eq), ..self }
    }

    /// Plans to try beside those that the solver and `repair` find.
    pub fn plans(self, plans: impl IntoIterator<Item = D::Plan>) -> Self {
        Self { plans: plans.into_iter().collect(), ..self }
    }

    /// The most solver calls of a check that passes. Shrinking a failure may take as many again. The default is 24.
    pub fn solver_calls(self, solver_calls: usize) -> Self {
        Self { solver_calls, ..self }
    }

    /// About how many pairs of a plan and a point to try. The default is 2^19. The time grows in step, and so does
    /// the chance of finding a thin fault.
    pub fn probes(self, probes: usize) -> Self {
        Self { probes, ..self }
    }

    /// The seed of all random choices. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs the check, up to the first broken law.
    ///
    /// # Errors
    /// The first broken [`Law`].
    pub fn run(self) -> Result<CheckedDomain, Violation> {
        guarded(|| {
            let domain = (self.make)();
            let (space, world) = (domain.space(), domain.world());
            space.validate().map_err(|fault| Law::SpaceIsValid.broken(fault))?;
            Law::WorldIsRepeatable.require(world.is_valid(), || "its value fails to serialise".into())?;
            for twin in (0..HASH_ORDER_TRIES).map(|_| (self.make)()) {
                let (other_space, other_world) = (twin.space(), twin.world());
                Law::SpaceIsValid.require(other_space == space, || format!("{space:?}, then {other_space:?}"))?;
                Law::WorldIsRepeatable.require(other_world == world, || {
                    format!("{world}, then {other_world}; use BTreeSet in place of HashSet")
                })?;
            }
            let (slopes, features, equal) = (&domain.clearance_slopes(), self.features, self.equal);
            Search::new(&self, &Laws { domain: &domain, space: &space, slopes, features, equal }).run()
        })
    }
}
