//! Domains that stand in for another.

// A method that `Domain` gains must be passed on, not left to its default.
#![warn(clippy::missing_trait_methods)]

use crate::{Domain, Point, Region, Space, WorldId};

/// The methods that neither take an instance nor differ from the wrapped domain's.
macro_rules! as_in {
    ($domain:tt) => {
        fn world(&self) -> WorldId {
            self.$domain.world()
        }

        fn space(&self) -> Space {
            self.$domain.space()
        }

        fn holds_over(&self, plan: &D::Plan, region: &Region) -> bool {
            self.$domain.holds_over(plan, region)
        }

        fn rules_out(&self, region: &Region) -> bool {
            self.$domain.rules_out(region)
        }

        fn normalize(&self, plan: D::Plan) -> D::Plan {
            self.$domain.normalize(plan)
        }

        fn similarity(&self, a: &D::Plan, b: &D::Plan) -> Option<f64> {
            self.$domain.similarity(a, b)
        }

        fn clearance_slopes(&self) -> Vec<f64> {
            self.$domain.clearance_slopes()
        }

        fn landmarks(&self) -> Vec<Vec<f64>> {
            self.$domain.landmarks()
        }
    };
}

/// A domain with its [`repair`](Domain::repair) hidden, so that a build has `cost` alone to work with.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, analysis::WithoutRepair, domains::knapsack::{Experiment, Knapsack}};
///
/// let knapsack = Knapsack::thesis(Experiment::TwoAxes);
/// let built = Builder::new(&WithoutRepair(&knapsack), |items| knapsack.solve(items)).solver_calls(10).build()?;
/// assert!(built.report.plans_found <= 10);
/// # }
/// # Ok::<(), planlib::BuildError>(())
/// ```
#[derive(Debug)]
pub struct WithoutRepair<'a, D>(pub &'a D);

impl<D: Domain> Domain for WithoutRepair<'_, D> {
    type Instance = D::Instance;
    type Plan = D::Plan;

    as_in!(0);

    #[inline]
    fn instance(&self, point: &[f64]) -> D::Instance {
        self.0.instance(point)
    }

    #[inline]
    fn cost(&self, plan: &D::Plan, instance: &D::Instance) -> Option<f64> {
        self.0.cost(plan, instance)
    }

    fn clearance(&self, plan: &D::Plan, instance: &D::Instance) -> Option<f64> {
        self.0.clearance(plan, instance)
    }

    fn blend(&self, instances: &[&D::Instance]) -> Option<D::Instance> {
        self.0.blend(instances)
    }

    fn repair(&self, _: &D::Plan, _: &D::Instance) -> Option<D::Plan> {
        None
    }

    fn repair_over(&self, _: &D::Plan, _: &Region) -> Option<D::Plan> {
        None
    }
}

/// The domain that a [`Comparison`](super::Comparison)'s builders work on. It is the user's own, except that an
/// instance carries its point, by which a solver call finds the reference's result.
#[derive(Debug)]
pub struct Compared<'a, D> {
    pub(super) domain: &'a D,
    pub(super) repairs: bool,
}

impl<D: Domain> Domain for Compared<'_, D> {
    type Instance = (Point, D::Instance);
    type Plan = D::Plan;

    as_in!(domain);

    #[inline]
    fn instance(&self, point: &[f64]) -> Self::Instance {
        (Point::from_slice(point), self.domain.instance(point))
    }

    #[inline]
    fn cost(&self, plan: &D::Plan, (_, instance): &Self::Instance) -> Option<f64> {
        self.domain.cost(plan, instance)
    }

    fn clearance(&self, plan: &D::Plan, (_, instance): &Self::Instance) -> Option<f64> {
        self.domain.clearance(plan, instance)
    }

    /// A blend has no point.
    fn blend(&self, _: &[&Self::Instance]) -> Option<Self::Instance> {
        None
    }

    fn repair(&self, plan: &D::Plan, (_, instance): &Self::Instance) -> Option<D::Plan> {
        self.repairs.then(|| self.domain.repair(plan, instance)).flatten()
    }

    fn repair_over(&self, plan: &D::Plan, region: &Region) -> Option<D::Plan> {
        self.repairs.then(|| self.domain.repair_over(plan, region)).flatten()
    }
}
