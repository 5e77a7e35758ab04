use crate::{PlanId, Pool};

/// Which plan each point should get. Where its choice is infeasible or absent, a library gives the cheapest plan
/// that is feasible.
///
/// ```
/// use planlib::{PlanId, Policy, Pool};
///
/// /// Gives each point the oldest plan that is feasible there.
/// struct Oldest;
///
/// impl Policy for Oldest {
///     fn choose(&self, point: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
///         pool.ids().find(|&plan| pool.cost(plan, point).is_some())
///     }
/// }
/// ```
pub trait Policy: Sync {
    /// The plan for a point. The same point must always get the same plan.
    fn choose(&self, point: &[f64], pool: &Pool<'_>) -> Option<PlanId>;

    /// What [`choose`](Self::choose) aims at, which lets a build take short cuts on a space too large to list.
    fn aim(&self) -> Aim {
        Aim::OwnChoice
    }
}

/// What a [`Policy`] aims at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Whatever it chooses. The build asks it at every point that it looks at.
    OwnChoice,
    /// The cheapest plan of the pool. The build may cost only the plans that are cheap nearby.
    Cheapest,
    /// The cheapest plan that can be had. The build may also make new ones with `Domain::repair` as it goes.
    CheapestWithRepair,
}

/// The policy that gives each point the cheapest feasible plan of the pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cheapest;

impl Policy for Cheapest {
    fn choose(&self, point: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
        pool.cheapest(point)
    }

    fn aim(&self) -> Aim {
        Aim::Cheapest
    }
}
