//! Plan types that would not come out of a blob as they went in.

use planlib::{
    Axis,
    testkit::{Law, check_domain},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, HashSet},
    fmt::Debug,
};

use crate::support::{
    toy::{Plan, Toy},
    toys::one_plan_a_point,
};

fn broken_law<P: Plan + PartialEq + Debug>(plans: Vec<P>) -> Option<Law> {
    check_domain(|| one_plan_a_point(plans.clone()), |toy, at| toy.solve(at)).err().map(|violation| violation.law)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Skipping {
    road: u8,
    #[serde(skip)]
    toll: u8,
}

#[test]
fn types_that_cannot_be_read_back() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Walk { km: u8 },
    }
    assert_eq!(broken_law(vec![Tagged::Walk { km: 1 }]), Some(Law::PlansSurviveSerde));
    assert_eq!(broken_law(vec![serde_json::json!([1])]), Some(Law::PlansSurviveSerde));
}

#[test]
fn a_skipped_field_that_counts_only_at_one_end_or_only_for_equality() {
    for counts_at in [90.0, f64::NAN] {
        let cost = move |plan: &Skipping, at: &[f64]| Some(if at[0] == counts_at { plan.toll.into() } else { 1.0 });
        let make = || Toy::new([Axis::real("x", 0.0..=90.0, 9)], [Skipping { road: 1, toll: 5 }], cost);
        assert_eq!(check_domain(make, |toy, at| toy.solve(at)).unwrap_err().law, Law::PlansSurviveSerde);
    }
}

#[test]
fn a_hash_set_of_two_in_one_plan() {
    let sets = [vec![], vec![1], vec![2, 3]];
    for _ in 0..20 {
        assert_eq!(
            broken_law(sets.iter().cloned().map(HashSet::<u8>::from_iter).collect()),
            Some(Law::EqualPlansEqualBytes)
        );
    }
    assert_eq!(broken_law(sets.into_iter().map(BTreeSet::<u8>::from_iter).collect()), None);
}

#[test]
fn a_field_that_equality_ignores() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Timed(u8, u32);
    impl PartialEq for Timed {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    let make = || one_plan_a_point(vec![Timed(1, 0); 5]);
    let violation = check_domain(make, |_, at| Some(Timed(1, at[0] as u32))).unwrap_err();
    assert_eq!(violation.law, Law::EqualPlansEqualBytes);
}
