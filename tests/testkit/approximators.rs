//! An approximator that is broken in one way is caught.

use planlib::{
    Approximator, BuildError, PlanId, Policy, Pool, Sampler,
    approx::{Aim, Cheapest},
    testkit::{Law, check_approximator},
};
use std::{
    collections::HashSet,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::support::assert_mentions;

type Fitted = Result<Box<dyn Policy>, BuildError>;

struct Fit(fn(&mut Sampler<'_>) -> Fitted);

impl Approximator for Fit {
    fn name(&self) -> &str {
        "Fit"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Fitted {
        self.0(sampler)
    }
}

fn at_random(sampler: &mut Sampler<'_>, policy: impl Policy + 'static) -> Fitted {
    sampler.solve_random(sampler.remaining())?;
    Ok(Box::new(policy))
}

#[track_caller]
fn caught(fit: fn(&mut Sampler<'_>) -> Fitted, law: Law, parts: &[&str]) {
    let violation = check_approximator(&Fit(fit)).unwrap_err();
    assert_eq!(violation.law, law, "{violation}");
    assert_mentions(violation, parts);
}

#[test]
fn leaving_calls_unspent_is_counted_and_breaks_no_law() {
    let frugal = Fit(|sampler| sampler.solve_random(5).map(|()| Box::new(Cheapest) as _));
    assert!(check_approximator(&frugal).unwrap().unspent_calls > 100);
}

#[test]
fn calls_in_a_chance_order() {
    let fit = |sampler: &mut Sampler<'_>| {
        let points = sampler.unsolved_points(sampler.remaining());
        let order: HashSet<usize> = (0..points.len()).collect();
        sampler.solve(&order.into_iter().map(|index| &points[index]).collect::<Vec<_>>())?;
        at_random(sampler, Cheapest)
    };
    caught(fit, Law::BuildIsRepeatable, &["Sampler::rng"]);
}

#[test]
fn a_point_outside_the_space() {
    let fit = |sampler: &mut Sampler<'_>| {
        let bounds = sampler.space().bounds();
        sampler.solve(&[bounds.min().iter().zip(bounds.max()).map(|(a, b)| (a + b) / 2.0).collect::<Vec<_>>()])?;
        at_random(sampler, Cheapest)
    };
    caught(fit, Law::ApproximatorBuilds, &["[15.5] is not in the space", "a budget of 1"]);
}

#[test]
fn a_panic_that_takes_five_calls() {
    let fit = |sampler: &mut Sampler<'_>| {
        assert!(sampler.remaining() < 5, "too many");
        at_random(sampler, Cheapest)
    };
    caught(fit, Law::NoPanics, &["too many", "a budget of 5"]);
}

#[test]
fn refusing_everything_or_calling_nothing() {
    let refuse = |_: &mut Sampler<'_>| Err(BuildError::Approximator { name: "Fit".into(), problem: "no".into() });
    caught(refuse, Law::ApproximatorBuilds, &["every case"]);
    caught(|_| Ok(Box::new(Cheapest)), Law::ApproximatorBuilds, &["0 calls"]);
}

#[test]
fn a_policy_with_a_memory() {
    struct InTurn(AtomicUsize);
    impl Policy for InTurn {
        fn choose(&self, _: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
            pool.ids().nth(self.0.fetch_add(1, Relaxed) % pool.len())
        }
    }
    caught(|sampler| at_random(sampler, InTurn(0.into())), Law::PolicyIsRepeatable, &["point"]);
}

#[test]
fn a_policy_that_claims_to_be_the_cheapest() {
    struct First;
    impl Policy for First {
        fn choose(&self, _: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
            pool.ids().next()
        }

        fn aim(&self) -> Aim {
            Aim::Cheapest
        }
    }
    caught(|sampler| at_random(sampler, First), Law::PolicyKeepsItsAim, &["point"]);
}

#[test]
fn a_policy_that_misorders_negative_costs() {
    struct ByBits;
    impl Policy for ByBits {
        fn choose(&self, point: &[f64], pool: &Pool<'_>) -> Option<PlanId> {
            pool.ids().filter_map(|plan| Some((pool.cost(plan, point)?.to_bits(), plan))).min().map(|(_, plan)| plan)
        }

        fn aim(&self) -> Aim {
            Aim::Cheapest
        }
    }
    caught(|sampler| at_random(sampler, ByBits), Law::PolicyKeepsItsAim, &["both signs"]);
}
