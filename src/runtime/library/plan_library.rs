use alloc::{boxed::Box, vec::Vec};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Audit, LoadError, Miss, PlanId, PlanMap, SaveError, blob,
    short_lists::{Group, ShortLists},
};
use crate::runtime::{
    Features, Region, Space, WorldId,
    encoding::{encode, shape_digest},
};

/// Plans, and the regions of a space in which each is the answer.
///
/// No lookup allocates, locks or panics.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Domain, Miss, PlanLibrary, domains::tsp::{Tour, Tsp}};
///
/// let town = Tsp::random(8, 1)?;
/// # let blob = planlib::Builder::new(&town, |stop| town.solve(stop)).solver_calls(10).build()?.library.to_bytes()?;
/// let library = PlanLibrary::<Tour>::from_bytes(&blob, town.world(), &["x", "y"])?;
/// assert_eq!(library.lookup(&[31, 58])?.order().len(), 9);
/// assert_eq!(library.lookup(&[31, 580]), Err(Miss::OutsideAxis { axis: 1 }));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PlanLibrary<P> {
    pub(crate) map: PlanMap,
    pub(crate) plans: Vec<P>,
}

impl<P> PlanLibrary<P> {
    /// Loads a blob whole, or refuses it with the cause.
    ///
    /// `axes` names the features in the order in which the caller will pass them.
    pub fn from_bytes(bytes: &[u8], world: WorldId, axes: &[&str]) -> Result<Self, LoadError>
    where
        P: Serialize + DeserializeOwned,
    {
        let body = blob::read(bytes)?;
        if body.world() != world {
            return Err(LoadError::OtherWorld { expected: Box::new(world), found: Box::new(body.world()) });
        }
        let (plan_shape, plans, map) = (u64::from_le_bytes(body.plan_shape), body.plans, body.into_map()?);
        let names = map.space().names();
        if names != axes {
            let [expected, found] = [axes, &names].map(|names| names.iter().map(|&name| name.into()).collect());
            return Err(LoadError::OtherAxes { expected, found });
        }
        let plans: Vec<P> = plans.decode_plans(map.plan_count())?;
        if shape_digest(&plans) != Ok(plan_shape) {
            return Err(LoadError::OtherPlanType("its fields, variants or kinds of value differ".into()));
        }
        Ok(Self { map, plans })
    }

    /// The blob that [`from_bytes`](Self::from_bytes) loads.
    pub fn to_bytes(&self) -> Result<Vec<u8>, SaveError>
    where
        P: Serialize,
    {
        self.map.write(shape_digest(&self.plans)?, &encode(&self.plans)?)
    }

    /// A plan that was shown feasible throughout the instance's region.
    #[inline(always)]
    pub fn lookup(&self, instance: &(impl Features + ?Sized)) -> Result<&P, Miss> {
        let index = self.map.lists.answer_index(self.map.locate(instance)?);
        self.plans.get(index as usize).ok_or_else(|| ShortLists::miss(index))
    }

    /// The id of the plan that [`lookup`](Self::lookup) returns. Index the library with it to get the plan.
    #[inline(always)]
    pub fn lookup_id(&self, instance: &(impl Features + ?Sized)) -> Result<PlanId, Miss> {
        self.map.lookup(instance)
    }

    /// Costs the region's short list at this very instance, and returns the cheapest feasible plan.
    ///
    /// `cost` returns `None` for a plan that is infeasible; NaN counts the same.
    #[inline]
    pub fn lookup_best(
        &self,
        instance: &(impl Features + ?Sized),
        mut cost: impl FnMut(&P) -> Option<f64>,
    ) -> Result<&P, Miss> {
        let (lists, list) = (&self.map.lists, self.map.locate(instance)?);
        let likely = lists.up_to(list, Group::RunnersUp);
        cheapest(lists.answer(list).into_iter().chain(likely).filter_map(|id| self.plan(id)), &mut cost)
            .or_else(|_| cheapest(lists.group(list, Group::Unlike).filter_map(|id| self.plan(id)), &mut cost))
    }

    /// The slow way out of a miss: costs every plan at this instance, and returns the cheapest feasible one.
    ///
    /// The instance must still lie in the space.
    pub fn lookup_any(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(&P) -> Option<f64>,
    ) -> Result<&P, Miss> {
        self.map.locate(instance)?;
        cheapest(self.plans.iter(), cost)
    }

    /// A lookup for control loops: keeps the `current` plan for as long as it is shown feasible and nearly as good
    /// as the answer, so that sensor noise at a border does not switch plans back and forth.
    #[inline]
    pub fn lookup_keeping(&self, instance: &(impl Features + ?Sized), current: Option<PlanId>) -> Result<PlanId, Miss> {
        let (lists, list) = (&self.map.lists, self.map.locate(instance)?);
        let answer = lists.answer(list)?;
        let keeps = |&plan: &PlanId| plan == answer || lists.up_to(list, Group::Steady).any(|steady| steady == plan);
        Ok(current.filter(keeps).unwrap_or(answer))
    }

    /// The plan with this id, if the library has one.
    #[inline]
    pub fn plan(&self, id: PlanId) -> Option<&P> {
        self.plans.get(id.index())
    }

    /// Every plan, in the order of their ids.
    pub fn plans(&self) -> &[P] {
        &self.plans
    }

    /// The regions that [`lookup`](Self::lookup) answers from, with their plans. No two share a point.
    pub fn regions(&self) -> impl Iterator<Item = (Region, &P)> {
        self.map.regions().filter_map(|(region, answer)| Some((region, self.plan(answer.ok()?)?)))
    }

    /// The space that the library was built over.
    pub fn space(&self) -> &Space {
        self.map.space()
    }

    /// The build's audit, or `None` if it was not audited.
    pub fn audit(&self) -> Option<&Audit> {
        self.map.audit()
    }

    /// The library without its plans.
    pub fn map(&self) -> &PlanMap {
        &self.map
    }
}

/// Panics if the id comes from a library with more plans; [`PlanLibrary::plan`] does not.
impl<P> core::ops::Index<PlanId> for PlanLibrary<P> {
    type Output = P;

    fn index(&self, id: PlanId) -> &P {
        &self.plans[id.index()]
    }
}

/// The first of the cheapest feasible plans.
#[inline]
fn cheapest<'a, P>(plans: impl Iterator<Item = &'a P>, mut cost: impl FnMut(&P) -> Option<f64>) -> Result<&'a P, Miss> {
    let feasible = plans.filter_map(|plan| Some((plan, cost(plan).filter(|cost| !cost.is_nan())?)));
    let best = feasible.reduce(|best, next| if next.1 < best.1 { next } else { best });
    best.map(|(plan, _)| plan).ok_or(Miss::NoPlanKnown)
}
