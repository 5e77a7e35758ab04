//! Plans come back as they went in, and only as the type that they were written from.
#![allow(dead_code, reason = "some types exist only to be refused")]

use planlib::{Axis, BuildError, Builder, LoadError, PlanLibrary, limits::MAX_NESTING};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::support::{
    assert_mentions, refusal,
    toy::{Plan, Toy},
    toys,
};

macro_rules! plan_types {
    ($($item:item)*) => {$(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)*};
}

plan_types! {
    struct Drive { speed: f64, heading: f64 }
    struct SwappedDrive { heading: f64, speed: f64 }
    struct RenamedType { speed: f64, heading: f64 }
    struct RenamedField { speed: f64, bearing: f64 }
    enum Turn { Left, Right }
    enum SwappedTurn { Right, Left }
    enum MoreTurns { Left, Right, Back }
    enum Step { Wait(u8), Lift { from: u8, to: u8 } }
    enum SwappedStep { Wait(u8), Lift { to: u8, from: u8 } }
    struct Chain(Option<Box<Chain>>);
    struct Tree(Vec<Tree>);
    enum Nest { End, In(Box<Nest>) }
    #[serde(tag = "kind")] enum Tagged { Go { metres: u32 } }
    #[serde(untagged)] enum Untagged { Metres(u32) }
    struct Flattened { #[serde(flatten)] drive: Drive }
    struct SometimesSkipped { #[serde(skip_serializing_if = "Option::is_none")] note: Option<u8>, metres: u32 }
    enum Gait { Walk, #[serde(skip)] Fly, Run, Crawl }
    struct Skipped { #[serde(skip)] metres: u32 }
}

fn loaded_as<Q: Plan>(library: &PlanLibrary<impl Plan>) -> Result<Vec<Q>, LoadError> {
    let loaded = PlanLibrary::<Q>::from_bytes(&library.to_bytes().unwrap(), library.map().world(), &["x"])?;
    Ok(library.space().points().map(|point| loaded.lookup(&point).unwrap().clone()).collect())
}

fn built_and_loaded<P: Plan + PartialEq>(plans: Vec<P>) -> Result<Vec<P>, LoadError> {
    loaded_as(&toys::one_plan_a_point(plans).builder().build().unwrap().library)
}

/// With no build for `P`, which is slow to compile for each type.
fn saved_and_loaded<P: Plan, Q: Plan>(plans: Vec<P>) -> Result<Vec<Q>, LoadError> {
    let places = toys::one_plan_a_point((0..plans.len()).collect()).builder().build().unwrap().library;
    loaded_as(&places.map_plans(|place| plans[place].clone()).unwrap())
}

/// Returns the cause.
#[track_caller]
fn refused_as<Q: Plan>(plans: Vec<impl Plan>) -> String {
    match saved_and_loaded::<_, Q>(plans).map(drop) {
        Err(LoadError::OtherPlanType(cause)) => cause,
        other => panic!("{other:?}"),
    }
}

const DRIVE: Drive = Drive { speed: 1.5, heading: 90.0 };

#[test]
fn swapped_or_renamed_fields_are_refused() {
    refused_as::<SwappedDrive>(vec![DRIVE]);
    refused_as::<RenamedField>(vec![DRIVE]);
    refused_as::<(f64, f64)>(vec![DRIVE]);
    refused_as::<Vec<Option<SwappedDrive>>>(vec![vec![], vec![None, Some(DRIVE)]]);
    refused_as::<BTreeMap<u8, SwappedDrive>>(vec![BTreeMap::from([(1u8, DRIVE)])]);
    refused_as::<SwappedStep>(vec![Step::Wait(1), Step::Lift { from: 2, to: 2 }]);
}

#[test]
fn swapped_variants_are_refused_even_if_both_are_equally_common() {
    refused_as::<SwappedTurn>(vec![Turn::Left]);
    refused_as::<SwappedTurn>(vec![Turn::Left, Turn::Right]);
    refused_as::<Vec<SwappedTurn>>(vec![[vec![Turn::Left; 256], vec![Turn::Right; 256]].concat()]);
}

#[test]
fn other_kinds_of_value_with_the_same_bytes_are_refused() {
    refused_as::<Vec<i32>>(vec![vec![3u32, 7, 8]]);
    refused_as::<Vec<u64>>(vec![vec![3u32, 7, 8]]);
    refused_as::<String>(vec![b"abc".to_vec()]);
    refused_as::<bool>(vec![0u8, 1]);
    refused_as::<[f32; 2]>(vec![1.5f64]);
    refused_as::<(u8, u16)>(vec![(1u16, 1u8)]);
}

#[test]
fn renaming_a_type_or_appending_a_variant_keeps_its_libraries() {
    assert_eq!(saved_and_loaded(vec![DRIVE]), Ok(vec![RenamedType { speed: 1.5, heading: 90.0 }]));
    assert_eq!(saved_and_loaded(vec![Turn::Right, Turn::Left]), Ok(vec![MoreTurns::Right, MoreTurns::Left]));
}

#[test]
fn plans_of_every_kind_come_back_equal() {
    let plan = |n: u8| {
        let steps = vec![Step::Lift { from: n, to: 255 }; 300 * usize::from(n)];
        let numbers = (i128::MIN, u64::MAX, f32::MIN_POSITIVE, f64::NEG_INFINITY, 0.1 + f64::from(n));
        (steps, numbers, BTreeMap::from([("étage".to_owned(), Some('↑'))]), [(); 3], n > 0)
    };
    let plans: Vec<_> = (0..3).map(plan).collect();
    assert_eq!(built_and_loaded(plans.clone()), Ok(plans));
    assert_eq!(built_and_loaded(vec![()]), Ok(vec![()]));
}

#[test]
fn bytes_that_read_as_endless_nesting_are_refused() {
    // After its length, each of these bytes reads as one more level.
    let ones = || vec![vec![1u8; 500_000]];
    assert_mentions(refused_as::<(u64, Chain)>(ones()), &["nested"]);
    assert_mentions(refused_as::<(u64, Tree)>(ones()), &["nested"]);
    assert_mentions(refused_as::<(u64, Nest)>(ones()), &["nested"]);
}

#[test]
fn bytes_that_read_as_an_endless_list_of_nothing_are_refused() {
    assert_mentions(refused_as::<Vec<()>>(vec![u64::MAX >> 1]), &["limit"]);
    assert_mentions(refused_as::<BTreeMap<(), ()>>(vec![u64::MAX >> 1]), &["limit"]);
}

/// The error of a build whose solver always returns this plan. It must come by the first call.
#[track_caller]
fn does_not_survive<P: Plan>(plan: P, cost: fn(&P) -> f64) -> String {
    let domain = Toy::new([Axis::int("x", 0..=99)], [plan], move |plan, _| Some(cost(plan)));
    let calls = AtomicUsize::new(0);
    let builder = Builder::new(&domain, |point| {
        calls.fetch_add(1, Relaxed);
        domain.solve(point)
    });
    let error = refusal(builder.threads(1));
    assert!(matches!(error, BuildError::PlanDoesNotSurvive(_)), "{error}");
    assert!(calls.into_inner() <= 1);
    error.to_string()
}

#[test]
fn a_type_that_does_not_survive_fails_the_build_at_its_first_plan() {
    assert_mentions(does_not_survive(serde_json::json!({ "go": 3 }), |_| 1.0), &["self-describing"]);
    assert_mentions(does_not_survive(Tagged::Go { metres: 3 }, |_| 1.0), &["self-describing"]);
    assert_mentions(does_not_survive(Untagged::Metres(3), |_| 1.0), &["self-describing"]);
    assert_mentions(does_not_survive(Flattened { drive: DRIVE }, |_| 1.0), &["flatten"]);
    assert_mentions(does_not_survive(Skipped { metres: 3 }, |plan| plan.metres.into()), &["skipped"]);
    assert_mentions(does_not_survive((0..64).collect::<HashSet<u8>>(), |_| 1.0), &["BTreeSet"]);
}

#[test]
fn a_fault_that_only_later_plans_would_show_is_found_at_once() {
    let noted = vec![SometimesSkipped { note: Some(1), metres: 3 }];
    assert_mentions(does_not_survive(noted, |_| 1.0), &["skip_serializing_if"]);
    assert_mentions(does_not_survive((1u8, None::<HashMap<String, f32>>), |_| 1.0), &["BTreeMap"]);
    assert_mentions(does_not_survive(Gait::Walk, |_| 1.0), &["#[serde(skip)]"]);
}

#[test]
fn a_plan_of_any_depth_either_loads_or_fails_the_build() {
    let nest = |depth| (0..depth).fold(Nest::End, |inner, _| Nest::In(inner.into()));
    assert_eq!(built_and_loaded(vec![nest(MAX_NESTING - 2)]), Ok(vec![nest(MAX_NESTING - 2)]));
    assert_mentions(does_not_survive(nest(MAX_NESTING - 1), |_| 1.0), &["nested"]);
}
