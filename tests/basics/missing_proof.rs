//! A real axis without proofs is refused before the budget is spent.

use planlib::{Axis, Builder, Domain, Region, Space, WorldId, approx::Sss};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::support::{assert_mentions, refusal};

macro_rules! domain {
    ($name:ident $($proof:item)?) => {
        struct $name;

        impl Domain for $name {
            type Instance = ();
            type Plan = u8;
            fn world(&self) -> WorldId {
                WorldId::new("test.proof/1", &())
            }
            fn space(&self) -> Space {
                Space::new([Axis::real("x", 0.0..=1.0, 4)])
            }
            fn instance(&self, _: &[f64]) {}
            fn cost(&self, _: &u8, (): &()) -> Option<f64> {
                Some(1.0)
            }
            $($proof)?
        }
    };
}
domain!(Unproven);
domain!(Delegating fn holds_over(&self, plan: &u8, region: &Region) -> bool {
    Unproven.holds_over(plan, region) || region.max()[0] - region.min()[0] < 0.3
});

#[test]
fn it_costs_one_solver_call() {
    let calls = AtomicUsize::new(0);
    let solve = |(): &()| Some(calls.fetch_add(1, Relaxed) as u8);
    assert_mentions(
        refusal(Builder::new(&Unproven, solve).approximator(Sss::default()).threads(1)),
        &["holds_over", "clearance"],
    );
    assert_eq!(calls.into_inner(), 1);
}

#[test]
fn a_library_that_is_checked_at_run_time_needs_none() {
    let library = Builder::new(&Unproven, |()| Some(7)).solver_calls(3).checked_at_run_time().build().unwrap().library;
    assert_eq!(library.lookup_best(&[0.6], |_| Some(1.0)), Ok(&7));
}

#[test]
fn a_domain_may_ask_one_that_has_none() {
    let library = Builder::new(&Delegating, |()| Some(7)).solver_calls(3).build().unwrap().library;
    assert_eq!(library.lookup(&[0.6]), Ok(&7));
}
