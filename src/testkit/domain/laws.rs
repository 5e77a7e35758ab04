//! Each law of a domain, for one plan at one point.

use std::fmt::Debug;

use super::{Equal, HASH_ORDER_TRIES, ReadFeatures};
use crate::{
    Axis, Domain, Space,
    runtime::encoding::{EncodingError, decode, encode},
    sampler::REORDERING,
    sampler::interner::Stored,
    testkit::{
        Law,
        values::{cell_width, is_whole},
        violation::Verdict,
    },
};

/// A plan in each form that it takes on its way into a library.
pub(super) struct Forms<P> {
    pub(super) given: P,
    normal: P,
    pub(super) loaded: P,
    pub(super) bytes: Vec<u8>,
}

pub(super) struct Laws<'a, D: Domain> {
    pub(super) domain: &'a D,
    pub(super) space: &'a Space,
    pub(super) slopes: &'a [f64],
    pub(super) features: Option<ReadFeatures<D>>,
    pub(super) equal: Option<Equal<D>>,
}

impl<D: Domain<Plan: Debug>> Laws<'_, D> {
    pub(super) fn features(&self, point: &[f64]) -> Verdict {
        let Some(features) = self.features.map(|read| read(&self.domain.instance(point))) else { return Ok(()) };
        let same = features.len() == point.len()
            && (self.space.axes().iter().zip(point).zip(&features)).all(|((axis, &a), &b)| reads_as(axis, a, b));
        Law::FeaturesMatchPoint.require(same, || format!("the features are {features:?}"))
    }

    pub(super) fn cost(&self, plan: &D::Plan, instance: &D::Instance) -> Verdict<Option<f64>> {
        match self.domain.cost(plan, instance) {
            Some(cost) if !cost.is_finite() => {
                Err(Law::CostIsFinite.broken(format!("{cost}; an infeasible plan costs None")).of(plan))
            }
            cost => Ok(cost),
        }
    }

    /// Costs the plan once more, and compares that with what it cost before.
    pub(super) fn cost_again(&self, plan: &D::Plan, instance: &D::Instance, before: Option<f64>) -> Verdict {
        let again = self.cost(plan, instance)?;
        Law::CostIsRepeatable
            .require(again == before, || format!("{before:?}, then {again:?}"))
            .map_err(|it| it.of(plan))
    }

    /// The plan's cost, which all its forms must agree on.
    pub(super) fn agreed_cost(&self, forms: &Forms<D::Plan>, point: &[f64]) -> Verdict<Option<f64>> {
        let (plans, instance) = ([&forms.given, &forms.normal, &forms.loaded], self.domain.instance(point));
        let mut costs = [None; 3];
        for (cost, plan) in costs.iter_mut().zip(plans) {
            *cost = self.cost(plan, &instance)?;
        }
        let [given, normal, loaded] = costs;
        self.cost_again(&forms.given, &self.domain.instance(point), given)?;
        let kept = given.zip(normal).map_or(given == normal, |(a, b)| (a - b).abs() <= REORDERING * a.abs().max(1.0));
        if kept && loaded == normal {
            return Ok(loaded);
        }
        // A cost that wavers would otherwise be blamed on `normalize` or serde.
        for (plan, cost) in plans.into_iter().zip(costs).cycle().take(3 * HASH_ORDER_TRIES) {
            self.cost_again(plan, &instance, cost)?;
        }
        Err(if kept {
            Law::PlansSurviveSerde.broken(format!("it costs {normal:?}, and once loaded {loaded:?}")).of(&forms.normal)
        } else {
            let detail = format!("it costs {given:?}, and as {:?} it costs {normal:?}", forms.normal);
            Law::NormalizeKeepsCost.broken(detail).of(&forms.given)
        })
    }

    /// The forms of a plan that the solver or `repair` made for this point, where `law` says that it is feasible.
    pub(super) fn made_for(&self, plan: D::Plan, point: &[f64], law: Law) -> Verdict<Forms<D::Plan>> {
        let forms = self.forms(plan)?;
        match self.agreed_cost(&forms, point)? {
            Some(_) => Ok(forms),
            None => Err(law.broken("`cost` calls the plan infeasible where it was made").of(&forms.given)),
        }
    }

    pub(super) fn forms(&self, given: D::Plan) -> Verdict<Forms<D::Plan>> {
        let normal = self.domain.normalize(given.clone());
        let lost = |cause: EncodingError| Law::PlansSurviveSerde.broken(cause).of(&normal);
        let bytes = encode(&normal).map_err(lost)?;
        let loaded = Stored::new(&normal).map_err(lost);
        let loaded = loaded.or_else(|violation| self.steady_bytes(&normal, &bytes).and(Err(violation)))?.plan;
        let twice = self.domain.normalize(normal.clone());
        if encode(&twice).map_err(lost)? != bytes {
            self.steady_bytes(&normal, &bytes)?;
            return Err(Law::NormalizeIsIdempotent.broken(format!("it becomes {normal:?}, then {twice:?}")).of(&given));
        }
        Ok(Forms { given, normal, loaded, bytes })
    }

    /// Plans that are read from the same bytes are equal, so they must all write the same bytes.
    fn steady_bytes(&self, plan: &D::Plan, bytes: &[u8]) -> Verdict {
        let rewritten = || decode::<D::Plan>(bytes).and_then(|plan| encode(&plan));
        let first = rewritten();
        if (0..HASH_ORDER_TRIES).all(|_| rewritten() == first) {
            return Ok(());
        }
        Err(Law::EqualPlansEqualBytes.broken("its copies differ; use BTreeMap and BTreeSet, not hash tables").of(plan))
    }

    /// Compares a plan with its own copy and with the others. Caches in plans must be warm by now.
    pub(super) fn equality(&self, forms: &Forms<D::Plan>, others: &[Forms<D::Plan>]) -> Verdict {
        self.steady_bytes(&forms.normal, &forms.bytes)?;
        // A plan that holds a NaN is not even equal to itself.
        let Some(equal) = self.equal.filter(|equal| equal(&forms.normal, &forms.normal)) else { return Ok(()) };
        if !equal(&forms.normal, &forms.loaded) {
            return Err(Law::PlansSurviveSerde
                .broken(format!("it comes back as {:?}", forms.loaded))
                .of(&forms.normal));
        }
        let twin = others.iter().find(|other| other.bytes != forms.bytes && equal(&other.normal, &forms.normal));
        twin.map_or(Ok(()), |Forms { normal, .. }| {
            let detail = format!("it equals {normal:?}, whose bytes differ; have `normalize` pick one of them");
            Err(Law::EqualPlansEqualBytes.broken(detail).of(&forms.normal))
        })
    }

    pub(super) fn repair(&self, plan: &D::Plan, point: &[f64]) -> Verdict<Option<Forms<D::Plan>>> {
        let Some(repaired) = self.domain.repair(plan, &self.domain.instance(point)) else { return Ok(None) };
        self.made_for(repaired, point, Law::RepairIsFeasible).map(Some).map_err(|mut violation| {
            violation.detail += &format!("; `repair` made it from {plan:?}");
            violation
        })
    }

    pub(super) fn is_feasible(&self, plan: &D::Plan, point: &[f64]) -> bool {
        self.domain.cost(plan, &self.domain.instance(point)).is_some()
    }
}

/// Whether a feature is the value, but for whole turns and for rounding that is small beside a cell.
fn reads_as(axis: &Axis, value: f64, feature: f64) -> bool {
    if is_whole(axis) || value == feature {
        return value == feature;
    }
    let (min, max) = axis.range().into_inner();
    let error = if axis.is_periodic() { axis.distance(value, feature) * (max - min) } else { (value - feature).abs() };
    let rounding = f64::from(f32::EPSILON) * min.abs().max(max.abs());
    axis.quantizer().accepts(axis.wrap(feature)) && error <= rounding && (min == max || error <= cell_width(axis) / 4.0)
}
