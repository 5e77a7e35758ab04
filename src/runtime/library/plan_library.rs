use alloc::{boxed::Box, vec::Vec};
use serde::{Serialize, de::DeserializeOwned};

use super::{Audit, LoadError, PlanMap, SaveError, blob};
use crate::runtime::{
    Features, Miss, PlanId, Region, Space, WorldId,
    encoding::{encode, shape_digest},
    lookup::short_lists::{Checked, miss},
};

/// Plans, and the regions of a space in which each is the answer.
///
/// Loading allocates. No lookup allocates, locks or panics.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Domain, Miss, PlanLibrary, domains::tsp::{Tour, Tsp}};
///
/// let town = Tsp::random(8, 1)?;
/// # let blob = planlib::Builder::new(&town, |stop| town.solve(stop)).solver_calls(10).build()?.library.to_bytes()?;
/// let library = PlanLibrary::<Tour>::load(&blob, town.world(), &town.space())?;
/// assert_eq!(library.lookup(&[31, 58])?.order().len(), 9);
/// assert_eq!(library.lookup(&[31, 580]), Err(Miss::OutsideAxis { axis: 1 }));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PlanLibrary<P> {
    pub(super) map: PlanMap,
    pub(super) plans: Vec<P>,
}

impl<P> PlanLibrary<P> {
    /// Loads a blob whole.
    ///
    /// # Errors
    /// If the blob is damaged or of a newer format, or was built for another world, another plan type, or a space
    /// that differs in any way.
    pub fn load(bytes: &[u8], world: WorldId, space: &Space) -> Result<Self, LoadError>
    where
        P: Serialize + DeserializeOwned,
    {
        let library = Self::from_bytes(bytes, world, &space.names())?;
        for (axis, expected) in library.space().axes().iter().zip(space.axes()) {
            if let Some(difference) = axis.difference_from(expected) {
                return Err(LoadError::OtherSpace { axis: axis.name().into(), difference });
            }
        }
        Ok(library)
    }

    /// [`load`](Self::load) for a controller that does not carry the space. Of that, it checks only the axes' names,
    /// in the order in which the caller will pass features.
    ///
    /// # Errors
    /// If the blob is damaged or of a newer format, or was built for another world, another plan type or other axes.
    pub fn from_bytes(bytes: &[u8], world: WorldId, axes: &[&str]) -> Result<Self, LoadError>
    where
        P: Serialize + DeserializeOwned,
    {
        let (body, _) = blob::read(bytes)?;
        if body.world() != world {
            return Err(LoadError::OtherWorld { expected: Box::new(world), found: Box::new(body.world()) });
        }
        let (plan_shape, (map, plans)) = (u64::from_le_bytes(body.plan_shape), body.into_map()?);
        let names = map.space().names();
        if names != axes {
            let [expected, found] = [axes, &names].map(|names| names.iter().map(|&name| name.into()).collect());
            return Err(LoadError::OtherAxes { expected, found });
        }
        let plans: Vec<P> = blob::decode_plans(&plans, map.plan_count())?;
        if shape_digest(&plans) != Ok(plan_shape) {
            return Err(LoadError::OtherPlanType("its fields, variants or kinds of value differ".into()));
        }
        Ok(Self { map, plans })
    }

    /// The blob that [`load`](Self::load) reads.
    ///
    /// # Errors
    /// If a plan cannot be serialised, or the library is past a [limit](crate::limits).
    pub fn to_bytes(&self) -> Result<Vec<u8>, SaveError>
    where
        P: Serialize,
    {
        self.map.write(&self.plans)
    }

    /// The same library with each plan in another type. The proofs are kept, so `convert` must keep a plan's meaning.
    ///
    /// # Errors
    /// If a converted plan cannot be serialised.
    pub fn map_plans<Q: Serialize>(self, convert: impl FnMut(P) -> Q) -> Result<PlanLibrary<Q>, SaveError> {
        let (mut map, plans) = (self.map, Vec::from_iter(self.plans.into_iter().map(convert)));
        map.tag_ids(&encode(&plans)?);
        Ok(PlanLibrary { map, plans })
    }

    /// A plan that was shown feasible throughout the instance's region.
    ///
    /// # Errors
    /// A [`Miss`] if the features are not a point of the space, or their region has no answer.
    #[inline(always)]
    pub fn lookup(&self, instance: &(impl Features + ?Sized)) -> Result<&P, Miss> {
        let index = self.map.lists.answer_index(self.map.locate(instance)?);
        self.plans.get(index as usize).ok_or_else(|| miss(index))
    }

    /// The id of the plan that [`lookup`](Self::lookup) returns. Index the library with it to get the plan.
    ///
    /// # Errors
    /// As for [`lookup`](Self::lookup).
    #[inline(always)]
    pub fn lookup_id(&self, instance: &(impl Features + ?Sized)) -> Result<PlanId, Miss> {
        self.map.lookup(instance)
    }

    /// Costs the region's short list at this very instance, and returns the cheapest feasible plan.
    ///
    /// `cost` returns `None` for a plan that is infeasible; NaN counts the same. It cannot vouch for a margin, so in a
    /// space with one only plans that the build has proven are costed: see [`lookup_best_over`](Self::lookup_best_over).
    ///
    /// # Errors
    /// A [`Miss`] if the features are not a point of the space. If no plan is feasible it is
    /// [`Miss::NotShownFeasible`], or [`Miss::NoPlanKnown`] where the build saw no plan work.
    #[inline]
    pub fn lookup_best(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(&P) -> Option<f64>,
    ) -> Result<&P, Miss> {
        self.plan(self.lookup_best_id(instance, cost)?).ok_or(Miss::NoPlanKnown)
    }

    /// The id of the plan that [`lookup_best`](Self::lookup_best) returns.
    ///
    /// # Errors
    /// As for [`lookup_best`](Self::lookup_best).
    #[inline]
    pub fn lookup_best_id(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(&P) -> Option<f64>,
    ) -> Result<PlanId, Miss> {
        self.map.lists.best(self.map.locate(instance)?, Checked::AtReading, self.by_id(cost))
    }

    /// The slow way out of a miss: costs every plan at this instance, and returns the cheapest feasible one.
    ///
    /// The instance must still lie in the space. In a space with a margin this is
    /// [`lookup_best`](Self::lookup_best), and [`lookup_any_over`](Self::lookup_any_over) is the way out.
    ///
    /// # Errors
    /// A [`Miss`] if the features are not a point of the space, or `cost` accepts no plan.
    pub fn lookup_any(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(&P) -> Option<f64>,
    ) -> Result<&P, Miss> {
        self.plan(self.lookup_any_id(instance, cost)?).ok_or(Miss::NoPlanKnown)
    }

    /// The id of the plan that [`lookup_any`](Self::lookup_any) returns.
    ///
    /// # Errors
    /// As for [`lookup_any`](Self::lookup_any).
    pub fn lookup_any_id(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(&P) -> Option<f64>,
    ) -> Result<PlanId, Miss> {
        self.map.lists.any(self.map.locate(instance)?, Checked::AtReading, self.by_id(cost))
    }

    #[inline(always)]
    pub(super) fn by_id(&self, mut cost: impl FnMut(&P) -> Option<f64>) -> impl FnMut(PlanId) -> Option<f64> {
        move |id| cost(self.plans.get(id.index())?)
    }

    /// A lookup for control loops: keeps the `current` plan for as long as it is shown feasible and nearly as good
    /// as the answer, so that sensor noise at a border does not switch plans back and forth.
    ///
    /// An id from another library counts as no current plan.
    ///
    /// The build compares costs at a few points of each region, so `Builder::hysteresis` holds closely and not exactly.
    /// Where each side's plan is infeasible across a border, a build with `Adaptive` makes a third plan the answer of a
    /// thin strip. All strips together add at most 1/256 of the hysteresis to the loss. They get the regions and bytes
    /// that answers leave, so a tight limit leaves more switches.
    ///
    /// # Errors
    /// Exactly the misses of [`lookup`](Self::lookup).
    #[inline]
    pub fn lookup_keeping(&self, instance: &(impl Features + ?Sized), current: Option<PlanId>) -> Result<PlanId, Miss> {
        self.map.lists.keeping(self.map.locate(instance)?, current)
    }

    /// The plan with this id, or `None` if the id is another library's.
    #[inline]
    pub fn plan(&self, id: PlanId) -> Option<&P> {
        self.plans.get(self.map.lists.index(id)?)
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

/// Panics if the id is another library's; [`PlanLibrary::plan`] does not.
impl<P> core::ops::Index<PlanId> for PlanLibrary<P> {
    type Output = P;

    #[inline]
    fn index(&self, id: PlanId) -> &P {
        self.plan(id).expect("the plan's id is from another library")
    }
}
